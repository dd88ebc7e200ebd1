"""Expressions that say how far a rule can be trusted."""

import re
import string

from rea.rules.expression import Expression, Node, Scope
from rea.rules.inputs import Own, Sent
from rea.values import basis
from rea.values.basis import NeedsUnknown
from rea.values.exact import Json

# Any sign but plain punctuation; a bullet, a numbered item, a dash or an ellipsis; and blanks at either end.
_MARKUP = re.compile(r"[^\w ,.?!;()-]|_|^-|^\d+[.)] |--|\.\.\.|^ | $|^$")


class Unknown(Node, frozen=True, tag="unknown"):
    """No rule gives the value, so answers leave it out and name it."""

    guess: Expression | None = None  # a rule that fits, but of a kind that is too often wrong to serve
    parts: tuple[str, ...] = ()  # with these pointers, the rest of the field stays as it was

    def produce(self, scope: Scope) -> Json:
        if self.parts and type(held := scope.held()) in (dict, list):
            return basis.forget(held, self.parts)
        raise NeedsUnknown(f"no rule gives {scope.name or 'a value that this call needs'}")

    def fits(self, value: Json, scope: Scope) -> bool:
        return True

    def in_words(self) -> str:
        return f"unknown at {', '.join(self.parts)}" if self.parts else "unknown"


class Assumption(Node, frozen=True, tag="assumption"):
    """The best rule that fits the recording, which no recorded call has put to the test."""

    of: Expression
    kind: str = ""  # why it is untested, for reports

    def produce(self, scope: Scope) -> Json:
        scope.by_convention = True
        return self.of.produce(scope)

    def fits(self, value: Json, scope: Scope) -> bool:
        return self.of.fits(value, scope)

    def operands(self) -> tuple[Expression, ...]:
        return (self.of,)

    def in_words(self) -> str:
        return f"{self.of.in_words()} (assumed)"


class Rendered(Node, frozen=True, tag="rendered"):
    """Text shown as HTML. It is known only for input without markup that no recorded call had."""

    of: Expression
    seen: tuple[str, ...] = ()  # the markup that was recorded

    def produce(self, scope: Scope) -> Json:
        if not markup_in(self.of, scope) <= set(self.seen):
            raise NeedsUnknown(f"the recording does not show how {scope.name} renders such text")
        return self.of.produce(scope)

    def fits(self, value: Json, scope: Scope) -> bool:
        return self.of.fits(value, scope)

    def operands(self) -> tuple[Expression, ...]:
        return (self.of,)

    def in_words(self) -> str:
        return f"{self.of.in_words()}, for text without markup"


def markup_in(rule: Expression, scope: Scope) -> set[str]:
    """The parts of a rule's inputs that Markdown, HTML escaping or typography may change."""
    inputs = (part.produce(scope) for part in rule.walk() if isinstance(part, Sent | Own))
    return {
        mark.lstrip(string.digits) for text in inputs if type(text) is str for mark in _MARKUP.findall(text)
    }


def may_be_unknown(expression: Expression) -> bool:
    """Whether the value, or a part of it, is unknown for some calls."""
    return any(isinstance(part, Unknown) for part in expression.walk())
