"""Generate tasks from a model. Every task is proved on a fork before it is kept."""

import warnings
from random import Random
from typing import Literal, TypeAlias, get_args

from msgspec import Struct

from rea.engine.environment import Environment
from rea.errors import BadInput
from rea.model.model import Model
from rea.model.reasons import withheld_because
from rea.tasks.generation.basic import basic_tasks
from rea.tasks.generation.hard import Composer
from rea.tasks.generation.hard.phrases import Need
from rea.tasks.generation.hard.rows import Made
from rea.tasks.generation.stage import Stage
from rea.tasks.provenance import served_plans
from rea.tasks.task import Task

Level: TypeAlias = Literal["basic", "hard"]

DEFAULT_COUNT = 20
DEFAULT_ROWS = 300
_MOST_WITHHELD_SHOWN = 3
_WHAT_TO_RECORD = "Record a list, then create, update and delete an item, reading it after each write."


class Generated(Struct, frozen=True):
    """Tasks, with all that it takes to try them on the application."""

    tasks: list[Task]
    stage: Stage  # before any growth
    growth: list[Made] = []
    needs: dict[str, list[Need]] = {}  # by the name of a hard task
    largest: int = 0  # the rows of the world's largest table


def generate_tasks(
    environment: Environment,
    *,
    count: int = DEFAULT_COUNT,
    seed: int = 0,
    level: Level = "basic",
    rows: int | None = None,
) -> list[Task]:
    """Up to `count` distinct tasks. The same seed gives the same ones. The environment is left as it is.

    Args:
        level: `basic` tasks start from the learned state. `hard` ones share a world, which is grown from the
            state that the last reset or load installed.
        rows: The size to which that world's main collections are grown; 300 by default.

    Raises:
        BadInput: No task can be made. The message says what to record.
    """
    return generate(environment, count, seed, level, rows).tasks


def generate(
    environment: Environment,
    count: int,
    seed: int,
    level: Level,
    rows: int | None,
    *,
    may_assume: bool = False,
) -> Generated:
    """`may_assume` is for a caller who will try the tasks on the application."""
    check_options(count, level, rows)
    if environment.mode != "state" or not served_plans(environment.model):
        raise BadInput(_why_no_write(environment), "no_served_write")
    twin, random = environment.fork_from_start(), Random(str(seed))
    if level == "hard":
        composer = Composer(Stage(twin, may_assume=may_assume), rows or DEFAULT_ROWS, random)
        found = composer.tasks(count)
        needs = {one.task.name: one.needs for one in found}
        largest = max((len(table.rows) for table in composer.tables.by_scope.values()), default=0)
        made = Generated([one.task for one in found], composer.tables.stage, composer.made, needs, largest)
        lack = "no list shows all of a collection by rules that the recording tested"
    else:
        twin.reset()
        if twin.started_from != environment.started_from:
            warnings.warn(
                'basic tasks start from the learned state; level="hard" sets them in the one that is loaded',
                stacklevel=3,
            )
        stage = Stage(twin, may_assume=may_assume)
        made = Generated(basic_tasks(stage, count, random), stage)
        lack = "none makes a change that a prompt could name, the state would show and a read confirmed"
    if not made.tasks:
        raise BadInput(
            f"no task can be made from this twin's writes: {lack}. {_WHAT_TO_RECORD}", "no_served_write"
        )
    return made


def check_options(count: int, level: Level, rows: int | None) -> None:
    if count < 1:
        raise BadInput(f"the count of tasks must be at least 1, not {count}")
    if level not in get_args(Level):
        raise BadInput(f"the level of tasks is basic or hard, not {level!r}")
    if rows is not None and level != "hard":
        raise BadInput("only hard tasks have a world to grow; give the level `hard`, or leave out the rows")
    if rows is not None and rows < 1:
        raise BadInput(f"the number of rows must be at least 1, not {rows}")


def _why_no_write(environment: Environment) -> str:
    if environment.mode != "state":
        return "this twin only replays its recording, so no task can be graded on it"
    return f"this twin serves no write, so it has no tasks. {_what_to_record(environment.model)}"


def _what_to_record(model: Model) -> str:
    if not model.writes:
        return _WHAT_TO_RECORD
    withheld = (withheld_because(plan) for plan in model.writes[:_MOST_WITHHELD_SHOWN])
    return "\n  ".join(["`rea inspect` lists every withheld write. Among them:", *withheld])
