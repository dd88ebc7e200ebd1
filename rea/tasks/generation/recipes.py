"""The kinds of task. A recipe makes one attempt, and raises `Unfit` if it comes to nothing."""

from collections.abc import Callable, Iterator, Sequence

from rea.model.state import Entity
from rea.tasks.generation import moves, sweeps
from rea.tasks.generation.choices import Unfit, one_of
from rea.tasks.generation.clues import describe
from rea.tasks.generation.inputs import Input
from rea.tasks.generation.script import Script
from rea.tasks.generation.stage import Stage, Write

_SWEEPS = {"element": sweeps.by_element, "search": sweeps.by_search}


def any_move(script: Script, write: Write) -> None:
    address = write.plan.address
    if address is None or write.plan.effect == "document":
        moves.configure(script, write)
    elif write.plan.effect == "create":
        moves.create(script, write)
    elif address.source in _SWEEPS:
        _SWEEPS[address.source](script, write)
    else:
        _change(script, write, *_named(script, script.stage.names.entities[address.type]))


def _named(script: Script, entities: Sequence[Entity]) -> tuple[list[Entity], str]:
    entity = one_of(entities, script.random)
    subject = script.stage.names.of(entity)
    if subject is None:
        raise Unfit
    return [entity], subject


def _change(script: Script, write: Write, entities: list[Entity], subject: str) -> None:
    (moves.delete if write.plan.effect == "delete" else moves.update)(script, write, entities, subject)


def _pick(script: Script, writes: Sequence[Write]) -> Write:
    """Tools that no task has called yet are the likeliest, so that a small set reaches most of them."""
    if not writes:
        raise Unfit
    weights = [1 / (1 + 4 * script.stage.used[write.tool.name]) for write in writes]
    return script.random.choices(writes, weights)[0]


def _with_effect(stage: Stage, *effects: str) -> list[Write]:
    return [write for write in stage.writes if write.plan.effect in effects]


def _single(*effects: str) -> Callable[[Script], None]:
    return lambda script: any_move(script, _pick(script, _with_effect(script.stage, *effects)))


def _find(script: Script) -> None:
    write = _pick(script, _with_effect(script.stage, "update", "delete"))
    found, instruction = describe(script.stage, write.plan.type, script.random)
    script.say(instruction, [])
    script.is_sequence = True
    noun = script.stage.names.noun[write.plan.type]
    _change(script, write, found, f"that {noun}" if len(found) == 1 else "each of them")


def _chain(script: Script) -> None:
    """Create something, then put something in it or point something at it."""
    first, second, input = one_of(list(_uses(script.stage)), script.random)
    new = moves.create(script, first)
    script.expect[-1]["as"], script.is_sequence = new.name, True
    if input is None:
        moves.create(script, second, parent=new)
    elif second.plan.effect == "create":
        moves.create(script, second, link=(input, new))
    else:
        near = script.stage.near(second.plan.type, new.entity.type, new.entity.collection)
        moves.update(script, second, *_named(script, near), link=(input, new))


def _uses(stage: Stage) -> Iterator[tuple[Write, Write, Input | None]]:
    """A create, a write that can use what it makes, and the input that takes it; `None` for the path."""
    for first in _with_effect(stage, "create"):
        for second in _with_effect(stage, "create", "update"):
            parent_type, _ = stage.names.parent_of.get(second.plan.type, ("", ""))
            if second.plan.effect == "create" and parent_type == first.plan.type:
                yield first, second, None
            for input in second.inputs if second.plan.type != first.plan.type else ():
                if (
                    input.target
                    and input.target[0] == first.plan.type
                    and input.place
                    and input.mode != "remove"
                ):
                    yield first, second, input


def _several(script: Script) -> None:
    """Two or three independent changes, to different resources where the twin has them."""
    writes, resources = script.stage.writes, set()
    for _ in range(script.random.randint(2, 3)):
        write = _pick(script, [w for w in writes if (w.plan.type or w.plan.tool) not in resources] or writes)
        resources.add(write.plan.type or write.plan.tool)
        any_move(script, write)


RECIPES: dict[str, Callable[[Script], None]] = {
    "create": _single("create"),
    "update": _single("update", "document"),
    "delete": _single("delete"),
    "find": _find,
    "chain": _chain,
    "several": _several,
}
