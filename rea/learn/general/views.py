"""Views under the general rules, from all of a tool's reads. The gate checks the later ones."""

import dataclasses
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.general.envelopes import minted_places, stamps
from rea.learn.state.history import Sighting
from rea.learn.state.sources import Source
from rea.learn.state.views import Unreproduced, frame, list_line, outline_view
from rea.learn.timeline import Event, Timeline
from rea.model.state import Entity, Key
from rea.model.views import Line, View
from rea.rules.expression import Constant
from rea.rules.inputs import Own
from rea.rules.queries.projection import names_in
from rea.values import pointers

# How far the fields of a queried list may differ from those of the plain one.
_MOST_ADDED = 2
_LACKING_SHARE = 1 / 4


def entity_view(
    source: Source,
    id_field: str,
    sightings: Sequence[Sighting],
    entities: dict[Key, Entity],
    timeline: Timeline,
) -> View:
    usual = _usual(source, sightings)
    hidden = {*source.outer, *([id_field] if source.id_from_path else [])}
    distinct = {tuple(s.fields or ()): s.fields or {} for s in usual}.values()
    shown = [{name: value for name, value in fields.items() if name not in hidden} for fields in distinct]
    initial = (
        s for s in usual if s.key in entities and s.read.record.ordinal in entities[s.key].record_ordinals
    )
    pairs = [(sighting.fields or {}, entities[sighting.key].fields) for sighting in initial]
    view = outline_view(source, shown or [{}, *(entity.fields for entity in entities.values())], pairs)
    base = usual[0].read if usual else source.reads[0]
    assert base.response
    if source.shape == "list":
        minted = minted_places(source.reads, source.pointer, timeline) + stamps(source.reads, source.pointer)
        return replace(view, response=replace(base.response, body=None, headers={}), minted=minted)
    framed = {at: at for at in source.outer} | source.repeated
    headers = set.intersection(set(base.record.headers), *(set(s.read.record.headers) for s in usual))
    return replace(
        view,
        response=replace(frame(base, source.pointer), headers=dict(sorted(headers))),
        frame={at: Own(pointers.join([name])) for at, name in framed.items()},
        minted=source.minted,
        queries=tuple(dict.fromkeys(source.manner_of(sighting.read)[0] for sighting in usual)),
        read_sets={name: Constant(value) for name, value in source.marks.items()},
    )


def without_unusual_values(sightings: Sequence[Sighting]) -> list[Sighting]:
    """A query may blank a field or echo itself in one, so it only adds to what plainer reads show."""
    shown = [sighting for sighting in sightings if sighting.fields]
    sources = {sighting.tool: sighting.source for sighting in shown}.values()
    usual = {id(s): s for source in sources for s in _usual(source, [s for s in shown if s.source is source])}
    plain = {(s.tool, s.key) for s in shown if not any(s.read.line[2:])}
    usual = {at: s for at, s in usual.items() if (s.tool, s.key) not in plain or not any(s.read.line[2:])}
    known: dict[Key, set[str]] = {}
    for sighting in usual.values():
        known.setdefault(sighting.key, set()).update(sighting.fields or ())

    def news(sighting: Sighting) -> Sighting:
        held = known.get(sighting.key, ())
        fields = {name: value for name, value in (sighting.fields or {}).items() if name not in held}
        return dataclasses.replace(sighting, fields=fields)

    return [s if not s.fields or id(s) in usual else news(s) for s in sightings]


def _usual(source: Source, sightings: Sequence[Sighting]) -> list[Sighting]:
    """Those that show the tool's usual fields; a query may ask for fewer, or for more."""
    by_query: dict[object, list[Sighting]] = {}
    for sighting in sightings:
        if not source.restyled_by(sighting.read):
            by_query.setdefault(source.manner_of(sighting.read), []).append(sighting)
    if not by_query:
        return []
    counts = Counter({query: len({s.read.index for s in group}) for query, group in by_query.items()})
    main = by_query.get(((), b"")) or by_query[counts.most_common(1)[0][0]]
    names_in_main = [set(sighting.fields or ()) for sighting in main]
    ever, always = set.union(*names_in_main), set.intersection(*names_in_main)
    first_in_main = {sighting.key: sighting.fields or {} for sighting in reversed(main)}

    def has_changed(sighting: Sighting) -> bool:
        fields = sighting.fields or {}
        return any(fields.get(name, value) != value for name, value in first_in_main[sighting.key].items())

    def is_alike(group: list[Sighting]) -> bool:
        names = [set(sighting.fields or ()) for sighting in group]
        adds, lacks = set.intersection(*names) - ever, always - set.union(*names)
        if source.shape == "item":
            return not adds and not lacks
        call = group[0].read.request
        if not adds.isdisjoint(names_in([value for _, value in call.query])):
            return False
        if adds and any(sighting.key in first_in_main and not has_changed(sighting) for sighting in group):
            return False
        is_projection = call.asks_for_some_fields
        may_lack = 0 if is_projection else _LACKING_SHARE * len(always)
        return len(adds) <= _MOST_ADDED and len(lacks) <= may_lack

    alike = {id(s) for group in by_query.values() if group is main or is_alike(group) for s in group}
    return [sighting for sighting in sightings if id(sighting) in alike]


def lines(
    source: Source,
    view: View,
    reads: Sequence[Event],
    id_field: str,
    entities: dict[Key, Entity],
    early: set[int],
) -> tuple[Line, ...]:
    """The core rules' lines, which serve a list for which no query plan is found."""
    if source.tool.method != "GET" or not (source.address and source.address.in_collection):
        return ()
    held: dict[str, list[str]] = {}
    for entity in entities.values():
        held.setdefault(entity.collection, []).append(entity.id)
    chosen = {
        read.line: read for read in (*reversed(reads), *(read for read in reads if read.index in early))
    }
    found = []
    for read in sorted(chosen.values(), key=lambda read: read.index):
        items = source.items_in(read) or []
        try:
            line = list_line(source, read, id_field, held)
        except Unreproduced:
            continue
        is_usual = all(set(view.required) <= item.keys() <= set(view.fields) for item in items)
        is_usual &= not source.restyled_by(read)
        if is_usual and all((source.type, line.target, id) in entities for id in line.members or ()):
            found.append(line)
    return tuple(found)


def summary_view(source: Source, timeline: Timeline) -> View:
    """A count, which a query plan then answers; or a list of one field's values."""
    first = source.reads[0]
    if source.shape == "count":
        return View(source.tool.name, "list", address=source.address, response=first.response)
    lists = [pointers.get(read.json, source.pointer) for read in source.reads]
    return View(
        tool=source.tool.name,
        shape="values",
        address=source.address,
        pointer=source.pointer,
        fields=(source.values_of,),
        response=frame(first, source.pointer),
        queries=(first.line[2],),
        minted=minted_places(source.reads, source.pointer, timeline),
        sorts=all(listed == sorted(listed, key=lambda value: str(value).casefold()) for listed in lists),
    )
