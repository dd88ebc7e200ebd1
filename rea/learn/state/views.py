"""A view for each source, kept only if it reproduces the latest initial recording of each line."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.engine import rendering
from rea.engine.calls import line_of
from rea.learn.state import merging, paging
from rea.learn.state.history import Sighting, collection_in
from rea.learn.state.sources import Source
from rea.learn.timeline import Event, Timeline
from rea.model.state import Document, Entity, Key
from rea.model.tools import Response
from rea.model.views import Line, Reply, View
from rea.values import exact, paths, pointers
from rea.values.exact import Json, JsonObject


class Unreproduced(Exception):
    def __init__(self, reason: str) -> None:
        self.reason = reason


def frame(read: Event, pointer: str, blank: Json = None) -> Response:
    assert read.response
    return replace(read.response, body=pointers.put(read.json, pointer, blank))


def recorded_view(source: Source) -> View:
    return View(source.tool.name, "recorded", reason=source.reason)


def latest_absence(events: Sequence[Event]) -> Reply | None:
    found = [event.response for event in events if event.shows_absence and event.response]
    return Reply(found[-1]) if found else None


def outline_view(
    source: Source, shown: Sequence[JsonObject], pairs: Sequence[tuple[JsonObject, JsonObject]]
) -> View:
    """What item and list views have alike: the fields, from all that the source showed."""
    fields = tuple(dict.fromkeys(name for seen in shown for name in seen))
    return View(
        tool=source.tool.name,
        shape="list" if source.shape == "count" else source.shape,
        address=source.address,
        pointer=source.pointer,
        fields=fields,
        required=tuple(name for name in fields if all(name in seen for seen in shown)),
        clock_formats=merging.clock_formats(pairs),
        queries=tuple(dict.fromkeys(line_of(read.request.query) for read in source.reads)),
        projected_record_ordinals=tuple(read.record.ordinal for read in source.projected),
    )


def check_fields(
    view: View, sightings: Sequence[Sighting], entities: dict[Key, Entity], volatile: set[str]
) -> None:
    for sighting in sightings:
        if sighting.fields is not None and sighting.key in entities:
            shown = rendering.show(entities[sighting.key], view.tool, view.fields, view.clock_formats)
            differing = {
                n
                for n in shown.keys() | sighting.fields.keys()
                if not _same_member(n, shown, sighting.fields)
            }
            if differing - volatile:
                queries = {other.read.line[2] for other in sightings if other.key == sighting.key}
                raise Unreproduced("query-varies" if len(queries) > 1 else "fields-differ")


def _same_member(name: str, a: JsonObject, b: JsonObject) -> bool:
    return name in a and name in b and exact.same(a[name], b[name])


def item_view(view: View, source: Source, reads: Sequence[Event], timeline: Timeline) -> View:
    base = frame(max(reads, key=lambda read: read.index), source.pointer)
    for read in reads:
        if not exact.same(frame(read, source.pointer).body, base.body):
            paths_alike = [other for other in reads if other.line[1] == read.line[1]]
            raise Unreproduced("query-varies" if len(paths_alike) > 1 else "envelope-varies")
    # Headers that differ from one entity to the next would be another entity's.
    shared = {n: v for n, v in base.headers.items() if all(dict(r.record.headers).get(n) == v for r in reads)}
    missing = latest_absence(timeline.of_tool[source.tool.name])
    return replace(view, response=replace(base, headers=shared), missing=missing)


def list_line(source: Source, read: Event, id_field: str, held: dict[str, list[str]]) -> Line:
    """`held` has the ids of each collection, in order."""
    items = pointers.get(read.json, source.pointer)
    if type(items) is not list or not all(type(item) is dict and id_field in item for item in items):
        raise Unreproduced("envelope-varies")
    ids = [exact.spell(item[id_field]) for item in items]
    if len(set(ids)) < len(ids):
        raise Unreproduced("list-differs")
    call, base = read.request, frame(read, source.pointer, [])
    collection = collection_in(source.type, call)
    counters = paging.totals(base.body)
    headers = paging.header_totals(base.headers)
    complete = {*counters.values(), *headers.values()} <= {len(ids)}
    unfiltered = paging.only_pages(call.query) and paging.starts_at_the_first(call.query)
    whole = complete and unfiltered and not paging.has_more(base.body, base.headers)
    if not whole or ids != held.get(collection, []):
        return Line(call.spelled, line_of(call.query), base, collection, tuple(ids))
    size = paging.page_size(call.query, len(ids))
    return Line(
        call.spelled, line_of(call.query), base, collection, None, size, tuple(counters), tuple(headers)
    )


def document_line(read: Event, *, with_query: bool = False) -> tuple[Line, Document]:
    call = read.request
    path = paths.with_query(read.record.path, line_of(call.query) if with_query else ())
    line = Line(call.spelled, line_of(call.query), frame(read, ""), path)
    return line, Document(call.tool.name, path, read.json, read.record.ordinal)


def document_view(source: Source, written_paths: Sequence[str]) -> tuple[View, Document]:
    """One document for the tool: at a path that the recording writes, if it read one."""
    latest = merging.latest_of_each_line(source.reads)
    chosen = max(latest, key=lambda read: (read.record.path in written_paths, read.index))
    alike = [read for read in latest if read.record.path == chosen.record.path]
    if not all(exact.same(read.json, chosen.json) for read in alike):
        raise Unreproduced("query-varies")
    lines = tuple(document_line(read)[0] for read in alike)
    return View(source.tool.name, "document", lines=lines), document_line(chosen)[1]
