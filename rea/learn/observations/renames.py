"""Updates after which an entity goes by another identity, such as a new slug."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rea.learn.observations.observer import Write
from rea.learn.observations.targets import unwrapped
from rea.learn.recordings import shapes
from rea.learn.resources.history import History, path_of
from rea.learn.resources.sources import Sources
from rea.model.plans import WritePlan
from rea.model.state import Key
from rea.rules.transforms import slug
from rea.values import exact, paths


def with_renames(
    aims: dict[str, WritePlan], writes: Sequence[Write], sources: Sources, history: History
) -> list[Write]:
    """Each such write under the new key. The entities below it arrive under their new paths with it."""
    found, arrivals = [], []
    for write in writes:
        key = _new_key(aims[write.event.request.tool.name], write, sources, history)
        if key:
            answered = shapes.locate(write.event.json, sources.types[key[0]].id_field, key[2])
            write = replace(write, key=key, renamed_from=write.key, answered_at=answered and answered[0])
            arrivals += [Write(write.event, "create", below, follows=True) for below in _below(key, history)]
        found.append(write)
    return found + arrivals


def _new_key(aim: WritePlan, write: Write, sources: Sources, history: History) -> Key | None:
    if write.effect != "update" or write.key is None or write.answered_at is not None:
        return None
    event, id_field = write.event, sources.types[write.key[0]].id_field
    stayed = next(history.after(write.key, event), None)
    if stayed and stayed.fields:
        return None
    sent = [value for value in unwrapped(event, aim.wrapper).values() if type(value) is str and value]
    # An action may answer with another entity, so only an answer at the entity's own path is believed.
    is_at_item = paths.ends_in_parameter(event.request.tool.path_template) and event.record.method != "POST"
    answered = shapes.locate(event.json, id_field) if is_at_item and sent else None
    told = exact.spell(answered[1][id_field]) if answered else None
    for name in [*filter(None, [told]), *sent, *map(slug, sent)]:
        key = (*write.key[:2], name)
        last, later = history.last_before(key, event), next(history.after(key, event), None)
        is_shown = bool(later and later.fields) or (name == told and name in (*sent, *map(slug, sent)))
        if key != write.key and is_shown and not (last and last.fields and not stayed):
            return key
    return None


def _below(key: Key, history: History) -> Iterator[Key]:
    path = path_of(key)
    for type, sightings in history.of_type.items():
        if len(paths.outline(type)) > len(path):
            for below in dict.fromkeys(sighting.key for sighting in sightings):
                if path_of(below)[:-1][: len(path)] == path:
                    yield below
