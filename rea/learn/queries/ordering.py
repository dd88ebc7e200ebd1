"""Finds a list's default order."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal

from rea.errors import Refusal
from rea.learn.queries.listings import Listing, Recordings, identities
from rea.learn.queries.membership import Rows
from rea.learn.queries.naming import LABELS, is_creation_clock, is_named, is_update_clock, path_words
from rea.rules.queries.fields import Field, Path
from rea.rules.queries.ordering import TEXT_COLLATIONS, Collation, Key, Ordering
from rea.rules.queries.paging import Paging
from rea.rules.queries.words import words
from rea.values.exact import JsonObject

_INSERTS: tuple[Literal["first", "last"], ...] = ("last", "first")
_MAX_FIRST_KEYS = 12
_HEAD = 20
_RUN = 200  # rows that propose keys; a proposal is then checked on every row
_BY_CHANCE = 3  # fewer distinct values than this are too often in order by chance


@dataclasses.dataclass(frozen=True, eq=False)
class Sequenced:
    """A listing whose matching rows are known, so that only their order is in question."""

    listing: Listing
    matched: Rows
    paging: Paging
    _heads: dict[str, list[JsonObject]] = dataclasses.field(default_factory=dict)

    def _is_in_order(self, ordering: Ordering) -> bool:
        """A quick test on the first few rows, which spares most candidates a sort of all of them."""
        head = identities(self.listing.listed[:_HEAD])
        if len(self.matched) <= _HEAD:
            return True
        if ordering.insert not in self._heads:
            self._heads[ordering.insert] = [
                row for row in self.listing.stored(ordering.insert) if id(row) in head
            ]
        try:
            rows, _ = ordering.apply(self.listing.arguments, self._heads[ordering.insert])
        except Refusal:
            return False
        return list(map(id, rows)) == list(map(id, self.listing.listed[:_HEAD]))

    def follows(self, ordering: Ordering) -> bool:
        listing = self.listing
        if not self._is_in_order(ordering):
            return False
        rows = [row for row in listing.stored(ordering.insert) if id(row) in self.matched]
        try:
            rows, _ = ordering.apply(listing.arguments, rows)
            rows = self.paging.window(listing.arguments, rows).of(rows)
        except Refusal:
            return False
        return list(map(id, rows)) == list(map(id, listing.listed))


def best_of(candidates: Iterable[Ordering], evidence: Sequence[Sequenced]) -> tuple[Ordering | None, int]:
    """The first ordering that misses the fewest listings, and how many it misses."""
    best, fewest = None, len(evidence) + 1
    for ordering in candidates:
        missed = 0
        for one in evidence:
            missed += not one.follows(ordering)
            if missed >= fewest:
                break
        else:
            best, fewest = ordering, missed
        if not fewest:
            break
    return best, fewest


def keys_for(field: Field, collation: Collation, descending: bool = False) -> Iterator[Key]:
    """Each way to compare a field's values, starting with the application's usual one."""
    collations: Iterable[Collation] = ["clock" if field.kind == "clock" else "exact"]
    if field.kind == "text":
        collations = dict.fromkeys((collation, *TEXT_COLLATIONS))
        if "id" in words(field.path[-1]):
            collations = [*collations, "base32"]
    for nulls_high in (False, True):
        yield from (Key(field.path, descending, each, nulls_high) for each in collations)


def serial_of(tool: Recordings) -> Field | None:
    """The field that numbers rows as they are created."""
    numbers = {field.path: field for field in tool.fields if field.kind == "number"}
    return numbers.get(("id",)) or numbers.get((tool.id_field,))


def learn_default_order(
    tool: Recordings, evidence: list[Sequenced], collation: Collation, dated: set[Path]
) -> Ordering:
    """`dated` holds the fields that range filters bound, which a list tends to be ordered by."""
    runs = sorted((one.listing.listed[:_RUN] for one in evidence), key=len, reverse=True)
    ordering, missed = best_of(_orderings(tool, runs, collation, dated), evidence)
    return ordering if ordering and missed * 3 <= len(evidence) else Ordering(unexplained=True)


def _orderings(
    tool: Recordings, runs: list[list[JsonObject]], collation: Collation, dated: set[Path]
) -> Iterator[Ordering]:
    fields = [
        field for field in tool.fields if not field.many and field.kind != "unknown" and len(field.path) < 3
    ]
    serial = serial_of(tool)
    generated = [*([serial] if serial else []), *filter(is_creation_clock, fields)]
    labels = [field for field in fields if is_named(field, LABELS) or field.path == (tool.id_field,)]
    others = sorted(
        fields, key=lambda field: (not is_update_clock(field), len(field.path), field.kind != "clock")
    )

    def leading(group: Iterable[Field], least: int) -> list[Key]:
        keys = (
            key
            for field in group
            for down in (False, True)
            for key in _sorting(field, down, collation, runs, least)
        )
        return list(keys)[:_MAX_FIRST_KEYS]

    def alone(keys: list[Key]) -> Iterator[Ordering]:
        for key in keys:
            newest_first = key.descending and key.collation == "clock"
            ties = (Key(serial.path, newest_first),) if serial and key.path != serial.path else ()
            yield from (Ordering((key, *ties), insert) for insert in _INSERTS[:: -1 if newest_first else 1])

    clocks = [
        field for field in others if is_update_clock(field) or (field.kind, len(field.path)) == ("clock", 1)
    ]
    clocks.sort(key=lambda field: is_update_clock(field) and any(f.path == ("date",) for f in clocks))
    newest_first = [key for key in leading(clocks, _BY_CHANCE) if key.descending]
    bounded = dated - {field.path for field in clocks if is_update_clock(field)}
    likely = [key for key in newest_first if key.path in bounded]
    likely += leading(generated, 2) + leading(labels, _BY_CHANCE) + newest_first
    yield from alone(likely)
    yield from (Ordering((), insert) for insert in _INSERTS)
    firsts = leading(others, 2)
    yield from alone(firsts)
    names = [field for field in fields if path_words(field.path)[-1:] in (("name",), ("title",))]
    finals = [
        next(keys_for(field, collation, down))
        for field in dict.fromkeys((*generated, *labels, *names))
        for down in (False, True)
    ]
    seconds = finals + [
        next(keys_for(field, collation, down)) for field in others[:20] for down in (False, True)
    ]
    pairs = [keys for first in dict.fromkeys(likely + firsts) for keys in _extended((first,), seconds, runs)]
    yield from map(Ordering, pairs)
    for pair in pairs[:_MAX_FIRST_KEYS]:
        yield from map(Ordering, _extended(pair, finals, runs))


def _extended(
    keys: tuple[Key, ...], candidates: list[Key], runs: list[list[JsonObject]]
) -> Iterator[tuple[Key, ...]]:
    """The keys with one more, which orders the neighbours that they leave tied."""
    tied = [(a, b) for run in runs[:3] for a, b in pairwise(run) if all(k.rank(a) == k.rank(b) for k in keys)]
    for key in dict.fromkeys(candidates):
        if all(_in_order(key, pair) for pair in tied) and any(key.rank(a) != key.rank(b) for a, b in tied):
            yield (*keys, key)


def _sorting(
    field: Field, descending: bool, collation: Collation, runs: list[list[JsonObject]], least: int
) -> Iterator[Key]:
    """The first key on a field that most listings are in order by, if it tells enough rows apart."""
    usable = (
        key for key in keys_for(field, collation, descending) if any(_in_order(key, run) for run in runs[:2])
    )
    if faults := {key: sum(not _in_order(key, run) for run in runs) for key in usable}:
        key = min(faults, key=faults.__getitem__)
        if (
            faults[key] * 2 <= len(runs)
            and len({key.rank(row) for run in runs[:3] for row in run[:50]}) >= least
        ):
            yield key


def _in_order(key: Key, rows: Sequence[JsonObject]) -> bool:
    return all(a >= b if key.descending else a <= b for a, b in pairwise(map(key.rank, rows)))
