"""Run a policy over many tasks on Ray."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

from rea.engine.environment import Environment
from rea.errors import BadInput
from rea.tasks.grading import Grade, grade
from rea.tasks.task import Task

Policy: TypeAlias = Callable[[Environment, Task], object]


@dataclass(eq=False)
class _Work:
    environment: Environment
    tasks: list[Task]


def run_on_ray(
    environment: Environment, tasks: Iterable[Task], policy: Policy, *, batch_size: int = 16
) -> list[Grade]:
    """Play each task in an episode of its own on Ray, and return the grades in the tasks' order.

    Args:
        environment: The twin. It is sent to the cluster once, and is not changed.
        tasks: What to play. Repeat a task to play it again.
        policy: Called with a twin in the task's starting state, and the task. It may be `async`.
            Text that it returns is its final message. What it raises ends the run.
        batch_size: The tasks that one Ray task plays in turn. Use 1 for a slow policy.

    Raises:
        BadInput: Ray is not installed, `ray.init` has not been called, or the policy is a generator.
    """
    if batch_size < 1:
        raise BadInput(f"batch_size must be 1 or more, not {batch_size}")
    ray = _connected_ray()
    every = list(tasks)
    work, player, play = ray.put(_Work(environment, every)), ray.put(policy), ray.remote(_play)
    parts = (slice(start, start + batch_size) for start in range(0, len(every), batch_size))
    batches = ray.get([play.remote((work,), player, part) for part in parts])  # Ray fetches a bare reference.
    return [result for batch in batches for result in batch]


@lru_cache(maxsize=1)
def _fetched(reference: Any) -> _Work:
    """Once for each worker: unpacking a large twin or world takes longer than a batch of episodes."""
    work: _Work = _connected_ray().get(reference)
    return work


def _play(references: tuple[Any], policy: Policy, part: slice) -> list[Grade]:
    work, grades = _fetched(*references), []
    # One event loop for the batch, since an async client is tied to the loop on which it was first used.
    with closing(asyncio.Runner()) as runner:
        for task in work.tasks[part]:
            episode = work.environment.fork()
            task.prepare(episode)
            result = policy(episode, task)
            if isinstance(result, Awaitable):
                result = runner.run(_finish(result))
            elif isinstance(result, Generator | AsyncGenerator):
                raise BadInput("the policy returned a generator, so it has not played; run it to its end")
            grades.append(grade(task, episode, answer=result if isinstance(result, str) else None))
    return grades


async def _finish(playing: Awaitable[object]) -> object:
    return await playing


def _connected_ray() -> Any:
    try:
        import ray
    except ImportError:
        raise BadInput(
            "Ray is not installed; install rea-env with its `ray` extra", "missing_extra"
        ) from None
    # Left to itself Ray would start a cluster with its own defaults, usage reports among them.
    if not ray.is_initialized():
        raise BadInput("no Ray cluster is connected; call ray.init() first")
    return ray
