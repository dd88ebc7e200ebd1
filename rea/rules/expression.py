"""The language of field rules: an expression produces a value, and says whether a recorded one fits."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, ClassVar, Protocol

from msgspec import Struct

from rea.errors import Refusal
from rea.values import basis, exact
from rea.values.basis import UNKNOWN, Assumed, NeedsUnknown
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

if TYPE_CHECKING:
    from rea.rules.series import Series


class World(Protocol):
    """What expressions may ask of the state around the entity being written."""

    def now(self) -> int | None: ...

    def next_number(self, name: str, *, per_collection: bool, shared_with: tuple[str, ...]) -> int: ...

    def highest(self, series: "Series", parent: str, *, held_only: bool) -> int | None:
        """The highest number that the parent's entities hold, or unless `held_only`, ever held."""

    def siblings(self, shared: JsonObject) -> Iterator[JsonObject]:
        """The marked fields of the entities in this collection that have these values."""

    def holds_all_siblings(self) -> bool:
        """Whether the application has no other entities in this collection."""

    def writes_so_far(self) -> int: ...

    def draw_ticket(self, name: str) -> int:
        """How many of this name the earlier writes have drawn."""

    def entropy(self, name: str, attempt: int) -> bytes: ...

    def holds(self, name: str, value: Json) -> bool:
        """Whether an entity of this type already has the value in that field."""

    def lookup(self, type: str, key: str, value: Json) -> JsonObject | None:
        """The marked fields of the entity of that type whose `key` field has the value."""


@dataclass(slots=True)
class Scope:
    """One write, as expressions see it. `before` and `fields` are marked: see `rea.values.basis`."""

    world: World
    body: JsonObject
    path: Mapping[str, str]
    before: JsonObject = field(default_factory=dict)
    fields: JsonObject = field(default_factory=dict)  # the entity as written so far
    name: str = ""  # the field being produced
    item: Json = None  # the element under `Each`, or the subject of an error
    earlier: Sequence[Json] = ()  # under `Each`, what the elements before it became
    by_convention: bool = False  # the value being produced, or else the whole answer, is assumed

    def read(self, value: Json) -> Json:
        """A marked value to work with. What follows from it has no better basis than it has."""
        if value is UNKNOWN:
            raise NeedsUnknown(f"{self.name or 'this call'} depends on a value that is unknown")
        if type(value) is Assumed:
            self.by_convention = True
            return value.value
        return value

    def held(self) -> Json:
        """What the field being produced held before the write."""
        return self.read(self.before.get(self.name, ABSENT))

    def for_element(self, rule: "Expression", item: Json, earlier: Sequence[Json] = ()) -> Json:
        """What the rule makes of one element of a list."""
        inner = replace(self, item=item, earlier=earlier)
        value = rule.produce(inner)
        self.by_convention = inner.by_convention
        return value

    def marked(self, produce: Callable[["Scope"], Json]) -> Json:
        """What a rule produces, marked if it rests on an assumption or on something unknown."""
        outer, self.by_convention = self.by_convention, False
        try:
            value = produce(self)
            return basis.assumed(value) if self.by_convention else value
        except NeedsUnknown:
            return UNKNOWN
        finally:
            self.by_convention = outer


class Expression:
    __slots__ = ()
    generates: ClassVar[bool] = False

    def produce(self, scope: Scope) -> Json:
        """The value; `ABSENT` for no member at all. Raises `Refusal` where the evidence ends."""
        raise NotImplementedError

    def in_words(self) -> str:
        raise NotImplementedError

    def operands(self) -> tuple["Expression", ...]:
        return ()

    def fits(self, value: Json, scope: Scope) -> bool:
        """Whether the application could have produced the value by this rule."""
        try:
            return exact.same(basis.plain(self.produce(scope)), value)
        except Refusal:
            return False

    def walk(self) -> Iterator["Expression"]:
        yield self
        for operand in self.operands():
            yield from operand.walk()

    def is_generated(self) -> bool:
        return any(part.generates for part in self.walk())


class Node(Struct, Expression, frozen=True, omit_defaults=True, tag_field="op"):
    """An expression as data. Each kind states its `tag`, the name that it has in saved models."""


class Constant(Node, frozen=True, tag="constant"):
    value: Json

    def produce(self, scope: Scope) -> Json:
        return self.value

    def in_words(self) -> str:
        return f"always {quoted(self.value)}"


class Omitted(Node, frozen=True, tag="omitted"):
    def produce(self, scope: Scope) -> Json:
        return ABSENT

    def in_words(self) -> str:
        return "left out"


def constant(value: Json) -> Expression:
    return Omitted() if value is ABSENT else Constant(value)


def quoted(value: Json, limit: int = 60) -> str:
    text = "nothing" if value is ABSENT else exact.encode(value).decode()
    return text if len(text) <= limit else text[: limit - 1] + "…"
