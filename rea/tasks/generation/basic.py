"""Basic tasks: one to three changes to the learned state, each by a recipe."""

import logging
from contextlib import suppress
from random import Random

from msgspec.structs import replace

from rea.tasks.generation.choices import Unfit
from rea.tasks.generation.proof import proved, rests_on_assumption
from rea.tasks.generation.recipes import RECIPES
from rea.tasks.generation.script import Script
from rea.tasks.generation.stage import Stage
from rea.tasks.task import Task
from rea.values import exact

_log = logging.getLogger(__name__)
_ATTEMPTS = 60  # in a row without a new task, after which a kind has run dry


def basic_tasks(stage: Stage, count: int, random: Random) -> list[Task]:
    """The kinds take turns, for as long as each has more to give."""
    tasks: list[Task] = []
    seen: set[bytes] = set()
    kinds = list(RECIPES)
    while kinds and len(tasks) < count:
        _log.info("task %d of %d", len(tasks) + 1, count)
        kind = kinds.pop(0)
        if task := _next_task(stage, kind, random, seen):
            tasks.append(replace(task, name=f"{len(tasks) + 1:03}-{kind}"))
            stage.used.update({step.tool for step in task.reference})
            kinds.append(kind)
    return tasks


def _next_task(stage: Stage, kind: str, random: Random, seen: set[bytes]) -> Task | None:
    for _ in range(_ATTEMPTS):
        script = Script(stage, random)
        with suppress(Unfit):
            RECIPES[kind](script)
            goal = b"\n".join(sorted(map(exact.canonical, script.expect)))
            if goal not in seen and (stage.may_assume or not rests_on_assumption(script)):
                seen.add(goal)
                return proved(script, kind)
    return None
