"""Questions. Each has one answer, in a form that the prompt gives, and allows no change."""

from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from typing import TypeAlias

from msgspec import Struct

from rea.model.state import Entity
from rea.tasks.generation.choices import Unfit, one_of
from rea.tasks.generation.hard.aggregates import ENDS, aggregated
from rea.tasks.generation.hard.filters import field, is_named_after, keys_of, plain_test, role_of
from rea.tasks.generation.hard.lookups import joined, looked_up
from rea.tasks.generation.hard.phrases import Need, Topic
from rea.tasks.generation.hard.requests import Request, Work, placed
from rea.tasks.generation.hard.selections import Slip, select, with_exception
from rea.values.english import capitalised
from rea.values.exact import Json

# They come before the question, so that it is plain at which step rows are left out.
_EXCEPTIONS = (
    "take the {nouns}{which}. Then leave out those of them {test}.",
    "start from the {nouns}{which}. Of those, set aside any {test}.",
)


class Measure(Struct, frozen=True):
    """What is asked about the selected rows."""

    asking: str  # with `{nouns}` and `{which}`
    form: str
    of: Callable[[list[Entity]], Json]  # None where there is no one answer
    needs: tuple[Need, ...] = ()
    sizes: range = range(3, 120)


MeasureMaker: TypeAlias = Callable[[Topic], Measure]


def question(topic: Topic) -> Request:
    random = topic.random
    measure = random.choice(_MEASURES)(topic)
    selection = select(
        topic, measure.sizes, random.choice((plain_test, looked_up, joined, aggregated, aggregated))
    )
    if len(selection.tests) == 1 or random.random() < 0.3:
        selection = with_exception(topic, selection)
    if measure.of(selection.rows()) is None:
        raise Unfit

    def work(slip: Slip) -> Work:
        return Work(answer=measure.of(selection.rows(slip)))

    def asking(nouns: str, which: str) -> str:
        return measure.asking.replace("{nouns}", nouns).replace("{which}", which)

    nouns, which = topic.table.nouns, selection.words
    if selection.exception:
        text = random.choice(_EXCEPTIONS).format(nouns=nouns, which=which, test=selection.exception.words)
        text += f" {capitalised(asking(f'remaining {nouns}', ''))}"
    else:
        text = asking(nouns, which)
    text = placed(topic, text) + selection.postscript
    text += f"\n\nChange nothing. End your reply with the line `ANSWER: {measure.form}`."
    return Request(topic, text, work, (*selection.needs, *measure.needs), selection.slips)


def _count(topic: Topic) -> Measure:
    asking = ("how many {nouns} are there{which}?", "I need the number of {nouns}{which}.")
    return Measure(topic.random.choice(asking), "<number>", len)


def _total(topic: Topic) -> Measure:
    column = one_of([column for column in topic.table.telling if column.kind == "amount"], topic.random)

    def total(rows: list[Entity]) -> Json:
        whole = sum((column.measure(row) or 0 for row in rows), Decimal(0))
        return int(whole) if whole == int(whole) else float(whole) if len(str(whole)) < 12 else None

    asking = f"what does the {field(column)} add up to, over all {{nouns}}{{which}}?"
    return Measure(asking, "<number>", total, (topic.need(column),), range(3, 80))


def _extreme(topic: Topic) -> Measure:
    table = topic.table
    column = one_of([column for column in table.telling if column.kind in ENDS], topic.random)
    is_last = topic.random.random() < 0.5

    def which(rows: list[Entity]) -> Json:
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

    def titles(rows: list[Entity]) -> Json:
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

    def commonest(rows: list[Entity]) -> Json:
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


_MEASURES: tuple[MeasureMaker, ...] = (_count, _count, _total, _total, _extreme, _titles, _commonest)
