"""What a query asks of its rows. A plain list is searched; `IndexedRows` answer without a search."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Self, TypeVar

from rea.values.exact import JsonObject

if TYPE_CHECKING:
    from rea.rules.queries.ordering import Key


class Lookup(NamedTuple):
    """A shortcut for a test: only a row that is filed under a wanted key can pass it, or make it raise."""

    name: Hashable  # of `keys_of`
    keys_of: Callable[[JsonObject], Iterable[Hashable]]
    wanted: Iterable[Hashable]


class Test(NamedTuple):
    name: Hashable  # Tests of one name judge every row alike.
    check: Callable[[JsonObject], bool]  # may raise `NeedsUnknown` or `ValueError`
    lookup: Callable[[], Lookup | None] = lambda: None


class IndexedRows(Sequence[JsonObject]):
    """Each method gives what a search of the same rows would give, and raises what that would raise."""

    @abstractmethod
    def kept(self, test: Test) -> Self: ...

    @abstractmethod
    def any_passes(self, test: Test) -> bool: ...

    @abstractmethod
    def first_passing(self, test: Test) -> int | None: ...

    @abstractmethod
    def sorted_by(self, keys: "Sequence[Key]") -> Self: ...

    @abstractmethod
    def are_ordered_by(self, key: "Key") -> bool: ...


Rows = TypeVar("Rows", list[JsonObject], Sequence[JsonObject])


def kept(test: Test, rows: Rows) -> Rows:
    if type(rows) is not list and isinstance(rows, IndexedRows):
        return rows.kept(test)
    return list(filter(test.check, rows))


def any_passes(test: Test, rows: Sequence[JsonObject]) -> bool:
    return rows.any_passes(test) if isinstance(rows, IndexedRows) else any(map(test.check, rows))


def first_passing(test: Test, rows: Sequence[JsonObject]) -> int | None:
    """The index of the first row that passes a test that never raises."""
    if isinstance(rows, IndexedRows):
        return rows.first_passing(test)
    return next((at for at, row in enumerate(rows) if test.check(row)), None)
