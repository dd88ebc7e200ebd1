"""One write to one row: its call, and the change that the task then expects."""

from collections.abc import Callable
from typing import TypeAlias

from msgspec import Struct

from rea.model.state import Entity
from rea.tasks.generation import expectations
from rea.tasks.generation.choices import Choice, Unfit
from rea.tasks.generation.hard.phrases import Topic
from rea.tasks.generation.moves import aimed, values_to_send
from rea.tasks.generation.sight import item_arguments
from rea.tasks.generation.stage import Write
from rea.tasks.portable.diff import Change
from rea.tasks.portable.patterns import overlaps
from rea.tasks.task import Step
from rea.values.exact import Json, JsonObject

Expecting: TypeAlias = Callable[[Change], JsonObject]  # by pointer, the values that the change must leave


class Move(Struct, frozen=True):
    step: Step
    verb: str
    row: Entity  # the one that it changes, or makes something for
    expecting: Expecting = lambda _: {}
    reads: tuple[Step, ...] = ()  # that show the values which it sends again
    is_idle: bool = False  # the row is as it should be, so the call may be left out


def updating(topic: Topic, write: Write, row: Entity, choice: Choice, *, is_idle: bool = False) -> Move:
    ignored = topic.tables.stage.ignored.get(row.type, [])

    def expecting(change: Change) -> JsonObject:
        values = expectations.of_choices(write.plan, change, [choice], ignored)
        # The prompt never says where in a list an element goes.
        return {at: {"$any_order": v} if choice.input.is_ordered else v for at, v in values.items()}

    kept = [input.place for input, _ in values_to_send(write, row, row.fields, [choice])[1:] if input.place]
    if choice.input.mode == "set" and choice.input.is_list:
        kept.append(choice.input.place)
    step = Step(write.tool.name, aimed(write, row, [choice]))
    return Move(step, "update", row, expecting, _reads_showing(topic, row, kept), is_idle)


def acting(write: Write, row: Entity, at: str, value: Json, *, is_idle: bool) -> Move:
    return Move(
        Step(write.tool.name, aimed(write, row, [])), "update", row, lambda _: {at: value}, (), is_idle
    )


def deleting(write: Write, row: Entity) -> Move:
    return Move(Step(write.tool.name, aimed(write, row, [])), "delete", row)


def creating(topic: Topic, write: Write, row: Entity, collection: str, choices: list[Choice]) -> Move:
    ignored = topic.tables.stage.ignored.get(write.plan.type, [])
    arguments = write.arguments(write.placing(collection), [(c.input, c.value) for c in choices])
    step = Step(write.tool.name, arguments)
    return Move(
        step, "create", row, lambda change: expectations.of_choices(write.plan, change, choices, ignored)
    )


def _reads_showing(topic: Topic, row: Entity, places: list[str]) -> tuple[Step, ...]:
    """None where the list shows them; or else a read of the row itself."""
    if any(overlaps(at, row.assumed) for at in places):
        raise Unfit
    table, model = topic.tables.holding(row), topic.tables.twin.model
    unseen = {at.split("/")[1] for at in places if not (table and table.shows(at))}
    if not unseen:
        return ()
    for view in model.views:
        is_item = (view.type, view.shape) == (row.type, "item") and not view.read_sets
        if is_item and unseen <= set(view.fields):
            return (Step(view.tool, item_arguments(model, view, row)),)
    raise Unfit
