"""An order of rows that leaves no tie."""

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from typing import TypeAlias, TypeVar

from msgspec import Struct

from rea.model.state import Entity
from rea.tasks.generation.choices import Unfit
from rea.tasks.generation.hard.aggregates import ENDS
from rea.tasks.generation.hard.figures import Figure
from rea.tasks.generation.hard.filters import field
from rea.tasks.generation.hard.phrases import Need, Topic
from rea.tasks.generation.hard.selections import Slip
from rea.values.english import in_words

_T = TypeVar("_T")
_Measure: TypeAlias = Callable[[Entity, Slip], Decimal | int]

# People differ on whether case, accents and punctuation count in alphabetical order, and on numbers.
_ALPHABETS: tuple[Callable[[str], str], ...] = (
    str,
    str.casefold,
    lambda text: re.sub(r"[\W_]", "", text.casefold()),
    lambda text: re.sub(r"\d+", lambda digits: digits[0].zfill(20), text.casefold()),
    lambda text: re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold())),
)


class Ranking(Struct, frozen=True):
    words: str  # `by price, highest first, and then by ID, lowest first`
    measure: _Measure  # the least comes first
    tie_breaks: tuple[Callable[[Entity], str], ...]  # one for each way to read the words
    needs: tuple[Need, ...]

    def sorted(self, rows: list[Entity], slip: Slip = None, reading: int = 0) -> list[Entity]:
        return sorted(rows, key=lambda row: (self.measure(row, slip), self.tie_breaks[reading](row)))

    def decide(self, rows: list[Entity], slip: Slip, outcome: Callable[[list[Entity]], _T]) -> _T:
        """What comes of the rows in this order. It must be the same however the words are read."""
        found = outcome(self.sorted(rows, slip))
        # From the other end, so that rows which still tie change places.
        others = (outcome(self.sorted(rows[::-1], slip, index)) for index in range(len(self.tie_breaks)))
        if slip is None and any(other != found for other in others):
            raise Unfit
        return found


def ranking(topic: Topic, figure: Figure | None = None) -> Ranking:
    """By the figure, or else perhaps by a date or an amount; and then by id or title."""
    table, last = topic.table, _by_name(topic)
    is_highest = topic.random.random() < 0.7
    sign = -1 if is_highest else 1
    whole = [c for c in table.telling if c.kind in ENDS and all(c.of(row) is not None for row in table.rows)]
    if figure:
        words = f"by {figure.name}, {ENDS['amount'][is_highest]} first, and then {last.words}"
        needs = (*figure.needs, *last.needs)
        return Ranking(words, lambda row, slip: sign * figure.of(row, slip), last.tie_breaks, needs)
    if not whole:
        return last
    column = topic.random.choice(whole)
    words = f"by {field(column)}, {ENDS[column.kind][is_highest]} first, and then {last.words}"
    needs = (topic.need(column), *last.needs)
    return Ranking(words, lambda row, _: sign * (column.measure(row) or 0), last.tie_breaks, needs)


def _by_name(topic: Topic) -> Ranking:
    """By id, where the application counts them up; or else by title."""
    table = topic.table
    if table.has_counted_ids:
        words = f"by {in_words(table.id_field)}, lowest first"
        return Ranking(words, lambda *_: 0, (lambda row: row.id.zfill(20),), ())
    if not table.has_own_titles or not all(table.title_of(row) for row in table.rows):
        raise Unfit

    def spelled(alphabet: Callable[[str], str]) -> Callable[[Entity], str]:
        return lambda row: alphabet(table.title_of(row))

    words = f"by {field(table.title)}, from A to Z"
    return Ranking(words, lambda *_: 0, tuple(map(spelled, _ALPHABETS)), (topic.need(table.title),))
