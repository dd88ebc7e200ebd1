"""JSON:API's `relationships`. The state holds each as a field with an id, a list of ids, or `null`."""

from collections.abc import Iterable, Mapping

from rea.values import basis
from rea.values.exact import Json, JsonObject

RELATIONSHIPS = "relationships"


def types_in(entities: Iterable[JsonObject]) -> dict[str, str]:
    """The relationships that always name one type, and whose names no attribute has."""
    types: dict[str, set[Json]] = {}
    for entity in entities:
        for name, data in _linkages(entity).items():
            named = (one for one in (data if type(data) is list else [data]) if one is not None)
            types.setdefault(name, set()).update(one["type"] if _is_identifier(one) else "" for one in named)
            if name in entity or name in (entity.get("attributes") or ()):
                types[name].add("")
    return {name: next(iter(found)) for name, found in types.items() if len(found) == 1 and "" not in found}


def spread(fields: JsonObject, types: Mapping[str, str]) -> JsonObject:
    """What else a relationship has, such as its links, stays where it is."""
    found = {name: data for name, data in _linkages(fields).items() if name in types}
    if not found:
        return fields
    rest = {}
    for name, relationship in fields[RELATIONSHIPS].items():
        if name not in found:
            rest[name] = relationship
        elif others := {member: value for member, value in relationship.items() if member != "data"}:
            rest[name] = others
    own = {name: value for name, value in fields.items() if name != RELATIONSHIPS}
    return own | {name: _ids(data) for name, data in found.items()} | ({RELATIONSHIPS: rest} if rest else {})


def gathered(fields: JsonObject, types: Mapping[str, str]) -> JsonObject:
    """The reverse of `spread`, for fields that may be marked."""
    if types.keys().isdisjoint(fields):
        return fields
    own = {name: value for name, value in fields.items() if name not in types}
    found = basis.bare(fields.get(RELATIONSHIPS, {}))
    if type(found) is not dict:
        return own
    for name in (name for name in types if name in fields):
        others = basis.bare(found.get(name, {}))
        whole = others | {"data": _identifiers(fields[name], types[name])} if type(others) is dict else others
        found = found | {name: whole}
    return own | {RELATIONSHIPS: found}


def _linkages(entity: JsonObject) -> JsonObject:
    found = entity.get(RELATIONSHIPS)
    if type(found) is not dict:
        return {}
    return {name: one["data"] for name, one in found.items() if type(one) is dict and "data" in one}


def _is_identifier(value: Json) -> bool:
    return type(value) is dict and value.keys() == {"type", "id"} and type(value["type"]) is str


def _ids(data: Json) -> Json:
    if type(data) is list:
        return list(map(_ids, data))
    return data["id"] if _is_identifier(data) else data


def _identifiers(held: Json, kind: str) -> Json:
    if type(held) is basis.Assumed:
        return basis.assumed(_identifiers(held.value, kind))
    if type(held) is list:
        return [_identifiers(one, kind) for one in held]
    return held if held is None or held is basis.UNKNOWN else {"type": kind, "id": held}
