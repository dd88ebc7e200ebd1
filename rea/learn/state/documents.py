"""Which reads show a document as it was at the start of a recording."""

from collections.abc import Sequence

from rea.learn.recordings.timeline import Event, RequestLine, Timeline, precedes
from rea.learn.resources.envelopes import minted_places
from rea.learn.resources.sources import Source, writers_of
from rea.model.state import Document
from rea.values import exact, paths, pointers


def steady_reads(source: Source, recording: int, timeline: Timeline) -> list[Event] | None:
    """The reads of each request line before it was written; None if an answer changed without a write."""
    minted = minted_places(source.reads, None, timeline)
    writes = (write for write in writes_to(source, timeline) if write.recording == recording)
    first_write = {write.request.values: write for write in reversed(list(writes))}
    by_line: dict[RequestLine, list[Event]] = {}
    for read in source.within({recording}).reads:
        by_line.setdefault(read.line, []).append(read)
    chosen = []
    for reads in by_line.values():
        bound = first_write.get(reads[0].request.values)
        before = [read for read in reads if bound is None or precedes(read, bound)]
        initial = [read for read in before if timeline.is_initial(read)]
        # The gate checks a written document's later reads; nothing would check another's.
        steady = (initial or before) if bound else before if initial else []
        if any(not exact.same(_without(read, minted), _without(steady[0], minted)) for read in steady):
            return None
        chosen += steady
    return chosen


def writes_to(source: Source, timeline: Timeline) -> list[Event]:
    tools = writers_of(source, timeline)
    return [event for tool in tools for event in timeline.of_tool[tool.name] if event.may_have_changed]


def document_of(read: Event, *, with_query: bool = True) -> Document:
    path = paths.with_query(read.record.path, read.line.query if with_query else ())
    return Document(read.request.tool.name, path, read.json, read.record.ordinal)


def _without(read: Event, places: Sequence[str]) -> exact.Json:
    body = read.json
    for at in places:
        body = pointers.put(body, at, None)
    return body
