"""Reads that change what they read, as opening a message marks it read."""

import itertools

from rea.learn.state.history import History
from rea.learn.state.sources import Source, Sources
from rea.learn.timeline import Event, Timeline
from rea.values import exact
from rea.values.exact import JsonObject


def find_marks(sources: Sources, history: History, timeline: Timeline) -> Event | None:
    """Note on each item source the flags that reading sets. Returns the first read that changed one."""
    firsts = []
    for source in sources.by_tool.values():
        if source.shape == "item":
            source.marks, first = _marks(source, history, timeline)
            firsts += [first] if first else []
    return min(firsts, key=lambda read: read.index, default=None)


def _marks(source: Source, history: History, timeline: Timeline) -> tuple[JsonObject, Event | None]:
    flips: dict[str, list[tuple[bool, Event | None]]] = {}
    for key in dict.fromkeys(sighting.key for sighting in history.of_type[source.type]):
        seen = [sighting for sighting in history.of(key) if sighting.fields]
        listed = [index for index, sighting in enumerate(seen) if sighting.source.shape == "list"]
        for a, b in itertools.pairwise(listed):
            before, after = seen[a].fields or {}, seen[b].fields or {}
            if before is after or timeline.changed_between(seen[a].read, seen[b].read):
                continue
            opened = next((sighting.read for sighting in seen[a:b] if sighting.source is source), None)
            for name, value in after.items():
                if type(value) is bool and name in before and not exact.same(before[name], value):
                    flips.setdefault(name, []).append((value, opened))
    marks = {n: f[0][0] for n, f in flips.items() if all(read and value == f[0][0] for value, read in f)}
    reads = [read for name in marks for _, read in flips[name] if read]
    return marks, min(reads, key=lambda read: read.index, default=None)
