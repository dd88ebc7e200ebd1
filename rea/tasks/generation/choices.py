"""A value for each input of one call, with the words that ask for it."""

import re
from collections.abc import Sequence
from random import Random
from typing import TypeVar

from msgspec import Struct

from rea.model.state import Entity
from rea.rules.inputs import PathValue
from rea.tasks.generation.inputs import Input
from rea.tasks.generation.naming import PROSE
from rea.tasks.generation.samples import Samples
from rea.tasks.generation.stage import Stage, Write
from rea.tasks.generation.wording import as_noun, is_secret
from rea.values import exact, pointers
from rea.values.english import listed, literal, one
from rea.values.exact import Json
from rea.values.pointers import ABSENT
from rea.values.words import names_identity

T = TypeVar("T")

ANY_SECRET = "Sample-4821-pass"  # always the same, so that a confirmation matches
_IDENTITY = re.compile(r" (?:ID|UUID|id|uuid|uid|guid|pk|key|slug|name|URL)(s?)$")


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
    named: Entity | None = None  # the entity that the value stands for
    new: New | None = None

    @property
    def what(self) -> str:
        """The input's name. One that takes an id is asked for by the entity's title, so it drops the `ID`."""
        return _IDENTITY.sub(r"\1", self.input.name) if self.named else self.input.name

    @property
    def is_free(self) -> bool:
        """Whether any value will do: the write needs one, and the state shows nothing of it."""
        return not self.input.place

    @property
    def is_named_after_its_kind(self) -> bool:
        """As `labels` is in `the label "bug"`, and `assignee` is not in `the user "ada"`."""
        return f"{self.words} ".replace("the new ", "the ", 1).startswith(f"the {one(self.what)} ")


def one_of(options: Sequence[T], random: Random) -> T:
    if not options:
        raise Unfit
    return random.choice(options)


def literally(input: Input, value: Json) -> Choice:
    if value is ABSENT:
        raise Unfit
    is_flat = type(value) is list and value and not any(type(item) in (dict, list) for item in value)
    words = listed([literal(item) for item in value]) if is_flat else literal(value)
    has_order = input.is_ordered and input.mode == "set" and type(value) is list and len(value) > 1
    return Choice(input, value, f"{words} (in that order)" if has_order else words)


def any_value(samples: Samples, input: Input, random: Random) -> Choice:
    """For an input that leaves no trace. If it says what the write is about, the write cannot be graded."""
    is_telling = samples.is_title(input) or input.name in PROSE or names_identity(input.name)
    if is_telling or input.target or isinstance(input.source, PathValue):
        raise Unfit
    value = ANY_SECRET if is_secret(input.name) else one_of(samples.recorded(input), random)
    if type(value) in (list, dict):
        raise Unfit
    return Choice(input, value, f"any {as_noun(input.name)}")


def naming_new(input: Input, new: New) -> Choice:
    assert input.target
    if input.target[1] not in new.entity.fields:
        raise Unfit
    key = new.entity.fields[input.target[1]]
    return Choice(input, [key] if input.is_list else key, new.phrase, new.entity, new)


def choose(stage: Stage, write: Write, input: Input, random: Random, collection: str, fields: Json) -> Choice:
    """A value that differs from what the entity, whose fields these are, holds."""
    current, samples = input.held_in(fields), write.samples(collection)

    def would_change(element: Json) -> bool:
        is_held = any(exact.same(element, held) for held in _elements(current))
        return is_held == (input.mode == "remove")

    if input.target:
        type_name, key = input.target
        options = [
            entity
            for entity in stage.near(type_name, write.plan.type, collection)
            if key in entity.fields and entity.fields is not fields and would_change(entity.fields[key])
        ]
        return _naming(stage, input, one_of(options, random), collection)
    if input.mode == "set":
        return literally(input, samples.other_than(input, current, random))
    recorded = (element for value in samples.recorded(input) for element in _elements(value))
    element = one_of(list(filter(would_change, recorded)), random)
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
    # "Change the milestone to" needs no second "milestone".
    if phrase.startswith(f'the {noun} "') and not input.is_list and noun.split()[-1] in input.name.split():
        phrase = phrase.removeprefix(f"the {noun} ") if input.mode == "set" else phrase
    return Choice(input, [key] if input.is_list else key, phrase, entity)
