"""The stage in one piece."""

import dataclasses
from dataclasses import dataclass

from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.discovery import find_sources
from rea.learn.resources.history import History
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


def find_resources(timeline: Timeline) -> Resources:
    sources = find_sources(timeline)
    history = History(sources, timeline)
    # Once the types are known, some answers read differently, and so are read again.
    corrected = _with_other_absences(with_sorted_sets(timeline, sources, history), sources)
    if corrected is not timeline:
        timeline, sources = corrected, find_sources(corrected)
        history = History(sources, timeline)
    for refine in (with_restyling, with_value_lists, with_read_effects):
        if (refined := refine(sources, history, timeline)) is not sources:
            sources, history = refined, History(refined, timeline)
    return Resources(timeline, sources, history)


def _with_other_absences(timeline: Timeline, sources: Sources) -> Timeline:
    """Some applications answer 403 or 422 for an entity that does not exist, and never 404."""
    tools = {
        name
        for name, source in sources.by_tool.items()
        if source.shape == "item" and not any(read.shows_absence for read in timeline.of_tool[name])
    }

    def marked(event: Event) -> Event:
        is_absence = event.record.status in (403, 422) and event.call and event.call.tool.name in tools
        return dataclasses.replace(event, is_absence=True) if is_absence else event

    return timeline.rewritten(marked)
