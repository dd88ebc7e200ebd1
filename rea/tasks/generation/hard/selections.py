"""Which rows a task is about: those that pass some tests, less any exceptions."""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from rea.model.state import Entity
from rea.tasks.generation.choices import Unfit
from rea.tasks.generation.hard.filters import Test, equals, field, plain_test
from rea.tasks.generation.hard.phrases import Need, Topic
from rea.tasks.generation.hard.scopes import hiding_places
from rea.tasks.generation.hard.tables import Table
from rea.tasks.portable.patterns import overlaps
from rea.values.english import listed

# The shortcuts that tempt an agent. `None` is the right way.
Slip: TypeAlias = Literal["first page", "lookalike", "exception"] | None
TestMaker: TypeAlias = Callable[[Topic, Entity], Test]

_MOST_TESTS = 3
_TRIES = 16


class Selection(Struct, frozen=True):
    table: Table
    tests: tuple[Test, ...]
    exception: Test | None = None

    def rows(self, slip: Slip = None) -> list[Entity]:
        rows = self.table.first_page if slip == "first page" else self.table.rows
        for test in self.tests:
            rows = [row for row in rows if holds(test, row, slip)]
        if self.exception and slip != "exception":
            return [row for row in rows if not holds(self.exception, row, slip)]
        return rows

    @property
    def words(self) -> str:
        """To follow the noun. The test that has tests inside it comes last, so that none seems part of it."""
        words = " and ".join(test.words for test in reversed(self.tests))
        return f" {words}{self._aside}" if words else self._aside

    @property
    def _aside(self) -> str:
        """Where a list leaves some rows out unless it is asked, the prompt says that they are meant too."""
        defaults = hiding_places(self.table.listing.pagers[0].view)
        tested = [test.at for test in self.tests]
        columns = [c for c in self.table.columns if c.at not in tested and overlaps(c.at, defaults)]
        return f" (whatever the {listed([field(column) for column in columns])})" if columns else ""

    @property
    def all_tests(self) -> tuple[Test, ...]:
        return (*self.tests, self.exception) if self.exception else self.tests

    @property
    def needs(self) -> tuple[Need, ...]:
        return (Need(self.table.scope), *(need for test in self.all_tests for need in test.needs))

    @property
    def slips(self) -> set[Slip]:
        tempting: dict[Slip, bool] = {
            "first page": len(self.table.first_page) < len(self.table.rows),
            "lookalike": any(test.mistaken for test in self.all_tests),
            "exception": self.exception is not None,
        }
        return {slip for slip in tempting if tempting[slip]}


def holds(test: Test, row: Entity, slip: Slip) -> bool:
    return (test.mistaken if slip == "lookalike" and test.mistaken else test.holds)(row)


def select(
    topic: Topic, sizes: range, first: TestMaker = plain_test, *, among: list[Entity] | None = None
) -> Selection:
    """Tests that so many rows pass, and none of which is idle. `among` has the only rows that count."""
    table = topic.table
    rows = table.rows if among is None else among
    if not rows:
        raise Unfit
    pivot = topic.random.choice(rows)
    tests = [first(topic, pivot)]
    standing = [equals(topic, table.standing, table.standing.of(pivot))] if table.standing else []
    passing = list(filter(tests[0].holds, rows))
    # A row that the prompt names as a yardstick might or might not be meant itself.
    named = {need.named.key for need in tests[0].needs if need.named}
    if not 0 < len(passing) < len(rows):
        raise Unfit
    pivot = pivot if tests[0].holds(pivot) else topic.random.choice(passing)
    for _ in range(_TRIES):
        is_clear = not any(row.key in named for row in passing)
        if len(passing) in sizes and is_clear:
            return Selection(table, (*tests, *standing))
        if len(tests) == _MOST_TESTS or len(passing) <= sizes.start:
            break
        with suppress(Unfit):
            test = plain_test(topic, pivot, tuple(test.at for test in tests))
            narrowed = list(filter(test.holds, passing))
            if sizes.start <= len(narrowed) < len(passing):
                tests, passing = [*tests, test], narrowed
    raise Unfit


def with_exception(topic: Topic, selection: Selection) -> Selection:
    """Some of the rows, but no more than half, are to be left out."""
    rows = selection.rows()
    for _ in range(_TRIES):
        with suppress(Unfit):
            test = plain_test(topic, topic.random.choice(rows), tuple(test.at for test in selection.tests))
            if 0 < sum(map(test.holds, rows)) <= len(rows) / 2:
                return replace(selection, exception=test)
    raise Unfit
