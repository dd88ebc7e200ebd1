"""A call and its outcome, on either side of the translation."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeAlias

from msgspec import Struct

from rea.values import basis
from rea.values.basis import UNKNOWN, Assumed
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

Query: TypeAlias = tuple[tuple[str, str], ...]
Selection: TypeAlias = dict[str, "Selection"]  # the members that a caller wants, and theirs in turn


class Request(Struct, frozen=True):
    """A request to an endpoint, or to a plain route."""

    method: str
    path: str
    query: Query = ()
    body: Json = ABSENT


class Reply(Struct, frozen=True):
    """The answer to either. Its body may be marked."""

    status: int
    body: Json = ABSENT
    type: str = ""  # of the entities in a plain route's answer
    is_lent: bool = False  # a plain route's error that only another route was seen to give


class Outcome(NamedTuple):
    """What one operation gave: a result, which may itself tell of a failure, or the protocol's own error."""

    result: Json = ABSENT
    error: Json = ABSENT
    status: int = 200


class Resources(Protocol):
    """The twin's plain routes and its entities."""

    def send(self, request: Request) -> Reply: ...

    def entity(self, type: str, row: JsonObject) -> JsonObject:
        """All that is held of the entity that the row shows, marked; empty if there is none."""

    def id_of(self, type: str, field: str, name: str) -> str | None:
        """The id of the entity that has this name in the field."""

    def target(self, type: str, field: str) -> str:
        """The type of the entities of which this field holds copies, if it does."""

    def lists(self, type: str, field: str, owner: JsonObject, row: JsonObject) -> bool | None:
        """Whether the row names the owner, and so belongs in this field of it. None if that is unknown."""

    def spend(self, steps: int) -> None:
        """Count the request's work, a step for each member, and refuse a request that takes too much."""


def through_marks(value: Json, change: Callable[[Json], Json]) -> Json:
    """`change(value)`, with the basis that the value has."""
    if value is UNKNOWN:
        return value
    return basis.assumed(change(value.value)) if type(value) is Assumed else change(value)


def for_each_object(value: Json, change: Callable[[JsonObject], Json]) -> Json:
    """The marked value with its object changed, or each object of its array."""

    def changed(bare: Json) -> Json:
        if type(bare) is list:
            return [for_each_object(element, change) for element in bare]
        return change(bare) if type(bare) is dict else bare

    return through_marks(value, changed)
