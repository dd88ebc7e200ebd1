"""Generate tasks from a model. Every task is proved on a fork before it is kept."""

from contextlib import suppress
from random import Random

from msgspec.structs import replace

from rea.engine.environment import Environment
from rea.errors import BadInput
from rea.model.model import Model
from rea.model.reasons import withheld_because
from rea.tasks.generation.choices import Unfit
from rea.tasks.generation.proof import proved
from rea.tasks.generation.recipes import RECIPES
from rea.tasks.generation.script import Script
from rea.tasks.generation.stage import Stage
from rea.tasks.provenance import served_plans
from rea.tasks.task import Task
from rea.values import exact

DEFAULT_COUNT = 20
_ATTEMPTS = 60  # in a row without a new task, after which a kind has run dry
_MOST_WITHHELD_SHOWN = 3
_WHAT_TO_RECORD = "Record a list, then create, update and delete an item, reading it after each write."


def generate_tasks(environment: Environment, *, count: int = DEFAULT_COUNT, seed: int = 0) -> list[Task]:
    """Up to `count` distinct tasks that start from the learned state. The same seed gives the same ones.

    The environment is left as it is.

    Raises:
        BadInput: No task can be made. The message says what to record.
    """
    if count < 1:
        raise BadInput(f"the count of tasks must be at least 1, not {count}")
    if environment.mode != "state" or not served_plans(environment.model):
        raise BadInput(_why_no_write(environment), "no_served_write")
    stage, random = Stage(environment), Random(str(seed))
    tasks: list[Task] = []
    seen: set[bytes] = set()
    kinds = list(RECIPES)
    while kinds and len(tasks) < count:
        kind = kinds.pop(0)
        if task := _next_task(stage, kind, random, seen):
            tasks.append(replace(task, name=f"{len(tasks) + 1:03}-{kind}"))
            stage.used.update({step.tool for step in task.reference})
            kinds.append(kind)
    if not tasks:
        raise BadInput(
            "no task can be made from this twin's writes: none makes a change that a prompt could name "
            f"and the state would show. {_WHAT_TO_RECORD}",
            "no_served_write",
        )
    return tasks


def _next_task(stage: Stage, kind: str, random: Random, seen: set[bytes]) -> Task | None:
    for _ in range(_ATTEMPTS):
        script = Script(stage, random)
        with suppress(Unfit):
            RECIPES[kind](script)
            goal = b"\n".join(sorted(map(exact.canonical, script.expect)))
            if goal not in seen:
                seen.add(goal)
                return proved(script, kind)
    return None


def _why_no_write(environment: Environment) -> str:
    if environment.mode != "state":
        return "this twin only replays its recording, so no task can be graded on it"
    return f"this twin serves no write, so it has no tasks. {_what_to_record(environment.model)}"


def _what_to_record(model: Model) -> str:
    if not model.writes:
        return _WHAT_TO_RECORD
    withheld = (withheld_because(plan) for plan in model.writes[:_MOST_WITHHELD_SHOWN])
    return "\n  ".join(["`rea inspect` lists every withheld write. Among them:", *withheld])
