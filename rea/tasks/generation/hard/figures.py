"""A number for each row: one of its amounts, or a score that the prompt defines."""

from collections.abc import Callable
from contextlib import suppress

from msgspec import Struct

from rea.model.state import Entity
from rea.tasks.generation.choices import Unfit, one_of
from rea.tasks.generation.hard.columns import Column
from rea.tasks.generation.hard.filters import Test, field, plain_test
from rea.tasks.generation.hard.lookups import joined
from rea.tasks.generation.hard.phrases import Need, Topic
from rea.tasks.generation.hard.selections import Slip, holds
from rea.tasks.generation.hard.tables import Table
from rea.values.english import with_article

_TERMS = ("score", "weight", "effort", "rating")
_POINTS = range(2, 10)
_MOST_LINES = 4
_TRIES = 12


class Figure(Struct, frozen=True):
    name: str
    of: Callable[[Entity, Slip], int]
    needs: tuple[Need, ...]
    slips: frozenset[Slip] = frozenset()


def any_figure(topic: Topic, avoiding: tuple[str, ...] = ()) -> Figure:
    amounts = [column for column in quantities(topic.table) if _is_whole(topic.table, column)]
    if amounts and topic.random.random() < 0.4:
        column = topic.random.choice(amounts)
        return Figure(field(column), lambda row, _: int(column.measure(row) or 0), (topic.need(column),))
    return score(topic, avoiding)


def quantities(table: Table) -> list[Column]:
    """The amounts that it makes sense to add up. Years, which lie close together, are not among them."""

    def is_spread(column: Column) -> bool:
        measures = [measure for measure in map(column.measure, table.rows) if measure is not None]
        return max(measures) >= 2 * min(measures)

    return [column for column in table.telling if column.kind == "amount" and is_spread(column)]


def _is_whole(table: Table, column: Column) -> bool:
    return all(m is not None and m == int(m) >= 0 for m in map(column.measure, table.rows))


def free_term(topic: Topic, terms: tuple[str, ...]) -> str:
    """A word for the prompt to define, which no field or type already has."""
    tables = topic.tables.by_scope.values()
    taken = " ".join(name for table in tables for name in (table.noun, *table.rows[0].fields)).lower()
    return one_of([term for term in terms if term not in taken], topic.random)


def score(topic: Topic, avoiding: tuple[str, ...] = ()) -> Figure:
    """Points by a few tests. Some row passes two, so it matters whether they add up or the first wins."""
    tests, term = _lines(topic, avoiding), free_term(topic, _TERMS)
    lines = list(zip(tests, topic.random.sample(_POINTS, len(tests)), strict=True))
    is_sum = topic.random.random() < 0.5

    known: dict[tuple[str, bool], int] = {}

    def of(row: Entity, slip: Slip) -> int:
        if (key := (row.id, slip == "lookalike")) not in known:
            earned = [points for test, points in lines if holds(test, row, slip)]
            known[key] = 1 + sum(earned) if is_sum else next(iter(earned), 1)
        return known[key]

    definition = f"The {term} of {with_article(topic.table.noun)} "
    if is_sum:
        definition += "is 1 point, plus those of every line that fits it:"
    else:
        definition += "is given by the first of these lines that fits it, and is 1 if none does:"
    definition += "".join(f"\n- {points} points if {test.clause}." for test, points in lines)
    needs = (*(need for test in tests for need in test.needs), topic.defining(term, definition))
    return Figure(term, of, needs, frozenset("lookalike" for test in tests if test.mistaken))


def _lines(topic: Topic, avoiding: tuple[str, ...]) -> list[Test]:
    """Each fits a fair share of the rows, and some row that none before it fits. Some row fits none."""
    rows, tests, fitted, overlap = topic.table.rows, list[Test](), set[str](), False
    most_alike = 2 if len(topic.table.telling) > 2 else _MOST_LINES  # lines about one column
    for _ in range(_TRIES):
        with suppress(Unfit):
            pivot, is_joined = topic.random.choice(rows), topic.random.random() < 0.3
            test = joined(topic, pivot) if is_joined else plain_test(topic, pivot, avoiding)
            if test.at in avoiding or sum(test.at == other.at for other in tests) == most_alike:
                continue
            fitting = {row.id for row in rows if test.holds(row)}
            if len(fitted) < len(fitted | fitting) < len(rows) and 0.03 <= len(fitting) / len(rows) <= 0.6:
                tests.append(test)
                overlap |= not fitting.isdisjoint(fitted)
                fitted |= fitting
        if len(tests) == _MOST_LINES:
            break
    if not overlap:
        raise Unfit
    return tests
