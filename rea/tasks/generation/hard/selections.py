"""Which rows a task is about: those that pass some tests, less any exceptions."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from rea.model.state import Entity
from rea.tasks.generation.choices import Unfit
from rea.tasks.generation.hard.filters import Test, equals, field, plain_test
from rea.tasks.generation.hard.phrases import Need, Topic, place_of
from rea.tasks.generation.hard.scopes import hiding_places
from rea.tasks.generation.hard.tables import Table
from rea.tasks.portable.patterns import overlaps
from rea.values.english import capitalised, listed

# The shortcuts that tempt an agent. `None` is the right way.
Slip: TypeAlias = Literal["first page", "lookalike", "exception", "estimate"] | None
TestMaker: TypeAlias = Callable[[Topic, Entity], Test]

_MOST_TESTS = 3
_LONGEST_CHAIN = 100  # characters; more are easier to read as a list
_SMALL = 24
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
    def is_listed(self) -> bool:
        """Whether the tests are too much for one sentence."""
        is_even = all(test.words.startswith("whose") for test in self.tests)
        return len(self.tests) > (2 if is_even and len(self._chain) <= _LONGEST_CHAIN else 1)

    @property
    def _chain(self) -> str:
        """The test that has tests inside it comes last, so that none seems part of it."""
        return " and".join(f" {test.words}" for test in reversed(self.tests))

    @property
    def words(self) -> str:
        """To follow the noun, in a paragraph that ends with the `postscript`."""
        return " matching all the conditions below" if self.is_listed else self._chain

    @property
    def postscript(self) -> str:
        """Where a list leaves some rows out unless it is asked, the prompt says that they are meant too."""
        standing = of_any_standing(self.table, [test.at for test in self.tests])
        aside = f" Consider {self.table.nouns}{standing}." if standing else ""
        conditions = "".join(f"\n- {capitalised(test.clause)}." for test in reversed(self.tests))
        return f"{aside}\n\nThe conditions:{conditions}" if self.is_listed else aside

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
            "estimate": any(test.estimated for test in self.all_tests),
        }
        return {slip for slip in tempting if tempting[slip]}


def of_any_standing(table: Table, tested: Sequence[str] = ()) -> str:
    """` of any state`, where a list leaves rows out by that field unless it is asked for them."""
    defaults = hiding_places(table.listing.pagers[0].view)
    fields = [field(c) for c in table.columns if c.at not in tested and overlaps(c.at, defaults)]
    return f" of any {listed(fields)}" if fields else ""


def whole_table(topic: Topic) -> str:
    """`issues of any state in the project "Shop"`. The place is spelled out: another may just have been."""
    table = topic.table
    return f"{table.nouns}{of_any_standing(table)}{place_of(topic.tables, table).words}"


def holds(test: Test, row: Entity, slip: Slip) -> bool:
    slipped = test.mistaken if slip == "lookalike" else test.estimated if slip == "estimate" else None
    return (slipped or test.holds)(row)


def select(
    topic: Topic,
    sizes: range,
    first: TestMaker = plain_test,
    second: TestMaker | None = None,
    *,
    among: list[Entity] | None = None,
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
            _require_each_to_count(tests, rows)
            return Selection(table, (*tests, *standing))
        if len(tests) == _MOST_TESTS or len(passing) <= sizes.start:
            break
        with suppress(Unfit):
            maker, second = second, None
            test = maker(topic, pivot) if maker else plain_test(topic, pivot, tuple(t.at for t in tests))
            narrowed = list(filter(test.holds, passing))
            if sizes.start <= len(narrowed) < len(passing):
                tests, passing = [*tests, test], narrowed
    raise Unfit


def many_rows(topic: Topic) -> Selection:
    """A good part of the table, or all of it."""
    table = topic.table
    if not table.standing and topic.random.random() < (0.6 if len(table.rows) <= _SMALL else 0.15):
        return Selection(table, ())
    return select(topic, range(max(3, len(table.rows) // 6), len(table.rows)))


def _require_each_to_count(tests: Sequence[Test], rows: list[Entity]) -> None:
    """Each test must be the only one that some row fails."""
    failed = ([index for index, test in enumerate(tests) if not test.holds(row)] for row in rows)
    if len({indexes[0] for indexes in failed if len(indexes) == 1}) < len(tests):
        raise Unfit


def with_exception(topic: Topic, selection: Selection) -> Selection:
    """Some of the rows, but no more than half, are to be left out."""
    table, rows = topic.table, selection.rows()
    for _ in range(_TRIES):
        with suppress(Unfit):
            test = plain_test(topic, topic.random.choice(rows), tuple(test.at for test in selection.tests))
            # To leave out those that are not something is a double negative.
            if 0 < sum(map(test.holds, rows)) <= len(rows) / 2 and not test.is_negated:
                others = [row for row in table.rows if not test.holds(row)]
                _require_each_to_count(selection.tests[: -1 if table.standing else None], others)
                return replace(selection, exception=test)
    raise Unfit
