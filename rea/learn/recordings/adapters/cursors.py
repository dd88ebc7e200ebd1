"""How a connection spells its cursors, and where each recorded page starts."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Literal, NamedTuple

from msgspec.structs import replace

from rea.model.endpoints import Connection, Cursors
from rea.rules.queries.tokens import decoded
from rea.styles.graphql.connections import PAGING, Page, size_in, spelled
from rea.styles.graphql.roots import global_id
from rea.values import exact
from rea.values.exact import Json, JsonObject


class Read(NamedTuple):
    arguments: JsonObject
    page: Page  # with its rows as the state holds them

    @property
    def others(self) -> JsonObject:
        return {
            name: value for name, value in self.arguments.items() if name not in PAGING and value is not None
        }


class _Sample(NamedTuple):
    cursor: str
    position: int
    row: Json
    names: frozenset[str]  # of the call's other arguments


def starts_of(reads: Sequence[Read]) -> list[int | None]:
    """The position of each page's first row, where the pages before it tell."""
    positions: dict[tuple[bytes, str], int] = {}
    starts: list[int | None] = []
    for read in reads:
        line, after, offset = (
            exact.canonical(read.others),
            read.arguments.get("after"),
            read.arguments.get("offset"),
        )
        before = positions.get((line, str(after))) if after else -1
        is_backward = read.arguments.get("last") is not None or read.arguments.get("before")
        start = None if before is None or is_backward else before + 1 + (offset if type(offset) is int else 0)
        starts.append(start)
        if start is not None:
            positions |= {(line, cursor): start + index for index, cursor in read.page.cursors.items()}
    return starts


def learn_connection(reads: Sequence[Read]) -> Connection:
    placed = [(read, start) for read, start in zip(reads, starts_of(reads), strict=True) if start is not None]
    samples = [
        _Sample(cursor, start + index, read.page.rows[index], frozenset(read.others))
        for read, start in placed
        for index, cursor in read.page.cursors.items()
    ]
    rule = _best_rule(samples)
    cut = (r for r, start in placed if size_in(r.arguments) is None and r.page.has_more(r.arguments, start))
    previous = (read.page.info.get("hasPreviousPage") for read, start in placed if start)
    return Connection(
        rule,
        {} if rule else _by_row(samples),
        next((len(read.page.rows) for read in cut), None),
        next((said for said in previous if type(said) is bool), None),
    )


def _best_rule(samples: Sequence[_Sample]) -> Cursors | None:
    """A rule may fail under arguments that no call which it fits had, as a cursor follows the sort."""
    plainest = sorted(samples, key=lambda sample: (len(sample.names), -sample.position))[:1]
    best, most = None, 0
    for rule in (rule for sample in plainest for rule in _rules(sample)):
        fits = [spelled(rule, each.position, each.row) == each.cursor for each in samples]
        fitting = list(compress(samples, fits))
        usual = frozenset().union(*(each.names for each in fitting))
        unlike = [each.names - usual for each, does in zip(samples, fits, strict=True) if not does]
        is_tested = len({each.cursor for each in fitting}) > 1 or len(rule.before + rule.after) < 20
        if len(fitting) > most and all(unlike) and is_tested:
            best, most = replace(rule, unlike=tuple(sorted(frozenset().union(*unlike)))), len(fitting)
    return best


def _rules(sample: _Sample) -> Iterator[Cursors]:
    held = [(Cursors(), str(sample.position))]
    for name, value in sample.row.items() if type(sample.row) is dict else ():
        if type(value) in (str, int) and value != "":
            held.append((Cursors(field=name), str(value)))
        if id := global_id(value):
            held.append((Cursors(field=name, decoded=True), id[1]))
    held.append((Cursors(first=1), str(sample.position + 1)))
    texts: dict[Literal["none", "base64", "unpadded"], str] = {
        "base64": decoded(sample.cursor),
        "unpadded": decoded(sample.cursor),
        "none": sample.cursor,
    }
    for encoding, text in texts.items():
        for rule, value in held:
            before, found, after = text.rpartition(value)
            if found:
                yield replace(rule, before=before, after=after, encoding=encoding)


def _by_row(samples: Sequence[_Sample]) -> dict[str, str]:
    pairs = {(exact.spell(s.row["id"]), s.cursor) for s in samples if type(s.row) is dict and "id" in s.row}
    found = dict(sorted(pairs))
    return found if len(found) == len(pairs) == len(set(found.values())) else {}
