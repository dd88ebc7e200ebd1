"""Expressions that read the call or the entity."""

from collections.abc import Iterator

from rea.errors import Refusal
from rea.rules.expression import Expression, Node, Scope, quoted
from rea.values import basis, exact, pointers
from rea.values.exact import Json
from rea.values.pointers import ABSENT

_SHORTEST_COPY = 8


class Sent(Node, frozen=True, tag="sent"):
    pointer: str

    def produce(self, scope: Scope) -> Json:
        return pointers.get(scope.body, self.pointer)

    def in_words(self) -> str:
        return f"the body's {self.pointer[1:]}" if self.pointer else "the whole body"


class PathValue(Node, frozen=True, tag="pathvalue"):
    name: str
    as_integer: bool = False

    def produce(self, scope: Scope) -> Json:
        text = scope.path.get(self.name, ABSENT)
        if text is ABSENT or not self.as_integer:
            return text
        if not (text.isascii() and text.isdecimal() and len(text) < 40):
            raise Refusal(f"{self.name} must be an integer, not {quoted(text)}", "wrong_type", True)
        return int(text)

    def in_words(self) -> str:
        return f"the path's {self.name}"


class Own(Node, frozen=True, tag="own"):
    pointer: str

    def produce(self, scope: Scope) -> Json:
        return scope.read(basis.get(scope.fields, self.pointer))

    def in_words(self) -> str:
        return f"its {self.pointer[1:]}"


class Before(Node, frozen=True, tag="before"):
    def produce(self, scope: Scope) -> Json:
        return scope.held()

    def in_words(self) -> str:
        return "what it held"


class Item(Node, frozen=True, tag="item"):
    pointer: str = ""

    def produce(self, scope: Scope) -> Json:
        return scope.read(basis.get(scope.item, self.pointer))

    def in_words(self) -> str:
        return f"its {self.pointer[1:]}" if self.pointer else "itself"


def members_read(expression: Expression) -> tuple[str, ...]:
    return _roots(part.pointer for part in expression.walk() if isinstance(part, Sent))


def fields_read(expression: Expression) -> tuple[str, ...]:
    return _roots(part.pointer for part in expression.walk() if isinstance(part, Own))


def _roots(found: Iterator[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(pointers.split(pointer)[0] for pointer in found if pointer))


def echoes(value: Json, scope: Scope) -> Iterator[Expression]:
    if scope.name in scope.body and exact.same(scope.body[scope.name], value):
        yield Sent(pointers.join([scope.name]))


def copies(value: Json, scope: Scope) -> Iterator[Expression]:
    if type(value) is str and len(value) >= _SHORTEST_COPY:
        yield from (Sent(at) for at, sent in pointers.leaves(scope.body) if sent == value)


def path_values(value: Json, scope: Scope) -> Iterator[Expression]:
    if type(value) in (str, int):
        for name, text in reversed(list(scope.path.items())):
            if text == str(value):
                yield PathValue(name, as_integer=type(value) is int)
