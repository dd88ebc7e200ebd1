"""The stage in one piece."""

from collections.abc import Mapping
from dataclasses import dataclass

from rea.learn.recordings.timeline import Timeline
from rea.learn.resources.absences import with_errors_as_absences, with_other_absences
from rea.learn.resources.discovery import find_sources
from rea.learn.resources.embedded_lists import with_embedded_lists
from rea.learn.resources.history import History
from rea.learn.resources.parts import Parts, with_whole_objects
from rea.learn.resources.read_effects import with_read_effects
from rea.learn.resources.restyling import with_restyling
from rea.learn.resources.sets import with_sorted_sets
from rea.learn.resources.sources import Sources
from rea.learn.resources.value_lists import with_value_lists


@dataclass(frozen=True)
class Resources:
    """The recorded calls, what each read tool shows, and every sighting of an entity."""

    timeline: Timeline
    sources: Sources
    history: History
    parts: Parts


def find_resources(timeline: Timeline, identities: Mapping[str, str]) -> Resources:
    """`identities` are the fields that the user named, by type."""
    timeline = with_errors_as_absences(timeline)
    sources, history = _read(timeline, identities)
    # Once the types are known, some answers read differently, and so are read again.
    corrected = with_other_absences(with_sorted_sets(timeline, sources, history), sources, history)
    if corrected is not timeline:
        timeline, (sources, history) = corrected, _read(corrected, identities)
    corrected, parts = with_whole_objects(timeline, sources)
    if corrected is not timeline:
        timeline, (sources, history) = corrected, _read(corrected, identities)
    corrected = with_embedded_lists(timeline, sources, history)
    if corrected is not timeline:
        timeline, (sources, history) = corrected, _read(corrected, identities)
    for refine in (with_value_lists, with_read_effects):
        if (refined := refine(sources, history, timeline)) is not sources:
            sources, history = refined, History(refined, timeline)
    return Resources(timeline, sources, history, parts)


def _read(timeline: Timeline, identities: Mapping[str, str]) -> tuple[Sources, History]:
    sources = find_sources(timeline, identities)
    history = History(sources, timeline)
    restyled = with_restyling(sources, history, timeline)
    return restyled, history if restyled is sources else History(restyled, timeline)
