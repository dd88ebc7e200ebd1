"""The rows that a list's query runs over, and the entity behind each."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rea.engine import addressing
from rea.engine.calls import Call
from rea.engine.draft import Draft
from rea.engine.links import names
from rea.engine.overlay import Edits, Overlay
from rea.engine.selections import Selections
from rea.engine.store import Store
from rea.model.model import Model
from rea.model.state import Entity, Link
from rea.model.views import Join, View
from rea.rules.queries.rows import Lookup, Test, kept
from rea.values import basis, exact, pointers
from rea.values.basis import UNKNOWN
from rea.values.exact import JsonObject

FEW_ROWS = 48  # So few are searched sooner than an overlay is made.


class Source(NamedTuple):
    collections: list[str]
    rows: Sequence[JsonObject]  # in stored order
    entity_of: Callable[[JsonObject], Entity]


def source_of(model: Model, view: View, call: Call, store: Store) -> Source:
    assert view.address
    collections = collections_of(view, call, store)
    source = _overlaid(model, view, collections, store)
    if source is None:
        _, entities = rows_of(view, call, store)
        rows = as_rows(model, view, entities, store)
        by_row = dict(zip(map(id, rows), entities, strict=True))
        return Source(collections, rows, lambda row: by_row[id(row)])
    for name, at in view.address.parents:
        source = source._replace(rows=kept(_is_child(source, at, call.named_values[name]), source.rows))
    return source


def rows_of(view: View, call: Call, store: Store) -> tuple[list[str], list[Entity]]:
    assert view.address
    collections = collections_of(view, call, store)
    entities = [entity for name in collections for entity in store.members(view.type, name)]
    for name, at in view.address.parents:
        entities = [entity for entity in entities if _parent(entity, at) == call.named_values[name]]
    return collections, entities


def as_rows(model: Model, view: View, entities: list[Entity], store: Store) -> list[JsonObject]:
    """What a query sees of each entity: its fields, and the names of the entities that it refers to.

    `UNKNOWN` stands where a value is unknown, so that nothing is filtered or sorted by it.
    """
    rows = [basis.marked(e.fields, e.unknown) if e.unknown else e.fields for e in entities]
    for join in view.joins:
        link = _link(model, view, join)
        draft = Draft(model, store, None)
        for index, entity in enumerate(entities):
            found = (draft.find(link.target, link.key, n, *entity.key[:2]) for n in names(link, entity))
            named = [basis.bare(one.marked.get(join.name)) for one in found if one]
            is_unknown = UNKNOWN in (rows[index].get(join.field), *named)
            rows[index] = rows[index] | {join.column: UNKNOWN if is_unknown else named}
    return rows


def collections_of(view: View, call: Call, store: Store) -> list[str]:
    assert view.address
    collections = addressing.scope_of(view.address, call, store)
    return collections[:1] if view.address.in_collection else collections


def _overlaid(model: Model, view: View, collections: list[str], store: Store) -> Source | None:
    """None where the rows are few, lie in several collections, or join entities that have changed."""
    if len(collections) != 1 or store.size(view.type, collections[0]) < FEW_ROWS:
        return None
    links = [_link(model, view, join) for join in view.joins]
    if any(store.has_changed(link.target) for link in links):
        return None
    changes = store.changes(view.type, collections[0])
    table, joined = changes.table, (view.joins, *((link.target, link.key, link.member) for link in links))
    if joined not in table.selections:
        table.selections[joined] = Selections(as_rows(model, view, table.entities, store))
    shared = table.selections[joined]
    rows = as_rows(model, view, [one.entity for one in changes.written], store)
    written = dict(zip(map(id, rows), changes.written, strict=True))

    def entity_of(row: JsonObject) -> Entity:
        return written[id(row)].entity if id(row) in written else table.entities[shared.position_of[id(row)]]

    edits = Edits(changes.gone, {address: one.slot for address, one in written.items()})
    return Source(collections, Overlay(shared, shared.whole, edits, rows), entity_of)


def _link(model: Model, view: View, join: Join) -> Link:
    return next(link for link in model.links if (link.holder, link.field) == (view.type, join.field))


def _is_child(source: Source, at: str, parent: str) -> Test:
    def parents(row: JsonObject) -> list[str]:
        return [_parent(source.entity_of(row), at)]

    lookup = Lookup(("parent", at), parents, [parent])
    return Test(("child", at, parent), lambda row: parent in parents(row), lambda: lookup)


def _parent(entity: Entity, at: str) -> str:
    return exact.spell(pointers.get(entity.fields, at))
