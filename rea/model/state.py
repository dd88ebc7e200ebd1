"""The state: typed entities in collections, documents, and how entities of different types are tied."""

from functools import cached_property
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from rea.values import basis, pointers
from rea.values.clocks import ClockFormat
from rea.values.exact import Json, JsonObject

Key: TypeAlias = tuple[str, str, str]  # an entity's type, collection and id
RETIRED = "{hidden}"  # the field of an entity that was deleted from its lists, and shows no other sign of it


class EntityType(Struct, frozen=True):
    collection_template: str  # also the type's name
    id_field: str
    id_basis: str
    volatile_fields: tuple[str, ...] = ()


class Entity(Struct, frozen=True, omit_defaults=True):
    type: str
    collection: str
    id: str
    fields: JsonObject
    view_fields: dict[str, JsonObject] = {}  # by tool, the values that it shows differently
    record_ordinals: tuple[int, ...] = ()
    unknown: tuple[str, ...] = ()  # pointers to members that the application has, and `fields` leaves out
    assumed: tuple[str, ...] = ()  # pointers to values that come from an untested rule
    view_unknown: dict[str, tuple[str, ...]] = {}  # by tool, the values that it shows in an unknown form

    @property
    def key(self) -> Key:
        return self.type, self.collection, self.id

    @property
    def has_marks(self) -> bool:
        return bool(self.unknown or self.assumed or self.view_unknown)

    @property
    def marked(self) -> JsonObject:
        """The fields, with the basis of each in its place."""
        if not (self.unknown or self.assumed):
            return self.fields
        fields: JsonObject = basis.marked(self.fields, self.unknown, self.assumed)
        return fields

    def holding(self, marked: JsonObject) -> "Entity":
        """This entity with other fields, which may be marked."""
        fields, marks = basis.separated(marked)
        return replace(self, fields=fields, unknown=marks.unknown, assumed=marks.assumed)


class Document(Struct, frozen=True, omit_defaults=True):
    tool: str
    path: str
    value: Json
    record_ordinal: int | None = None
    unknown: tuple[str, ...] = ()  # as an entity's
    assumed: tuple[str, ...] = ()

    @property
    def marked(self) -> Json:
        return basis.marked(self.value, self.unknown, self.assumed)

    def holding(self, marked: Json) -> "Document":
        """This document with another value, which may be marked. It no longer cites a recording."""
        value, marks = basis.separated(marked)
        return Document(self.tool, self.path, value, None, *marks)


class Counter(Struct, frozen=True, omit_defaults=True):
    """A field of the target that counts its holders, or sums a field of theirs."""

    field: str
    sums: str = ""
    where: str = ""  # a pointer into the holder; only holders with `equals` there count
    equals: Json = None
    times: str = ""  # a second field of the holders, by which the first is multiplied
    subtracts: bool = False  # as payments are from a balance


class Link(Struct, frozen=True, omit_defaults=True, dict=True):
    """Entities of one type, the holders, name entities of another, the targets."""

    holder: str
    target: str
    key: str  # the target's field that is named
    field: str = ""  # where the holder names it; empty when its collection's path does
    many: bool = False
    member: str = ""  # when the holder embeds a copy: its member that names the target
    copied: tuple[str, ...] = ()  # the copy's members that follow the target; with no `member`, its own
    labels: dict[str, str] = {}  # the holder's fields that repeat one of its target's, as `owner_name` does
    inverse: str = ""  # the target's list that names its holders in turn
    inverse_members: tuple[str, ...] = ()  # when that list holds copies: their members
    counters: tuple[Counter, ...] = ()
    touches: dict[str, ClockFormat] = {}  # the target's clocks that a holder's write sets
    cascades: bool = False  # the holders go with their target
    # Otherwise, what is assumed of a single reference to a deleted target; with "deleted", of its holder.
    orphans: Literal["kept", "nulled", "unknown", "deleted"] = "kept"
    depth: int | None = None  # the path's segment that names the target, if not the one after its type

    @property
    def mirrors(self) -> tuple[str, ...]:
        """The fields that the holder itself has from its target, as a team's member has from the user."""
        return () if self.member else self.copied

    @cached_property
    def watched(self) -> frozenset[str]:
        """The holder's fields whose change can move its targets."""
        if not (self.counters or self.touches or self.inverse):
            return frozenset()
        conditions = (name for counter in self.counters for name in pointers.split(counter.where)[:1])
        amounts = (name for counter in self.counters for name in (counter.sums, counter.times))
        return frozenset({self.field, RETIRED, *conditions, *amounts} - {""})
