"""Which item of one list is which item of another, whatever their order."""

from collections import Counter, defaultdict

from rea.values import pointers
from rea.values.exact import Json

# A value that more items than this share tells none apart, and would make pairing quadratic.
_MOST_HOLDERS = 64


def pair_items(left: list[Json], right: list[Json]) -> list[tuple[int, int]]:
    """Pairs of indexes in the order of `left`, as many as the shorter list has items.

    The most alike are paired first. Ties, and items like no other, keep their order.
    """
    holders: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for j, item in enumerate(right):
        for trait in _traits(item):
            holders[trait].append(j)
    shared = Counter(
        (i, j)
        for i, item in enumerate(left)
        for trait in _traits(item)
        if len(holders[trait]) <= _MOST_HOLDERS
        for j in holders[trait]
    )
    partners: dict[int, int] = {}
    free = set(range(len(right)))
    for i, j in sorted(shared, key=lambda pair: (-shared[pair], abs(pair[0] - pair[1]), pair)):
        if i not in partners and j in free:
            partners[i] = j
            free.remove(j)
    alone = [i for i in range(len(left)) if i not in partners]
    return sorted([*partners.items(), *zip(alone, sorted(free), strict=False)])


def _traits(item: Json) -> set[tuple[str, str]]:
    return {(without_indexes(at), repr(value)) for at, value in pointers.leaves([item])}


def without_indexes(pointer: str) -> str:
    return "/".join("*" if step.isdecimal() else step for step in pointer.split("/"))
