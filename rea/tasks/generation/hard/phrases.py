"""How a prompt calls rows and places, and what an agent must read to know which are meant."""

from collections.abc import Sequence
from random import Random

from msgspec import Struct

from rea.model.state import Entity
from rea.tasks.generation.choices import Unfit, one_of
from rea.tasks.generation.hard.columns import Column
from rea.tasks.generation.hard.scopes import Scope
from rea.tasks.generation.hard.tables import Table, Tables
from rea.tasks.generation.sight import path_values
from rea.tasks.generation.wording import is_plain
from rea.values import exact, paths
from rea.values.english import in_words, literal, one


class Need(Struct, frozen=True):
    """Something that a task rests on: places in all rows of a table, or in the one that the prompt names."""

    scope: Scope
    places: tuple[str, ...] = ()
    named: Entity | None = None
    term: str = ""  # a word that the prompt uses for something in these rows
    definition: str = ""  # of the term


class Phrase(Struct, frozen=True):
    words: str
    needs: tuple[Need, ...] = ()


class Topic(Struct, frozen=True):
    """The table that a task is about."""

    tables: Tables
    table: Table
    random: Random

    def about(self, table: Table) -> "Topic":
        return Topic(self.tables, table, self.random)

    def need(self, *columns: Column) -> Need:
        return Need(self.table.scope, tuple(column.at for column in columns))

    def defining(self, term: str, definition: str) -> Need:
        return Need(self.table.scope, term=term, definition=definition)

    def to_name(self, rows: Sequence[Entity]) -> Entity:
        """One that has a title. Those that are easily taken for another are the likeliest."""
        fit = [row for row in rows if (table := self.tables.holding(row)) and table.is_titled(row)]
        alike = [row for row in fit if self.lookalike(row)]
        return one_of(alike if alike and self.random.random() < 0.7 else fit, self.random)

    def lookalike(self, row: Entity) -> Entity | None:
        table = self.tables.holding(row)
        return table.lookalikes.get(row.id) if table else None

    def mention(self, row: Entity, *columns: Column, role: str = "") -> Phrase:
        """`the label "bug"`; or just `"bug"` after a role, such as "labels", that says what it is."""
        table = self.tables.holding(row)
        if table is None or not table.is_titled(row):
            raise Unfit
        title, place = table.called(row), place_of(self.tables, table)
        where = "" if place.words == place_of(self.tables, self.table).words else place.words
        need = Need(table.scope, (table.title.at, *(column.at for column in columns)), row)
        if table.goes_by_name and one(role).split()[-1:] == table.noun.split()[-1:] and not where:
            return Phrase(title, (need,))
        return Phrase(f"the {table.noun} {title}{where}", (need,))


def place_of(tables: Tables, table: Table) -> Phrase:
    """` in the project "Shop"`, or nothing for a table that is under no entity."""
    scope, names = table.scope, tables.stage.names
    if scope.parent_at:
        column = table.column_at(scope.parent_at)
        parent = tables.targets(table, column).get(scope.parent) if column and column.link else None
    else:
        parent = names.parent(scope.type, scope.collection)
    above = tables.holding(parent) if parent else None
    if parent and above and above is not table and above.is_titled(parent):
        need, outer = Need(above.scope, (above.title.at,), parent), place_of(tables, above)
        phrase = f"the {above.noun} {above.called(parent)}{outer.words}"
        return Phrase(names.under(scope.type, parent.type, phrase), (need, *outer.needs))
    given = list(zip(paths.parameters(scope.type), path_values(scope.type, scope.collection), strict=True))
    given += [(scope.parent_at.split("/")[1], scope.parent)] if scope.parent_at else []
    if not all(is_plain(value) for _, value in given):
        raise Unfit
    return Phrase(names.container[scope.type] + "".join(_by_key(*pair) for pair in reversed(given)))


def _by_key(parameter: str, value: str) -> str:
    noun = in_words(parameter).removesuffix(" ID")
    if value.isdecimal():
        return f" in the {noun} with the ID {exact.spell(value)}"
    return f" in the {noun} {literal(value)}"
