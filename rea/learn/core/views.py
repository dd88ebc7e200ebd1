"""A view for each source, kept only if it reproduces the latest initial recording of each line."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.engine import rendering
from rea.learn.reads.documents import document_line
from rea.learn.reads.frames import Unreproduced, frame
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.history import Sighting
from rea.learn.resources.sources import Source
from rea.learn.state import merging
from rea.learn.state.documents import document_of
from rea.model.state import Document, Entity, Key
from rea.model.views import Reply, View
from rea.values import exact
from rea.values.exact import JsonObject


def document_view(source: Source, written_paths: Sequence[str]) -> tuple[View, Document]:
    """One document for the tool: at a path that the recording writes, if it read one."""
    latest = merging.latest_of_each_line(source.reads)
    chosen = max(latest, key=lambda read: (read.record.path in written_paths, read.index))
    alike = [read for read in latest if read.record.path == chosen.record.path]
    if not all(exact.same(read.json, chosen.json) for read in alike):
        raise Unreproduced("query-varies")
    document = document_of(chosen, with_query=False)
    lines = tuple(document_line(read, document.path) for read in alike)
    return View(source.tool.name, "document", lines=lines), document


def item_view(view: View, source: Source, reads: Sequence[Event], timeline: Timeline) -> View:
    base = frame(max(reads, key=lambda read: read.index), source.pointer)
    for read in reads:
        if not exact.same(frame(read, source.pointer).body, base.body):
            paths_alike = [other for other in reads if other.line.spelled == read.line.spelled]
            raise Unreproduced("query-varies" if len(paths_alike) > 1 else "envelope-varies")
    # Headers that differ from one entity to the next would be another entity's.
    shared = {n: v for n, v in base.headers.items() if all(dict(r.record.headers).get(n) == v for r in reads)}
    missing = latest_absence(timeline.of_tool[source.tool.name])
    return replace(view, response=replace(base, headers=shared), missing=missing)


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
                queries = {other.read.line.query for other in sightings if other.key == sighting.key}
                raise Unreproduced("query-varies" if len(queries) > 1 else "fields-differ")


def _same_member(name: str, a: JsonObject, b: JsonObject) -> bool:
    return name in a and name in b and exact.same(a[name], b[name])


def latest_absence(events: Sequence[Event]) -> Reply | None:
    found = [event.response for event in events if event.shows_absence and event.response]
    return Reply(found[-1]) if found else None
