"""Fields that change by themselves, such as an uptime."""

import itertools
import re
from collections.abc import Iterator, Sequence

from rea.learn.hints.values import RELATIVE_TIME
from rea.learn.recordings.timeline import Timeline
from rea.learn.resources.history import Sighting
from rea.values import clocks, exact, pointers, words
from rea.values.exact import Json, JsonObject

_MOST_SIGHTINGS = 200
_STAMP = re.compile(r"[0-9a-f]{32,}|(?<=\W)1\d{9}(?:\d{3})?(?!\d)")  # a hash, or a Unix time after a sign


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


def are_stamps(a: Json, b: Json) -> bool:
    """Whether two values differ only in times and hashes, as they do when the same data is seeded again."""
    ours, theirs = dict(pointers.leaves([a])), dict(pointers.leaves([b]))
    if ours.keys() != theirs.keys():
        return False
    pairs = [(ours[at], theirs[at]) for at in ours if not exact.same(ours[at], theirs[at])]
    return bool(pairs) and all(itertools.starmap(_are_stamps, pairs))


def _are_stamps(a: Json, b: Json) -> bool:
    if clocks.read(a) and clocks.read(b):
        return True
    return type(a) is type(b) is str and _STAMP.sub("#", a) == _STAMP.sub("#", b)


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


def view_differences(sightings: Sequence[Sighting], timeline: Timeline) -> set[str]:
    """Fields that two tools show differently with no write in between, unless reading sets them."""
    return {
        name
        for a, b in successive_sightings(sightings, same_line=False)
        if a.fields and b.fields and a.source is not b.source and not timeline.changed_between(a.read, b.read)
        for name in a.fields.keys() & b.fields.keys()
        if not exact.same(a.fields[name], b.fields[name])
    } - {name for sighting in sightings for name in sighting.source.read_sets}
