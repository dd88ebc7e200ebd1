"""Reads that ran at the same time as a write to what they show, and so may show either side of it."""

from collections.abc import Sequence

from rea.learn.recordings.timeline import Event
from rea.values import paths


def racing_reads(events: Sequence[Event]) -> set[Event]:
    """Those that overlap, whichever began first, a write at or below their own path."""
    racing: set[Event] = set()
    reads: list[tuple[Event, list[str]]] = []  # both hold the calls that are still running
    writes: list[tuple[Event, list[str]]] = []
    for event in events:
        path = [paths.decode(segment) for segment in paths.stems(event.record.path)]
        if event.may_have_changed:
            reads = [running for running in reads if running[0].end > event.start]
            racing.update(read for read, read_path in reads if path[: len(read_path)] == read_path)
            writes.append((event, path))
        elif not event.is_write:
            writes = [running for running in writes if running[0].end > event.start]
            if any(written[: len(path)] == path for _, written in writes):
                racing.add(event)
            reads.append((event, path))
    return racing
