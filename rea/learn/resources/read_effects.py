"""Reads that change what they read, as opening a message marks it read."""

import itertools
from dataclasses import replace

from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.history import History
from rea.learn.resources.sources import Source, Sources
from rea.values import exact


def with_read_effects(sources: Sources, history: History, timeline: Timeline) -> Sources:
    """Each item source with the flags that reading sets."""
    items = (source for source in sources.by_tool.values() if source.shape == "item")
    found = (_with_flags_set(source, history, timeline) for source in items)
    return sources.with_sources(*(source for source in found if source.read_sets))


def _with_flags_set(source: Source, history: History, timeline: Timeline) -> Source:
    flips: dict[str, list[tuple[bool, Event | None]]] = {}
    for key in dict.fromkeys(sighting.key for sighting in history.of_type[source.type]):
        seen = [sighting for sighting in history.of(key) if sighting.fields]
        listed = [index for index, sighting in enumerate(seen) if sighting.source.shape == "list"]
        for a, b in itertools.pairwise(listed):
            before, after = seen[a].fields or {}, seen[b].fields or {}
            if before is after or timeline.changed_between(seen[a].read, seen[b].read):
                continue
            opened = next(
                (sighting.read for sighting in seen[a:b] if sighting.tool == source.tool.name), None
            )
            for name, value in after.items():
                if type(value) is bool and name in before and not exact.same(before[name], value):
                    flips.setdefault(name, []).append((value, opened))
    flags = {n: f[0][0] for n, f in flips.items() if all(read and value == f[0][0] for value, read in f)}
    setting = [read for name in flags for _, read in flips[name] if read]
    return replace(source, read_sets=flags, setting_reads=setting)
