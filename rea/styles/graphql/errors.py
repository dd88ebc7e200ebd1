"""A field's errors, apart from the document: the state knows neither its aliases nor its lines."""

from rea.styles.calls import for_each_object
from rea.styles.graphql.documents import Field
from rea.styles.graphql.roots import Root
from rea.values import basis
from rea.values.basis import UNKNOWN
from rea.values.exact import Json, JsonObject

# In place of a position, `locations` says which one it was.
_OF_FIELD, _OF_DOCUMENT = "field", "document"


def detached(root: Root, answer: JsonObject) -> JsonObject | None:
    """The answer's errors that concern this operation, and what became of its `data`."""
    found = []
    for error in (error for error in answer.get("errors") or () if type(error) is dict):
        path = error.get("path")
        if type(path) is list and tuple(path[: len(root.keys)]) != root.keys:
            continue
        inner = {"path": path[len(root.keys) :]} if type(path) is list else {}
        place = {"locations": _OF_FIELD if inner else _OF_DOCUMENT} if error.get("locations") else {}
        found.append(error | inner | place)
    data = "absent" if "data" not in answer else "null" if answer["data"] is None else "partial"
    return {"errors": found, "data": data} if found else None


def attached(root: Root, errors: Json) -> Json:
    """The marked errors, as they are in this document."""

    def attach(error: JsonObject) -> JsonObject:
        inner, place = basis.plain(error.get("path")), basis.bare(error.get("locations"))
        if type(inner) is list:
            error = error | {"path": [*root.keys, *inner]}
        if place in (_OF_FIELD, _OF_DOCUMENT):
            field = _field_at(root.field, inner) if type(inner) is list else None
            error = error | {"locations": [field.location] if field else UNKNOWN}
        return error

    return for_each_object(errors, attach)


def _field_at(field: Field | None, path: list[Json]) -> Field | None:
    for key in path:
        if field and type(key) is str:
            field = next((each for each in field.fields if each.key == key), None)
    return field
