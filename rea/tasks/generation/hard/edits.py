"""What a task does to each of its rows, where the prompt gives the value: `set its state to "closed"`."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from rea.errors import ReaError
from rea.model.state import RETIRED, Entity
from rea.tasks.generation import expectations, sentences
from rea.tasks.generation.choices import Choice, Unfit, one_of
from rea.tasks.generation.hard import moves
from rea.tasks.generation.hard.columns import Column
from rea.tasks.generation.hard.filters import field, keys_of
from rea.tasks.generation.hard.moves import Move
from rea.tasks.generation.hard.phrases import Need, Topic
from rea.tasks.generation.hard.rows import tested_inputs, writes_of
from rea.tasks.generation.hard.vocabulary import NOTES
from rea.tasks.generation.inputs import Input
from rea.tasks.generation.naming import PROSE
from rea.tasks.generation.stage import Stage, Write
from rea.tasks.generation.wording import as_noun
from rea.tasks.portable.patterns import matches, value_at
from rea.tasks.rehearsal import Rehearsal
from rea.values import exact, paths, pointers
from rea.values.english import literal
from rea.values.exact import Json
from rea.values.pointers import ABSENT

Mover: TypeAlias = Callable[[Entity], Move]


class Edit(Struct, frozen=True):
    order: str  # in the imperative, with "it" for the row
    move: Mover
    at: str = ""  # the column that it changes
    needs: tuple[Need, ...] = ()
    mistaken: Mover | None = None  # what it becomes if a row that it names is taken for its lookalike


class Setter(Struct, frozen=True):
    """An input of an update, and the column that shows its value."""

    write: Write
    input: Input
    column: Column

    def giving(self, topic: Topic, value_for: Callable[[Entity], Json]) -> Mover:
        def move(row: Entity) -> Move:
            value = value_for(row)
            if value is ABSENT:
                raise Unfit
            is_idle = self.input.mode == "set" and exact.same(value, self.input.held_in(row.fields))
            return moves.updating(topic, self.write, row, Choice(self.input, value, ""), is_idle=is_idle)

        return move

    @property
    def its(self) -> str:
        return (
            f'its "{self.column.name}" flag'
            if self.input.member.types == ("boolean",)
            else f"its {field(self.column)}"
        )


def setters(topic: Topic, *kinds: str) -> Iterator[Setter]:
    table = topic.table
    for write in writes_of(topic.tables.stage, table.scope.type, "update"):
        for input in tested_inputs(write):
            column = table.column_at(input.place) if input.place not in ("", write.id_at) else None
            is_direct = input.distance < 2 and bool(input.target) == bool(column and column.link)
            if column and column.kind in kinds and is_direct and column.at != table.scope.parent_at:
                yield Setter(write, input, column)


def plain_edit(topic: Topic, avoiding: tuple[str, ...] = ()) -> Edit:
    stage, type = topic.tables.stage, topic.table.scope.type
    options: list[tuple[float, Callable[[], Edit]]] = []
    for setter in setters(topic, *_BY_KIND):
        is_prose = setter.column.name in PROSE
        if setter.column.at not in avoiding and (setter.column.kind != "text" or is_prose):
            options.append((1 if is_prose else 3, partial(_BY_KIND[setter.column.kind], topic, setter)))
    options += [
        (3, partial(_action, topic, write)) for write in writes_of(stage, type, "update") if not write.inputs
    ]
    options += [(1.5, partial(_deletion, write)) for write in writes_of(stage, type, "delete")[:1]]
    options += [
        (1.5, partial(_note, topic, write)) for write in stage.writes if _is_about(stage, write, type)
    ]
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
    input = setter.input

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


def _action(topic: Topic, write: Write) -> Edit:
    stage, row = topic.tables.stage, topic.random.choice(topic.table.rows)
    try:
        step = moves.acting(write, row, "", None, is_idle=False).step
        outcome = Rehearsal(topic.tables.twin, stage.ignored, stage.ordered).play(step)
    except ReaError:
        raise Unfit from None
    if outcome is None or len(outcome.direct) != 1 or outcome.direct[0].verb != "update":
        raise Unfit
    at, value = expectations.of_action(write.plan, outcome.direct[0])
    if not (topic.table.shows(at) or pointers.split(at) == [RETIRED]):
        raise Unfit

    def move(row: Entity) -> Move:
        return moves.acting(write, row, at, value, is_idle=matches(value, value_at(row.fields, at), {}))

    return Edit(sentences.acting(write, "it", at, value), move, at, (Need(topic.table.scope),))


def _deletion(write: Write) -> Edit:
    return Edit(sentences.deleting(write, "it"), lambda row: moves.deleting(write, row))


def _is_about(stage: Stage, write: Write, type: str) -> bool:
    """Whether the write makes a note, such as a comment, for a row of the type; and needs nothing more."""
    if write.plan.effect != "create" or write.plan.is_assumed or write.plan.type == type:
        return False
    needed = [input for input in write.inputs if input.member.required]
    naming = [input for input in needed if input.target and input.target[0] == type and input.place]
    is_child = stage.names.parent_of.get(write.plan.type, ("",))[0] == type
    is_placed = is_child or (len(naming) == 1 and not paths.parameters(write.plan.type))
    return (
        is_placed
        and all(input in naming or _is_prose(input) for input in needed)
        and any(map(_is_prose, write.inputs))
    )


def _is_prose(input: Input) -> bool:
    return input.name in PROSE and bool(input.place) and not (input.distance or input.member.by_convention)


def _note(topic: Topic, write: Write) -> Edit:
    names, type, text = topic.tables.stage.names, write.plan.type, topic.random.choice(NOTES)
    prose = max(filter(_is_prose, write.inputs), key=lambda input: input.member.required)

    def move(row: Entity) -> Move:
        naming = ((i, i.target[1]) for i in write.inputs if i.member.required and i.target)
        choices = [Choice(prose, text, ""), *(Choice(i, row.fields.get(key), "") for i, key in naming)]
        collection = names.collection_under(type, row) if paths.parameters(type) else type
        if collection is None:
            raise Unfit
        return moves.creating(topic, write, row, collection, choices)

    order = f"give it one new {names.noun[type]} with the {as_noun(prose.name)} {literal(text)}"
    return Edit(order, move)


_BY_KIND: dict[str, Callable[[Topic, Setter], Edit]] = {
    "category": _value,
    "amount": _value,
    "text": _value,
    "reference": _reference,
    "references": _element,
    "tags": _element,
}
