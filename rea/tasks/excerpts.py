"""The few entities and documents that a grade depends on, so that its cost is apart from the state's size."""

from collections.abc import Iterable

from rea.engine.environment import Environment
from rea.model.state import Entity
from rea.values.exact import JsonObject

_GRADED = ("type", "collection", "id", "fields", "path", "value", "unknown")


def excerpt(twin: Environment, keys: Iterable[tuple[str, ...]]) -> JsonObject:
    """A `rea_state` of those that the twin holds. It shares values with the twin: never change it."""
    entities, documents = [], []
    for held in filter(None, map(twin.held, sorted(keys))):
        unknown = {"unknown": list(held.unknown)} if held.unknown else {}
        if isinstance(held, Entity):
            place = {"type": held.type, "collection": held.collection, "id": held.id}
            entities.append({**place, "fields": held.fields, **unknown})
        else:
            documents.append({"tool": held.tool, "path": held.path, "value": held.value, **unknown})
    return {"entities": entities, "documents": documents}


def start_and_end(twin: Environment, goals: Iterable[JsonObject]) -> tuple[JsonObject, JsonObject]:
    """What has been written since the twin's start and what the goals name, as it was then and is now."""
    keys = twin.written()
    for goal in goals:
        if goal["verb"] == "document":
            keys.add((goal["type"],))
        elif "id" in goal:
            keys.add((goal["type"], goal["collection"], goal["id"]))
    return excerpt(twin.fork_from_start(), keys), excerpt(twin, keys)


def graded_part(state: JsonObject) -> JsonObject:
    """A whole `rea_state`, less the members that the grader never reads."""
    return {
        part: [{name: held[name] for name in _GRADED if name in held} for held in state.get(part, ())]
        for part in ("entities", "documents")
    }
