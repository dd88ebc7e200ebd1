"""Whether a type has one starting state, or a write to another part of the API changed it."""

from collections.abc import Sequence

from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.history import Sighting
from rea.learn.resources.volatility import changed_fields, is_alike, successive_sightings
from rea.model.state import Key
from rea.values.exact import Json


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
    for a, b in successive_sightings(sightings, same_line=True):
        if timeline.changed_between(a.read, b.read):
            presence = (a.fields or {}).keys() ^ (b.fields or {}).keys()
            if (presence | changed_fields(a.fields, b.fields)) - volatile:
                return "fields-differ"
    for a, b in successive_sightings(sightings, same_line=False):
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
            if name not in volatile and not any(is_alike(value, other) for other in known):
                if until and until.index < read.index and timeline.changed_between(until, read):
                    return True
                known.append(value)
            if until is None or until.index < last.index:
                shown_until[place] = last
    return False
