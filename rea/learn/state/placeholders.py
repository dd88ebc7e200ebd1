"""A placeholder is not the application's value, so the starting state holds it as unknown."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rea.capture.secrets.placeholders import stands_in
from rea.learn.recordings.timeline import Event, Timeline
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.state import Document, Entity
from rea.model.views import View
from rea.values import basis, paths, pointers

_SAMPLED = 20  # values of a field, to tell whether it holds secrets

_Column = list[tuple[int, str, str]]  # for each value: the entity's position, the pointer, and the text


def with_placeholders_unknown(model: Model, timeline: Timeline) -> Model:
    """A field keeps its placeholders if calls send them, since callers must then be able to read them."""
    entities = list(model.entities)
    for (type, place), column in _columns(entities).items():
        name = pointers.split(place)[-1]
        if not any(stands_in(name, text) for _, _, text in column[:_SAMPLED]):
            continue
        secrets = [(index, at, text) for index, at, text in column if stands_in(name, text)]
        is_needed = name in _names_of(model, type) or not {text for _, _, text in secrets}.isdisjoint(
            _sent_to_others(model, type, timeline)
        )
        if not is_needed:
            for index, at, _ in secrets:
                entities[index] = entities[index].holding(basis.forget(entities[index].marked, [at]))
    documents = tuple(_without_placeholders(each, timeline) for each in model.documents)
    return replace(model, entities=tuple(entities), documents=documents)


def _without_placeholders(document: Document, timeline: Timeline) -> Document:
    secrets = {
        at: text
        for at, text in pointers.leaves(document.value)
        if type(text) is str and " " not in text and stands_in(pointers.split(at)[-1], text)
    }
    others = (event for event in timeline.events if secrets and event.record.path != document.path)
    sent = {value for event in others for value in _sent(event, with_body=True)}
    if unneeded := [at for at, text in secrets.items() if text not in sent]:
        held = document.holding(basis.forget(document.marked, unneeded))
        return replace(held, record_ordinal=document.record_ordinal)
    return document


def _columns(entities: Sequence[Entity]) -> dict[tuple[str, str], _Column]:
    """By type and place, the texts of one word. Prose is better with a placeholder than left out."""
    columns: dict[tuple[str, str], _Column] = {}
    for index, entity in enumerate(entities):
        for at, value in pointers.leaves(entity.fields):
            if type(value) is str and value and " " not in value:
                place = basis.in_every_element(entity.fields, at) if at.count("/") > 1 else at
                columns.setdefault((entity.type, place), []).append((index, at, value))
    return columns


def _names_of(model: Model, type: str) -> set[str]:
    """The fields by which the type's entities are found, or name others."""
    tools: list[View | WritePlan] = [*model.views, *model.writes]
    addresses = (one.address for one in tools if one.address and one.type == type)
    linking = (name for link in model.links_of[type] for name in (link.key, link.field, link.member))
    return {model.type[type].id_field, *linking, *(key for address in addresses for key in address.keys)}


def _sent_to_others(model: Model, type: str, timeline: Timeline) -> Iterator[object]:
    """The values in paths and queries, and in every body but those that write the type's own fields."""
    for event in timeline.events:
        plan = model.plan.get(event.request.tool.name)
        yield from _sent(event, with_body=plan is None or plan.type != type)


def _sent(event: Event, *, with_body: bool) -> Iterator[object]:
    yield from map(paths.decode, event.record.path.split("/"))
    yield from (value for _, value in event.record.query)
    if with_body:
        yield from (value for _, value in pointers.leaves([event.sent]))
