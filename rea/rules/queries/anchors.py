"""A place in a list that is named by the rows around it, so that writes before it do not move it."""

from collections.abc import Sequence
from itertools import takewhile

from msgspec import Struct

from rea.rules.queries.operators import number
from rea.rules.queries.ordering import Key, sort_rows
from rea.rules.queries.rows import Lookup, Test, first_passing
from rea.values import basis, exact
from rea.values.exact import Json, JsonObject


class Anchor(Struct, frozen=True, omit_defaults=True):
    row: JsonObject  # the identity of the row before the place and, where known, what orders it
    next: Json = None  # the identity of the row after it
    inclusive: bool = False  # the place is before `row` instead

    def place(self, identity: str, rows: Sequence[JsonObject], keys: Sequence[Key]) -> int | None:
        """Where the rows, which are sorted by the keys, go on. None if nothing is left to tell by."""
        known = list(takewhile(lambda key: key.path and key.path[0] in self.row, keys))
        own = self._typed(identity, rows)

        def ties_with(row: JsonObject) -> bool:
            return all(key.rank(row) == key.rank(own) for key in known)

        at = _index_of(own.get(identity), identity, rows)
        if at is not None and ties_with(rows[at]):
            return at + (not self.inclusive)
        if known and not any(map(ties_with, rows)):
            return [row is own for row in sort_rows(known, [*rows, own])].index(True)
        return _index_of(self.next, identity, rows)

    def _typed(self, identity: str, rows: Sequence[JsonObject]) -> JsonObject:
        """An identity that came in a query is text, even where the rows have numbers."""
        sent = self.row.get(identity)
        if type(sent) is str and rows and type(rows[0].get(identity)) is int and number(sent) is not None:
            return self.row | {identity: number(sent)}
        return self.row


def anchor_at(start: int, identity: str, rows: Sequence[JsonObject], keys: Sequence[Key]) -> Anchor:
    """The place before the row at `start`, which is not the first."""
    names = {identity, *(key.path[0] for key in keys if key.path)}
    before = rows[min(start, len(rows)) - 1]
    following = rows[start].get(identity) if start < len(rows) else None
    return Anchor(basis.plain({name: value for name, value in before.items() if name in names}), following)


def _index_of(wanted: Json, identity: str, rows: Sequence[JsonObject]) -> int | None:
    if wanted is None:
        return None
    text = exact.spell(wanted)

    def spelled(row: JsonObject) -> list[str]:
        return [exact.spell(row.get(identity))]

    lookup = Lookup(("spelled", identity), spelled, [text])
    return first_passing(Test(("is", identity, text), lambda row: text in spelled(row), lambda: lookup), rows)
