"""What an application does not repeat, as two runs of the same calls show."""

from collections.abc import Collection

from rea.compare import shapes
from rea.compare.pairing import pair_items, without_indexes
from rea.values import exact, pointers
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT


class Noise:
    """The places where two answers to one call differ.

    With `exhaustive`, the first answer is the one that a twin is compared with, so every other
    place in it is known to be stable. Without, the places are hints about a third run, whose
    lists may hold other items: what varied in one item may vary in any.
    """

    def __init__(
        self,
        first: Json = ABSENT,
        second: Json = ABSENT,
        *,
        exhaustive: bool = False,
        headers: Collection[str] = (),
    ) -> None:
        self.exhaustive = exhaustive
        self.headers = headers  # the names of those that differ
        self._values: dict[str, tuple[Json, Json]] = {}
        self._orders: set[str] = set()
        self._collect(first, second, "")

    def values_at(self, pointer: str) -> tuple[Json, ...]:
        """The two runs' values where they differ. A list differs when its length does."""
        return self._values.get(self._place(pointer), ())

    def reorders(self, pointer: str) -> bool:
        return self._place(pointer) in self._orders

    def _place(self, pointer: str) -> str:
        return pointer if self.exhaustive else without_indexes(pointer)

    def _collect(self, first: Json, second: Json, at: str) -> None:
        if exact.same(first, second):
            return
        if type(first) is dict and type(second) is dict:
            second = _under_the_same_ids(first, second)
            for name in first | second:
                self._collect(first.get(name, ABSENT), second.get(name, ABSENT), at + pointers.join([name]))
        elif type(first) is list and type(second) is list and len(first) == len(second):
            for i, j in pair_items(first, second):
                if i != j:
                    self._orders.add(self._place(at))
                self._collect(first[i], second[j], f"{at}/{i}")
        else:
            self._values[self._place(at)] = (first, second)


def _under_the_same_ids(first: JsonObject, second: JsonObject) -> JsonObject:
    """Where each run keeps its new entities under random ids, the second's under the first's."""
    ours, theirs = ([name for name in a if name not in b] for a, b in ((first, second), (second, first)))
    if len(ours) != len(theirs) or not all(map(shapes.both_random, ours, theirs)):
        return second
    pairs = pair_items([first[name] for name in ours], [second[name] for name in theirs])
    names = {theirs[j]: ours[i] for i, j in pairs}
    return {names.get(name, name): value for name, value in second.items()}
