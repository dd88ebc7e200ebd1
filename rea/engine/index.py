"""Finding entities by a value that they hold, so that a call's cost does not grow with the state."""

from collections.abc import Iterable
from typing import TypeAlias

from msgspec import Struct

from rea.model.state import Entity, Key, Link
from rea.values import basis, exact, paths
from rea.values.exact import Json


class Field(Struct, frozen=True):
    """A field's whole value."""

    name: str

    def of(self, entity: Entity) -> list[Json]:
        return [entity.fields[self.name]] if self.name in entity.fields else []


class Mentions(Struct, frozen=True):
    """The names in a field that holds one or a list of them, plainly or as a `member` of copies."""

    field: str
    member: str = ""

    def of(self, entity: Entity) -> list[Json]:
        held = entity.fields.get(self.field)
        found = map(self.name_in, held if type(held) is list else [held])
        return [name for name in found if name is not None]

    def name_in(self, element: Json) -> Json:
        if self.member:
            return element.get(self.member) if type(element) is dict else None
        return None if type(element) in (dict, list) else element


class Segment(Struct, frozen=True):
    """One segment of the collection's path."""

    depth: int

    def of(self, entity: Entity) -> list[Json]:
        return [paths.decode(part) for part in paths.stems(entity.collection)[self.depth : self.depth + 1]]


class IsUnknown(Struct, frozen=True):
    """`true` for an entity whose value at a pointer is unknown."""

    at: str

    def of(self, entity: Entity) -> list[Json]:
        return [True] if entity.unknown and basis.get(entity.marked, self.at) is basis.UNKNOWN else []


Facet: TypeAlias = Field | Mentions | Segment | IsUnknown


def facet_of(link: Link) -> Facet:
    """Where the link's holders name their targets."""
    if link.field:
        return Mentions(link.field, link.member)
    return Segment(depth_of(link))


def depth_of(link: Link) -> int:
    """The segment of its holders' collections that names the target."""
    return len(paths.split(link.target)) if link.depth is None else link.depth


def spelled(facet: Facet, entity: Entity) -> list[str]:
    return [exact.spell(value) for value in facet.of(entity)]


class Index:
    __slots__ = ("_entities", "_facet")

    def __init__(self, facet: Facet, entities: Iterable[Entity]) -> None:
        self._facet = facet
        self._entities: dict[str, dict[Key, Entity]] = {}
        for entity in entities:
            self.exchange(None, entity)

    def having(self, name: str) -> Iterable[Entity]:
        return self._entities.get(name, {}).values()

    def exchange(self, old: Entity | None, new: Entity | None) -> None:
        if old is not None:
            for name in set(spelled(self._facet, old)):
                del self._entities[name][old.key]
                if not self._entities[name]:
                    del self._entities[name]
        if new is not None:
            for name in spelled(self._facet, new):
                self._entities.setdefault(name, {})[new.key] = new
