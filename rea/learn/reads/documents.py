"""Views of documents: reads that show no entity, such as a page of settings."""

from rea.learn.reads.frames import frame
from rea.learn.recordings.timeline import Event, Timeline, precedes
from rea.learn.resources.envelopes import minted_places, stamps
from rea.learn.resources.sources import Source
from rea.learn.state.documents import steady_reads, writes_to
from rea.learn.state.start import Start
from rea.model.views import Line, View
from rea.values import pointers


def document_line(read: Event, path: str) -> Line:
    return Line(read.request.spelled, read.line.query, frame(read, ""), path)


def document_view(source: Source, start: Start, timeline: Timeline) -> View:
    """One line for each of the tool's documents that the starting state holds."""
    tool, reads = source.tool.name, {read.record.ordinal: read for read in source.reads}
    lines = tuple(
        document_line(reads[document.record_ordinal], document.path)
        for document in start.documents.values()
        if document.record_ordinal in reads
    )
    if not lines:
        is_steady = steady_reads(source, source.reads[0].recording, timeline) is not None
        return View(tool, "recorded", reason="no-init-recording" if is_steady else "fields-differ")
    writes = writes_to(source, timeline)
    sent = {pointers.split(at)[-1] for write in writes for at, _ in pointers.walk(write.sent)}
    unsent = (at for at in stamps(source.reads, None) if pointers.split(at)[-1] not in sent)
    last_reads = {read.recording: read for read in source.reads}.values()
    changes = ((read, timeline.first_change(read.recording)) for read in last_reads)
    return View(
        tool,
        "document",
        lines=lines,
        minted=(*minted_places(source.reads, None, timeline), *unsent),
        unseen_after_writes=not writes and all(not first or precedes(read, first) for read, first in changes),
    )
