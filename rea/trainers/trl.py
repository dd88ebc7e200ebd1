"""A twin and its tasks as the environment, the dataset and the reward of TRL's `GRPOTrainer`."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from rea.engine.environment import Environment
from rea.errors import BadInput
from rea.tasks.grading import grade
from rea.tasks.loading import TaskSource, load_task, load_tasks
from rea.tasks.task import Task
from rea.trainers.methods import tool_methods

_TRLS_OWN_METHODS = ("reset", "get_reward")


def grpo_arguments(
    environment: Environment,
    tasks: str | os.PathLike[str] | Iterable[TaskSource],
    *,
    reward: Literal["score", "progress"] = "score",
) -> dict[str, Any]:
    """The `environment_factory`, `train_dataset` and `reward_funcs` of a `GRPOTrainer`.

    Args:
        environment: The twin. Each rollout plays a fork of it.
        tasks: A folder of tasks, or each `Task` or the path of its file. Each is a row of the dataset.
        reward: The member of the grade to train on.

    Raises:
        BadInput: TRL is not installed, or there is no task.
    """
    if reward not in ("score", "progress"):
        raise BadInput(f"the reward is `score` or `progress`, not {reward!r}")
    if isinstance(tasks, str | os.PathLike):
        chosen = load_tasks(Path(tasks), environment)
    else:
        chosen = [load_task(task, environment) for task in tasks]
    if not chosen:
        raise BadInput("give at least one task to train on")
    try:
        from datasets import Dataset
    except ImportError:
        raise BadInput(
            "TRL is not installed; install rea-env with its `trl` extra", "missing_extra"
        ) from None

    # TRL takes every public method of the class for a tool, so each twin needs a class of its own.
    methods = tool_methods(environment.tools, reserved=_TRLS_OWN_METHODS)
    factory = type("Twin", (_Rollout,), {"_twin": environment, "_tasks": chosen, **methods})

    # An environment's own `get_reward` would not see the final message.
    def graded(environments: list[_Rollout], completions: list[Any], **_: object) -> list[float]:
        grades = (
            grade(rollout._task, rollout._episode, answer=_final_message(messages))
            for rollout, messages in zip(environments, completions, strict=True)
        )
        return [float(getattr(each, reward)) for each in grades]

    graded.__name__ = reward  # its name in TRL's logs
    rows = [
        {
            "prompt": [{"role": "user", "content": task.prompt}],
            "task": n,
            "name": task.name,
            "kind": task.kind,
        }
        for n, task in enumerate(chosen)
    ]
    return {
        "environment_factory": factory,
        "train_dataset": Dataset.from_list(rows),
        "reward_funcs": [graded],
    }


class _Rollout:
    _twin: Environment
    _tasks: list[Task]

    def reset(self, task: int, **_: object) -> None:
        """TRL reuses an instance, and passes it the dataset's row before each rollout."""
        self._task, self._episode = self._tasks[task], self._twin.fork()
        self._task.prepare(self._episode)


def _final_message(messages: list[dict[str, Any]]) -> str | None:
    """A rollout that ran out of tokens or turns among its tool calls has none."""
    last = messages[-1]
    return last.get("content") if last["role"] == "assistant" and not last.get("tool_calls") else None
