"""Questions. Each has one answer, in a form that the prompt gives, and allows no change."""

from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from rea.model.state import Entity
from rea.tasks.generation.choices import Unfit, one_of
from rea.tasks.generation.hard.aggregates import ENDS, aggregated
from rea.tasks.generation.hard.columns import keys_of
from rea.tasks.generation.hard.figures import quantities, score
from rea.tasks.generation.hard.filters import field, is_named_after, plain_test, role_of
from rea.tasks.generation.hard.lookups import joined, looked_up
from rea.tasks.generation.hard.phrases import Need, Topic
from rea.tasks.generation.hard.requests import Request, Work, placed, with_terms
from rea.tasks.generation.hard.selections import Slip, select, with_exception
from rea.tasks.generation.hard.tallies import by_tally, member, named_groups, tally
from rea.values.english import capitalised
from rea.values.exact import Json

_FEWEST_GROUPS, _MOST_GROUPS = 3, 24
# They come before the question, so that it is plain at which step rows are left out.
_EXCEPTIONS = (
    "take the {nouns}{which}. Then leave out those of them {test}.",
    "start from the {nouns}{which}. Of those, set aside any {test}.",
)


class Measure(Struct, frozen=True):
    """What is asked about the selected rows."""

    asking: str  # with `{nouns}` and `{which}`
    form: str
    of: Callable[[list[Entity], Slip], Json]  # None where there is no one answer
    needs: tuple[Need, ...] = ()
    sizes: range = range(3, 120)
    slips: frozenset[Slip] = frozenset()


MeasureMaker: TypeAlias = Callable[[Topic], Measure]


def question(topic: Topic) -> Request:
    random = topic.random
    if random.random() < 0.25:
        return _breakdown(topic)
    measure = random.choice(_MEASURES)(topic)
    selection = select(
        topic, measure.sizes, random.choice((plain_test, looked_up, joined, aggregated, by_tally))
    )
    if len(selection.tests) == 1 or random.random() < 0.3:
        selection = with_exception(topic, selection)
    if measure.of(selection.rows(), None) is None:
        raise Unfit

    def work(slip: Slip) -> Work:
        return Work(answer=measure.of(selection.rows(slip), slip))

    def asking(nouns: str, which: str) -> str:
        return measure.asking.replace("{nouns}", nouns).replace("{which}", which)

    nouns, which = topic.table.nouns, selection.words
    if selection.exception:
        text = random.choice(_EXCEPTIONS).format(nouns=nouns, which=which, test=selection.exception.words)
        text += f" {capitalised(asking(f'remaining {nouns}', ''))}"
    else:
        text = asking(nouns, which)
    text = placed(topic, text) + selection.postscript
    needs, slips = (*selection.needs, *measure.needs), selection.slips | measure.slips
    return _asked(Request(topic, text, work, needs, slips), measure.form)


def _asked(request: Request, form: str) -> Request:
    text = f"{with_terms(request).text}\n\nChange nothing. End your reply with the line `ANSWER: {form}`."
    return replace(request, text=text)


def _breakdown(topic: Topic) -> Request:
    """The tally of every group."""
    counted = tally(topic)
    by, needs, called = counted.by, counted.needs, member(counted.by)
    names = {key: key for key in counted.totals()}
    if by.link:
        groups = named_groups(topic, by)
        names = {groups.keys[row.id]: groups.table.title_of(row) for row in groups.table.rows}
        needs, called = (*needs, Need(groups.table.scope, (groups.table.title.at,))), groups.table.title.name
        if not all(map(groups.table.is_titled, groups.table.rows)):
            raise Unfit

    def work(slip: Slip) -> Work:
        return Work(answer=sorted(f"{names[key]}: {total}" for key, total in (+counted.totals(slip)).items()))

    if not _FEWEST_GROUPS <= len(work(None).answer) <= _MOST_GROUPS:
        raise Unfit
    text = f"I need the {counted.term} of each {member(by)} that the {topic.table.nouns} have."
    text = f"{placed(topic, text)} Leave out any whose {counted.term} is 0."
    return _asked(Request(topic, text, work, needs, counted.slips), f'["<{called}>: <{counted.term}>", ...]')


def _count(topic: Topic) -> Measure:
    asking = ("how many {nouns} are there{which}?", "I need the number of {nouns}{which}.")
    return Measure(topic.random.choice(asking), "<number>", lambda rows, _: len(rows))


def _total(topic: Topic) -> Measure:
    column = one_of(quantities(topic.table), topic.random)

    def total(rows: list[Entity], _: Slip) -> Json:
        whole = sum((column.measure(row) or 0 for row in rows), Decimal(0))
        return int(whole) if whole == int(whole) else float(whole) if len(str(whole)) < 12 else None

    asking = f"what does the {field(column)} add up to, over all {{nouns}}{{which}}?"
    return Measure(asking, "<number>", total, (topic.need(column),), range(3, 80))


def _total_score(topic: Topic) -> Measure:
    figure = score(topic)

    def total(rows: list[Entity], slip: Slip) -> Json:
        return sum(figure.of(row, slip) for row in rows)

    asking = f"what is the total {figure.name} of the {{nouns}}{{which}}?"
    sizes = range(max(3, len(topic.table.rows) // 6), len(topic.table.rows))
    return Measure(asking, "<number>", total, figure.needs, sizes, figure.slips)


def _extreme(topic: Topic) -> Measure:
    table = topic.table
    column = one_of([column for column in table.telling if column.kind in ENDS], topic.random)
    is_last = topic.random.random() < 0.5

    def which(rows: list[Entity], _: Slip) -> Json:
        measured = sorted(
            ((m, row) for row in rows if (m := column.measure(row)) is not None),
            key=lambda p: p[0],
            reverse=is_last,
        )
        if (
            len(measured) < max(len(rows), 2)
            or measured[0][0] == measured[1][0]
            or not table.is_titled(measured[0][1])
        ):
            return None
        return table.title_of(measured[0][1])

    asking = f"of the {{nouns}}{{which}}, which has the {ENDS[column.kind][is_last]} {field(column)}?"
    return Measure(asking, f"<its {table.title.name}>", which, (topic.need(column, table.title),))


def _titles(topic: Topic) -> Measure:
    table = topic.table

    def titles(rows: list[Entity], _: Slip) -> Json:
        return sorted(map(table.title_of, rows)) if rows and all(map(table.is_titled, rows)) else None

    asking = topic.random.choice(("which are the {nouns}{which}?", "tell me all the {nouns}{which}."))
    form = f"<a JSON array with the {table.title.name} of each>"
    return Measure(asking, form, titles, (topic.need(table.title),), range(2 + (len(table.rows) > 12), 11))


def _commonest(topic: Topic) -> Measure:
    column = one_of([column for column in topic.table.telling if column.link], topic.random)
    targets = topic.tables.targets(topic.table, column)
    there = one_of(
        [table for row in list(targets.values())[:1] if (table := topic.tables.holding(row))], topic.random
    )
    if len(targets) < 5:
        raise Unfit  # It could be guessed.

    def commonest(rows: list[Entity], _: Slip) -> Json:
        counts = Counter(key for row in rows for key in keys_of(column, row)).most_common(2)
        target = targets.get(counts[0][0]) if len(counts) == 2 and counts[0][1] > counts[1][1] else None
        return (
            there.title_of(target)
            if target and there.scope.holds(target) and there.is_titled(target)
            else None
        )

    role = "" if is_named_after(column, there.noun) else f" {role_of(column)}"
    asking = f"among the {{nouns}}{{which}}, which {there.noun} occurs most often{role}?"
    needs = (topic.need(column), Need(there.scope, (there.title.at,)))
    return Measure(asking, f"<its {there.title.name}>", commonest, needs, range(5, 120))


_MEASURES: tuple[MeasureMaker, ...] = (_count, _total, _total_score, _extreme, _titles, _commonest)
