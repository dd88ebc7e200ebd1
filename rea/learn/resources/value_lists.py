"""Lists of plain values: the ids of a collection, or the tags in use."""

from dataclasses import replace

from rea.learn.recordings.timeline import Timeline
from rea.learn.resources.envelopes import members_around, minted_places
from rea.learn.resources.history import History
from rea.learn.resources.sources import Source, Sources, collection_template
from rea.model.views import Address
from rea.values import exact, paths, pointers, words
from rea.values.exact import Json


def with_value_lists(sources: Sources, history: History, timeline: Timeline) -> Sources:
    for source in sources.by_tool.values():
        if source.shape in ("recorded", "document") and source.reads and source.tool.method == "GET":
            at, listed = _texts_in(source.reads[0].json)
            found = _field_listed(source, listed, sources, history) if listed else None
            if found is None:
                continue
            address, field = found
            if field == sources.types[address.type].id_field:
                sources = replace(
                    sources, listed_ids=sources.listed_ids | {address.type: (source.reads[0], listed)}
                )
            if _is_all_that_varies(source, at, timeline):
                sources = sources.with_sources(
                    replace(source.showing("values", address), pointer=at, values_of=field)
                )
    return sources


def _is_all_that_varies(source: Source, at: str, timeline: Timeline) -> bool:
    minted = minted_places(source.reads, at, timeline)
    frames = [
        {p: v for p, v in members_around(read.json, at).items() if p not in minted} for read in source.reads
    ]
    are_lists = all(type(pointers.get(read.json, at)) is list for read in source.reads)
    return are_lists and all(exact.same(frame, frames[0]) for frame in frames)


def _texts_in(body: Json) -> tuple[str, list[str]]:
    places = [("", body), *(place for place in pointers.walk(body) if place[0].count("/") <= 2)]
    lists = [(at, v) for at, v in places if type(v) is list and v and all(type(item) is str for item in v)]
    return lists[0] if len(lists) == 1 else ("", [])


def _field_listed(
    source: Source, listed: list[str], sources: Sources, history: History
) -> tuple[Address, str] | None:
    own = collection_template(paths.outline(source.tool.path_template))
    if own in sources.types:
        id_field = sources.types[own].id_field
        seen = {sighting.key[2] for sighting in history.of_type[own] if sighting.fields}
        return (Address(own, "none"), id_field) if seen & set(listed) else None
    for type_name, sightings in history.of_type.items() if not source.tool.params else ():
        first = {sighting.key: sighting.fields for sighting in reversed(sightings) if sighting.fields}
        for name in dict.fromkeys(n for row in first.values() for n in row if words.akin(n, source.noun)):
            held = (row[name] for row in first.values() if type(row.get(name)) is list)
            if set(listed) <= {value for listing in held for value in listing if type(value) is str}:
                return Address(type_name, "none", in_collection=False), name
    return None
