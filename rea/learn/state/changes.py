"""Differences among a type's initial recordings: some are noise, and some are a write's doing."""

import itertools
from collections.abc import Iterator, Sequence

from rea.learn.state.history import Sighting
from rea.learn.timeline import Event, Timeline
from rea.values import clocks, exact
from rea.values.exact import JsonObject


def _pairs(sightings: Sequence[Sighting], *, same_line: bool) -> Iterator[tuple[Sighting, Sighting]]:
    groups: dict[object, list[Sighting]] = {}
    for sighting in sightings:
        groups.setdefault((sighting.key, sighting.read.line if same_line else None), []).append(sighting)
    return (pair for group in groups.values() for pair in itertools.pairwise(group))


def _changed(a: JsonObject | None, b: JsonObject | None) -> set[str]:
    if a is None or b is None or a is b:
        return set()
    shared = a.keys() & b.keys()
    return {n for n in shared if not exact.same(a[n], b[n]) and not clocks.same_instant(a[n], b[n])}


def volatile_fields(sightings: Sequence[Sighting], timeline: Timeline) -> set[str]:
    """Fields that changed between repeats of one request with no write in between."""
    return {
        name
        for a, b in _pairs(sightings, same_line=True)
        if not timeline.changed_between(a.read, b.read)
        for name in _changed(a.fields, b.fields)
    }


def change_across_a_write(
    sightings: Sequence[Sighting], lists: Sequence[Event], volatile: set[str], timeline: Timeline
) -> str | None:
    """The reason why the type has no one initial state, if a write under another root changed it."""
    listed: dict[int, set[str]] = {read.index: set() for read in lists}
    for sighting in sightings:
        listed.get(sighting.read.index, set()).add(sighting.key[2])
    previous: dict[object, Event] = {}
    for read in lists:
        earlier, previous[read.line] = previous.get(read.line), read
        if (
            earlier
            and timeline.changed_between(earlier, read)
            and listed[earlier.index] != listed[read.index]
        ):
            return "list-differs"
    for a, b in _pairs(sightings, same_line=True):
        if timeline.changed_between(a.read, b.read):
            presence = (a.fields or {}).keys() ^ (b.fields or {}).keys()
            if (presence | _changed(a.fields, b.fields)) - volatile:
                return "fields-differ"
    across: set[tuple[frozenset[str], str]] = set()
    by_view: set[tuple[frozenset[str], str]] = set()
    for a, b in _pairs(sightings, same_line=False):
        found = across if timeline.changed_between(a.read, b.read) else by_view
        found |= {(frozenset((a.tool, b.tool)), name) for name in _changed(a.fields, b.fields) - volatile}
    return "fields-differ" if across - by_view else None
