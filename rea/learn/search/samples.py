"""What a search for a rule works on: recorded calls, and the entities that could bear a rule out."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rea.engine.draft import Draft, Surroundings
from rea.engine.snapshot import Snapshot
from rea.engine.state_document import learned
from rea.engine.store import Store
from rea.learn.hints.fields import ENUM_WORDS
from rea.learn.observations.observer import Write
from rea.learn.observations.targets import unwrapped
from rea.learn.resources.history import History
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.state import Link
from rea.rules.expression import Expression, Scope
from rea.values import exact, paths, pointers, words
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

SHORTEST_WORD = 3  # shorter text turns up in other text by chance
_MOST_ROWS = 200
_MOST_SIGHTINGS = 4000
_FEWEST_LONE_VALUES = 4


@dataclass(frozen=True)
class Sample:
    """A value that some rule has to give, in the scope of the call that gave it."""

    scope: Scope
    value: Json
    duration: int = 0  # of the call
    recording: int = 0  # that the call is in

    def at(self, value: Json, **changes: Json) -> "Sample":
        scope = dataclasses.replace(self.scope, **changes) if changes else self.scope
        return Sample(scope, value, self.duration, self.recording)


def call_sample(model: Model, aim: WritePlan, write: Write) -> Sample:
    scope = scope_of(model, write, unwrapped(write.event, aim.wrapper))
    scope.fields = {n: v for n, v in (scope.before | (write.after or {})).items() if v is not ABSENT}
    return Sample(scope, ABSENT, write.event.record.duration_ns, write.event.recording)


class Population:
    """A type's entities: as they were at first, and as any read showed them."""

    def __init__(self, model: Model, history: History, type: str) -> None:
        self.type, self.id_field = type, model.type[type].id_field
        self._links = {link.field: link for link in model.links if link.holder == type and link.field}
        draft = Draft(model, Store(learned(model)), None)
        entities = [entity for entity in model.entities if entity.type == type][:_MOST_ROWS]
        self.initial = [entity.fields for entity in entities]
        self.scopes = []
        for entity in entities:
            values = map(paths.decode, paths.match(type, entity.collection) or ())
            path = dict(zip(paths.parameters(type), values, strict=True))
            self.scopes.append(
                Scope(Surroundings(draft, "", type, entity.collection), {}, path, fields=entity.fields)
            )
        self._sightings = history.of_type.get(type, [])[:_MOST_SIGHTINGS]

    @cached_property
    def rows(self) -> list[JsonObject]:
        later = {id(seen.fields): seen.fields for seen in self._sightings if seen.fields}
        distinct = {exact.canonical(row): row for row in (*self.initial, *later.values())}
        return list(distinct.values())[: 2 * _MOST_ROWS]

    def link(self, name: str) -> Link | None:
        """How the field names entities of another type, if it does."""
        return self._links.get(name)

    def is_copy(self, name: str) -> bool:
        """Whether the field embeds another entity."""
        return name in self._links and bool(self._links[name].member)

    def support(self, expression: Expression, pointer: str) -> float | None:
        """The share of entities with a value at the pointer for which the rule holds; None with none."""
        held = [
            (scope, value)
            for scope in self.scopes
            if (value := pointers.get(scope.fields, pointer)) is not ABSENT
        ]
        return sum(expression.fits(value, scope) for scope, value in held) / len(held) if held else None

    def values(self, name: str) -> list[Json]:
        return [row[name] for row in self.initial if name in row]

    def is_distinct(self, name: str) -> bool:
        values = self.values(name)
        return len({exact.canonical(value) for value in values}) == len(values)

    def tells_apart(self, name: str) -> bool:
        """Whether there are several entities, each with a value of its own in this field."""
        return len(self.values(name)) > 1 and self.is_distinct(name)

    def is_shared(self, name: str) -> bool:
        """Whether one read showed the same text in this field for two entities of a collection."""
        texts = ((seen, seen.fields.get(name)) for seen in self._sightings if seen.fields)
        shown = [(seen.read.index, seen.key[1], text) for seen, text in texts if type(text) is str]
        return len(set(shown)) < len(shown)

    def choices(self, name: str, also: Sequence[Json] = ()) -> list[Json]:
        """The values of a field that takes one of a few, or nothing if it is no such field."""
        values = [row[name] for row in self.rows if row.get(name) is not None] + list(also)
        if values and all(type(value) is bool for value in values):
            return [False, True]
        if not set(words.words(name)[-1:]) & ENUM_WORDS or not all(type(value) is str for value in values):
            return []
        return [] if self._is_open_ended(name) else list(dict.fromkeys(values))

    def _is_open_ended(self, name: str) -> bool:
        """Where most entities have a value of their own, the next is likely to bring yet another."""
        counts = Counter(map(exact.canonical, self.values(name)))
        lone = sum(count == 1 for count in counts.values())
        return lone >= _FEWEST_LONE_VALUES and lone * 2 > counts.total()

    def commonest(self, values: Sequence[Json]) -> tuple[Json, int, int]:
        """The commonest value, its count, and the runner-up's."""
        by_bytes = {exact.canonical(value): value for value in values}
        (first, count), *rest = Counter(map(exact.canonical, values)).most_common(2)
        return by_bytes[first], count, rest[0][1] if rest else 0


def scope_of(model: Model, write: Write, body: JsonObject) -> Scope:
    call = write.event.request
    type, collection = write.before.key[:2] if write.before else (write.key or ("", ""))[:2]
    draft = Draft(model, write.store or Store(Snapshot((), ())), write.event.record.started_ns)
    before = write.before.fields if write.before else {}
    return Scope(Surroundings(draft, call.tool.name, type, collection), body, call.named_values, before)
