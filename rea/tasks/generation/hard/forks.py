"""A test that decides, row by row, between two edits."""

from contextlib import suppress
from itertools import filterfalse

from msgspec import Struct

from rea.model.state import Entity
from rea.tasks.generation.choices import Unfit
from rea.tasks.generation.hard.computations import any_edit
from rea.tasks.generation.hard.filters import Test, plain_test
from rea.tasks.generation.hard.moves import Move
from rea.tasks.generation.hard.phrases import Need, Topic
from rea.tasks.generation.hard.requests import Doing, Work, move_of, slips_of
from rea.tasks.generation.hard.selections import Selection, Slip, holds
from rea.tasks.generation.hard.setters import Edit
from rea.values.english import capitalised

_TRIES = 12


class Fork(Struct, frozen=True):
    test: Test
    then: Edit
    otherwise: Edit

    def words(self, noun: str, *, among_them: bool = False) -> str:
        each, other = (
            ("each of them", "each of the others") if among_them else (f"each {noun}", f"any other {noun}")
        )
        orders = self.then.done_to(f"{each} {self.test.words}"), self.otherwise.done_to(other)
        return " ".join(f"{capitalised(order)}." for order in orders)

    @property
    def needs(self) -> tuple[Need, ...]:
        return (*self.test.needs, *self.then.needs, *self.otherwise.needs)

    @property
    def slips(self) -> set[Slip]:
        """Doing the same to all is taking no notice of the exception."""
        return {"exception", *slips_of(self.then, self.otherwise)}

    def move(self, row: Entity) -> Move:
        return (self.then if self.test.holds(row) else self.otherwise).move(row)

    def splits(self, rows: list[Entity]) -> bool:
        """Whether each of the edits has something to change."""
        passing, failing = filter(self.test.holds, rows), filterfalse(self.test.holds, rows)
        return self.then.changes_any(passing) and self.otherwise.changes_any(failing)

    def work(self, selection: Selection) -> Doing:
        def work(slip: Slip) -> Work:
            is_blind = slip == "exception" and not selection.exception
            edits = {True: self.otherwise if is_blind else self.then, False: self.otherwise}
            return Work(
                [move_of(edits[holds(self.test, row, slip)], row, slip) for row in selection.rows(slip)]
            )

        return work


def fork_for(topic: Topic, rows: list[Entity], avoiding: tuple[str, ...] = (), least: float = 0.2) -> Fork:
    """One that sends a fair share of the rows each way. If it can, it tests what neither edit changes."""
    for _ in range(_TRIES):
        with suppress(Unfit):
            test = plain_test(topic, topic.random.choice(rows), avoiding)
            if least <= sum(map(test.holds, rows)) / len(rows) <= 0.8:
                then, otherwise = (
                    any_edit(topic, (test.at,) if len(topic.table.telling) > 1 else ()) for _ in range(2)
                )
                fork = Fork(test, then, otherwise)
                if then.order.split()[1:] != otherwise.order.split()[1:] and fork.splits(rows):
                    return fork
    raise Unfit
