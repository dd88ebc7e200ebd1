"""The operations of a description, in one form for all its versions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rea.capture.contents import FORM
from rea.learn.hints.openapi.document import Document, array_in, object_in, prose_in
from rea.learn.hints.openapi.schemas import Schema
from rea.values.exact import Json, JsonObject

_METHODS = ("get", "post", "put", "patch", "delete")
_FORMAT = re.compile(r"\.\{(format|ext|extension)\}$")


@dataclass(frozen=True)
class Parameter:
    name: str
    is_required: bool
    schema: Schema


@dataclass(frozen=True, eq=False)
class Operation:
    method: str
    template: str  # with the description's own names for its parameters
    name: str
    summary: str
    path: dict[str, Parameter]
    query: dict[str, Parameter]
    body: Schema | None
    content_type: str  # of the body; JSON if it takes that
    answers_json: bool  # or does not say
    answer: Schema

    @property
    def route(self) -> str:
        return f"{self.method} {self.template}"


def operations_in(document: Document) -> Iterator[Operation]:
    for template, item in object_in(document.root.get("paths")).items():
        shared = document.resolved(item)
        for method in _METHODS:
            if template.startswith("/") and template.isprintable() and type(shared.get(method)) is dict:
                plain = _FORMAT.sub(".json", re.split("[?#]", template)[0])
                yield _operation(document, method.upper(), plain, shared[method], shared)


def _operation(
    document: Document, method: str, template: str, own: JsonObject, shared: JsonObject
) -> Operation:
    places: dict[str, dict[str, JsonObject]] = {}
    for each in map(
        document.resolved, [*array_in(shared.get("parameters")), *array_in(own.get("parameters"))]
    ):
        places.setdefault(str(each.get("in")), {})[str(each.get("name"))] = each

    def parameters(place: str) -> dict[str, Parameter]:
        # In 2.0 a parameter is its own schema.
        return {
            name: Parameter(name, each.get("required") is True, Schema(document, each, each.get("schema")))
            for name, each in places.get(place, {}).items()
        }

    bodies = _bodies(document, own, places)
    content_type = min(
        bodies, key=lambda kind: (kind != "application/json", "json" not in kind, kind != FORM), default=""
    )
    responses = object_in(own.get("responses")).items()
    success = document.resolved(next((each for status, each in responses if status[:1] == "2"), None))
    content = object_in(success.get("content"))
    answers = [*content, *_media_types(document, own, "produces")]
    return Operation(
        method,
        template,
        name=own["operationId"] if type(own.get("operationId")) is str else "",
        summary=prose_in(own.get("summary")) or prose_in(own.get("description")),
        path=parameters("path"),
        query=parameters("query"),
        body=Schema(document, bodies[content_type]) if bodies else None,
        content_type="application/json" if content_type == "*/*" else content_type,
        answers_json=not answers or any("json" in kind or kind == "*/*" for kind in answers),
        answer=Schema(
            document, *(each.get("schema") for each in (success, *map(object_in, content.values())))
        ),
    )


def _bodies(document: Document, own: JsonObject, places: dict[str, dict[str, JsonObject]]) -> dict[str, Json]:
    """The body's schema, by media type."""
    consumes = _media_types(document, own, "consumes")
    for parameter in places.get("body", {}).values():
        return dict.fromkeys(consumes or ["application/json"], parameter.get("schema"))
    if form := places.get("formData"):
        required = [name for name, each in form.items() if each.get("required") is True]
        kinds = [kind for kind in consumes if "form" in kind] or [FORM]
        return {kind: {"properties": form, "required": required} for kind in kinds}
    content = object_in(document.resolved(own.get("requestBody")).get("content"))
    return {kind: object_in(each).get("schema") for kind, each in content.items()}


def _media_types(document: Document, own: JsonObject, keyword: str) -> list[str]:
    return [kind for kind in array_in(own.get(keyword, document.root.get(keyword))) if type(kind) is str]
