"""The filtered and sorted parts of a table, each worked out when a call first needs it, and then shared."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise
from threading import Lock
from typing import Any, NamedTuple, TypeVar

from rea.rules.queries.ordering import Key, sort_rows
from rea.rules.queries.rows import Lookup, Test
from rea.values.basis import NeedsUnknown
from rea.values.exact import JsonObject

# Memory is reckoned in words of eight bytes, roughly.
_WORDS_A_ROW = 128  # the most that one table's selections hold
_WORDS_AN_ENTRY, _WORDS_AN_INDEX_KEY, _WORDS_A_SORTED_ROW = 64, 20, 12

_Made = TypeVar("_Made")


class Subset(NamedTuple):
    name: object  # stands for it in the names of what is made from it
    positions: list[int]  # ascending
    failed: list[int]  # of the rows for which its test raised


class Order(NamedTuple):
    name: object
    rows: list[JsonObject]
    index_of: dict[int, int]  # by position in the table
    failed: list[list[int]]  # for each key, the positions of the rows that it cannot rank


class Selections:
    """Those least recently used make room for new ones."""

    def __init__(self, rows: list[JsonObject]) -> None:
        self.rows = rows
        self.position_of = {id(row): position for position, row in enumerate(rows)}
        self.whole = Subset(object(), list(self.position_of.values()), [])
        self._made: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._room = _WORDS_A_ROW * len(rows)
        self._lock = Lock()  # Episodes that share a table may each have a thread.

    def kept(self, subset: Subset, test: Test) -> Subset:
        def make() -> tuple[Subset, int]:
            lookup = test.lookup()
            found = self._split(self._candidates(subset, lookup) if lookup else subset.positions, test.check)
            return found, len(found.positions) + len(found.failed)

        return self._once((subset.name, "kept", test.name), make)

    def order(self, subset: Subset, keys: tuple[Key, ...]) -> Order:
        def make() -> tuple[Order, int]:
            failed: list[list[int]] = []
            try:
                rows = sort_rows(keys, [self.rows[position] for position in subset.positions])
            except NeedsUnknown:
                failed = [self._split(subset.positions, key.rank).failed for key in keys if key.path]
                unranked = set().union(*failed)
                rows = sort_rows(keys, [self.rows[p] for p in subset.positions if p not in unranked])
            index_of = {self.position_of[id(row)]: index for index, row in enumerate(rows)}
            return Order(object(), rows, index_of, failed), _WORDS_A_SORTED_ROW * len(subset.positions)

        return self._once((subset.name, "order", keys), make)

    def breaks(self, order: Order, key: Key) -> list[int]:
        """The index of each row that the key would put after the next."""

        def make() -> tuple[list[int], int]:
            found = [index for index, pair in enumerate(pairwise(order.rows)) if key.may_differ(pair)]
            return found, len(found)

        return self._once((order.name, "breaks", key), make)

    def _split(self, positions: Iterable[int], check: Callable[[JsonObject], object]) -> Subset:
        found = Subset(object(), [], [])
        for position in positions:
            try:
                if check(self.rows[position]):
                    found.positions.append(position)
            except (NeedsUnknown, ValueError):
                found.failed.append(position)
        return found

    def _candidates(self, subset: Subset, lookup: Lookup) -> Sequence[int]:
        def make() -> tuple[dict[Hashable, list[int]], int]:
            index: dict[Hashable, list[int]] = {}
            for position in subset.positions:
                try:
                    keys = lookup.keys_of(self.rows[position])
                except NeedsUnknown:
                    keys = [NeedsUnknown]
                for key in keys:
                    index.setdefault(key, []).append(position)
            return index, _WORDS_AN_INDEX_KEY * len(index) + sum(map(len, index.values()))

        index = self._once((subset.name, "index", lookup.name), make)
        return sorted({position for key in (*lookup.wanted, NeedsUnknown) for position in index.get(key, ())})

    def _once(self, name: Hashable, make: Callable[[], tuple[_Made, int]]) -> _Made:
        made: _Made
        with self._lock:
            if known := self._made.get(name):
                self._made.move_to_end(name)
                made = known[0]
                return made
        made, words = make()
        words += _WORDS_AN_ENTRY + len(repr(name)) // 8  # A name holds the caller's text, which may be long.
        with self._lock:
            if name not in self._made:
                self._made[name] = made, words
                self._room -= words
            while self._room < 0:
                self._room += self._made.popitem(last=False)[1][1]
        return made
