"""Tells a list that entities join and leave, such as a team's members, from one that owns its entities."""

from rea.learn.recordings.timeline import Timeline
from rea.learn.resources.nouns import names_type
from rea.learn.resources.sources import Sources
from rea.values import paths, words
from rea.values.exact import JsonObject


def is_membership(
    type: str, original: str, sources: Sources, timeline: Timeline, rows: dict[str, list[JsonObject]]
) -> bool:
    """Whether entities of the original type join and leave this nested list, and neither side says so."""
    outline = paths.outline(type)
    parent = next((other for other in sources.types if (*paths.outline(other), "{}") == outline[:-1]), None)
    if parent is None or paths.parameters(original):
        return False
    lists = (name for row in rows[parent] for name, value in row.items() if isinstance(value, list))
    is_a_field = any(words.akin(name, outline[-1]) for name in lists)
    has_one_parent = any(words.akin(name, outline[-3]) for row in rows[type] for name in row)
    return not is_a_field and not has_one_parent and _outlives_the_list(type, original, sources, timeline)


def _outlives_the_list(type: str, original: str, sources: Sources, timeline: Timeline) -> bool:
    """Whether an entity was read as the original before it was put in the list, or after it was taken out."""
    shown = [
        (read.index, (read.recording, str(row.get(sources.types[original].id_field))))
        for source in sources.of_type(original)
        for read in source.reads
        for row in source.rows_in(read)
    ]
    first, last = ({id: at for at, id in sorted(shown, reverse=reverse)} for reverse in (True, False))
    outline = paths.outline(type)
    for event in (event for event in timeline.changes if event.call and event.ok):
        path, method = paths.outline(event.request.tool.path_template), event.record.method
        if path == (*outline, "{}"):
            id, at = (event.recording, event.request.values[-1]), event.index
            joins = method != "DELETE" and not event.record.request.text and first.get(id, at) < at
            if joins or (method == "DELETE" and last.get(id, at) > at):
                return True
        elif path == outline and method == "POST" and isinstance(event.sent, dict):
            named = (str(value) for name, value in event.sent.items() if names_type(name, original))
            if any(first.get((event.recording, id), event.index) < event.index for id in named):
                return True
    return False
