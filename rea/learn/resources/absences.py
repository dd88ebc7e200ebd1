"""How applications say that there is no such entity, when they do not answer 404."""

import dataclasses

from rea.learn.recordings import shapes
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.history import History
from rea.learn.resources.sources import Sources
from rea.values import paths, pointers
from rea.values.pointers import ABSENT

_ALWAYS = (403, 422)
_FOR_AN_UNSEEN_NAME = (401, 500)  # which may as well be a lost session or a fault
_MOST_VALUES = 6  # in a message


def with_errors_as_absences(timeline: Timeline) -> Timeline:
    """A tool that gives an entity for some ids may answer 200 for another, with a message or with nothing."""
    found: set[Event] = set()
    for tool in timeline.tools:
        if tool.method == "GET" and paths.ends_in_parameter(tool.path_template):
            reads = [r for r in timeline.of_tool[tool.name] if r.ok and r.json not in (ABSENT, None)]
            showing = [read for read in reads if _repeats_its_id(read)]
            if showing and not any(read.shows_absence for read in timeline.of_tool[tool.name]):
                queries = {read.line.query for read in showing}
                others = (read for read in reads if read not in showing and read.line.query in queries)
                found.update(read for read in others if _is_a_message(read, showing[0]))
    return _marked(timeline, found)


def _repeats_its_id(read: Event) -> bool:
    return any(
        shapes.is_identity_like(name) for _, name in shapes.repeats(read.request.values[-1:], read.json)
    )


def _is_a_message(read: Event, showing: Event) -> bool:
    ours, theirs = ({at for at, _ in pointers.leaves(event.json)} for event in (read, showing))
    return len(ours) <= _MOST_VALUES and len(ours & theirs) * 2 < len(theirs)


def with_other_absences(timeline: Timeline, sources: Sources, history: History) -> Timeline:
    """Some applications answer 403 or 422 for an entity that does not exist, and never 404."""
    found: set[Event] = set()
    for name, source in sources.by_tool.items():
        reads = timeline.of_tool[name]
        if source.shape == "item" and not any(read.shows_absence for read in reads):
            seen = {sighting.key[2] for sighting in history.of_type[source.type]}
            seen |= {value for read in source.reads for value in read.request.values}
            for read in reads:
                status, names = read.record.status, read.request.values[-1:]
                if status in _ALWAYS or (status in _FOR_AN_UNSEEN_NAME and names and names[0] not in seen):
                    found.add(read)
    return _marked(timeline, found)


def _marked(timeline: Timeline, absences: set[Event]) -> Timeline:
    return timeline.rewritten(lambda e: dataclasses.replace(e, is_absence=True) if e in absences else e)
