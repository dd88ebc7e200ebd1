"""Entities that no read showed by themselves, and that others hold a copy of: an issue's `author`."""

from collections.abc import Iterator, Mapping

from rea.learn.recordings import shapes
from rea.learn.resources.nested_objects import elements
from rea.learn.resources.nouns import names_type
from rea.learn.resources.stage import Resources
from rea.model.state import Entity, Key
from rea.values import clocks, exact, paths
from rea.values.exact import JsonObject


def known_from_copies(entities: Mapping[Key, Entity], resources: Resources) -> dict[Key, Entity]:
    """Of types that are only read by id. Where a list was read, it says which entities there are."""
    sources, found = resources.sources, dict[Key, Entity]()
    for type, entity_type in sources.types.items():
        if paths.parameters(type) or sources.of_type(type, "list", "values"):
            continue
        id_field = entity_type.id_field
        first = {s.key[2]: s.fields for s in reversed(resources.history.of_type[type]) if s.fields}
        for field, copies in _objects_by_field(entities, type, id_field):
            members = _copied_members(copies, first, is_named=names_type(field, type)) | {id_field}
            for id, copy in copies.items() if len(members) > 1 else ():
                key = type, type, id
                if key not in entities:
                    held = found[key].fields if key in found else {}
                    found[key] = Entity(*key, {n: value for n, value in copy.items() if n in members} | held)
    return found


def _objects_by_field(
    entities: Mapping[Key, Entity], other_than: str, id_field: str
) -> Iterator[tuple[str, dict[str, JsonObject]]]:
    """Each field's name, with the objects that it holds in one type's entities, by their id."""
    found: dict[tuple[str, str], dict[str, JsonObject]] = {}
    for entity in (entity for entity in entities.values() if entity.type != other_than):
        for name, value in entity.fields.items():
            for copy in elements(value):
                if type(copy) is dict and shapes.is_key(copy.get(id_field)):
                    found.setdefault((entity.type, name), {}).setdefault(str(copy[id_field]), copy)
    return ((name, copies) for (_, name), copies in found.items())


def _copied_members(
    copies: Mapping[str, JsonObject], originals: Mapping[str, JsonObject], *, is_named: bool
) -> set[str]:
    """The members that the objects have from the entities with their ids; none if they are no copies."""
    pairs = [(copy, originals[id]) for id, copy in copies.items() if id in originals]
    if not pairs:
        ours, theirs = (set[str]().union(*side.values()) for side in (copies, originals))
        return ours if is_named and ours <= theirs else set()
    shared = {name for copy, original in pairs for name in copy.keys() & original.keys()}
    agreed = {n for n in shared if all(exact.same(copy.get(n), original.get(n)) for copy, original in pairs)}
    texts = (pairs[0][0].get(name) for name in agreed)
    has_text = any(
        type(text) is str and text not in copies and text and not clocks.read(text) for text in texts
    )
    return agreed if has_text and len(agreed) * 2 > len(shared) else set()
