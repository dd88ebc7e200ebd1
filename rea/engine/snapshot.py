"""An installed state: never changed, so every store that starts from it can share it."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TypeAlias

from rea.engine.index import Facet, Index
from rea.engine.table import Rows, Table
from rea.model.state import Document, Entity
from rea.rules.generated import number_in
from rea.rules.series import Series
from rea.values import exact, paths

Spellings: TypeAlias = dict[tuple[str, tuple[str, ...]], tuple[str, ...]]


def spelling_key(type: str, collection: str) -> tuple[str, tuple[str, ...]]:
    """What all spellings of one collection have in common."""
    return type, tuple(paths.decode(value) for value in paths.match(type, collection) or ())


def highest_numbers(series: Series, entities: Iterable[Entity]) -> dict[str, int]:
    """By parent."""
    highest: dict[str, int] = {}
    for entity in entities:
        series.note(entity.fields, highest)
    return highest


class Snapshot:
    def __init__(
        self,
        entities: Iterable[Entity],
        documents: Iterable[Document],
        empty_collections: Iterable[tuple[str, str]] = (),
        *,
        learned: bool = True,
        unknown_answers: Mapping[str, tuple[str, ...]] | None = None,
        assumed_types: Iterable[str] = (),
    ) -> None:
        self.learned = learned
        self.last_stamped = 0  # the time from which the clock goes on, if that is after the recording
        # By read tool: pointers to what is unknown in all its answers, such as a tally.
        self.unknown_answers = dict(unknown_answers or {})
        self.assumed_types = frozenset(assumed_types)  # Which of their entities are gone is only assumed.
        self.documents = {document.path: document for document in documents}
        self.collections: dict[str, dict[str, Rows]] = {}
        for entity in entities:
            self.collections.setdefault(entity.type, {}).setdefault(entity.collection, {})[entity.id] = entity
        for type, collection in empty_collections:
            self.collections.setdefault(type, {}).setdefault(collection, {})
        self.spellings: Spellings = {}
        for type, held in self.collections.items():
            for collection in held:
                key = spelling_key(type, collection)
                self.spellings[key] = (*self.spellings.get(key, ()), collection)
        self._tables: dict[tuple[str, str], Table] = {}
        self._homes: dict[str, dict[str, list[str]]] = {}
        self._indexes: dict[tuple[str, Facet], Index] = {}
        self._values: dict[tuple[str, str], frozenset[bytes]] = {}
        self._largest: dict[tuple[str, str], dict[str | None, int]] = {}
        self._highest: dict[tuple[str, Series], dict[str, int]] = {}

    def entities(self, type: str) -> Iterator[Entity]:
        return (entity for rows in self.collections.get(type, {}).values() for entity in rows.values())

    def table(self, type: str, collection: str) -> Table:
        rows = self.collections.get(type, {}).get(collection)
        if rows is None:
            return Table({})
        if (type, collection) not in self._tables:
            self._tables[type, collection] = Table(rows)
        return self._tables[type, collection]

    def homes(self, type: str, id: str) -> list[str]:
        """The collections that hold an entity with the id."""
        if type not in self._homes:
            index: dict[str, list[str]] = {}
            for entity in self.entities(type):
                index.setdefault(entity.id, []).append(entity.collection)
            self._homes[type] = index  # Only now, since another thread may be reading.
        return self._homes[type].get(id, [])

    def index(self, type: str, facet: Facet) -> Index:
        if (type, facet) not in self._indexes:
            self._indexes[type, facet] = Index(facet, self.entities(type))
        return self._indexes[type, facet]

    def values(self, type: str, name: str) -> frozenset[bytes]:
        if (type, name) not in self._values:
            held = (entity.fields[name] for entity in self.entities(type) if name in entity.fields)
            self._values[type, name] = frozenset(map(exact.canonical, held))
        return self._values[type, name]

    def largest(self, type: str, name: str, collection: str | None) -> int:
        """The largest number in a field, within one collection or, with None, the whole type."""
        if (type, name) not in self._largest:
            found: dict[str | None, int] = {}
            for entity in self.entities(type):
                if (number := number_in(entity.fields.get(name))) is not None:
                    for scope in (entity.collection, None):
                        found[scope] = max(number, found.get(scope, number))
            self._largest[type, name] = found
        return self._largest[type, name].get(collection, 0)

    def highest(self, type: str, series: Series) -> dict[str, int]:
        if (type, series) not in self._highest:
            self._highest[type, series] = highest_numbers(series, self.entities(type))
        return self._highest[type, series]

    @cached_property
    def digest(self) -> str:
        """Of the content alone, so that citations and the order of listing do not enter it."""
        entities = [entity for type in self.collections for entity in self.entities(type)]
        entities.sort(key=lambda entity: (entity.collection, entity.id))
        return exact.digest(
            {
                "entities": [
                    {"collection": e.collection, "id": e.id, "fields": e.fields} | _marks(e) for e in entities
                ],
                "documents": [
                    {"path": p, "value": d.value} | _marks(d) for p, d in sorted(self.documents.items())
                ],
            }
            | ({"unknown": self.unknown_answers} if self.unknown_answers else {})
            | ({"assumed": sorted(self.assumed_types)} if self.assumed_types else {})
        )


def _marks(held: Entity | Document) -> dict[str, list[str]]:
    marks = {"unknown": held.unknown, "assumed": held.assumed}
    return {name: sorted(places) for name, places in marks.items() if places}
