"""Fields that change by themselves, such as an uptime."""

import itertools
from collections.abc import Iterator, Sequence

from rea.learn.hints.values import RELATIVE_TIME
from rea.learn.recordings.timeline import Timeline
from rea.learn.resources.history import Sighting
from rea.values import clocks, exact, words
from rea.values.exact import Json, JsonObject


def successive_sightings(
    sightings: Sequence[Sighting], *, same_line: bool
) -> Iterator[tuple[Sighting, Sighting]]:
    groups: dict[object, list[Sighting]] = {}
    for sighting in sightings:
        groups.setdefault((sighting.key, sighting.read.line if same_line else None), []).append(sighting)
    return (pair for group in groups.values() for pair in itertools.pairwise(group))


def changed_fields(a: JsonObject | None, b: JsonObject | None) -> set[str]:
    if a is None or b is None or a is b:
        return set()
    return {name for name in a.keys() & b.keys() if not is_alike(a[name], b[name])}


def is_alike(a: Json, b: Json) -> bool:
    return exact.same(a, b) or clocks.same_instant(a, b)


def volatile_fields(sightings: Sequence[Sighting], timeline: Timeline) -> set[str]:
    """Fields that changed between repeats of one request with no write in between."""
    return {
        name
        for a, b in successive_sightings(sightings, same_line=True)
        if not timeline.changed_between(a.read, b.read)
        for name in changed_fields(a.fields, b.fields)
    }


def relative_times(sightings: Sequence[Sighting]) -> set[str]:
    """Fields that say in words how long ago something was, and so change by themselves."""
    texts: dict[str, list[str]] = {}
    for sighting in sightings[:_MOST_SIGHTINGS]:
        for name, value in (sighting.fields or {}).items():
            if type(value) is str and value:
                texts.setdefault(name, []).append(value)
    return {
        name
        for name, values in texts.items()
        if words.words(name)[-1:] == ("ago",)
        or sum(bool(RELATIVE_TIME.fullmatch(v)) for v in values) * 2 > len(values)
    }


_MOST_SIGHTINGS = 200


def view_differences(sightings: Sequence[Sighting], timeline: Timeline) -> set[str]:
    """Fields that two tools show differently with no write in between, unless reading sets them."""
    return {
        name
        for a, b in successive_sightings(sightings, same_line=False)
        if a.fields and b.fields and a.source is not b.source and not timeline.changed_between(a.read, b.read)
        for name in a.fields.keys() & b.fields.keys()
        if not exact.same(a.fields[name], b.fields[name])
    } - {name for sighting in sightings for name in sighting.source.read_sets}
