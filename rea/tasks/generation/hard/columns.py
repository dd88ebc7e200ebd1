"""The fields by which a person could tell rows apart: those that a list shows for all, and the twin knows."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from typing import Literal

from msgspec import Struct

from rea.engine.links import names
from rea.model.model import Model
from rea.model.state import Entity, Link
from rea.model.views import View
from rea.tasks.generation.naming import PROSE, TITLES, folded
from rea.tasks.generation.wording import is_address, is_code, is_opaque, is_plain, is_secret
from rea.tasks.portable.patterns import overlaps
from rea.values import clocks, exact, pointers
from rea.values.english import in_words
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT
from rea.values.words import names_identity

Kind = Literal["category", "amount", "date", "text", "tags", "reference", "references"]

_MOST_CATEGORIES = 24
_FEWEST_AMOUNTS = 6  # with fewer values, a number is more likely a code
_DECIMAL = re.compile(r"[0-9]{1,12}\.[0-9]{1,4}|0|[1-9][0-9]{0,2}")  # More digits alone may be a code.
_IDENTITY = re.compile(r" (ID|ids|UUID|uuids)$")


class Column(Struct, frozen=True, dict=True):
    at: str
    name: str
    kind: Kind
    link: Link | None = None

    @property
    def is_many(self) -> bool:
        return self.kind in ("tags", "references")

    @cached_property
    def _read(self) -> dict[int, tuple[Entity, Json, Decimal | None]]:
        """By the row's address, which is its own for as long as the row is kept here."""
        return {}

    def of(self, row: Entity) -> Json:
        """None where it is not set. References are given by their targets' keys, as text."""
        return (self._read.get(id(row)) or self._note(row))[1]

    def measure(self, row: Entity) -> Decimal | None:
        """An amount, or a date's instant."""
        return (self._read.get(id(row)) or self._note(row))[2]

    def _note(self, row: Entity) -> tuple[Entity, Json, Decimal | None]:
        value, measure = self._value(row), None
        if reading := self.kind == "date" and clocks.read(value, dates=True):
            measure = Decimal(reading.instant)
        elif self.kind == "amount" and value is not None:
            measure = Decimal(str(value))
        return self._read.setdefault(id(row), (row, value, measure))

    def _value(self, row: Entity) -> Json:
        if self.link:
            keys = [exact.spell(key) for key in names(self.link, row) if key not in (0, "")]
            return (keys if self.link.many else next(iter(keys), None)) or None
        value = pointers.get(row.fields, self.at)
        return None if value is ABSENT or value in ("", []) else value


def keys_of(column: Column, row: Entity) -> list[str]:
    """What a reference names, be it one row or several."""
    value = column.of(row)
    return value if type(value) is list else [] if value is None else [value]


class Shown:
    """What one list shows of its rows."""

    def __init__(self, view: View, rows: list[Entity], shown: dict[str, JsonObject]) -> None:
        self._pairs = [(row.fields, shown[row.id]) for row in rows]
        self._required = view.required
        marks = ((*row.unknown, *row.assumed, *row.view_unknown.get(view.tool, ())) for row in rows)
        self._doubtful = {*view.unknown, *(at for places in marks for at in places)}

    def shows(self, at: str, member: str = "") -> bool:
        """Whether every row's value is known and shown. Of an embedded copy, only the `member` counts."""
        places = [at + pointers.join([*steps, member]) for steps in ((), ("*",))] if member else [at]
        doubtful = {re.sub(r"/\d+(?=/)", "/*", place) for place in self._doubtful}
        if any(overlaps(place, doubtful) for place in places):
            return False
        field = pointers.split(at)[0]
        return all(
            exact.same(_only(pointers.get(held, at), member), _only(pointers.get(shown, at), member))
            and (field in held or field not in self._required)
            for held, shown in self._pairs
        )


def columns_of(model: Model, rows: list[Entity], shown: Shown, passed_over: list[str]) -> list[Column]:
    """`passed_over` has the places that the application fills by itself."""
    links = {link.field: link for link in model.links if link.holder == rows[0].type and link.field}
    found = []
    for field in dict.fromkeys(field for row in rows for field in row.fields):
        at, link = pointers.join([field]), links.get(field)
        if link and not link.mirrors:
            if at not in passed_over and shown.shows(at, link.member):
                name = _IDENTITY.sub("", in_words(field))
                found.append(Column(at, name, "references" if link.many else "reference", link))
            continue
        for place, name in _places(field, [row.fields.get(field) for row in rows]):
            values = [value for value in map(Column(place, name, "text").of, rows) if value is not None]
            kind = _kind(name, values) if values and not overlaps(place, passed_over) else None
            if kind and shown.shows(place):
                found.append(Column(place, name, kind))
    return [column for column in found if sum(other.name == column.name for other in found) == 1]


def _places(field: str, values: list[Json]) -> Iterator[tuple[str, str]]:
    """The field itself; or of an object, its title or else its members."""
    members = list(dict.fromkeys(member for value in values if type(value) is dict for member in value))
    titles = [member for member in members if in_words(member) in (*TITLES, "rendered")]
    if not members:
        yield pointers.join([field]), in_words(field)
    elif titles and ("id" in members or len(members) <= 2):
        yield pointers.join([field, titles[0]]), in_words(field)
    else:
        yield from ((pointers.join([field, m]), f"{in_words(field)} {in_words(m)}") for m in members)


def _kind(name: str, values: list[Json]) -> Kind | None:
    types, distinct = {type(value) for value in values}, {repr(value): value for value in values}
    if is_secret(name) or is_address(name):
        return None
    if types == {list}:
        elements = list({repr(element): element for value in values for element in value}.values())
        return "tags" if all(type(element) is str for element in elements) and _are_clear(elements) else None
    if types == {str} and all(clocks.read(value, dates=True) for value in distinct.values()):
        return "date"
    is_number = types <= {int, float} and not any(
        clocks.read(value, dates=True) for value in distinct.values()
    )
    if is_number or (types == {str} and all(map(_DECIMAL.fullmatch, distinct.values()))):
        if len(distinct) >= _FEWEST_AMOUNTS and not (is_code(name) or names_identity(name)):
            return "amount"
    elif types not in ({str}, {bool}):
        return None
    is_few = len(distinct) <= min(_MOST_CATEGORIES, max(2, len(values) * 2 // 3))
    if is_few and name not in PROSE and _are_clear(list(distinct.values())):
        return "category"
    return "text" if types == {str} and not any(map(is_opaque, distinct.values())) else None


def _are_clear(values: list[Json]) -> bool:
    """Beside "paris", nobody could tell whether "Paris" means both."""
    are_plain = all(is_plain(value) and not is_opaque(value) for value in values)
    return are_plain and len(set(map(folded, values))) == len(values)


def _only(value: Json, member: str) -> Json:
    if member and type(value) is list:
        return [_only(element, member) for element in value]
    return value.get(member) if member and type(value) is dict else value
