"""The description's file, as JSON values. References are followed only within it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

from rea.errors import BadInput
from rea.values import pointers
from rea.values.exact import Json, JsonObject

_LONGEST_CHAIN = 32  # of references


class Document:
    def __init__(self, text: str) -> None:
        self.root = _parsed(text)
        version = self.root.get("openapi", self.root.get("swagger"))
        if version is None:
            raise BadInput("it is no OpenAPI description: it has no `openapi` or `swagger` version")
        if not re.match(r"2\.0|3\.[01](?![0-9])", str(version)):
            raise BadInput(f"it has OpenAPI version {str(version)[:20]}, and rea reads 2.0 to 3.1")

    def resolved(self, value: Json) -> JsonObject:
        """The object that a value is or refers to. Empty for anything else, which then gives no hint."""
        for _ in range(_LONGEST_CHAIN):
            if type(value) is not dict or type(reference := value.get("$ref")) is not str:
                return object_in(value)
            target = self._target(reference)
            value = object_in(target) | {name: each for name, each in value.items() if name != "$ref"}
        return {}

    def unfollowed(self) -> list[str]:
        """The references that lead out of the file, or to nothing."""
        found = (each.get("$ref") for each in _objects(self.root))
        return sorted(
            {each for each in found if type(each) is str and type(self._target(each)) not in (dict, bool)}
        )

    def _target(self, reference: str) -> Json:
        return pointers.get(self.root, unquote(reference[1:])) if reference.startswith("#/") else None


def object_in(value: Json) -> JsonObject:
    return value if type(value) is dict else {}


def array_in(value: Json) -> list[Json]:
    return value if type(value) is list else []


def prose_in(value: Json, longest: int = 300) -> str:
    """The first paragraph, as one line that ends as a sentence does."""
    paragraph = re.split(r"\n\s*\n", value.strip())[0] if type(value) is str else ""
    text = " ".join("".join(each if each.isprintable() else " " for each in paragraph).split())
    if len(text) > longest:
        return text[:longest].rsplit(" ", 1)[0] + "…"
    return text[:1].upper() + text[1:] + "." * (text[-1:] not in ".!?")


def _parsed(text: str) -> JsonObject:
    with suppress(ValueError, RecursionError):
        # An escape may spell half a character, which no text can hold.
        return object_in(
            json.loads(json.dumps(json.loads(text), ensure_ascii=False).encode(errors="replace"))
        )
    from rea.learn.hints.openapi.yaml_text import parse_yaml  # Most twins need not pay for importing it.

    return object_in(parse_yaml(text))


def _objects(root: Json) -> Iterator[JsonObject]:
    """Each once: in YAML, one may stand in many places, and within itself."""
    waiting, seen = [root], set[int]()
    while waiting:
        value = waiting.pop()
        if type(value) in (dict, list) and id(value) not in seen:
            seen.add(id(value))
            waiting += value.values() if type(value) is dict else value
            yield object_in(value)
