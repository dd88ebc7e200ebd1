"""Numbers that are worked out, or that are stored with a fixed count of decimals."""

import decimal
import operator
import re
from decimal import Decimal
from typing import Literal

from rea.errors import Refusal
from rea.rules.expression import Constant, Expression, Node, Scope, quoted
from rea.rules.transforms import Unary
from rea.values.basis import NeedsUnknown
from rea.values.exact import Json
from rea.values.pointers import ABSENT

Operator = Literal["+", "-", "*"]

_DECIMAL = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")
_OPERATIONS = {"+": (operator.add, "plus"), "-": (operator.sub, "minus"), "*": (operator.mul, "times")}
_EXACT = decimal.Context(prec=1000, rounding=decimal.ROUND_HALF_UP)
_LARGEST = 10**30


def decimal_of(value: Json) -> Decimal | None:
    """A number, or one in a text such as `"12.50"`."""
    if type(value) in (int, float):
        return Decimal(repr(value)) if abs(value) < _LARGEST else None
    return Decimal(value) if type(value) is str and _DECIMAL.fullmatch(value) else None


class Decimals(Unary, frozen=True, tag="decimals"):
    """A number rounded to so many places, as money is."""

    places: int
    as_text: bool = True

    def apply(self, value: Json, scope: Scope) -> Json:
        if (number := decimal_of(value)) is None or not 0 <= self.places <= 30:
            return ABSENT
        rounded = number.quantize(Decimal(1).scaleb(-self.places), context=_EXACT)
        scope.by_convention |= rounded != number  # The application may round otherwise, or refuse it.
        return f"{rounded:f}" if self.as_text else float(rounded)

    def in_words(self) -> str:
        return f"{self.of.in_words()}, {'as text with' if self.as_text else 'to'} {self.places} decimals"


class Arithmetic(Node, frozen=True, tag="arithmetic"):
    left: Expression
    operator: Operator
    right: Expression

    def produce(self, scope: Scope) -> Json:
        values = self.left.produce(scope), self.right.produce(scope)
        left, right = map(decimal_of, values)
        if left is None or right is None:
            given = " and ".join(map(quoted, values))
            raise Refusal(f"{scope.name} is {self.in_words()}, which are {given}", "unrecorded_value")
        with decimal.localcontext(_EXACT):
            result = _OPERATIONS[self.operator][0](left, right)
        return int(result) if all(type(value) is int for value in values) else float(result)

    def operands(self) -> tuple[Expression, ...]:
        return self.left, self.right

    def in_words(self) -> str:
        right = quoted(self.right.value) if isinstance(self.right, Constant) else self.right.in_words()
        return f"{self.left.in_words()} {_OPERATIONS[self.operator][1]} {right}"


class Total(Unary, frozen=True, tag="total"):
    """The sum of a term over the rows of a list."""

    term: Expression

    def apply(self, value: Json, scope: Scope) -> Json:
        if type(value) is not list:
            return ABSENT
        terms = [scope.for_element(self.term, row) for row in value]
        numbers = [number for term in terms if (number := decimal_of(term)) is not None]
        if len(numbers) < len(terms):
            raise NeedsUnknown(f"{scope.name} is {self.in_words()}, and a row has no such number")
        with decimal.localcontext(_EXACT):
            total = sum(numbers, Decimal(0))
        return int(total) if all(type(term) is int for term in terms) else float(total)

    def operands(self) -> tuple[Expression, ...]:
        return self.of, self.term

    def in_words(self) -> str:
        return f"the sum over {self.of.in_words()} of {self.term.in_words()}"
