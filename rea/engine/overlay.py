"""A list's rows in one episode: a shared selection, less the rows that are gone, plus those written."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice
from typing import NamedTuple, overload

from rea.engine.selections import Order, Selections, Subset
from rea.rules.queries.ordering import Key, deciding, sort_rows
from rea.rules.queries.rows import IndexedRows, Test
from rea.values.exact import JsonObject


class Edits(NamedTuple):
    gone: set[int]  # positions in the table
    slots: dict[int, float]  # where each written row stands among those positions, by the row's `id()`


class Run(NamedTuple):
    """Rows that stand together: some of a shared order, or one that was written."""

    rows: list[JsonObject]
    start: int
    stop: int


class Overlay(IndexedRows):
    """Once the shared part is there, the cost of each step follows the number of changes."""

    def __init__(
        self,
        shared: Selections,
        subset: Subset,
        edits: Edits,
        written: list[JsonObject],  # in stored order
        keys: tuple[Key, ...] = (Key(),),
    ) -> None:
        self._shared, self._subset, self._edits = shared, subset, edits
        self._written, self._keys = written, keys

    def kept(self, test: Test) -> "Overlay":
        subset = self._shared.kept(self._subset, test)
        rows = self._with_first_of(subset.failed)  # That one raises, unless a written row does before it.
        return Overlay(self._shared, subset, self._edits, list(filter(test.check, rows)), self._keys)

    def any_passes(self, test: Test) -> bool:
        subset = self._shared.kept(self._subset, test)
        return any(map(test.check, self._with_first_of(subset.positions, subset.failed)))

    def first_passing(self, test: Test) -> int | None:
        passing = self._shared.kept(self._subset, test).positions
        left = (self._order.index_of[position] for position in passing if position not in self._edits.gone)
        first = min(left, default=-1)
        for offset, run in zip(self._offsets, self._runs, strict=False):
            if run.rows is not self._order.rows:
                if test.check(run.rows[0]):
                    return offset
            elif run.start <= first < run.stop:
                return offset + first - run.start
        return None

    def sorted_by(self, keys: Sequence[Key]) -> "Overlay":
        ordered = Overlay(self._shared, self._subset, self._edits, self._written, deciding(keys))
        _ = ordered._runs  # A row that cannot be ranked is refused now, whichever page is asked for.
        return ordered

    def are_ordered_by(self, key: Key) -> bool:
        """Each run is stood for by its ends, and the first pair in it that is out of order."""
        breaks, telling = self._shared.breaks(self._order, key), []
        for rows, start, stop in self._runs:
            at = bisect_left(breaks, start)
            inside = [
                index for first in breaks[at : at + 1] if first + 1 < stop for index in (first, first + 1)
            ]
            telling += (
                [rows[index] for index in (start, *inside, stop - 1)] if stop > start + 1 else [rows[start]]
            )
        return key.orders(telling)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[JsonObject]:
        return (rows[index] for rows, start, stop in self._runs for index in range(start, stop))

    @overload
    def __getitem__(self, index: int) -> JsonObject: ...
    @overload
    def __getitem__(self, index: slice) -> list[JsonObject]: ...
    def __getitem__(self, index: int | slice) -> JsonObject | list[JsonObject]:
        wanted = range(len(self))[index]
        if isinstance(wanted, int):
            at = bisect_right(self._offsets, wanted) - 1
            return self._runs[at].rows[self._runs[at].start + wanted - self._offsets[at]]
        if wanted.step != 1:
            return [self[at] for at in wanted]
        found: list[JsonObject] = []
        for offset, (rows, start, stop) in zip(self._offsets, self._runs, strict=False):
            if offset < wanted.stop:
                found += rows[start + max(wanted.start - offset, 0) : min(start + wanted.stop - offset, stop)]
        return found

    @cached_property
    def _length(self) -> int:
        held = self._subset.positions
        gone = sum(
            bisect_right(held, position) - bisect_left(held, position) for position in self._edits.gone
        )
        return len(held) - gone + len(self._written)

    @cached_property
    def _order(self) -> Order:
        return self._shared.order(self._subset, self._keys)

    @cached_property
    def _runs(self) -> list[Run]:
        order = self._order
        written = sort_rows(self._keys, self._with_first_of(*order.failed))
        cuts: list[tuple[int, JsonObject | None]] = [(self._index_for(row), row) for row in written]
        cuts += [
            (order.index_of[position], None) for position in self._edits.gone if position in order.index_of
        ]
        runs, start = [], 0
        for index, row in sorted(cuts, key=lambda cut: cut[0]):
            runs.append(Run(order.rows, start, index))
            if row is not None:
                runs.append(Run([row], 0, 1))
            start = index + (row is None)
        runs.append(Run(order.rows, start, len(order.rows)))
        return [run for run in runs if run.start < run.stop]

    @cached_property
    def _offsets(self) -> list[int]:
        return list(accumulate((run.stop - run.start for run in self._runs), initial=0))

    def _index_for(self, row: JsonObject) -> int:
        """How many rows of the shared order go before a written one."""
        *by_fields, stored = self._keys
        ranks = [(key, key.rank(row)) for key in by_fields]
        slot, position_of = self._edits.slots[id(row)], self._shared.position_of

        def follows(other: JsonObject) -> bool:
            for key, own in ranks:
                if (rank := key.rank(other)) != own:
                    return (rank > own) != key.descending
            return (position_of[id(other)] > slot) != stored.descending

        return bisect_left(self._order.rows, True, key=follows)

    def _with_first_of(self, *groups: Iterable[int]) -> list[JsonObject]:
        """The written rows, and the first of each group of positions that is not gone, in stored order."""
        gone, slots = self._edits
        firsts = {first for group in groups for first in islice((p for p in group if p not in gone), 1)}
        if not firsts:
            return self._written
        placed = [(slots[id(row)], row) for row in self._written]
        placed += [(position, self._shared.rows[position]) for position in firsts]
        return [row for _, row in sorted(placed, key=lambda pair: pair[0])]
