"""A value for each input of one call, with the words that ask for it."""

from random import Random

from msgspec import Struct

from rea.model.state import Entity
from rea.rules.inputs import PathValue
from rea.tasks.generation.inputs import Input
from rea.tasks.generation.stage import Stage, Write
from rea.tasks.generation.wording import listed, literal
from rea.values import exact, pointers
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT


class Unfit(Exception):
    """This attempt makes no fair task. Another may."""


class New(Struct, frozen=True):
    """An entity that an earlier step of the same task creates."""

    entity: Entity
    name: str  # its `as`
    phrase: str


class Choice(Struct, frozen=True):
    input: Input
    value: Json
    words: str
    named: tuple[Entity, ...] = ()
    new: New | None = None

    @property
    def what(self) -> str:
        """The input's name. One that takes an id is asked for by the entity's title, so it drops the `ID`."""
        name = self.input.name
        if self.named and name.endswith(" ids"):
            return name.removesuffix(" ids") + "s"
        return name.removesuffix(" ID") if self.named else name


def literally(input: Input, value: Json) -> Choice:
    if value is ABSENT:
        raise Unfit
    is_flat = type(value) is list and value and not any(type(item) in (dict, list) for item in value)
    return Choice(input, value, listed([literal(item) for item in value]) if is_flat else literal(value))


def naming_new(input: Input, new: New) -> Choice:
    assert input.target
    key = new.entity.fields.get(input.target[1])
    return Choice(input, [key] if input.is_list else key, new.phrase, (new.entity,), new)


def choose(stage: Stage, write: Write, input: Input, random: Random, collection: str, fields: Json) -> Choice:
    """A value that differs from what the entity, whose fields these are, holds."""
    current = input.held_in(fields)
    held = [exact.spell(item) for item in current] if type(current) is list else []
    if input.target:
        type_, key = input.target
        options = [
            entity
            for entity in stage.near(type_, write.plan.type, collection)
            if key in entity.fields
            and entity.fields is not fields
            and (exact.spell(entity.fields[key]) in held) == (input.mode == "remove")
            and not exact.same(entity.fields[key], current)
            and (not input.member.choices or entity.fields[key] in input.member.choices)
        ]
        if options:
            return _naming(stage, input, random.choice(options), collection)
        raise Unfit
    if input.mode == "set":
        return literally(input, write.samples.other_than(input, current, random))
    recorded = [item for value in write.samples.recorded(input) for item in _elements(value)]
    elements = [item for item in recorded if (exact.spell(item) in held) == (input.mode == "remove")]
    if not elements:
        raise Unfit
    element = random.choice(elements)
    return literally(input, [element] if input.is_list else element)


def _elements(value: Json) -> list[Json]:
    return value if type(value) is list else [value]


def _naming(stage: Stage, input: Input, entity: Entity, collection: str) -> Choice:
    assert input.target
    key = entity.fields[input.target[1]]
    phrase = stage.names.of(entity, within=collection)
    if phrase is None or not stage.names.sight.shows(entity, pointers.join([input.target[1]])):
        raise Unfit
    noun = stage.names.noun[entity.type]
    # `the milestone "v2"` needs no second "milestone".
    if phrase.startswith(f'the {noun} "') and input.mode == "set" and noun.split()[-1] in input.name:
        phrase = phrase.removeprefix(f"the {noun} ")
    return Choice(input, [key] if input.is_list else key, phrase, (entity,))


def arguments_for(
    write: Write, placing: JsonObject, values: list[tuple[Input, Json]], body: JsonObject
) -> JsonObject:
    """The call's arguments; `body` holds the members that say which entity is meant."""
    arguments = dict(placing)
    for input, value in values:
        if isinstance(input.source, PathValue):
            arguments[input.source.name] = value
        else:
            body = pointers.put(body, input.source.pointer, value)
    if write.plan.body != "none":
        arguments["body"] = {write.plan.wrapper: body} if write.plan.wrapper else body
    return arguments
