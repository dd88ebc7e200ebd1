"""One write's changes, held apart from the store until all of them are known to be good."""

import hashlib
from collections.abc import Callable, Iterator

from rea.engine.clock import time_of_write
from rea.engine.index import Facet, Field, Mentions, spelled
from rea.engine.snapshot import highest_numbers
from rea.engine.store import Store
from rea.model.model import Model
from rea.model.state import Document, Entity, Key
from rea.rules.inserts import LAST, Insert
from rea.rules.series import Series
from rea.values import exact, paths, pointers
from rea.values.exact import Json, JsonObject


class Draft:
    __slots__ = (
        "assumed_types",
        "by_convention",
        "changes",
        "documents",
        "drawn",
        "guesses",
        "insert",
        "model",
        "moved",
        "now",
        "renamed",
        "spreading",
        "store",
        "tickets",
        "unknown_answers",
    )

    def __init__(self, model: Model, store: Store, now: int | None) -> None:
        self.model, self.store, self.now = model, store, now
        self.changes: dict[Key, tuple[Entity | None, Entity | None]] = {}  # before and after
        self.documents: dict[str, tuple[Document, Document]] = {}  # by path, before and after
        self.drawn: list[tuple[Entity, str]] = []
        self.tickets: set[str] = set()  # the names of those that it has drawn
        self.insert: Insert = LAST
        self.moved: set[Key] = set()  # to the end of their collections
        self.renamed: dict[Key, Key] = {}  # what each entity that has a new key was before
        self.spreading: list[Key] = []  # the entities whose change is being passed along their links
        self.unknown_answers: list[tuple[str, tuple[str, ...]]] = []  # a read tool, and pointers
        self.guesses = 0  # the cascades under way that were never recorded, so that all they do is assumed
        self.assumed_types: set[str] = set()  # of which entities are deleted by convention alone
        self.by_convention = False

    @classmethod
    def next_write(cls, model: Model, store: Store) -> "Draft":
        return cls(model, store, time_of_write(model, store, store.writes + 1))

    def get(self, key: Key) -> Entity | None:
        return self.changes[key][1] if key in self.changes else self.store.get(*key)

    def set(self, key: Key, entity: Entity | None) -> None:
        self.changes[key] = (self.changes[key][0] if key in self.changes else self.store.get(*key), entity)

    def move(self, old: Entity, new: Entity) -> None:
        """One entity under another key, in the place that it had in its collection's order."""
        self.set(new.key, new)
        self.set(old.key, None)
        self.changes[old.key] = self.changes.pop(old.key)  # It leaves once the new one has found its place.
        self.renamed[new.key] = old.key

    def get_document(self, path: str) -> Document | None:
        return self.documents[path][1] if path in self.documents else self.store.document(path)

    def set_document(self, document: Document) -> None:
        self.documents[document.path] = (self.store.document(document.path) or document, document)

    def having(
        self, type: str, facet: Facet, name: str, other_type: str, other_collection: str
    ) -> list[Entity]:
        """Those with the value, in the collections that share the other's path as far as it goes."""
        found = [entity for entity in self.store.having(type, facet, name) if entity.key not in self.changes]
        written = (new for key, (_, new) in self.changes.items() if new and key[0] == type)
        found += [entity for entity in written if name in spelled(facet, entity)]
        is_near = _nearness(type, other_type, other_collection)
        return [entity for entity in found if is_near(entity.collection)]

    def find(self, type: str, key: str, value: Json, other_type: str, other_collection: str) -> Entity | None:
        name = exact.spell(value)
        if key != self.model.type[type].id_field:
            return self.store.first(self.having(type, Field(key), name, other_type, other_collection))
        is_near = _nearness(type, other_type, other_collection)
        keys = [entity.key for entity in self.store.with_id(type, name)]
        keys += [changed for changed in self.changes if (changed[0], changed[2]) == (type, name)]
        return next(filter(None, (self.get(found) for found in keys if is_near(found[1]))), None)

    def growth(self) -> int:
        """Bytes that the state document would gain."""
        pairs = [*self.changes.values(), *self.documents.values()]
        return sum(_size(after) - _size(before) for before, after in pairs)

    def commit(self) -> None:
        for entity, name in self.drawn:
            self.store.note_drawn(entity, name)
        for name in self.tickets:
            self.store.tickets = self.store.tickets | {name: self.store.tickets.get(name, 0) + 1}
        for before, after in self.changes.values():
            if after is not None:
                if self.moved and after.key in self.moved:
                    self.store.lift(after)
                was = None if after.key in self.moved else self.renamed.get(after.key)
                self.store.put(after, was[2] if was else self.insert)
            elif before is not None:
                self.store.remove(before)
        for _, document in self.documents.values():
            self.store.put_document(document)
        self.store.assumed_types |= self.assumed_types
        for tool, places in self.unknown_answers:
            known = self.store.unknown_answers
            self.store.unknown_answers = known | {tool: tuple(sorted({*known.get(tool, ()), *places}))}


def _nearness(type: str, other_type: str, other_collection: str) -> Callable[[str], bool]:
    shared = paths.shared_outline(type, other_type)
    if "{}" not in shared:
        return lambda _: True
    prefix = paths.stems(other_collection)[: len(shared)]
    return lambda collection: paths.related(prefix, paths.stems(collection))


def _size(value: Entity | Document | None) -> int:
    return 0 if value is None else len(exact.encode(value)) + 1


class Surroundings:
    """The `World` of an entity that a draft is writing."""

    __slots__ = ("_collection", "_draft", "_tool", "_type")

    def __init__(self, draft: Draft, tool: str, type: str, collection: str) -> None:
        self._draft, self._tool, self._type, self._collection = draft, tool, type, collection

    def now(self) -> int | None:
        return self._draft.now

    def next_number(self, name: str, *, per_collection: bool, shared_with: tuple[str, ...]) -> int:
        store = self._draft.store
        own = store.largest(self._type, name, self._collection if per_collection else None)
        return max([own, *(store.largest(other, name, None) for other in shared_with)]) + 1

    def highest(self, series: Series, parent: str, *, held_only: bool) -> int | None:
        store = self._draft.store
        if not (held_only and series.per):
            return store.highest(self._type, series, parent)
        siblings = store.having(self._type, Mentions(*pointers.split(series.per)[:2]), parent)
        return highest_numbers(series, siblings).get(parent)

    def siblings(self, shared: JsonObject) -> Iterator[JsonObject]:
        for entity in self._draft.store.members(self._type, self._collection):
            if all(exact.same(entity.fields.get(name), value) for name, value in shared.items()):
                yield entity.marked

    def holds_all_siblings(self) -> bool:
        is_listed = (self._type, self._collection) in self._draft.model.is_listed
        return is_listed or not self._draft.store.base.learned

    def writes_so_far(self) -> int:
        return self._draft.store.writes

    def draw_ticket(self, name: str) -> int:
        self._draft.tickets.add(name)
        return self._draft.store.tickets.get(name, 0)

    def entropy(self, name: str, attempt: int) -> bytes:
        seed = [self._draft.model.state_evidence_id, self._tool, name, self._draft.store.writes, attempt]
        return hashlib.sha256(exact.encode(seed)).digest()

    def holds(self, name: str, value: Json) -> bool:
        return self._draft.store.has_held(self._type, name, value)

    def lookup(self, type: str, key: str, value: Json) -> JsonObject | None:
        entity = self._draft.find(type, key, value, self._type, self._collection)
        return entity.marked if entity else None
