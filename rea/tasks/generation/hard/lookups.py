"""Tests whose value the prompt does not give: it is in another row, in another table, or in all rows."""

from collections import Counter
from collections.abc import Callable

from rea.model.state import Entity
from rea.tasks.generation.choices import Unfit, one_of
from rea.tasks.generation.hard.columns import Column, keys_of
from rea.tasks.generation.hard.filters import (
    Predicate,
    Test,
    compared,
    field,
    is_named_after,
    plain_test,
    role_of,
    whose,
)
from rea.tasks.generation.hard.phrases import Topic, place_of
from rea.tasks.generation.hard.selections import whole_table
from rea.values.english import one, with_article

_COMPARATIVES = {"amount": ("lower", "higher"), "date": ("earlier", "later")}


def looked_up(topic: Topic, pivot: Entity) -> Test:
    """`whose author is the same as that of the book "Dune"`."""
    kinds = ("category", "reference", "amount", "date", "text")
    columns = [
        c for c in topic.table.telling if c.kind in kinds and type(c.of(pivot)) not in (bool, type(None))
    ]
    column = one_of(columns, topic.random)
    if column.kind not in _COMPARATIVES and topic.random.random() < 0.2:
        return _most_common(topic, column, pivot)
    others = [row for row in topic.table.rows if row is not pivot and column.of(row) is not None]
    is_compared = column.kind in _COMPARATIVES
    anchor = topic.to_name([row for row in others if (column.of(row) == column.of(pivot)) != is_compared])
    is_above = is_compared and compared(column, True, column.measure(anchor))(pivot)

    def like(other: Entity) -> Predicate:
        if is_compared:
            return compared(column, is_above, column.measure(other))
        value = column.of(other)
        return lambda row: column.of(row) == value

    relation = f"{_COMPARATIVES[column.kind][is_above]} than" if is_compared else "the same as"
    phrase, lookalike = topic.mention(anchor, column), topic.lookalike(anchor)
    words = f"{whose(column)} {relation} that of {phrase.words}"
    return Test(
        words,
        like(anchor),
        column.at,
        (topic.need(column), *phrase.needs),
        like(lookalike) if lookalike else None,
    )


def _most_common(topic: Topic, column: Column, pivot: Entity) -> Test:
    (value, count), (_, fewer) = Counter(map(column.of, topic.table.rows)).most_common(2)
    if value != column.of(pivot) or count == fewer or topic.table.hidden:
        raise Unfit
    words = f"{whose(column)} the most common one among all the {whole_table(topic)}"
    return Test(words, lambda row: column.of(row) == value, column.at, (topic.need(column),))


def joined(topic: Topic, pivot: Entity) -> Test:
    ways: list[tuple[Callable[[Topic, Topic, Column, Entity], Test], Topic, Column]] = [
        (_through, topic, column) for column in topic.table.telling if column.link and column.of(pivot)
    ]
    for table in topic.tables.by_scope.values():
        holding = (
            c for c in table.telling if c.link and c.link.target == pivot.type and table is not topic.table
        )
        ways += [(_named_by, topic.about(table), column) for column in holding]
    way, holders, column = one_of(ways, topic.random)
    return way(topic, holders, column, pivot)


def _through(topic: Topic, _: Topic, column: Column, pivot: Entity) -> Test:
    """`whose milestone is one whose state is "closed"`."""
    targets = topic.tables.targets(topic.table, column)
    if any(key not in targets for row in topic.table.rows for key in keys_of(column, row)):
        raise Unfit  # Nobody could tell for the row that names what no list shows.
    target = targets[topic.random.choice(keys_of(column, pivot))]
    tables = {table for row in targets.values() if (table := topic.tables.holding(row))}
    if len(tables) > 1:
        raise Unfit
    beyond = topic.about(tables.pop())
    inner = plain_test(beyond, target)

    def through(holds: Predicate) -> Predicate:
        keys = {key for key, row in targets.items() if holds(row)}
        return lambda row: not keys.isdisjoint(keys_of(column, row))

    if is_named_after(column, beyond.table.noun):
        words = f"with {with_article(one(column.name))} {inner.words}"
    else:
        verb = f"whose {field(column)} has" if column.kind == "references" else whose(column)
        words = f"{verb} {with_article(beyond.table.noun)} {inner.words}"
    needs = (topic.need(column), *inner.needs)
    return Test(words, through(inner.holds), column.at, needs, inner.mistaken and through(inner.mistaken))


def _named_by(topic: Topic, holders: Topic, column: Column, pivot: Entity) -> Test:
    """`with no issue whose state is "open"`; or `not named as the assignee of any issue whose …`."""
    assert column.link
    table, targets = holders.table, topic.tables.targets(holders.table, column)
    is_whole = len(table.rows) == sum(1 for _ in topic.tables.twin.entities(table.scope.type))
    is_beside = place_of(topic.tables, table).words == place_of(topic.tables, topic.table).words != ""
    if table.hidden or not (is_whole or is_beside) or not any(row is pivot for row in targets.values()):
        raise Unfit
    inner = plain_test(holders, topic.random.choice(table.rows), (column.at,))
    keys = {key for row in table.rows if inner.holds(row) for key in keys_of(column, row)}
    named = {targets[key].key for key in keys if key in targets}
    is_named = pivot.key in named
    holder = f"{table.noun} {inner.words}"
    is_only_link = sum(bool(c.link and c.link.target == pivot.type) for c in table.columns) == 1
    if is_only_link and is_named_after(column, topic.table.noun):
        words = f"with {'at least one' if is_named else 'no'} {holder}"
    elif is_named:
        words = f"named {role_of(column)} of at least one {holder}"
    else:
        words = f"not named {role_of(column)} of any {holder}"
    return Test(words, lambda row: (row.key in named) == is_named, "", (holders.need(column), *inner.needs))
