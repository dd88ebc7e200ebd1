"""Views under the general rules, from all of a tool's reads. The gate checks the later ones."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.reads.frames import Unreproduced, frame, list_line, outline_view
from rea.learn.reads.variants import variants
from rea.learn.recordings.timeline import Timeline
from rea.learn.resources.envelopes import minted_places, stamps
from rea.learn.resources.history import Sighting
from rea.learn.resources.sources import Source
from rea.learn.resources.usual_fields import usual_sightings
from rea.learn.state.start import Start
from rea.model.state import Entity, Key
from rea.model.views import Line, View
from rea.rules.expression import Constant
from rea.rules.inputs import Own
from rea.values import pointers


def entity_view(
    source: Source,
    id_field: str,
    sightings: Sequence[Sighting],
    entities: dict[Key, Entity],
    timeline: Timeline,
) -> View:
    usual = usual_sightings(source, sightings)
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
        queries=tuple(dict.fromkeys(source.options_of(sighting.read)[0] for sighting in usual)),
        variants=variants(source, [sighting.read for sighting in usual]),
        read_sets={name: Constant(value) for name, value in source.read_sets.items()},
    )


def lines(
    source: Source,
    view: View,
    id_field: str,
    start: Start,
) -> tuple[Line, ...]:
    """The core rules' lines, which serve a list for which no query plan is found."""
    if source.tool.method != "GET" or not (source.address and source.address.in_collection):
        return ()
    held: dict[str, list[str]] = {}
    for entity in start.entities.values():
        if entity.type == source.type:
            held.setdefault(entity.collection, []).append(entity.id)
    reads = [read for read in source.reads if read.index in start.early_lists]
    early = (read for read in reads if read.index in start.reads)
    by_line = {read.line: read for read in (*reversed(reads), *early)}
    chosen = {line.request: by_line[line] for line in sorted(by_line, key=lambda line: -line.recording)}
    found = []
    for read in sorted(chosen.values(), key=lambda read: read.index):
        items = source.items_in(read) or []
        try:
            line = list_line(source, read, id_field, held)
        except Unreproduced:
            continue
        is_usual = all(set(view.required) <= item.keys() <= set(view.fields) for item in items)
        is_usual &= not source.restyled_by(read)
        if is_usual and all((source.type, line.target, id) in start.entities for id in line.members or ()):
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
        queries=(first.line.query,),
        minted=minted_places(source.reads, source.pointer, timeline),
        sorts=all(listed == sorted(listed, key=lambda value: str(value).casefold()) for listed in lists),
    )
