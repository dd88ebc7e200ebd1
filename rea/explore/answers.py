"""Where an answer keeps its entity or its rows, as far as one answer can tell."""

from rea.capture.secrets import randomness
from rea.record import entities
from rea.values.exact import Json, JsonObject
from rea.values.words import IDENTITY_NAMES

KEYS = (*IDENTITY_NAMES, "number", "iid")
_MOST_ENVELOPE_MEMBERS = 7


def usual_key(row: JsonObject) -> str:
    return next((name for name in KEYS if type(row.get(name)) in (str, int)), "")


def entity_in(body: Json) -> JsonObject:
    """The entity of an answer, which may be in envelopes, or alone in an array."""
    level = [body]
    for _ in range(4):
        objects = [each for each in level if type(each) is dict]
        if found := next(filter(usual_key, objects), None):
            return found
        level = [member for each in objects for member in each.values()] + [
            each[0] for each in level if type(each) is list and len(each) == 1
        ]
    return body if type(body) is dict else {}


def rows_in(body: Json, path: str) -> list[JsonObject] | None:
    """None unless the answer is a list's. An entity or a page of settings may hold an array as well."""
    if type(body) is list:
        return _as_rows(body)
    if type(body) is not dict or "id" in body:
        return None
    last, entity = entities.last_segment(path), entity_in(body)
    if last in entities.identities(body) or last in entities.identities(entity) or last in body.values():
        return None
    if listed := entities.items(body):
        return _as_rows(listed)
    holders = [body, *(member for member in body.values() if type(member) is dict)]
    if keyed := next(filter(_is_keyed_by_id, holders), None):
        return [{"id": key} | row for key, row in keyed.items()]
    for holder in holders:
        arrays = {name: member for name, member in holder.items() if type(member) is list}
        if last in arrays:
            return _as_rows(arrays[last])
        if [] in arrays.values() and len(holder) <= _MOST_ENVELOPE_MEMBERS and not usual_key(holder):
            return []
    return None


def _as_rows(elements: list[Json]) -> list[JsonObject]:
    """A list of texts, such as tags, names things too."""
    return [each if type(each) is dict else {"name": each} for each in elements if type(each) in (dict, str)]


def _is_keyed_by_id(holder: JsonObject) -> bool:
    return bool(holder) and all(
        type(row) is dict and (key in row.values() or key.isdecimal() or randomness.looks_random(key))
        for key, row in holder.items()
    )
