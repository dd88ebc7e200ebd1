"""One value to explain, and everything that a rule for it could read."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from rea.learn.recordings import segments, shapes
from rea.learn.resources.nouns import names_type
from rea.learn.search.samples import Population, Sample
from rea.model.model import Model
from rea.rules.expression import Expression
from rea.rules.inputs import Before, Item, Own, PathValue, Sent
from rea.rules.references import Related
from rea.values import exact, pointers, words
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

_MOST_INPUTS = 150
_MOST_DIGITS = 20
_DEEPEST = 3


@dataclass(frozen=True)
class Setting:
    model: Model
    population: Population
    own: tuple[str, ...] = ()  # the entity's fields that are known by now, and so may be read
    creating: bool = True
    in_reply: bool = False
    at: str = ""  # where in the entity the value stands


@dataclass(frozen=True)
class Input:
    """Something that a rule could read, with its name and its value in one sample."""

    expression: Expression
    name: str
    value: Json


@dataclass(frozen=True)
class Question:
    setting: Setting
    samples: Sequence[Sample]

    @cached_property
    def sample(self) -> Sample:
        """The one that rules are proposed from: an empty value suggests too many."""
        return next((s for s in self.samples if s.value not in (None, ABSENT, "", [], {})), self.samples[0])

    @cached_property
    def varies(self) -> bool:
        return any(not exact.same(sample.value, self.sample.value) for sample in self.samples)

    @cached_property
    def name(self) -> str:
        return next((step for step in reversed(pointers.split(self.setting.at)) if not step.isdecimal()), "")

    @cached_property
    def held(self) -> list[Json]:
        """What the type's first entities have in this place."""
        found = (pointers.get(row, self.setting.at) for row in self.setting.population.initial)
        return [value for value in found if value is not ABSENT]

    @cached_property
    def id_field(self) -> str:
        found = self.setting.model.type.get(self.setting.population.type)
        return found.id_field if found else ""

    @cached_property
    def inputs(self) -> list[Input]:
        """Those named like the value first; among equals the element, the entity, the body, the path."""
        scope, found = self.sample.scope, []
        if scope.item is not None:
            found += [
                Input(Item(at), at or self.name, v) for at, v in [("", scope.item), *_members(scope.item)]
            ]
        own = {name: scope.fields[name] for name in self.setting.own if name in scope.fields}
        found += [Input(Own(at), at, value) for at, value in _members(own)]
        is_a_whole_field = self.setting.at == pointers.join([scope.name])
        if is_a_whole_field and not self.setting.creating and scope.name in scope.before:
            found.append(Input(Before(), "", scope.before[scope.name]))
        found += [Input(Sent(at), at, value) for at, value in _members(scope.body)]
        for name, text in reversed(list(scope.path.items())):
            found.append(Input(PathValue(name), name, text))
            if text.isascii() and text.isdecimal() and len(text) < _MOST_DIGITS:
                found.append(Input(PathValue(name, as_integer=True), name, int(text)))
        return sorted(found, key=lambda given: (given.name != self.setting.at, not self.is_akin(given.name)))

    def is_akin(self, name: str) -> bool:
        last = words.words(name.rpartition("/")[2])
        return words.words(self.name) in (last, last[1:]) or words.akin(" ".join(last), self.name)

    @cached_property
    def named(self) -> list[tuple[Related, JsonObject]]:
        return list(self.references())

    def references(self, like: Json = None) -> Iterator[tuple[Related, JsonObject]]:
        """Each entity that an input names, with its fields. `like` is a copy of one, which is evidence."""
        world, own_id = self.sample.scope.world, Own(pointers.join([self.id_field]))
        for given in self.inputs:
            if not shapes.is_key(given.value) or given.expression == own_id:
                continue
            for type in self._types_named_by(given, like):
                for key in dict.fromkeys([self.setting.model.type[type].id_field, "id", "name"]):
                    if (fields := world.lookup(type, key, given.value)) is not None:
                        if type != self.setting.population.type or given.expression != Own(f"/{key}"):
                            yield Related(given.expression, type, key), fields
                        break

    def _types_named_by(self, given: Input, like: Json) -> list[str]:
        model = self.setting.model
        name = given.name if isinstance(given.expression, PathValue) else _reference_name(given.name)
        is_copied = isinstance(like, dict) and given.value in like.values() and self.is_akin(name)
        link = self.setting.population.link(self.sample.scope.name)
        if link and link.member and isinstance(like, dict) and like.get(link.member) == given.value:
            return [link.target]
        if is_copied or segments.form(str(given.value)) == "opaque":
            return list(model.type)
        own = (link for link in model.links if link.holder == self.setting.population.type and link.field)
        linked = {link.target for link in own if words.akin(link.field, name)}
        return [type for type in model.type if type in linked or names_type(name, type)]


def _reference_name(pointer: str) -> str:
    """`/project/id` names a project; any other member of an embedded object names nothing."""
    *holders, last = pointer.split("/")
    if len(holders) < 2:
        return last
    return holders[-1] if not words.nouns(last) else ""


def _members(value: Json) -> list[tuple[str, Json]]:
    """The members near the top. Elements are left to `Each`, so that a rule holds for any length."""
    shallow = itertools.takewhile(lambda place: place[0].count("/") <= _DEEPEST, pointers.walk(value))
    named = (place for place in shallow if not any(step.isdecimal() for step in place[0].split("/")))
    return list(itertools.islice(named, _MOST_INPUTS))
