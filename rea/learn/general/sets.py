"""Fields that hold a set, which the application shows in any order. They are learned and served sorted."""

import itertools

from msgspec.structs import replace

from rea.learn.state.history import History
from rea.learn.timeline import Timeline
from rea.rules.transforms import TRANSFORMS
from rea.values.exact import Json


def sort_sets(history: History, timeline: Timeline) -> bool:
    """Rewrites the timeline's answers. True if there was any such field."""
    names = _shuffled_fields(history, timeline)
    for event in timeline.events if names else ():
        if event.ok and event.response and type(event.json) in (dict, list):
            event.json = _sorted_in(event.json, names)
            event.response = replace(event.response, body=event.json)
    return bool(names)


def _shuffled_fields(history: History, timeline: Timeline) -> set[str]:
    """Those whose texts two reads of an entity gave in different orders, with no write between."""
    keys = {sighting.key for sightings in history.of_type.values() for sighting in sightings}
    return {
        name
        for key in keys
        for a, b in itertools.pairwise(history.of(key))
        if a.fields and b.fields
        for name, texts in a.fields.items()
        if _are_texts(texts) and _are_texts(other := b.fields.get(name)) and texts != other
        if sorted(texts) == sorted(other or ()) and not timeline.changed_between(a.read, b.read)
    }


def _are_texts(value: Json) -> bool:
    return type(value) is list and all(type(element) is str for element in value)


def _sorted_in(value: Json, names: set[str]) -> Json:
    if type(value) is list:
        return [_sorted_in(element, names) for element in value]
    if type(value) is not dict:
        return value
    in_order = TRANSFORMS["sorted"][1]
    return {
        n: in_order(v) if n in names and _are_texts(v) else _sorted_in(v, names) for n, v in value.items()
    }
