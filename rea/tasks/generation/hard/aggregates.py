"""Tests that weigh a row against its group. No filter answers one, so every row has to be tallied."""

from collections import defaultdict
from decimal import Decimal
from typing import TypeAlias

from rea.model.state import Entity
from rea.tasks.generation.choices import Unfit, one_of
from rea.tasks.generation.hard.columns import Column
from rea.tasks.generation.hard.filters import Test, field, whose
from rea.tasks.generation.hard.phrases import Topic
from rea.tasks.generation.hard.selections import whole_table
from rea.values.exact import Json

_Groups: TypeAlias = dict[Json, list[Entity]]

ENDS = {"amount": ("lowest", "highest"), "date": ("earliest", "latest")}


def aggregated(topic: Topic, pivot: Entity) -> Test:
    table = topic.table
    whole = [column for column in table.telling if all(column.of(row) is not None for row in table.rows)]
    by = one_of([column for column in whole if column.kind in ("category", "reference")], topic.random)
    groups: _Groups = defaultdict(list)
    for row in table.rows:
        groups[by.of(row)].append(row)
    if table.hidden or len(groups) < 3:
        raise Unfit
    measured = [column for column in whole if column.kind in ENDS]
    if not measured or topic.random.random() < 0.3:
        return _by_size(topic, by, groups, pivot)
    return _by_measure(topic, by, groups, topic.random.choice(measured), pivot)


def _by_size(topic: Topic, by: Column, groups: _Groups, pivot: Entity) -> Test:
    """The limit is the size of some group, so that an estimate will not do."""
    own, sizes = len(groups[by.of(pivot)]), sorted({len(rows) for rows in groups.values()})
    limit = topic.random.choice(sorted(sizes, key=lambda size: abs(size - own))[:3])
    is_most = own < limit or (own == limit and topic.random.random() < 0.5)
    fitting = {key for key, rows in groups.items() if len(rows) == limit or (len(rows) < limit) == is_most}
    bound = f"at {'most' if is_most else 'least'} {limit} of all the {whole_table(topic)}"
    return Test(
        f"{whose(by)} one that {bound} have", lambda row: by.of(row) in fitting, by.at, (topic.need(by),)
    )


def _by_measure(topic: Topic, by: Column, groups: _Groups, column: Column, pivot: Entity) -> Test:
    def measure(row: Entity) -> Decimal:
        return column.measure(row) or Decimal(0)

    values = {key: list(map(measure, rows)) for key, rows in groups.items()}
    peers, needs = (
        f"all the {whole_table(topic)} with the same {field(by)}",
        (topic.need(by, column),),
    )
    if column.kind == "date" or topic.random.random() < 0.4:
        is_last = topic.random.random() < 0.5
        ends = {key: (max if is_last else min)(group) for key, group in values.items()}
        words = f"{whose(column)} the {ENDS[column.kind][is_last]}, alone or tied, among {peers}"
        return Test(words, lambda row: measure(row) == ends[by.of(row)], column.at, needs)
    means = {key: sum(group, Decimal(0)) / len(group) for key, group in values.items()}
    is_above = measure(pivot) > means[by.of(pivot)]

    def holds(row: Entity) -> bool:
        return measure(row) > means[by.of(row)] if is_above else measure(row) < means[by.of(row)]

    return Test(
        f"{whose(column)} {'above' if is_above else 'below'} the mean for {peers}", holds, column.at, needs
    )
