"""Entities that join and leave a list below another entity, as users do a team's. Each is a mirror there."""

from collections.abc import Sequence

from rea.learn.general.nouns import names_type
from rea.learn.state.history import History, Sighting
from rea.learn.state.sources import Sources
from rea.learn.timeline import Timeline
from rea.model.model import Model
from rea.model.state import Link
from rea.values import clocks, exact, paths, words
from rea.values.exact import JsonObject
from rea.values.pointers import ABSENT

_MOST_SIGHTINGS = 300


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
        (read.index, str(row.get(sources.types[original].id_field)))
        for source in sources.of_type(original)
        for read in source.reads
        for row in source.rows_in(read)
    ]
    first, last = ({id: at for at, id in sorted(shown, reverse=reverse)} for reverse in (True, False))
    outline = paths.outline(type)
    for event in (event for event in timeline.changes if event.call and event.ok):
        path, method = paths.outline(event.request.tool.path_template), event.record.method
        if path == (*outline, "{}"):
            id, at = event.request.values[-1], event.index
            joins = method != "DELETE" and not event.record.request.text and first.get(id, at) < at
            if joins or (method == "DELETE" and last.get(id, at) > at):
                return True
        elif path == outline and method == "POST" and isinstance(event.sent, dict):
            named = (str(value) for name, value in event.sent.items() if names_type(name, original))
            if any(first.get(id, event.index) < event.index for id in named):
                return True
    return False


def mirror_of(holder: str, model: Model, history: History) -> Link | None:
    """For a nested type whose identity names an entity elsewhere: the fields that repeat that entity's."""
    field, seen = model.type[holder].id_field, history.of_type[holder][:_MOST_SIGHTINGS]
    shown = [sighting for sighting in seen if sighting.fields]
    for target in (type for type in model.type if paths.parameters(holder) and not paths.parameters(type)):
        originals = [_next_to(sighting, history.of((target, target, sighting.key[2]))) for sighting in shown]
        pairs = [(s.fields or {}, found) for s, found in zip(shown, originals, strict=True) if found]
        if not pairs or len(pairs) < len(shown):
            continue
        copied = tuple(
            name
            for name in dict.fromkeys(name for row, _ in pairs for name in row if name != field)
            if all(
                any(exact.same(row.get(name, ABSENT), o.get(name, ABSENT)) for o in near)
                for row, near in pairs
            )
        )
        texts = (pairs[0][0].get(name) for name in copied)
        if any(type(text) is str and text and not clocks.read(text) for text in texts):
            return Link(holder, target, model.type[target].id_field, field, copied=copied, cascades=True)
    return None


def _next_to(sighting: Sighting, others: Sequence[Sighting]) -> list[JsonObject]:
    """The original as it was last seen before the sighting, and first seen after it."""
    before = [other.fields for other in others if other.fields and other.read.index < sighting.read.index]
    after = [other.fields for other in others if other.fields and other.read.index > sighting.read.index]
    return before[-1:] + after[:1]
