"""What a task does to each of its rows, where the prompt gives the value: `set its state to "closed"`."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from rea.model.state import Entity
from rea.tasks.generation.choices import Choice, Unfit, one_of
from rea.tasks.generation.hard import actions, moves
from rea.tasks.generation.hard.columns import keys_of
from rea.tasks.generation.hard.moves import Move
from rea.tasks.generation.hard.phrases import Topic
from rea.tasks.generation.hard.rows import writes_of
from rea.tasks.generation.hard.setters import Edit, Mover, Setter, setters
from rea.tasks.generation.hard.vocabulary import NOTES
from rea.tasks.generation.naming import PROSE
from rea.values import exact
from rea.values.english import literal
from rea.values.exact import Json
from rea.values.pointers import ABSENT


def plain_edit(topic: Topic, avoiding: tuple[str, ...] = ()) -> Edit:
    stage, type = topic.tables.stage, topic.table.scope.type
    options: list[tuple[float, Callable[[], Edit]]] = []
    for setter in setters(topic, *_BY_KIND):
        is_prose = setter.column.name in PROSE
        if setter.column.at not in avoiding and (setter.column.kind != "text" or is_prose):
            options.append((1 if is_prose else 3, partial(_BY_KIND[setter.column.kind], topic, setter)))
    options += [
        (3, partial(actions.action, topic, write))
        for write in writes_of(stage, type, "update")
        if not write.inputs
    ]
    options += [(1.5, partial(actions.deletion, write)) for write in writes_of(stage, type, "delete")[:1]]
    options += [
        (1.5, partial(actions.note, topic, write))
        for write in stage.writes
        if actions.is_about(stage, write, type)
    ]
    options += [(1, partial(actions.follow_up, topic, write)) for write in writes_of(stage, type, "create")]
    if not options:
        raise Unfit
    weights, makers = zip(*options, strict=True)
    edit: Edit = topic.random.choices(makers, weights)[0]()
    if edit.at in avoiding and edit.at:
        raise Unfit
    return edit


def _value(topic: Topic, setter: Setter) -> Edit:
    held = setter.input.held_in(topic.random.choice(topic.table.rows).fields)
    value = topic.random.choice(NOTES) if setter.column.kind == "text" else held
    if value in (ABSENT, None, "") or setter.input.mode != "set":
        raise Unfit
    order = f"{topic.random.choice(('set', 'change'))} {setter.its} to {literal(value)}"
    return Edit(order, setter.giving(topic, lambda _: value), setter.column.at, (topic.need(setter.column),))


def _reference(topic: Topic, setter: Setter) -> Edit:
    target = topic.to_name(list(topic.tables.targets(topic.table, setter.column).values()))
    phrase, lookalike = topic.mention(target, role=setter.column.name), topic.lookalike(target)
    order, needs = f"set {setter.its} to {phrase.words}", (topic.need(setter.column), *phrase.needs)
    mistaken = pointing(topic, setter, lookalike) if lookalike else None
    return Edit(order, pointing(topic, setter, target), setter.column.at, needs, mistaken)


def key_for(setter: Setter, target: Entity) -> Json:
    assert setter.input.target
    return target.fields.get(setter.input.target[1], ABSENT)


def pointing(topic: Topic, setter: Setter, target: Entity) -> Mover:
    if target.type == topic.table.scope.type or setter.input.is_list or setter.input.mode != "set":
        raise Unfit  # A tree could be given a loop.
    return setter.giving(topic, lambda _: key_for(setter, target))


def _element(topic: Topic, setter: Setter) -> Edit:
    column, mode = setter.column, setter.input.mode
    is_added = mode == "add" or (mode == "set" and topic.random.random() < 0.7)
    verb, joint = ("add", "to") if is_added else ("remove", "from")
    element = one_of(keys_of(column, topic.random.choice(topic.table.rows)), topic.random)
    if not column.link:
        order = f"{verb} {literal(element)} {joint} {setter.its}"
        return Edit(order, listing(topic, setter, element, is_added), column.at, (topic.need(column),))
    targets = topic.tables.targets(topic.table, column)
    target = topic.to_name(
        list(targets.values()) if is_added else [t for k, t in targets.items() if k == element]
    )
    phrase, lookalike = topic.mention(target, role=column.name), topic.lookalike(target)
    order, needs = f"{verb} {phrase.words} {joint} {setter.its}", (topic.need(column), *phrase.needs)
    mistaken = listing(topic, setter, key_for(setter, lookalike), is_added) if lookalike else None
    return Edit(order, listing(topic, setter, key_for(setter, target), is_added), column.at, needs, mistaken)


def listing(topic: Topic, setter: Setter, element: Json, is_added: bool) -> Mover:
    """Put the element into a list, or take it out."""
    input, column = setter.input, setter.column
    if is_added and column.link and column.link.target == topic.table.scope.type:
        targets = topic.tables.targets(topic.table, column).values()
        if any(column.of(target) for target in targets if exact.same(key_for(setter, target), element)):
            raise Unfit  # It names others of its type, so there could be a loop, which may be refused.

    def move(row: Entity) -> Move:
        held = replace(input, mode="add", member=replace(input.member, types=("array",))).held_in(row.fields)
        held = held if type(held) is list else []
        others = [own for own in held if not exact.same(own, element)]
        if input.mode != "set":
            value = [element] if input.is_list else element
        elif input.is_list and element is not ABSENT:
            value = [*others, element] if is_added else others
        else:
            raise Unfit
        is_idle = (len(others) < len(held)) == is_added
        value = held if is_idle and input.mode == "set" else value
        return moves.updating(topic, setter.write, row, Choice(input, value, ""), is_idle=is_idle)

    return move


_BY_KIND: dict[str, Callable[[Topic, Setter], Edit]] = {
    "category": _value,
    "amount": _value,
    "text": _value,
    "reference": _reference,
    "references": _element,
    "tags": _element,
}
