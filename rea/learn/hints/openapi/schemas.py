"""What a schema says of a value, whichever version's words it uses. A part that is malformed says nothing."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from rea.learn.hints.openapi.document import Document, array_in, object_in, prose_in
from rea.values.exact import Json, JsonObject

_MOST_PARTS = 64


class Bound(NamedTuple):
    side: Literal["above", "below"]  # where the values lie that are not allowed
    limit: int | float
    is_exclusive: bool = False
    by_length: bool = False


class Schema:
    """Members are worked out when they are asked for, since a schema may hold itself."""

    def __init__(self, document: Document, *said: Json) -> None:
        self._document, self._said = document, said

    @cached_property
    def _parts(self) -> list[JsonObject]:
        """All that holds of the value. Of alternatives nothing does, unless they are one and `null`."""
        waiting, parts = list(self._said), list[JsonObject]()
        while waiting and len(parts) < _MOST_PARTS:
            parts.append(part := self._document.resolved(waiting.pop(0)))
            alternatives = [*array_in(part.get("anyOf")), *array_in(part.get("oneOf"))]
            others = [each for each in alternatives if object_in(each).get("type") != "null"]
            waiting += [*array_in(part.get("allOf")), *(others if len(others) == 1 else ())]
        return parts

    def _first(self, keyword: str) -> Json:
        return next((part[keyword] for part in self._parts if keyword in part), None)

    @property
    def type(self) -> str:
        stated = self._first("type")
        types = [each for each in array_in(stated) or [stated] if type(each) is str and each != "null"]
        return types[0] if types else "object" if self.members else ""

    @property
    def format(self) -> str:
        return found if type(found := self._first("format")) is str else ""

    @property
    def description(self) -> str:
        return prose_in(self._first("description"))

    @property
    def is_read_only(self) -> bool:
        return self._first("readOnly") is True

    @property
    def choices(self) -> list[Json]:
        return list(filter(_is_scalar, array_in(self._first("enum")) or [self._first("const")]))

    @property
    def example(self) -> Json:
        """None unless it is a text, a number, a flag, or an array of those."""
        given = [self._first("example"), *array_in(self._first("examples")), self._first("default")]
        return next((each for each in given if all(map(_is_scalar, array_in(each) or [each]))), None)

    @property
    def element(self) -> "Schema":
        return Schema(self._document, self._first("items"))

    @cached_property
    def members(self) -> dict[str, "Schema"]:
        said: dict[str, list[Json]] = {}
        for part in self._parts:
            for name, schema in object_in(part.get("properties")).items():
                said.setdefault(name, []).append(schema)
        return {name: Schema(self._document, *schemas) for name, schemas in said.items()}

    @property
    def required(self) -> list[str]:
        """In a request, which leaves out what is read-only."""
        names = (name for part in self._parts for name in array_in(part.get("required")) if type(name) is str)
        return [n for n in dict.fromkeys(names) if not (n in self.members and self.members[n].is_read_only)]

    def bounds(self) -> Iterator[Bound]:
        sides: dict[str, Literal["above", "below"]] = {"max": "above", "min": "below"}
        for end, side in sides.items():
            # Before 3.1, `exclusiveMaximum` is a flag beside `maximum`.
            limit, exclusive = self._first(f"{end}imum"), self._first(f"exclusive{end.title()}imum")
            if _is_number(exclusive) or _is_number(limit):
                yield Bound(
                    side,
                    exclusive if _is_number(exclusive) else limit,
                    _is_number(exclusive) or exclusive is True,
                )
            for length in filter(_is_number, (self._first(f"{end}Length"), self._first(f"{end}Items"))):
                yield Bound(side, length, by_length=True)


def _is_number(value: Json) -> bool:
    return type(value) in (int, float) and abs(value) < 2**53 and math.isfinite(value)


def _is_scalar(value: Json) -> bool:
    return type(value) is bool or _is_number(value) or (type(value) is str and value.isprintable())
