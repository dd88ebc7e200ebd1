"""Numbers that count within each parent, as an issue's does, or across the rows inside entities."""

from typing import ClassVar

from msgspec import Struct

from rea.rules.expression import Node, Scope
from rea.rules.generated import number_in
from rea.values import basis, exact, pointers
from rea.values.exact import Json, JsonObject


class Series(Struct, frozen=True, omit_defaults=True):
    """Where the entities of one type hold the numbers."""

    field: str
    member: str = ""  # of each row, when the field is a list of rows
    per: str = ""  # a pointer to the parent's name, when each parent has numbers of its own

    def numbers_in(self, held: Json) -> list[int]:
        if self.member:
            rows = held if type(held) is list else []
            values = [basis.bare(row.get(self.member)) for row in rows if type(row) is dict]
        else:
            values = [held]
        return [number for value in values if (number := number_in(value)) is not None]

    def note(self, fields: JsonObject, highest: dict[str, int]) -> None:
        """Raise the highest number of the entity's parent to the entity's own."""
        parent = pointers.get(fields, self.per) if self.per else ""
        if parent is not pointers.ABSENT:
            name = exact.spell(parent)
            for number in self.numbers_in(fields.get(self.field)):
                highest[name] = max(number, highest.get(name, number))


class NextInSeries(Node, frozen=True, tag="nextinseries"):
    generates: ClassVar[bool] = True
    series: Series
    least: int = 1
    width: int = 0  # above 0, it is text with leading zeros
    reuses: bool = False  # the number of a deleted entity is given again, if it was the highest

    def produce(self, scope: Scope) -> Json:
        series = self.series
        parent = scope.read(basis.get(scope.fields, series.per)) if series.per else ""
        if parent is pointers.ABSENT:
            raise basis.NeedsUnknown(f"{scope.name} counts within {series.per[1:]}, which is missing")
        highest = scope.world.highest(series, exact.spell(parent), held_only=self.reuses)
        taken = [*series.numbers_in(list(scope.earlier)), *([] if highest is None else [highest])]
        number = max([self.least, *(one + 1 for one in taken)])
        return str(number).zfill(self.width) if self.width else number

    def in_words(self) -> str:
        per = self.series.per[1:]
        return f"the next number for its {per}" if per else "the next number among all such rows"


class NextPosition(Node, frozen=True, tag="nextposition"):
    """The place after the last of the entity's siblings, as of a card in its column."""

    step: int | float
    first: int | float
    per: tuple[str, ...] = ()  # the fields that siblings share, besides their collection

    def produce(self, scope: Scope) -> Json:
        shared = {name: scope.read(scope.fields.get(name)) for name in self.per}
        held = [scope.read(row.get(scope.name)) for row in scope.world.siblings(shared)]
        numbers = [value for value in held if type(value) in (int, float)]
        place = max(numbers) + self.step if numbers else self.first
        # A counter would not give a deleted entity's number again, and looks the same until then.
        ever = None if self.per else scope.world.highest(Series(scope.name), "", held_only=False)
        is_reused = ever is not None and ever >= place
        scope.by_convention |= is_reused or not (numbers and scope.world.holds_all_siblings())
        return place

    def in_words(self) -> str:
        per = f" with its {' and '.join(self.per)}" if self.per else ""
        return f"{self.step} more than the highest among the entities{per}"
