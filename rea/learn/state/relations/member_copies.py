"""A team's `/members` list holds copies of users. Each copy follows the user that it was made from."""

from rea.learn.resources.history import History, Sighting
from rea.model.model import Model
from rea.model.state import Key, Link
from rea.values import clocks, exact, paths
from rea.values.exact import JsonObject
from rea.values.pointers import ABSENT

_MOST_SIGHTINGS = 300


def mirror_of(holder: str, model: Model, history: History) -> Link | None:
    """For a nested type whose identity names an entity elsewhere: the fields that repeat that entity's."""
    field, seen = model.type[holder].id_field, history.of_type[holder][:_MOST_SIGHTINGS]
    shown = [sighting for sighting in seen if sighting.fields]
    for target in (type for type in model.type if paths.parameters(holder) and not paths.parameters(type)):
        originals = [_next_to(sighting, (target, target, sighting.key[2]), history) for sighting in shown]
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


def _next_to(sighting: Sighting, key: Key, history: History) -> list[JsonObject]:
    """The original as it was last seen before the sighting, and first seen after it."""
    others = history.beside(key, sighting.read) or history.of(key)[:1]
    before = [other.fields for other in others if other.fields and other.read.index < sighting.read.index]
    after = [other.fields for other in others if other.fields and other.read.index > sighting.read.index]
    return before[-1:] + after[:1]
