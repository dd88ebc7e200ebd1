"""Fields that hold a set, which the application shows in any order. They are learned and served sorted."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.history import History, Sighting
from rea.learn.resources.sources import Sources
from rea.rules.transforms import TRANSFORMS
from rea.values import exact
from rea.values.exact import Json, JsonObject


class _SetField(NamedTuple):
    id_field: str
    name: str
    held: set[tuple[str, frozenset[str]]]  # each entity's id, with each value that it was seen to have

    def is_in(self, found: JsonObject) -> bool:
        """Whether the object is one of the type's entities, or a copy of one."""
        texts = found.get(self.name)
        return (
            _are_texts(texts) and (exact.spell(found.get(self.id_field)), frozenset(texts or ())) in self.held
        )


def with_sorted_sets(timeline: Timeline, sources: Sources, history: History) -> Timeline:
    fields = [
        _SetField(sources.types[type].id_field, name, _values_of(name, sightings))
        for type, sightings in history.of_type.items()
        for name in _shuffled_fields(sightings, history, timeline)
    ]

    def in_order(event: Event) -> Event:
        has_fields = event.ok and isinstance(event.json, dict | list)
        return event.answering(_sorted_in(event.json, fields)) if has_fields else event

    return timeline.rewritten(in_order) if fields else timeline


def _shuffled_fields(sightings: Sequence[Sighting], history: History, timeline: Timeline) -> set[str]:
    """Those whose texts two reads of an entity gave in different orders, with no write between."""
    return {
        name
        for key in {sighting.key for sighting in sightings}
        for a, b in itertools.pairwise(history.of(key))
        if a.fields and b.fields
        for name, texts in a.fields.items()
        if _are_texts(texts) and _are_texts(other := b.fields.get(name)) and texts != other
        if sorted(texts) == sorted(other or ()) and not timeline.changed_between(a.read, b.read)
    }


def _values_of(name: str, sightings: Sequence[Sighting]) -> set[tuple[str, frozenset[str]]]:
    shown = ((sighting.key[2], (sighting.fields or {}).get(name)) for sighting in sightings)
    return {(id, frozenset(texts or ())) for id, texts in shown if _are_texts(texts)}


def _are_texts(value: Json) -> bool:
    return type(value) is list and all(type(element) is str for element in value)


def _sorted_in(value: Json, fields: Sequence[_SetField]) -> Json:
    if type(value) is list:
        return [_sorted_in(element, fields) for element in value]
    if type(value) is not dict:
        return value
    in_order = {
        field.name: TRANSFORMS["sorted"][1](value[field.name]) for field in fields if field.is_in(value)
    }
    return {name: _sorted_in(member, fields) for name, member in value.items()} | in_order
