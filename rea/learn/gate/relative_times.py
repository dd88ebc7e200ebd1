"""Words such as "5 minutes ago" were true only at the moment of recording, so they are unknown."""

from msgspec.structs import replace

from rea.learn.hints.values import RELATIVE_TIME
from rea.model.model import Model
from rea.model.plans import Unsettled, WritePlan
from rea.model.state import Entity
from rea.values import basis, pointers, words
from rea.values.exact import Json

_MOST_ENTITIES = 200


def without_relative_times(model: Model) -> Model:
    """The model, in which they are unknown from the start and after every create or update."""
    by_type: dict[str, list[Entity]] = {}
    for entity in model.entities:
        by_type.setdefault(entity.type, []).append(entity)
    places = {type: found for type, own in by_type.items() if (found := _places(own[:_MOST_ENTITIES]))}

    def stripped(entity: Entity) -> Entity:
        views = {tool: _stated(own, places[entity.type]) for tool, own in entity.view_fields.items()}
        return replace(entity.holding(basis.forget(entity.marked, places[entity.type])), view_fields=views)

    def unsettling(plan: WritePlan) -> WritePlan:
        plan = replace(plan, creating=unsettling(plan.creating)) if plan.creating else plan
        if plan.type not in places or plan.effect == "delete":
            return plan
        return replace(plan, unsettles=(*plan.unsettles, Unsettled(places[plan.type])))

    entities = (stripped(entity) if entity.type in places else entity for entity in model.entities)
    return replace(model, entities=tuple(entities), writes=tuple(map(unsettling, model.writes)))


def _places(entities: list[Entity]) -> tuple[str, ...]:
    """Where every text is such a time. One entity's title may read like one by chance."""
    texts: dict[str, set[str]] = {}
    for entity in entities:
        for at, value in pointers.leaves(entity.fields):
            if type(value) is str and value:
                texts.setdefault(basis.in_every_element(entity.fields, at), set()).add(value)
    return tuple(at for at, values in texts.items() if _is_relative(at, values))


def _is_relative(at: str, values: set[str]) -> bool:
    is_named = words.words(at)[-1:] in (("ago",), ("humanized",))
    return is_named or (all(map(RELATIVE_TIME.fullmatch, values)) and any(" " in value for value in values))


def _stated(fields: Json, places: tuple[str, ...]) -> Json:
    return basis.plain(basis.forget(fields, places))
