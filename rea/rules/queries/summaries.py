"""Figures that an envelope gives about the rows: counts, sums and tallies."""

from collections import Counter
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Literal, TypeAlias

from rea.rules.expression import Scope
from rea.rules.queries.envelopes import PageValue
from rea.rules.queries.facts import Facts
from rea.rules.queries.fields import Path, dotted, values_at
from rea.rules.queries.filters import Condition
from rea.rules.queries.operators import number
from rea.rules.queries.rows import kept
from rea.values import exact
from rea.values.basis import NeedsUnknown
from rea.values.exact import Json, JsonObject

Extent: TypeAlias = Literal["held", "matched", "listed", "following"]
_EXTENTS = {
    "held": "all rows",
    "matched": "matching rows",
    "listed": "listed rows",
    "following": "later rows",
}


def _rows(facts: Facts, extent: Extent) -> Sequence[JsonObject]:
    if extent == "following":
        return facts.matched[facts.end :]
    return {"held": facts.held, "matched": facts.matched, "listed": facts.listed}[extent]


class Count(PageValue, frozen=True, tag="count"):
    condition: Condition
    scope: Extent

    def value(self, facts: Facts) -> Json:
        return len(kept(self.condition.test(), _rows(facts, self.scope)))

    def in_words(self) -> str:
        return f"the number of {_EXTENTS[self.scope]} whose {self.condition.describe()}"


class Aggregate(PageValue, frozen=True, tag="aggregate"):
    function: Literal["list", "distinct", "sum", "min", "max", "first", "last"]
    path: Path
    scope: Extent

    def value(self, facts: Facts) -> Json:
        values = values_at(list(_rows(facts, self.scope)), self.path)
        if self.function in ("first", "last"):
            return values[0 if self.function == "first" else -1] if values else None
        if self.function == "list":
            return values
        if self.function == "distinct":
            return sorted({v for v in values if type(v) is str}, key=lambda text: (text.lower(), text))
        numbers = [value for value in values if type(value) in (int, float)]
        if self.function == "sum":
            return sum(numbers)
        return (min if self.function == "min" else max)(numbers, default=0)

    def in_words(self) -> str:
        what = "distinct values" if self.function == "distinct" else self.function
        return f"the {what} of `{dotted(self.path)}` over {_EXTENTS[self.scope]}"


class DecimalSum(PageValue, frozen=True, tag="decimal-sum"):
    """A sum or a mean as money is reckoned: without binary error, to so many places, perhaps as text."""

    path: Path
    scope: Extent
    places: int
    as_text: bool = False
    mean: bool = False

    def value(self, facts: Facts) -> Json:
        spelled = map(exact.spell, values_at(list(_rows(facts, self.scope)), self.path))
        amounts = [Decimal(text) for text in spelled if number(text) is not None]
        if self.mean and not amounts:
            raise NeedsUnknown("the recording does not show the mean of no rows")
        total = sum(amounts, Decimal()) / (len(amounts) if self.mean else 1)
        with localcontext(rounding=ROUND_HALF_UP):
            text = f"{total:.{self.places}f}"
        return text if self.as_text else float(text)

    def in_words(self) -> str:
        return f"the {'mean' if self.mean else 'sum'} of `{dotted(self.path)}` over {_EXTENTS[self.scope]}"


class Groups(PageValue, frozen=True, tag="groups"):
    """How many rows have each value of a field, as in `{"open": 2, "closed": 1}`."""

    path: Path
    scope: Extent
    always: tuple[str, ...] = ()  # the values that show even when no row has them
    zeros_seen: bool = True  # otherwise it is only assumed that they do

    def value(self, facts: Facts) -> Json:
        counts = Counter(map(exact.spell, values_at(list(_rows(facts, self.scope)), self.path)))
        return dict.fromkeys(self.always, 0) | counts

    def produce(self, scope: Scope) -> Json:
        counts = PageValue.produce(self, scope)
        scope.by_convention |= not self.zeros_seen and 0 in counts.values()
        return counts

    def in_words(self) -> str:
        return f"the number of {_EXTENTS[self.scope]} for each `{dotted(self.path)}`"
