"""The kinds of task. A recipe makes one attempt, and raises `Unfit` if it comes to nothing."""

from collections.abc import Callable, Sequence
from random import Random
from typing import TypeVar

from rea.model.state import Entity
from rea.tasks.generation.choices import New, Unfit
from rea.tasks.generation.clues import describe
from rea.tasks.generation.inputs import Input
from rea.tasks.generation.script import Script
from rea.tasks.generation.stage import Write

T = TypeVar("T")


def _one_of(options: Sequence[T], random: Random) -> T:
    if not options:
        raise Unfit
    return random.choice(options)


def _write(script: Script, *effects: str) -> Write:
    return _one_of([write for write in script.stage.writes if write.plan.effect in effects], script.random)


def _named(script: Script, entities: Sequence[Entity]) -> tuple[list[Entity], str]:
    entity = _one_of(entities, script.random)
    subject = script.stage.names.of(entity)
    if subject is None:
        raise Unfit
    return [entity], subject


def any_move(script: Script, write: Write) -> None:
    if write.plan.effect == "create":
        script.create(write)
    elif write.plan.effect == "document":
        script.configure(write)
    else:
        _change(script, write, *_named(script, script.stage.names.entities[write.plan.type]))


def _change(script: Script, write: Write, entities: list[Entity], subject: str) -> None:
    (script.delete if write.plan.effect == "delete" else script.update)(write, entities, subject)


def _create(script: Script) -> None:
    any_move(script, _write(script, "create"))


def _update(script: Script) -> None:
    any_move(script, _write(script, "update", "document"))


def _delete(script: Script) -> None:
    any_move(script, _write(script, "delete"))


def _find(script: Script) -> None:
    write = _write(script, "update", "delete")
    _change(script, write, *describe(script.stage, write.plan.type, script.random))


def _chain(script: Script) -> None:
    """Create something, then put something in it or point something at it."""
    stage = script.stage
    uses: list[tuple[Write, Write, Input | None]] = []
    for first in (write for write in stage.writes if write.plan.effect == "create"):
        for second in (write for write in stage.writes if write.plan.effect in ("create", "update")):
            if (
                second.plan.effect == "create"
                and stage.names.parent_type(second.plan.type) == first.plan.type
            ):
                uses.append((first, second, None))
            if second.plan.type != first.plan.type:
                linking = (i for i in second.inputs if i.target and i.place and i.mode != "remove")
                uses += [(first, second, i) for i in linking if i.target and i.target[0] == first.plan.type]
    first, second, input = _one_of(uses, script.random)
    new = script.create(first)
    script.name_last(new)
    _use(script, second, input, new)


def _use(script: Script, write: Write, input: Input | None, new: New) -> None:
    if input is None:
        script.create(write, parent=new)
    elif write.plan.effect == "create":
        script.create(write, link=(input, new))
    else:
        near = script.stage.near(write.plan.type, new.entity.type, new.entity.collection)
        script.update(write, *_named(script, near), link=(input, new))


def _several(script: Script) -> None:
    """Two or three independent changes, to different resources where the twin has them."""
    resources: list[str] = []
    for _ in range(script.random.randint(2, 3)):
        writes = script.stage.writes
        unused = [write for write in writes if (write.plan.type or write.plan.tool) not in resources]
        write = _one_of(unused or writes, script.random)
        resources.append(write.plan.type or write.plan.tool)
        any_move(script, write)


RECIPES: dict[str, Callable[[Script], None]] = {
    "create": _create,
    "update": _update,
    "delete": _delete,
    "find": _find,
    "chain": _chain,
    "several": _several,
}
