"""Runs that a task must pass, and runs that it must fail, before it is kept."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, combinations, permutations

from rea.engine.arguments import as_offered
from rea.engine.environment import Environment
from rea.errors import BadInput, ReaError, Refusal
from rea.model.model import Model
from rea.tasks.completion import complete_from
from rea.tasks.generation.choices import Unfit
from rea.tasks.generation.recipes import any_move
from rea.tasks.generation.script import Script
from rea.tasks.generation.stage import Stage
from rea.tasks.grading import grade
from rea.tasks.portable.patterns import overlaps, places
from rea.tasks.provenance import marked_places
from rea.tasks.task import Step, Task
from rea.values import exact, pointers
from rea.values.exact import Json

_COLLATERAL_ATTEMPTS = 12
_MOST_PERMUTED = 3


def offered(model: Model, steps: Sequence[Step]) -> tuple[Step, ...]:
    """The calls as an agent that follows the catalog makes them."""
    try:
        return tuple(Step(*as_offered(model, step.tool, step.arguments)) for step in steps)
    except Refusal:
        raise Unfit from None


def proved(script: Script, kind: str) -> Task:
    draft = Task(
        rea_task=1,
        name=kind,
        kind=kind,
        prompt=script.prompt(),
        expect=tuple(script.expect),
        reference=offered(script.stage.twin.model, script.steps),
    )
    try:
        # The reference scores 1, and doing nothing 0.
        task = complete_from(script.stage.start, draft, script.stage.ordered)
    except BadInput:
        raise Unfit from None
    steps, stage = task.reference, script.stage
    if _asks_for_a_mark(task, stage):
        raise Unfit
    partial = list(combinations(steps, len(steps) - 1)) if len(steps) > 1 else []
    orders = list(permutations(steps))[1:] if len(steps) <= _MOST_PERMUTED else [steps[::-1]]
    failing = chain(
        (fork_after(stage.twin, run) for run in partial), _miscopied(script), _with_collateral(script)
    )
    passing = (
        []
        if any("as" in change for change in task.expect)
        else [fork_after(stage.twin, run) for run in orders]
    )
    if "marked" in stage.opened.metadata():
        passing.append(
            fork_after(stage.opened, steps)
        )  # a search for unread messages would find none by then
    if any(grade(task, twin).score for twin in failing) or not all(
        grade(task, twin).score for twin in passing
    ):
        raise Unfit
    return task


def rests_on_assumption(script: Script) -> bool:
    """Whether a write, or a value that the task expects of one, follows a rule that nothing tested."""
    expected = [at for change in script.expect for at, _ in places(change.get("fields", {}))]
    return any(outcome.is_assumed_at(expected) for outcome in script.rehearsal.outcomes)


def _asks_for_a_mark(task: Task, stage: Stage) -> bool:
    """Whether opening an entity would do part of the task, or undo it."""
    return any(
        overlaps(at, marked_places(stage.twin.model, goal["type"]))
        for goal in task.key()["expect"]
        for at in goal["values"]
    )


def fork_after(start: Environment, steps: Sequence[Step]) -> Environment:
    """A fork on which the calls were made, passing over those that it refuses."""
    twin = start.fork()
    for step in steps:
        with suppress(ReaError):
            twin.answer(step.tool, step.arguments)
    return twin


def _miscopied(script: Script) -> Iterator[Environment]:
    """The twin after runs that each get one value wrong, of those that may be stored only in part."""
    steps = script.steps
    for index, step in enumerate(steps):
        for at, value in pointers.leaves(step.arguments):
            if any(exact.same(value, stated) for stated in script.reworked):
                for wrong in _near_misses(value):
                    slip = Step(step.tool, pointers.put(step.arguments, at, wrong))
                    yield fork_after(script.stage.twin, [*steps[:index], slip, *steps[index + 1 :]])


def _near_misses(value: Json) -> list[Json]:
    if type(value) is str:
        return [f"x{value}", f"{value}x"]
    return [not value] if type(value) is bool else [value + 1]


def _with_collateral(script: Script) -> list[Environment]:
    """The solved twin after one more change; none where the twin has nothing else to change."""
    for _ in range(_COLLATERAL_ATTEMPTS):
        extra = Script(script.stage, script.random)
        with suppress(Unfit, ReaError):
            any_move(extra, script.random.choice(script.stage.writes))
            solved = script.rehearsal.fork()
            outcome = solved.play(extra.steps[0])
            if outcome and outcome.direct:
                return [solved.twin]
    return []
