"""Arguments that change how entities are shown, as `?expand=author` or `?format=html` do.

No rule gives such an answer for another entity, so those reads are replayed and never served from the state.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

from rea.learn.recordings.timeline import Timeline
from rea.learn.resources import volatility
from rea.learn.resources.history import History, Sighting
from rea.learn.resources.sources import ReadOptions, Source, Sources
from rea.model.state import Key
from rea.values import clocks, exact, pointers
from rea.values.exact import Json, JsonObject

_PLAIN: ReadOptions = (), b""
_Shown: TypeAlias = Sequence[tuple[ReadOptions, Sighting]]


def with_restyling(sources: Sources, history: History, timeline: Timeline) -> Sources:
    """Each source with the fields that its calls restyle."""
    for type, sightings in history.of_type.items():
        found = {source: list(_restyled(source, sightings, timeline)) for source in sources.of_type(type)}
        volatile = volatility.volatile_fields(sightings, timeline) if any(found.values()) else ()
        for source, pairs in found.items():
            restyled: dict[ReadOptions, set[str]] = {}
            for options, name in pairs:
                if name not in volatile:
                    restyled.setdefault(options, set()).add(name)
            if restyled:
                sources = sources.with_sources(replace(source, restyled=restyled))
    return sources


def _restyled(
    source: Source, sightings: Sequence[Sighting], timeline: Timeline
) -> Iterator[tuple[ReadOptions, str]]:
    calls = Counter(map(source.options_of, source.reads))
    if calls.keys() == {_PLAIN}:
        return
    shown = [(source.options_of(s.read), s) for s in sightings if s.source is source and s.fields]
    if len(calls) > 1:
        usual = _PLAIN if _PLAIN in calls else calls.most_common(1)[0][0]
        yield from _expanded(shown, usual)
        yield from _reworded(shown, usual, timeline)
        yield from _reworded(shown[::-1], usual, timeline)
    elif source.shape == "item" and all(map(timeline.is_initial, source.reads)):
        # No read shows how a written entity is expanded, and the other tools have the plain form.
        yield from _expanded([*shown, *((_PLAIN, s) for s in sightings if s.source is not source)], _PLAIN)


def _expanded(shown: _Shown, usual: ReadOptions) -> Iterator[tuple[ReadOptions, str]]:
    """Fields that hold objects in one options of call and names in another, whichever the entity."""
    are_objects: dict[tuple[ReadOptions, str], set[bool]] = {}
    for options, sighting in shown:
        for name, value in (sighting.fields or {}).items():
            if (first := next(iter(value), None) if type(value) is list else value) not in (None, "", 0):
                are_objects.setdefault((options, name), set()).add(type(first) is dict)
    for (options, name), found in are_objects.items():
        if found.isdisjoint(are_objects.get((usual, name), found)):
            yield options, name


def _reworded(shown: _Shown, usual: ReadOptions, timeline: Timeline) -> Iterator[tuple[ReadOptions, str]]:
    """Fields that differ from the entity's last usual sighting, with no write between the two."""
    latest: dict[Key, Sighting] = {}
    for options, sighting in shown:
        if options == usual:
            latest[sighting.key] = sighting
        elif (other := latest.get(sighting.key)) and not _is_written_between(other, sighting, timeline):
            for name, value in (sighting.fields or {}).items():
                held = (other.fields or {}).get(name, value)
                if held != value and not exact.same(_lasting(held), _lasting(value)):
                    yield options, name


def _is_written_between(a: Sighting, b: Sighting, timeline: Timeline) -> bool:
    return timeline.changed_between(*sorted((a.read, b.read), key=lambda read: read.index))


def _lasting(value: Json) -> JsonObject:
    """Numbers and clocks may move by themselves, so only where they stand counts."""
    leaves = pointers.leaves([value])
    return {at: 0 if type(leaf) in (int, float) or clocks.read(leaf) else leaf for at, leaf in leaves}
