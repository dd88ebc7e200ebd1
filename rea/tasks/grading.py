"""Grade a state against a task."""

import os
from collections.abc import Mapping
from http.client import HTTPException
from json import JSONDecodeError
from pathlib import Path

from msgspec import Struct

from rea.engine.environment import Environment
from rea.errors import BadInput
from rea.tasks.completion import renewed
from rea.tasks.excerpts import start_and_end
from rea.tasks.loading import DEEPEST, TaskSource, load_task, read_json
from rea.tasks.portable.remote import fetch_reply, read_reply
from rea.tasks.portable.verdict import judge, progress_of
from rea.tasks.task import Task
from rea.values import exact
from rea.values.exact import Json, JsonObject


class Check(Struct, frozen=True):
    """One thing that the grader looked at."""

    id: str
    passed: bool
    expected: str
    found: str


class Grade(Struct, frozen=True):
    """`score` is 1 when every check passed, and otherwise 0.

    `progress` is the share of the work that is done, from 0 to 1. It is 0 if anything else was changed.
    """

    score: int
    checks: tuple[Check, ...]
    progress: float = 0.0


def grade(
    task: TaskSource,
    state: Environment | Mapping[str, Json] | str | os.PathLike[str],
    *,
    answer: str | None = None,
    source: Environment | None = None,
) -> Grade:
    """Judge everything that has changed since the task's starting state.

    Args:
        task: A `Task`, a task file's path, or its parsed JSON.
        state: A twin, a `data/get` reply or its path, or the URL of a served twin or episode.
        answer: The agent's final message. A task that asks for no answer passes over it.
        source: The twin, for a task written by hand. Not needed when `state` is one.

    Raises:
        BadInput: The task or the state cannot be used. That is never a score of 0.
    """
    if answer is not None and not isinstance(answer, str):
        raise BadInput(f"the answer must be the agent's final message as text, not {type(answer).__name__}")
    if source is not None:
        task = load_task(task, source)
    elif not isinstance(task, Task) or task.grading is None:
        task = load_task(task, state if isinstance(state, Environment) else None)
    elif isinstance(state, Environment):
        task = renewed(task, state)
    key = task.key()
    if isinstance(state, Environment) and state.started_from == key["started_from"]:
        start, end = start_and_end(state, key["expect"])
        return _graded(key | {"state": start}, end, state.metadata(), answer)
    reported, metadata = _reported(state)
    is_same_twin = reported.get("state_evidence_id") in (None, key["state_evidence_id"])
    is_same_start = metadata["started_from"] == key["started_from"]
    if "carried" in key and not is_same_start:
        raise BadInput(
            f"the task {task.name} was made for another twin, so it starts from the state that it carries, "
            "and this run did not. Call `task.prepare`, bundle the task with `rea export --tasks`, or make "
            "tasks for this twin with `rea tasks`",
            "other_twin",
        )
    if is_same_twin or is_same_start:
        result = _graded(key, reported, metadata, answer)
        if result.score or is_same_twin:  # On another twin, even the reference might fail these checks.
            return result
    raise BadInput(
        f"the task {task.name} was made for another twin than the one that this state is from; "
        "give this twin as the source, or serve the one that the task came with",
        "other_twin",
    )


def _graded(key: JsonObject, state: JsonObject, metadata: JsonObject, answer: str | None) -> Grade:
    checks = judge(key, state, metadata, answer)
    score = int(all(check["passed"] for check in checks))
    return Grade(score, tuple(Check(**check) for check in checks), progress_of(key, checks))


def _reported(
    state: Environment | Mapping[str, Json] | str | os.PathLike[str],
) -> tuple[JsonObject, JsonObject]:
    if isinstance(state, Environment):
        return state.state()["rea_state"], state.metadata()
    try:
        if isinstance(state, Mapping):
            reply = dict(state)
        elif isinstance(state, str) and state.lower().startswith(("http://", "https://")):
            reply = fetch_reply(state)
        else:
            reply = read_json(Path(state))
        exact.check(reply, depth=DEEPEST)
        return read_reply(reply)
    except JSONDecodeError:
        problem = "did not answer data/get with JSON; give the URL of a served twin, not of its REST port"
    except (BadInput, ValueError) as error:
        problem = str(error)
    except (OSError, HTTPException) as error:
        problem = f"did not answer data/get: {getattr(error, 'reason', error)}"
    raise BadInput(problem if isinstance(state, Mapping) else f"{state}: {problem}", "invalid_state")
