"""The live state of one episode: a snapshot, and the changes made since it was installed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from rea.engine.collection import Collection
from rea.engine.index import Facet, Index
from rea.engine.snapshot import Snapshot, Spellings, highest_numbers, spelling_key
from rea.engine.table import Changes, Place
from rea.model.state import Document, Entity, Key
from rea.rules.generated import number_in
from rea.rules.inserts import LAST
from rea.rules.series import Series
from rea.values import exact
from rea.values.exact import Json


@dataclass(slots=True)
class _Watched:
    """What has been written to a field that a generator draws for."""

    values: set[bytes] = field(default_factory=set)
    drawn: dict[str | None, int] = field(default_factory=dict)  # by collection; None for the type
    assigned: dict[tuple[str, str], int] = field(default_factory=dict)  # numbers above those drawn

    def see(self, name: str, collection: str, id: str, entity: Entity | None) -> None:
        self.assigned.pop((collection, id), None)
        if entity is not None and name in entity.fields:
            self.values.add(exact.canonical(entity.fields[name]))
            number = number_in(entity.fields[name])
            if number is not None and number > self.drawn.get(collection, 0):
                self.assigned[collection, id] = number


class Store:
    __slots__ = (
        "_changed",
        "_deleted",
        "_documents",
        "_highest",
        "_homes",
        "_indexes",
        "_removed",
        "_spellings",
        "_watched",
        "assumed_types",
        "base",
        "growth",
        "marked",
        "tickets",
        "unknown_answers",
        "writes",
    )

    def __init__(self, base: Snapshot) -> None:
        self.base = base
        self.writes = 0
        self.unknown_answers = base.unknown_answers  # replaced, never changed
        self.assumed_types = base.assumed_types
        self.tickets: dict[str, int] = {}  # how many of each name were drawn; replaced, never changed
        self.growth = 0  # bytes that the state document has gained
        self.marked: set[Key] = set()  # the entities that a read has changed
        self._changed: dict[str, dict[str, Collection]] = {}
        self._documents: dict[str, Document] = {}
        self._removed: set[Key] = set()  # of the base's entities
        self._spellings: Spellings = {}
        self._homes: dict[tuple[str, str], tuple[str, ...]] = {}  # of entities that the base lacks
        self._watched: dict[str, dict[str, _Watched]] = {}
        self._deleted: list[Entity] = []  # as they last were, for the numbers that they had
        self._highest: dict[str, dict[Series, dict[str, int]]] = {}  # of all that has been written
        self._indexes: dict[str, dict[Facet, Index]] = {}  # of changed entities; a fork builds its own

    def fork(self) -> "Store":
        twin = Store(self.base)
        twin.writes, twin.growth, twin._homes = self.writes, self.growth, self._homes.copy()
        twin.unknown_answers, twin.assumed_types = self.unknown_answers, self.assumed_types
        twin._removed, twin.marked = self._removed.copy(), self.marked.copy()
        twin._documents, twin._spellings = self._documents.copy(), self._spellings.copy()
        twin._deleted, twin.tickets = self._deleted.copy(), self.tickets
        for type, noted in self._highest.items():
            twin._highest[type] = {series: numbers.copy() for series, numbers in noted.items()}
        for type, collections in self._changed.items():
            twin._changed[type] = {name: collection.fork() for name, collection in collections.items()}
        for type, fields in self._watched.items():
            twin._watched[type] = {
                name: _Watched(w.values.copy(), w.drawn.copy(), w.assigned.copy())
                for name, w in fields.items()
            }
        return twin

    def get(self, type: str, collection: str, id: str) -> Entity | None:
        changed = self._changed.get(type)
        if changed and collection in changed:
            return changed[collection].get(id)
        return self.base.collections.get(type, {}).get(collection, {}).get(id)

    def with_id(self, type: str, id: str) -> list[Entity]:
        """In whichever collection."""
        homes = (*self.base.homes(type, id), *self._homes.get((type, id), ()))
        return [entity for collection in homes if (entity := self.get(type, collection, id))]

    def having(self, type: str, facet: Facet, name: str) -> list[Entity]:
        """The entities that have the value, as a path spells it. They are not in stored order."""
        held = self.base.index(type, facet).having(name)
        if type not in self._changed:
            return list(held)
        changed, indexes = self._changed[type], self._indexes.setdefault(type, {})
        if facet not in indexes:
            written = (entity for collection in changed.values() for entity in collection.changed.values())
            indexes[facet] = Index(facet, filter(None, written))
        untouched = (
            e for e in held if e.collection not in changed or e.id not in changed[e.collection].changed
        )
        return [*untouched, *indexes[facet].having(name)]

    def first(self, entities: Sequence[Entity]) -> Entity | None:
        """Of entities of one type, the earliest in stored order. Any that are not stored come last."""
        if len(entities) < 2:
            return entities[0] if entities else None
        given = {entity.key: entity for entity in entities}
        return next((given[e.key] for e in self.entities(entities[0].type) if e.key in given), entities[0])

    def ever_held(self, type: str, id: str) -> bool:
        return (type, id) in self._homes or bool(self.base.homes(type, id))

    def members(self, type: str, collection: str) -> Iterable[Entity]:
        changed = self._changed.get(type)
        if changed and collection in changed:
            return changed[collection].rows().values()
        return self.base.collections.get(type, {}).get(collection, {}).values()

    def changes(self, type: str, collection: str) -> Changes:
        """The members, as a table that stores share and what this one has changed in it."""
        changed = self._changed.get(type, {}).get(collection)
        return changed.changes() if changed else Changes(self.base.table(type, collection))

    def size(self, type: str, collection: str) -> int:
        """No less than the number of members."""
        changed = self._changed.get(type, {}).get(collection)
        return len(self.base.collections.get(type, {}).get(collection, ())) + len(
            changed.changed if changed else ()
        )

    def has_changed(self, type: str) -> bool:
        return type in self._changed

    def collections(self, type: str) -> Iterable[str]:
        return self.base.collections.get(type, {}).keys() if type not in self._changed else self._names(type)

    def _names(self, type: str) -> list[str]:
        return list({**self.base.collections.get(type, {}), **self._changed[type]})

    def entities(self, type: str) -> Iterator[Entity]:
        return (entity for collection in self.collections(type) for entity in self.members(type, collection))

    def spellings(self, type: str, values: tuple[str, ...]) -> tuple[str, ...]:
        return self.base.spellings.get((type, values), ()) + self._spellings.get((type, values), ())

    def is_as_learned(self, type: str) -> bool:
        return self.base.learned and type not in self._changed

    def last_write(self, type: str, collection: str) -> int:
        """The number of the last write that changed the collection, or 0."""
        changed = self._changed.get(type, {}).get(collection)
        return changed.last_write if changed else 0

    def document(self, path: str) -> Document | None:
        return self._documents.get(path) or self.base.documents.get(path)

    def documents(self) -> list[Document]:
        return list((self.base.documents | self._documents).values())

    def put_document(self, document: Document) -> None:
        self._documents[document.path] = document

    def put(self, entity: Entity, insert: Place = LAST) -> None:
        self._set(entity, entity, insert)

    def remove(self, entity: Entity) -> None:
        if entity.id in self.base.collections.get(entity.type, {}).get(entity.collection, ()):
            self._removed.add(entity.key)
        else:
            self._deleted.append(entity)
        self._set(entity, None, LAST)

    def lift(self, entity: Entity) -> None:
        """Take the entity out of its place in the order, for the `put` that follows."""
        self._set(entity, None, LAST)

    def written(self) -> set[tuple[str, ...]]:
        """The key of each entity that may differ from the snapshot's, and the path of each such document."""
        keys: set[tuple[str, ...]] = {(path,) for path in self._documents}
        for type, collections in self._changed.items():
            keys.update((type, name, id) for name, held in collections.items() for id in held.changed)
        return keys

    def recreated(self) -> set[Key]:
        return {key for key in self._removed if self.get(*key)}

    def _set(self, place: Entity, entity: Entity | None, insert: Place) -> None:
        type, name = place.type, place.collection
        changed = self._changed.setdefault(type, {})
        if name not in changed:
            changed[name] = Collection(self.base.table(type, name))
            if name not in self.base.collections.get(type, ()):
                key = spelling_key(type, name)
                self._spellings[key] = (*self._spellings.get(key, ()), name)
        is_in_base = place.id in self.base.collections.get(type, {}).get(name, ())
        if not is_in_base and name not in (homes := self._homes.get((type, place.id), ())):
            self._homes[type, place.id] = (*homes, name)
        for index in self._indexes.get(type, {}).values():
            index.exchange(changed[name].changed.get(place.id), entity)
        changed[name].set(place.id, entity, insert)
        changed[name].last_write = self.writes + 1
        for field_name, watched in self._watched.get(type, {}).items():
            watched.see(field_name, name, place.id, entity)
        for series, numbers in self._highest.get(type, {}).items():
            series.note(place.fields, numbers)

    def has_held(self, type: str, name: str, value: Json) -> bool:
        spelled = exact.canonical(value)
        return spelled in self.base.values(type, name) or spelled in self._watch(type, name).values

    def largest(self, type: str, name: str, collection: str | None) -> int:
        """The largest number that the field holds, started with, or was ever given by its sequence."""
        watched = self._watch(type, name)
        assigned = (n for (held_in, _), n in watched.assigned.items() if collection in (None, held_in))
        return max(self.base.largest(type, name, collection), watched.drawn.get(collection, 0), *assigned)

    def highest(self, type: str, series: Series, parent: str) -> int | None:
        """The highest number that the parent's entities started with, or have been given since."""
        noted = self._highest.setdefault(type, {})
        if series not in noted:
            written = (e for held in self._changed.get(type, {}).values() for e in held.changed.values() if e)
            deleted = (entity for entity in self._deleted if entity.type == type)
            noted[series] = highest_numbers(series, (*written, *deleted))
        found = (self.base.highest(type, series), noted[series])
        return max((numbers[parent] for numbers in found if parent in numbers), default=None)

    def note_drawn(self, entity: Entity, name: str) -> None:
        drawn, number = self._watch(entity.type, name).drawn, number_in(entity.fields.get(name)) or 0
        for scope in (entity.collection, None):
            drawn[scope] = max(number, drawn.get(scope, 0))

    def _watch(self, type: str, name: str) -> _Watched:
        fields = self._watched.setdefault(type, {})
        if name not in fields:
            fields[name] = watched = _Watched()
            for held_in, collection in self._changed.get(type, {}).items():
                for id, entity in collection.changed.items():
                    watched.see(name, held_in, id, entity)
        return fields[name]
