"""Differences among a type's initial recordings: some are noise, and some are a write's doing."""

import itertools
from collections.abc import Iterator, Sequence

from rea.learn.state.history import Sighting
from rea.learn.timeline import Event, Timeline
from rea.model.state import Key
from rea.values import clocks, exact
from rea.values.exact import Json, JsonObject


def _pairs(sightings: Sequence[Sighting], *, same_line: bool) -> Iterator[tuple[Sighting, Sighting]]:
    groups: dict[object, list[Sighting]] = {}
    for sighting in sightings:
        groups.setdefault((sighting.key, sighting.read.line if same_line else None), []).append(sighting)
    return (pair for group in groups.values() for pair in itertools.pairwise(group))


def _changed(a: JsonObject | None, b: JsonObject | None) -> set[str]:
    if a is None or b is None or a is b:
        return set()
    return {name for name in a.keys() & b.keys() if not _is_alike(a[name], b[name])}


def _is_alike(a: Json, b: Json) -> bool:
    return exact.same(a, b) or clocks.same_instant(a, b)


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
    for a, b in _pairs(sightings, same_line=False):
        if (a.fields is None) != (b.fields is None) and timeline.changed_between(a.read, b.read):
            return "fields-differ"
    return "fields-differ" if _changed_between_lines(sightings, volatile, timeline) else None


def _changed_between_lines(sightings: Sequence[Sighting], volatile: set[str], timeline: Timeline) -> bool:
    """Whether a field first took some value after a write, with no read since to show the old one stand.

    Where an old value does stand, two views merely show the field differently.
    """
    last_read = {(sighting.key, sighting.read.line): sighting.read for sighting in sightings}
    values: dict[tuple[Key, str], list[Json]] = {}
    shown_until: dict[tuple[Key, str], Event] = {}
    for sighting in sightings:
        read, last = sighting.read, last_read[sighting.key, sighting.read.line]
        for name, value in (sighting.fields or {}).items():
            place = sighting.key, name
            known, until = values.setdefault(place, []), shown_until.get(place)
            if name not in volatile and not any(_is_alike(value, other) for other in known):
                if until and until.index < read.index and timeline.changed_between(until, read):
                    return True
                known.append(value)
            if until is None or until.index < last.index:
                shown_until[place] = last
    return False
