"""Which collection and which entity a call names."""

import itertools
from collections.abc import Iterator

from msgspec.structs import replace

from rea.engine.calls import Call
from rea.engine.index import Field
from rea.engine.store import Store
from rea.model.model import Model
from rea.model.state import Entity
from rea.model.views import Address
from rea.values import exact, paths, pointers
from rea.values.exact import JsonObject
from rea.values.pointers import ABSENT


def collections(type: str, call: Call, store: Store) -> list[str]:
    """The held spellings of the collection in the call's path: verbatim first, then those with entities."""
    count = len(paths.parameters(type))
    if not count:
        return [type]
    values = call.values[:count]
    if "%" not in "".join(call.spelled[:count]) and len(held := store.spellings(type, values)) < 2:
        return list(held)
    readings = ({value, paths.decode(value)} for value in values)
    spellings = sorted(name for key in itertools.product(*readings) for name in store.spellings(type, key))
    close = {name: call.closeness(paths.match(type, name) or ()) for name in spellings}
    found = [name for name in spellings if close[name] is not None]
    if len(found) > 1:
        found.sort(key=lambda name: (-(close[name] or 0), not store.members(type, name)))
    return found


def collection_for(type: str, call: Call, store: Store) -> str:
    """The collection that the call names, spelled anew if the state holds none like it."""
    held = collections(type, call, store)
    return held[0] if held else paths.fill(type, [paths.encode(value) for value in call.values])


def scope_of(address: Address, call: Call, store: Store) -> list[str]:
    if address.in_collection:
        return collections(address.type, call, store)
    return [name for name in store.collections(address.type) if _is_within(address, name, call)]


def _is_within(address: Address, collection: str, call: Call) -> bool:
    shared = (paths.match(address.type, collection) or [])[: address.within] if address.within else []
    return call.closeness(shared) is not None


def asked(address: Address, call: Call, body: JsonObject | None = None) -> list[str]:
    """The names by which the call asks for entities."""
    if address.source == "body":
        sent = (body or {}).get(address.name, [])
        return [exact.spell(name) for name in (sent if type(sent) is list else [sent])]
    if address.name in call.tool.params:
        return [call.values[call.tool.params.index(address.name)]]
    name = dict(call.query).get(address.name)
    return [name.removeprefix(address.prefix)] if name is not None and name.startswith(address.prefix) else []


def find(address: Address, name: str, call: Call, store: Store) -> Entity | None:
    ids = [name]
    if address.source == "path":
        ids.append(call.spelled[call.tool.params.index(address.name)])
    if address.in_collection:
        held = collections(address.type, call, store)
        found = (store.get(address.type, collection, id) for collection in held for id in ids)
    else:
        anywhere = (entity for id in ids for entity in store.with_id(address.type, id))
        found = (
            entity
            for entity in anywhere
            if _is_within(address, entity.collection, call) and has_parents(address, entity.fields, call)
        )
    if entity := next(filter(None, found), None):
        return entity
    for key in address.keys:
        named = [
            entity
            for entity in store.having(address.type, Field(key), name)
            if _is_in_scope(address, entity.collection, call, store)
            and fits_path(address, entity.fields, call)
        ]
        if named:
            return store.first(named)
    return None


def _is_in_scope(address: Address, collection: str, call: Call, store: Store) -> bool:
    if address.in_collection:
        return collection in collections(address.type, call, store)
    return _is_within(address, collection, call)


def has_parents(address: Address, fields: JsonObject, call: Call) -> bool:
    """Whether the entity belongs to those that the path names. One that does not say may belong to any."""
    held = ((name, pointers.get(fields, at)) for name, at in address.parents)
    return all(value is ABSENT or exact.spell(value) == call.named_values[name] for name, value in held)


def fits_path(address: Address, fields: JsonObject, call: Call) -> bool:
    """A name may be unique only within a parent that the path names, as in `/lists/{list_id}/member/ada`."""
    unused = list(zip(call.tool.params, call.values, strict=True))[address.within :]
    return address.in_collection or all(
        exact.spell(fields[name]) == value
        for name, value in unused
        if name != address.name and name in fields
    )


def ancestors(model: Model, call: Call) -> Iterator[tuple[Address, str]]:
    """Each entity that the call's path passes through on its way, with the tool that reads it."""
    outline = paths.outline(call.tool.path_template)
    for view in model.views:
        if view.shape == "item" and view.address and view.address.source == "path":
            own = paths.outline(model.tool[view.tool].path_template)
            if len(own) < len(outline) and outline[: len(own)] == own:
                name = call.tool.params[own.count("{}") - 1]
                yield replace(view.address, name=name), view.tool
