"""Where a new entity goes in its collection's order."""

from collections.abc import Callable, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from rea.values import clocks, exact
from rea.values.exact import Json, JsonObject

SortKey: TypeAlias = tuple[int, float, str]


class Insert(Struct, frozen=True, omit_defaults=True):
    rule: Literal["first", "last", "ascending", "descending"]
    field: str = ""

    def position(self, rows: Sequence[JsonObject], new: JsonObject) -> int:
        if not self.field:
            return 0 if self.rule == "first" else len(rows)
        goes_before = self.goes_before(new)
        return next((index for index, row in enumerate(rows) if goes_before(self.key(row))), len(rows))

    def key(self, row: JsonObject) -> SortKey:
        return _sort_key(row.get(self.field))

    def goes_before(self, new: JsonObject) -> Callable[[SortKey], bool]:
        """Whether the new row goes before one with a given key."""
        return self.key(new).__lt__ if self.rule == "ascending" else self.key(new).__ge__

    def orders(self, rows: Sequence[JsonObject]) -> bool:
        """Whether rows that the application listed could have been placed by this rule."""
        if not self.field:
            return True
        keys = list(map(self.key, rows))
        complete = all(self.field in row for row in rows)
        return complete and keys == sorted(keys, reverse=self.rule == "descending")

    def in_words(self) -> str:
        return f"{self.rule} by {self.field}" if self.field else self.rule


LAST = Insert("last")
FIRST = Insert("first")


def candidates(sort_fields: Sequence[str]) -> list[Insert]:
    directions: tuple[Literal["ascending", "descending"], ...] = ("ascending", "descending")
    return [*(Insert(direction, name) for name in sort_fields for direction in directions), FIRST, LAST]


def _sort_key(value: Json) -> SortKey:
    if type(value) in (int, float):
        return 0, value, ""
    if reading := clocks.read(value):
        return 0, reading.instant, ""
    text = exact.spell(value)
    return (0, int(text), "") if text.isascii() and text.isdecimal() and len(text) < 40 else (1, 0, text)
