"""One collection's changes, over rows that it shares with other stores."""

from rea.engine.table import Change, Changes, Place, Rows, Table
from rea.model.state import Entity
from rea.rules.inserts import LAST

_SHORT_LOG = 64
_ROWS_A_CHANGE = 256  # In a large collection, a log is short for longer.


class Collection:
    """A change costs the same at any size: the order is worked out only when someone lists."""

    __slots__ = ("_log", "_placed", "changed", "last_write", "table")

    def __init__(self, table: Table) -> None:
        self.table = table
        self.changed: dict[str, Entity | None] = {}
        self.last_write = 0  # the number, from 1, of the last write that changed it
        self._log: list[Change] = []  # since the table was made
        self._placed: tuple[int, Changes] | None = None  # so many of the log's changes, placed in the table

    def fork(self) -> "Collection":
        twin = Collection(self.table)
        twin.changed, twin._log, twin.last_write = self.changed.copy(), self._log.copy(), self.last_write
        twin._placed = self._placed
        return twin

    def get(self, id: str) -> Entity | None:
        return self.changed[id] if id in self.changed else self.table.rows.get(id)

    def set(self, id: str, entity: Entity | None, insert: Place) -> None:
        self.changed[id] = entity
        self._log.append((id, entity, insert))
        if len(self._log) > _SHORT_LOG + len(self.table.rows):
            self.rows()

    def changes(self) -> Changes:
        if self._has_long_log():
            self.rows()
        count, changes = self._placed or (0, Changes(self.table))
        if count < len(self._log):
            changes = changes.followed_by(self._log[count:])
            self._placed = len(self._log), changes
        return changes

    def rows(self) -> Rows:
        if not self._log:
            return self.table.rows
        rows = self.table.rows.copy()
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
        if self._has_long_log():
            self.table, self._log, self._placed = Table(rows), [], None
        return rows

    def _has_long_log(self) -> bool:
        return len(self._log) > _SHORT_LOG + len(self.table.rows) // _ROWS_A_CHANGE
