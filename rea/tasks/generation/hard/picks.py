"""Requests about the rows that a ranking picks: the first few, those of each group, or a budget's worth."""

from collections import Counter
from collections.abc import Callable

from msgspec import Struct

from rea.model.state import Entity
from rea.tasks.generation.choices import Unfit, one_of
from rea.tasks.generation.hard.changes import MOST_CHANGED, sizes
from rea.tasks.generation.hard.columns import keys_of
from rea.tasks.generation.hard.computations import any_edit
from rea.tasks.generation.hard.figures import Figure, any_figure
from rea.tasks.generation.hard.phrases import Need, Topic
from rea.tasks.generation.hard.rankings import Ranking, ranking
from rea.tasks.generation.hard.requests import Request, Work, move_of, placed, slips_of
from rea.tasks.generation.hard.selections import Slip, many_rows
from rea.tasks.generation.hard.tallies import member
from rea.values.english import capitalised, many, with_article


class Pick(Struct, frozen=True):
    words: str  # whole sentences
    order: Ranking
    taken: Callable[[list[Entity], Slip], list[Entity]]  # of the rows in that order
    needs: tuple[Need, ...] = ()


def pick(topic: Topic) -> Request:
    table, pool, figure = topic.table, many_rows(topic), any_figure(topic)
    way = topic.random.choice((_first, _of_each_group, _of_each_group, _within_budget))
    how = way(topic, figure, pool.rows())
    needs = (*pool.needs, *how.order.needs, *how.needs)
    edit = any_edit(topic, tuple(at for need in needs for at in need.places))

    def picked(slip: Slip) -> list[Entity]:
        ids = how.order.decide(pool.rows(slip), slip, lambda rows: {r.id for r in how.taken(rows, slip)})
        return [row for row in table.rows if row.id in ids]

    def work(slip: Slip) -> Work:
        return Work([move_of(edit, row, slip) for row in picked(slip)])

    if len(picked(None)) > min(MOST_CHANGED, len(pool.rows()) - 1):
        raise Unfit
    text = placed(topic, f"only some of the {table.nouns}{pool.words} are to be picked. {how.words}")
    text += f" {capitalised(edit.done_to(f'every {table.noun} that is picked'))}.{pool.postscript}"
    return Request(topic, text, work, (*needs, *edit.needs), pool.slips | figure.slips | slips_of(edit))


def _first(topic: Topic, figure: Figure, _: list[Entity]) -> Pick:
    order, count = ranking(topic, figure), topic.random.choice(sizes(topic)[:8])
    return Pick(f"Rank them {order.words}. Pick the first {count}.", order, lambda rows, _: rows[:count])


def _of_each_group(topic: Topic, figure: Figure, pool: list[Entity]) -> Pick:
    by, order = one_of(topic.table.groupings, topic.random), ranking(topic, figure)
    count = topic.random.randint(1, 3)

    def taken(rows: list[Entity], _: Slip) -> list[Entity]:
        seen, found = Counter[str](), []
        for row in rows:
            seen.update(keys_of(by, row))
            if any(seen[key] <= count for key in keys_of(by, row)):
                found.append(row)
        return found

    if len({key for row in pool for key in keys_of(by, row)}) < 3:
        raise Unfit
    words = f"Rank them {order.words}. For each {member(by)}, pick the first"
    words += " one that has it." if count == 1 else f" {count} that have it, or as many as there are."
    if by.is_many:
        words += f" The same {topic.table.noun} may be picked for several {many(member(by))}."
    if not all(keys_of(by, row) for row in pool):
        words += f" Those without {with_article(member(by))} are not picked."
    return Pick(words, order, taken, (topic.need(by),))


def _within_budget(topic: Topic, figure: Figure, pool: list[Entity]) -> Pick:
    """Some row is too dear, and a later one fits, so it is wrong to stop at the first that does not."""
    order, count = ranking(topic), topic.random.choice(sizes(topic))
    ordered = order.sorted(pool)
    budget = sum(figure.of(row, None) for row in ordered[:count]) + topic.random.randint(1, 4)

    def taken(rows: list[Entity], slip: Slip) -> list[Entity]:
        left, found = budget, []
        for row in rows:
            if figure.of(row, slip) <= left:
                left -= figure.of(row, slip)
                found.append(row)
        return found

    if (found := taken(ordered, None)) == ordered[: len(found)]:
        raise Unfit
    words = (
        f"The total {figure.name} of those picked may be {budget} at most. Take them {order.words}. "
        "Pass over any that would bring the total above that, and pick all the others."
    )
    return Pick(words, order, taken, figure.needs)
