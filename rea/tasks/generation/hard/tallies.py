"""A number for each group of rows, such as the load of a milestone. The prompt defines it."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from msgspec import Struct

from rea.model.state import Entity
from rea.tasks.generation.choices import Unfit, one_of
from rea.tasks.generation.hard.columns import Column, keys_of
from rea.tasks.generation.hard.figures import Figure, any_figure, free_term
from rea.tasks.generation.hard.filters import Predicate, Test, field, is_named_after, plain_test, role_of
from rea.tasks.generation.hard.phrases import Need, Topic
from rea.tasks.generation.hard.selections import Slip, holds, whole_table
from rea.tasks.generation.hard.tables import Table
from rea.values.english import one, with_article

_TERMS = ("load", "volume", "tally")


class Tally(Struct, frozen=True):
    table: Table
    by: Column
    figure: Figure  # what each row adds to its groups
    term: str
    needs: tuple[Need, ...]

    def totals(self, slip: Slip = None) -> Counter[str]:
        """By the value or the key that makes the group."""
        found = Counter[str]()
        for row in self.table.first_page if slip == "first page" else self.table.rows:
            for key in keys_of(self.by, row):
                found[key] += self.figure.of(row, slip)
        return found

    @property
    def slips(self) -> set[Slip]:
        is_long = len(self.table.first_page) < len(self.table.rows)
        return {*self.figure.slips, "first page"} if is_long else {*self.figure.slips}


class Groups(Struct, frozen=True):
    """The rows that a reference sorts others by, such as the milestones."""

    table: Table
    keys: dict[str, str]  # by id, what the reference has for each


def named_groups(topic: Topic, by: Column) -> Groups:
    """They must be one whole table, which has every row that the reference names."""
    targets = topic.tables.targets(topic.table, by)
    tables = {topic.tables.holding(row) for row in targets.values()}
    named = {key for row in topic.table.rows for key in keys_of(by, row)}
    table = tables.pop() if len(tables) == 1 else None
    if table is None or table.hidden or len(targets) < len(table.rows) or not named <= targets.keys():
        raise Unfit
    return Groups(table, {row.id: key for key, row in targets.items()})


def member(column: Column) -> str:
    """What one of a column's values is called: `label`, `state`."""
    return one(column.name) if column.is_many else field(column)


def tally(topic: Topic, by: Column | None = None, noun: str = "") -> Tally:
    """`noun` is for a prompt that speaks of the groups as rows: of users, say, and not of assignees."""
    table, term = topic.table, free_term(topic, _TERMS)
    by = by or one_of(table.groupings, topic.random)
    if table.hidden or by not in table.groupings:
        raise Unfit
    having = f"it {role_of(by)}" if noun and not is_named_after(by, noun) else f"that {noun or member(by)}"
    rows = f"{whole_table(topic)} that have {having}"
    if topic.random.random() < 0.25:
        test = plain_test(topic, topic.random.choice(table.rows), (by.at,))
        if not 0.2 <= sum(map(test.holds, table.rows)) / len(table.rows) <= 0.8:
            raise Unfit
        figure, meaning = _counting(test), f"number of {rows}, counting only those {test.words}"
    else:
        figure = any_figure(topic, (by.at,))  # A row is worth the same in any group.
        meaning = f"total {figure.name} of all the {rows}"
    definition = f"The {term} of {with_article(noun or member(by))} is the {meaning}."
    return Tally(table, by, figure, term, (topic.need(by), topic.defining(term, definition), *figure.needs))


def _counting(test: Test) -> Figure:
    slips = frozenset[Slip](["lookalike"] if test.mistaken else [])
    return Figure("number", lambda row, slip: int(holds(test, row, slip)), test.needs, slips)


def by_tally(topic: Topic, pivot: Entity) -> Test:
    """`whose milestone has a load of at least 57`."""
    counted = tally(topic)
    by = counted.by
    if by.is_many:
        words = f"with {with_article(member(by))} whose {counted.term} is"
    else:
        words = f"whose {field(by)} has {with_article(counted.term)} of"
    return _bounded(topic, counted, words, by.at, partial(keys_of, by), pivot)


def of_group(counted: Tally, groups: Groups, topic: Topic, pivot: Entity) -> Test:
    """For the rows that the groups are named after: `whose load is at most 57`."""
    return _bounded(topic, counted, f"whose {counted.term} is", "", lambda row: [groups.keys[row.id]], pivot)


def _bounded(
    topic: Topic, counted: Tally, words: str, at: str, keys: Callable[[Entity], list[str]], pivot: Entity
) -> Test:
    """Some group only just meets the bound, or only just misses it, so that an estimate will not do."""
    totals, sign = counted.totals(), topic.random.choice((1, -1))
    own = sign * totals[one_of(keys(pivot), topic.random)]
    missing = [sign * total for total in totals.values() if sign * total < own]
    is_near_miss = missing and topic.random.random() < 0.5
    limit, nearly = (max(missing) + 1, max(missing)) if is_near_miss else (own, own + 1)

    def meeting(found: Counter[str], least: int) -> Predicate:
        return lambda row: any(sign * found[key] >= least for key in keys(row))

    mistaken = meeting(counted.totals("lookalike"), limit) if counted.figure.slips else None
    words += f" at {'least' if sign > 0 else 'most'} {sign * limit}"
    return Test(words, meeting(totals, limit), at, counted.needs, mistaken, estimated=meeting(totals, nearly))
