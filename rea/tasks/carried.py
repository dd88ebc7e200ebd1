"""A stored task on a twin that has been learned anew, whose own starting state may be another.

The task's prompt speaks of the state that its `grading` carries: "every open issue" means those that were
there. So that state decides each collection and document that it has, and the twin supplies the others.
"""

from rea.engine.environment import Environment
from rea.errors import BadInput
from rea.model.model import Model
from rea.values import exact, paths
from rea.values.exact import Json, JsonObject

REMEDY = (
    "Play it on the model.json of the bundle that it came with, or make tasks for this twin with `rea tasks`"
)


def carried_start(key: JsonObject, twin: Environment) -> JsonObject | None:
    """The state document in which to play the task; None if the twin's learned state holds just the same."""
    fresh = twin.fork()
    fresh.reset()
    if fresh.started_from == key["started_from"]:
        return None
    learned = fresh.state()["rea_state"]
    today = {(entity["collection"], entity["id"]): entity for entity in learned["entities"]}
    carried = [
        _renewed(entity, today.get((entity["collection"], entity["id"])), "fields")
        for entity in key["state"]["entities"]
        if _fits(twin.model, entity)
    ]
    decided = {entity["collection"] for entity in carried}
    own = [entity for entity in learned["entities"] if entity["collection"] not in decided]
    stored = {document["path"]: document for document in key["state"]["documents"]}
    documents = [_renewed(stored.get(held["path"], held), held, "value") for held in learned["documents"]]
    is_learned = len(carried) + len(own) == len(today) and documents == learned["documents"]
    if is_learned and all(entity is today.get((entity["collection"], entity["id"])) for entity in carried):
        return None
    return {"rea_state": learned | {"entities": [*carried, *own], "documents": documents}}


def unplayable(name: str, fault: str) -> BadInput:
    message = f"the task {name} was made for another twin, and does not play on this one ({fault}). {REMEDY}"
    return BadInput(message, "other_twin")


def _fits(model: Model, entity: JsonObject) -> bool:
    """Whether the twin still has such entities. The name of their type may have changed."""
    types = (type for name, type in model.type.items() if paths.match(name, entity["collection"]) is not None)
    return any(exact.spell(entity["fields"].get(type.id_field)) == entity["id"] for type in types)


def _renewed(stored: JsonObject, learned: JsonObject | None, member: str) -> JsonObject:
    """The learned entity or document if it has only gained members, for it also says what is unknown."""
    if learned is not None and _is_within(stored[member], learned[member]):
        return learned
    untyped = {name: value for name, value in stored.items() if name != "type"}
    return untyped | {name: learned[name] for name in ("type", "tool") if learned and name in learned}


def _is_within(part: Json, whole: Json) -> bool:
    if type(part) is dict and type(whole) is dict:
        return all(name in whole and _is_within(member, whole[name]) for name, member in part.items())
    return exact.same(part, whole)
