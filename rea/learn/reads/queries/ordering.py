"""Finds a list's default order."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product
from typing import Literal

from msgspec.structs import replace

from rea.errors import Refusal
from rea.learn.hints.fields import LABEL_FIELDS
from rea.learn.reads.queries.listings import ListTool, RecordedPage, identities
from rea.learn.reads.queries.membership import Rows
from rea.learn.reads.queries.naming import is_creation_clock, is_named, is_update_clock, path_words
from rea.learn.recordings import segments
from rea.rules.queries.fields import Field, Path
from rea.rules.queries.ordering import TEXT_COLLATIONS, Collation, Key, Ordering
from rea.rules.queries.paging import Paging
from rea.values.exact import JsonObject
from rea.values.words import words

_INSERTS: tuple[Literal["first", "last"], ...] = ("last", "first")
_MAX_FIRST_KEYS = 12
_MAX_DOUBTS = 2
_HEAD = 20
_RUN = 200  # rows that propose keys; a proposal is then checked on every row
_BY_CHANCE = 3  # fewer distinct values than this are too often in order by chance
_TELLING_STEPS = 5  # from row to row; in fewer, one of a row's many fields is in order by chance


@dataclasses.dataclass(frozen=True, eq=False)
class Sequenced:
    """A listing whose matching rows are known, so that only their order is in question."""

    listing: RecordedPage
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
        if field.numerals:
            collations = ["number", *collations]
    for nulls_high in (False, True):
        for each in collations:
            yield Key(
                field.path, descending, each, nulls_high, each == "number" and field.numerals == "codes"
            )


def serial_of(tool: ListTool) -> Field | None:
    """The field that numbers rows as they are created."""
    numbers = {field.path: field for field in tool.fields if field.kind == "number"}
    return numbers.get(("id",)) or numbers.get((tool.id_field,))


def learn_default_order(
    tool: ListTool, evidence: list[Sequenced], collation: Collation, bounded: set[Path]
) -> Ordering:
    """`bounded` holds the fields of range filters, which a list tends to be ordered by."""
    runs = sorted((one.listing.listed[:_RUN] for one in evidence), key=len, reverse=True)
    proposer = _Proposer(tool, runs, collation)
    likely = proposer.likely_keys(bounded)
    ordering, missed = best_of(proposer.orderings(likely), evidence)
    if ordering is None or missed * 3 > len(evidence):
        return Ordering(unexplained=True)
    doubts = [key for key in likely if key not in ordering.default and all(key.orders(run) for run in runs)]
    return replace(ordering, doubts=tuple(doubts[:_MAX_DOUBTS]))


def with_filter_orders(
    tool: ListTool,
    ordering: Ordering,
    evidence: list[Sequenced],
    filters: list[str],
    collation: Collation,
    bounded: set[Path],
) -> Ordering:
    """The ordering, with the filters under which the right rows always came in another order."""
    if all(one.follows(ordering) for one in evidence):
        return ordering
    plain = [one for one in evidence if one.listing.arguments.keys().isdisjoint(filters)]
    usual = learn_default_order(tool, plain, collation, bounded) if ordering.unexplained else ordering
    if usual.unexplained or not plain:
        return ordering
    instead = {}
    for name in filters:
        sending = [
            one for one in evidence if any(one.listing.arguments.get(name, ())) and len(one.matched) > 1
        ]
        strays = [one for one in sending if not one.follows(usual)]
        if len(strays) * 2 > len(sending):
            own = learn_default_order(tool, sending, collation, set())
            is_shown = sum(len(one.listing.listed) - 1 for one in strays) >= _TELLING_STEPS
            instead[name] = own.default if is_shown and all(one.follows(own) for one in sending) else ()
    return replace(usual, instead=instead) if instead else ordering


class _Proposer:
    """Proposes orderings from the runs of rows that were listed, the longest run first."""

    def __init__(self, tool: ListTool, runs: list[list[JsonObject]], collation: Collation) -> None:
        self._runs, self._collation, self._serial = runs, collation, serial_of(tool)
        fields = [f for f in tool.fields if not f.many and f.kind != "unknown" and len(f.path) < 3]
        self._fields = sorted(fields, key=lambda f: (not is_update_clock(f), len(f.path), f.kind != "clock"))
        self._generated = [*filter(None, [self._serial]), *filter(is_creation_clock, fields)]
        # Random-looking ids may rise with time, which made-up ones do not. Stored order then serves better.
        is_random = all(
            segments.form(str(row.get(tool.id_field))) == "opaque" for run in runs[:1] for row in run
        )
        self._labels = [
            f for f in fields if is_named(f, LABEL_FIELDS) or (f.path == (tool.id_field,) and not is_random)
        ]

    def likely_keys(self, bounded: set[Path]) -> list[Key]:
        """The keys that are believed before stored order."""
        clocks = [f for f in self._fields if is_update_clock(f) or (f.kind == "clock" and len(f.path) == 1)]
        clocks.sort(key=lambda field: field.path != ("date",))
        latest_first = [key for key in self._leading(clocks, _BY_CHANCE) if key.descending]
        dates = bounded - {field.path for field in clocks if is_update_clock(field)}
        keys = [key for key in latest_first if key.path in dates]
        keys += self._leading(self._generated, 2) + self._leading(self._labels, _BY_CHANCE) + latest_first
        return list(dict.fromkeys(keys))

    def orderings(self, likely: list[Key]) -> Iterator[Ordering]:
        yield from self._alone(likely)
        yield from (Ordering((), insert) for insert in _INSERTS)
        yield Ordering((), "latest")
        others = [key for key in self._leading(self._fields, 2) if key not in likely]
        yield from self._alone(others)
        names = [field for field in self._fields if path_words(field.path)[-1:] in (("name",), ("title",))]
        finals = [*self._generated, *self._labels, *names]
        pairs = [
            keys for key in likely + others for keys in self._extended((key,), finals + self._fields[:20])
        ]
        yield from map(Ordering, pairs)
        for pair in pairs[:_MAX_FIRST_KEYS]:
            yield from map(Ordering, self._extended(pair, finals))

    def _alone(self, keys: list[Key]) -> Iterator[Ordering]:
        """Each key with ties in order of creation, or for a descending clock the other way round."""
        for key in keys:
            latest_first = key.descending and key.collation == "clock"
            ties = (
                [Key(self._serial.path, latest_first)]
                if self._serial and key.path != self._serial.path
                else []
            )
            yield from (Ordering((key, *ties), insert) for insert in _INSERTS[:: -1 if latest_first else 1])

    def _leading(self, fields: Iterable[Field], least: int) -> list[Key]:
        """The keys that most runs are in order by, and that tell at least so many rows apart."""
        found, runs = [], self._runs
        for field, descending in product(fields, (False, True)):
            keys = (k for k in keys_for(field, self._collation, descending) if any(map(k.orders, runs[:2])))
            if not (fitting := {key: sum(map(key.orders, runs)) for key in keys}):
                continue
            key = max(fitting, key=fitting.__getitem__)
            if (
                fitting[key] * 2 >= len(runs)
                and len({key.rank(row) for run in runs[:3] for row in run}) >= least
            ):
                found.append(key)
        return found[:_MAX_FIRST_KEYS]

    def _extended(self, keys: tuple[Key, ...], fields: list[Field]) -> Iterator[tuple[Key, ...]]:
        """The keys with one more, which orders the neighbours that they leave tied."""
        neighbours = (pair for run in self._runs[:3] for pair in pairwise(run))
        tied = [(a, b) for a, b in neighbours if all(key.rank(a) == key.rank(b) for key in keys)]
        for field, descending in product(dict.fromkeys(fields), (False, True)):
            usual = next(keys_for(field, self._collation, descending))
            key = usual if all(map(usual.orders, tied)) else replace(usual, nulls_high=True)
            if all(map(key.orders, tied)) and any(key.rank(a) != key.rank(b) for a, b in tied):
                yield (*keys, key)
