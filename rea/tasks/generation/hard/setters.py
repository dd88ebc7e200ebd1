"""An edit, and the inputs of updates through which one can set a column."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from msgspec import Struct

from rea.model.state import Entity
from rea.tasks.generation.choices import Choice, Unfit
from rea.tasks.generation.hard import moves
from rea.tasks.generation.hard.columns import Column
from rea.tasks.generation.hard.filters import field
from rea.tasks.generation.hard.moves import Move
from rea.tasks.generation.hard.phrases import Need, Topic
from rea.tasks.generation.hard.rows import tested_inputs, writes_of
from rea.tasks.generation.inputs import Input
from rea.tasks.generation.stage import Write
from rea.values import exact
from rea.values.exact import Json
from rea.values.pointers import ABSENT

Mover: TypeAlias = Callable[[Entity], Move]


class Edit(Struct, frozen=True):
    order: str  # in the imperative, with "it" for the row
    move: Mover
    at: str = ""  # the column that it changes
    needs: tuple[Need, ...] = ()
    mistaken: Mover | None = None  # what it becomes if a row that it names is taken for its lookalike

    def done_to(self, rows: str) -> str:
        """`delete each one`, or `for each one, set its year to 1965`."""
        if direct := re.fullmatch(r"((?:permanently )?\w+) it(,.*)?", self.order):
            return f"{direct[1]} {rows}{direct[2] or ''}"
        return f"for {rows}, {self.order}"

    def changes_any(self, rows: Iterable[Entity]) -> bool:
        return not all(self.move(row).is_idle for row in rows)


class Setter(Struct, frozen=True):
    """An input of an update, and the column that shows its value."""

    write: Write
    input: Input
    column: Column

    def giving(self, topic: Topic, value_for: Callable[[Entity], Json]) -> Mover:
        def move(row: Entity) -> Move:
            value = value_for(row)
            if value is ABSENT:
                raise Unfit
            is_idle = self.input.mode == "set" and exact.same(value, self.input.held_in(row.fields))
            return moves.updating(topic, self.write, row, Choice(self.input, value, ""), is_idle=is_idle)

        return move

    @property
    def its(self) -> str:
        return (
            f'its "{self.column.name}" flag'
            if self.input.member.types == ("boolean",)
            else f"its {field(self.column)}"
        )


def setters(topic: Topic, *kinds: str) -> Iterator[Setter]:
    table = topic.table
    for write in writes_of(topic.tables.stage, table.scope.type, "update"):
        for input in tested_inputs(write):
            column = table.column_at(input.place) if input.place not in ("", write.id_at) else None
            is_direct = input.distance < 2 and bool(input.target) == bool(column and column.link)
            if column and column.kind in kinds and is_direct and column.at != table.scope.parent_at:
                yield Setter(write, input, column)
