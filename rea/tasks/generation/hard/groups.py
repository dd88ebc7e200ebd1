"""Requests about two tables at once: groups, such as milestones, and the rows that belong to them."""

from functools import partial

from rea.model.state import Entity
from rea.tasks.generation.choices import Unfit, one_of
from rea.tasks.generation.hard.changes import MOST_CHANGED
from rea.tasks.generation.hard.columns import keys_of
from rea.tasks.generation.hard.computations import any_edit, noting
from rea.tasks.generation.hard.figures import Figure
from rea.tasks.generation.hard.filters import is_named_after, role_of
from rea.tasks.generation.hard.phrases import Topic
from rea.tasks.generation.hard.requests import Request, Work, move_of, placed, slips_of
from rea.tasks.generation.hard.selections import Selection, Slip, many_rows, select
from rea.tasks.generation.hard.tallies import Groups, Tally, member, named_groups, of_group, tally
from rea.values.english import capitalised, with_article


def _tallied(topic: Topic) -> tuple[Tally, Groups]:
    by = one_of([column for column in topic.table.groupings if column.link], topic.random)
    groups = named_groups(topic, by)
    if groups.table is topic.table:
        raise Unfit
    return tally(topic, by, groups.table.noun), groups


def rollup(topic: Topic) -> Request:
    """Each group is given a number that is worked out from its rows."""
    counted, groups = _tallied(topic)
    above = topic.about(groups.table)
    chosen, totals = many_rows(above), {slip: counted.totals(slip) for slip in (None, *counted.slips)}

    def total(row: Entity, slip: Slip) -> int:
        return totals.get(slip, totals[None])[groups.keys[row.id]]

    edit, mover = noting(above, Figure(counted.term, total, counted.needs))

    def work(slip: Slip) -> Work:
        return Work(list(map(mover(slip), chosen.rows(slip))))

    if len(chosen.rows()) > MOST_CHANGED or len({total(row, None) for row in chosen.rows()}) < 3:
        raise Unfit
    text = placed(above, f"{edit.done_to(f'every {groups.table.noun}{chosen.words}')}.") + chosen.postscript
    return Request(above, text, work, (*chosen.needs, *edit.needs), chosen.slips | counted.slips)


def cascade(topic: Topic) -> Request:
    """Some groups are changed, and so are rows of theirs. Which rows depends on which groups."""
    counted, groups = _tallied(topic)
    by, table, above = counted.by, topic.table, topic.about(groups.table)
    chosen = select(above, range(1, len(groups.table.rows) // 2 + 1), partial(of_group, counted, groups))

    def keys(slip: Slip) -> set[str]:
        return {groups.keys[row.id] for row in chosen.rows(slip)}

    within = [row for row in table.rows if keys(None).intersection(keys_of(by, row))]
    is_few = len(within) <= MOST_CHANGED
    members = Selection(table, ()) if is_few else select(topic, range(3, MOST_CHANGED), among=within)
    outer, inner = any_edit(above), any_edit(topic)
    if chosen.is_listed or members.is_listed or not (within and outer.changes_any(chosen.rows())):
        raise Unfit

    def work(slip: Slip) -> Work:
        named = keys(slip)
        rows = [row for row in members.rows(slip) if named.intersection(keys_of(by, row))]
        if slip is None and not inner.changes_any(rows):
            raise Unfit
        moves = [move_of(inner, row, slip) for row in rows]
        return Work([*moves, *(move_of(outer, row, slip) for row in chosen.rows(slip))])

    noun = groups.table.noun
    having = f"such {with_article(noun)}" + ("" if is_named_after(by, noun) else f" {role_of(by)}")
    text = placed(above, f"{outer.done_to(f'every {noun}{chosen.words}')}.") + chosen.postscript
    regardless = f"whether or not that {member(by)} needed any change"
    text += " " + placed(topic, f"also take the {table.nouns} that have {having}, {regardless}.")
    text += f" {capitalised(inner.done_to(f'each of them{members.words}'))}.{members.postscript}"
    needs = (*chosen.needs, *members.needs, *outer.needs, *inner.needs)
    return Request(topic, text, work, needs, chosen.slips | members.slips | slips_of(outer, inner))
