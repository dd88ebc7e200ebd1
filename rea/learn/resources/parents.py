"""Entities that name their parent in a field, and are listed under its path: `/projects/7/tasks`.

Such a path need not own them. Where they are created elsewhere, or move to another parent, they are kept in
one collection, and the path only chooses among them.
"""

import dataclasses
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rea.learn.recordings import shapes
from rea.learn.recordings.timeline import Timeline
from rea.learn.resources.aliases import type_noun
from rea.learn.resources.sources import Source, Sources, collection_template
from rea.values import exact, paths, pointers, words
from rea.values.exact import JsonObject

Parents = tuple[tuple[str, str], ...]


def with_parents(sources: Sources, timeline: Timeline) -> Sources:
    for type in sources.types:
        if home := _flat_home(type, sources, timeline):
            sources = _moved(type, home, sources)
    away = (s for s in sources.by_tool.values() if s.address and not s.address.in_collection)
    return sources.with_sources(*(_naming_parents(s) for s in away if s.shape in ("item", "list")))


def parents_of(source: Source) -> Parents:
    """The path's parameters that every row repeats, if the nearest parent is among them."""
    shown = [(read.request, row) for read in source.reads for row in source.rows_in(read)]
    own = source.address.name if source.address and source.shape == "item" else ""
    names = [name for name in source.tool.params if name != own]
    found = {
        name: at
        for name in (names if shown else ())
        for at in reversed(list(_places_of_a_parent(name, shown[0][1])))
        if all(exact.spell(pointers.get(row, at)) == call.named_values[name] for call, row in shown)
    }
    return tuple(found.items()) if names and names[-1] in found else ()


def _places_of_a_parent(parameter: str, row: JsonObject) -> Iterator[str]:
    """For `project_id`: a member such as `projectId`, or the id or name of an embedded `project`."""
    for name, value in row.items():
        if words.nouns(name) == words.nouns(parameter):
            inner = filter(shapes.is_identity_like, value) if type(value) is dict else ()
            yield from (pointers.join([name, member]) for member in inner)
            yield pointers.join([name])


def _naming_parents(source: Source) -> Source:
    assert source.address
    parents = () if source.address.within else parents_of(source)
    return (
        dataclasses.replace(source, address=replace(source.address, parents=parents)) if parents else source
    )


def _flat_home(type: str, sources: Sources, timeline: Timeline) -> str:
    """The collection for all of a nested type's entities, if its path does not own them."""
    lists = [s for s in sources.of_type(type, "list") if s.address and s.address.in_collection]
    parents = [parents_of(source) for source in lists]
    if not lists or not all(parents) or not _has_one_set_of_ids(lists, sources.types[type].id_field):
        return ""
    elsewhere = [
        tool
        for tool in timeline.tools
        if type_noun(tool.path_template) == type_noun(type)
        and paths.outline(tool.path_template)[: len(paths.outline(type))] != paths.outline(type)
        and (tool.changes_state or sources.by_tool[tool.name].type == type)
    ]
    outlines = [paths.outline(tool.path_template) for tool in elsewhere]
    tops = [outline[:-1] if outline[-1] == "{}" else outline for outline in outlines]
    homes = [collection_template(top) for top in tops if "{}" not in top]
    if not homes or not sources.types.keys().isdisjoint(homes):
        return ""
    is_created_elsewhere = any(
        t.method == "POST" and o[-1] != "{}" for t, o in zip(elsewhere, outlines, strict=True)
    )
    return homes[0] if is_created_elsewhere or _leaves_its_lists(type, parents[0][-1][1], sources) else ""


def _has_one_set_of_ids(lists: Sequence[Source], id_field: str) -> bool:
    """Whether an id is the same entity under any parent. One that moves takes its other values along."""
    latest: dict[tuple[int, str], tuple[tuple[str, ...], JsonObject]] = {}
    for source in lists:
        for read, row in ((one, row) for one in source.reads for row in source.rows_in(one)):
            place, now = (read.recording, str(row[id_field])), read.request.values
            parent, held = latest.get(place, (now, row))
            texts = [name for name, value in row.items() if type(value) is str and value and name != id_field]
            if parent != now and sum(row[name] == held.get(name) for name in texts) * 2 <= len(texts):
                return False
            latest[place] = now, row
    return True


def _leaves_its_lists(type: str, at: str, sources: Sources) -> bool:
    """Whether an item read showed an entity that no list did, or any read showed one under a new parent."""
    id_field = sources.types[type].id_field
    parents: dict[str, set[str]] = {}
    listed = set()
    for source in sources.of_type(type):
        for row in (row for read in source.reads for row in source.rows_in(read)):
            if (parent := pointers.get(row, at)) is not pointers.ABSENT:
                parents.setdefault(str(row.get(id_field)), set()).add(exact.spell(parent))
            if source.shape == "list":
                listed.add(str(row.get(id_field)))
    return any(len(found) > 1 or id not in listed for id, found in parents.items())


def _moved(type: str, home: str, sources: Sources) -> Sources:
    moved = []
    for source in sources.of_type(type, "item", "list", "count"):
        assert source.address
        outline = paths.outline(source.tool.path_template)
        is_at_home = outline in (paths.outline(home), (*paths.outline(home), "{}"))
        address = replace(source.address, type=home, in_collection=is_at_home, within=0)
        moved.append(dataclasses.replace(source, address=address))
    types = {name: found for name, found in sources.types.items() if name != type}
    types[home] = replace(sources.types[type], collection_template=home)
    return dataclasses.replace(sources.with_sources(*moved), types=types)
