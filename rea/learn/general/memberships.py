"""Entities that join and leave a list below another entity, as users do a team's. Each is a mirror there."""

from collections.abc import Sequence

from rea.learn.state.history import History, Sighting
from rea.learn.state.sources import Sources
from rea.learn.timeline import Timeline
from rea.model.model import Model
from rea.model.state import Link
from rea.values import clocks, exact, paths, words
from rea.values.exact import JsonObject
from rea.values.pointers import ABSENT

_MOST_SIGHTINGS = 300


def is_membership(type: str, sources: Sources, timeline: Timeline, rows: dict[str, list[JsonObject]]) -> bool:
    """A list below an entity that others join and leave by its own routes, and that neither side shows."""
    outline, noun = paths.outline(type), paths.outline(type)[-1]
    leaves = any(
        t.method == "DELETE" and paths.outline(t.path_template) == (*outline, "{}") for t in timeline.tools
    )
    parent = next((other for other in sources.types if (*paths.outline(other), "{}") == outline[:-1]), None)
    if not leaves or parent is None:
        return False
    is_a_field = any(
        words.akin(n, noun) and isinstance(v, list) for row in rows[parent] for n, v in row.items()
    )
    has_one_parent = any(words.akin(name, paths.outline(parent)[-1]) for row in rows[type] for name in row)
    return not is_a_field and not has_one_parent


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
