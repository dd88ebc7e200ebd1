"""A collection's rows at one moment, and where later changes stand among them."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable
from functools import cached_property
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from rea.engine.selections import Selections
from rea.model.state import Entity
from rea.rules.inserts import Insert, SortKey

Rows: TypeAlias = dict[str, Entity]
Place: TypeAlias = Insert | str  # where a new entity goes: by a rule, or just before the one with this id
Change: TypeAlias = tuple[str, Entity | None, Place]


class Table:
    """It is never changed, so what is worked out from it serves every store that shares it."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.selections: dict[Hashable, Selections] = {}  # by the columns that a list joins to the rows
        self._extremes: dict[Insert, list[SortKey]] = {}

    def __reduce__(self) -> tuple[type["Table"], tuple[Rows]]:
        return Table, (self.rows,)  # Selections know rows by their address in memory.

    @cached_property
    def entities(self) -> list[Entity]:
        return list(self.rows.values())

    @cached_property
    def positions(self) -> dict[str, int]:
        return {id: position for position, id in enumerate(self.rows)}

    def first_after(self, insert: Insert, new: Entity) -> int:
        """The position of the first row that the rule puts after the new one."""
        if insert not in self._extremes:
            keys = (insert.key(entity.fields) for entity in self.entities)
            self._extremes[insert] = list(accumulate(keys, max if insert.rule == "ascending" else min))
        return bisect_left(self._extremes[insert], True, key=insert.goes_before(new.fields))


class Written(NamedTuple):
    slot: float  # the position of the table's row that it replaces, or half less than the one it precedes
    entity: Entity


class Changes:
    """What turns a table into a collection as it is now. Its size is that of the changes."""

    __slots__ = ("gone", "table", "written")

    def __init__(self, table: Table) -> None:
        self.table = table
        self.gone: set[int] = set()  # the positions of the table's rows that were replaced or removed
        self.written: list[Written] = []  # in stored order

    def followed_by(self, log: Iterable[Change]) -> "Changes":
        later = Changes(self.table)
        later.gone, later.written = self.gone.copy(), self.written.copy()
        for change in log:
            later._apply(*change)
        return later

    def _apply(self, id: str, entity: Entity | None, place: Place) -> None:
        if (position := self._position_of(id)) is not None:
            self.gone.add(position)
            if entity:
                self.written.insert(self._count_before(position), Written(position, entity))
        elif (at := self._index_of(id)) is not None:
            self.written[at : at + 1] = [Written(self.written[at].slot, entity)] if entity else []
        elif entity:
            position, at = self._followers(entity, place)
            if at is not None and self.written[at].slot < position:
                slot = self.written[at].slot
                self.written.insert(at, Written(slot if slot % 1 else slot - 0.5, entity))
            else:
                self.written.insert(self._count_before(position), Written(position - 0.5, entity))

    def _followers(self, new: Entity, place: Place) -> tuple[int, int | None]:
        """The first of the table's rows, and of those written, that the new one must go before."""
        end = len(self.table.rows)
        if isinstance(place, str):
            position = self._position_of(place)
            return end if position is None else position, self._index_of(place)
        if not place.field:
            return (end, None) if place.rule != "first" else (0, 0 if self.written else None)
        goes_before = place.goes_before(new.fields)

        def follows(entity: Entity) -> bool:
            return goes_before(place.key(entity.fields))

        onward = range(self.table.first_after(place, new), end)
        position = next((p for p in onward if p not in self.gone and follows(self.table.entities[p])), end)
        return position, next((at for at, one in enumerate(self.written) if follows(one.entity)), None)

    def _position_of(self, id: str) -> int | None:
        position = self.table.positions.get(id)
        return None if position in self.gone else position

    def _index_of(self, id: str) -> int | None:
        return next((at for at, one in enumerate(self.written) if one.entity.id == id), None)

    def _count_before(self, position: int) -> int:
        return bisect_right(self.written, position - 0.5, key=attrgetter("slot"))
