"""One collection's changes, over rows that it shares with other stores."""

from typing import TypeAlias

from rea.engine.snapshot import Rows
from rea.model.state import Entity
from rea.rules.inserts import LAST, Insert

Place: TypeAlias = Insert | str  # where a new entity goes: by a rule, or just before the one with this id

_SHORT_LOG = 64


class Collection:
    """A change costs the same at any size: the order is worked out only when someone lists."""

    __slots__ = ("_log", "_rows", "changed", "last_write")

    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self.changed: dict[str, Entity | None] = {}
        self.last_write = 0  # the number, from 1, of the last write that changed it
        self._log: list[tuple[str, Entity | None, Place]] = []

    def fork(self) -> "Collection":
        twin = Collection(self._rows)
        twin.changed, twin._log, twin.last_write = self.changed.copy(), self._log.copy(), self.last_write
        return twin

    def get(self, id: str) -> Entity | None:
        return self.changed[id] if id in self.changed else self._rows.get(id)

    def set(self, id: str, entity: Entity | None, insert: Place) -> None:
        self.changed[id] = entity
        self._log.append((id, entity, insert))
        if len(self._log) > _SHORT_LOG + len(self._rows):
            self.rows()

    def rows(self) -> Rows:
        if not self._log:
            return self._rows
        rows = self._rows.copy()
        for id, entity, insert in self._log:
            if entity is None:
                rows.pop(id, None)
            elif id in rows or insert == LAST:
                rows[id] = entity
            else:
                ordered = list(rows.items())
                if isinstance(insert, str):
                    position = [*rows, insert].index(insert)
                else:
                    position = insert.position([held.fields for held in rows.values()], entity.fields)
                ordered.insert(position, (id, entity))
                rows = dict(ordered)
        # Keeping the result would give every short episode its own copy of a large collection.
        if len(self._log) > _SHORT_LOG:
            self._rows, self._log = rows, []
        return rows
