"""The operations that a GraphQL request invokes."""

import base64
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from rea.errors import BadInput, Refusal
from rea.styles.calls import Request
from rea.styles.graphql.documents import TYPENAME, Field, malformed, root_of
from rea.values import exact, pointers
from rea.values.exact import Json, JsonObject

UNKNOWN_DOCUMENT = "unknown_document"
_DOCUMENT_IDS = ("/extensions/persistedQuery/sha256Hash", "/documentId", "/doc_id", "/queryId", "/id")
_GLOBAL_ID = re.compile(r"(?:gid://[\w-]+/)?([A-Za-z]\w*)[:/](.+)")


class Message(NamedTuple):
    """A request, or one element of a batch."""

    text: str | None
    name: str | None
    variables: JsonObject
    document_id: str | None  # stands for the text of a persisted query

    def root(self, persisted: Mapping[str, str]) -> Field:
        text = self.text or persisted.get(self.document_id or "")
        if text is None and self.document_id:
            raise Refusal("the recording does not hold the text of this persisted query", UNKNOWN_DOCUMENT)
        if text is None:
            raise malformed("the request has no `query`")
        return root_of(text, self.name, self.variables)


class Root(NamedTuple):
    """A field that is an operation, with the namespaces that lead to it."""

    name: str  # `query.notes`
    arguments: JsonObject  # with those of the namespaces
    field: Field
    keys: tuple[str, ...]  # lead to its result in the answer's `data`


def messages(request: Request) -> list[Message]:
    bodies = request.body if type(request.body) is list else [request.body]
    return [_message(dict(request.query) | (body if type(body) is dict else {})) for body in bodies]


def _message(members: JsonObject) -> Message:
    for name in ("variables", "extensions"):
        if type(members.get(name)) is str:  # as in a URL
            try:
                members[name] = exact.parse(members[name] or "{}")
            except BadInput:
                raise malformed(f"`{name}` is not JSON") from None
    text, operation, variables = members.get("query"), members.get("operationName"), members.get("variables")
    if type(text or "") is not str or type(operation or "") is not str or type(variables or {}) is not dict:
        raise malformed("`query` and `operationName` must be text, and `variables` an object")
    ids = (pointers.get(members, at) for at in _DOCUMENT_IDS)
    id = next((id for id in ids if type(id) is str), None)
    return Message(text or None, operation or None, variables or {}, id)


def roots(parent: Field, namespaces: Collection[str], above: Root | None = None) -> Iterator[Root]:
    above = above or Root(parent.name, {}, parent, ())
    for field in merged(parent.fields):
        root = below(above, field)
        if root.name in namespaces:
            yield from roots(field, namespaces, root)
        elif field.name != TYPENAME:
            yield root


def below(above: Root, field: Field) -> Root:
    name, arguments = f"{above.name}.{field.name}", above.arguments | field.arguments
    if field.name == "node" and (kind := _type_of_node(field)):
        name = f"{name}.{kind}"  # Relay's one field for entities of every type.
    return Root(name, arguments, field, (*above.keys, field.key))


def _type_of_node(field: Field) -> str | None:
    if found := next(filter(None, map(global_id, field.arguments.values())), None):
        return found[0]
    return next((inner.conditions[0] for inner in field.fields if inner.conditions), None)


def global_id(value: Json) -> tuple[str, str] | None:
    """The type and the id within it, of `Note:7` in base64, or of `gid://shop/Note/7`."""
    if type(value) is not str:
        return None
    text = value
    if not value.startswith("gid://"):
        text = ""
        with suppress(ValueError):
            text = base64.urlsafe_b64decode(value + "=" * (-len(value) % 4)).decode("ascii")
    found = _GLOBAL_ID.fullmatch(text)
    return (found[1], found[2]) if found else None


def merged(fields: Collection[Field]) -> list[Field]:
    """One field for each key, which selects all that those with that key select."""
    found: dict[str, Field] = {}
    for field in fields:
        first = found.get(field.key)
        found[field.key] = first._replace(fields=first.fields + field.fields) if first else field
    return list(found.values())
