"""Requests for changes: a selection and an edit, with what makes each kind hard."""

from rea.tasks.generation.choices import Unfit
from rea.tasks.generation.hard.computations import computed, copied
from rea.tasks.generation.hard.edits import plain_edit
from rea.tasks.generation.hard.filters import plain_test
from rea.tasks.generation.hard.forks import fork_for
from rea.tasks.generation.hard.lookups import joined, looked_up
from rea.tasks.generation.hard.phrases import Topic, there
from rea.tasks.generation.hard.requests import (
    Request,
    Work,
    editing,
    excepting,
    move_of,
    ordering,
    placed,
    slips_of,
)
from rea.tasks.generation.hard.selections import Selection, Slip, TestMaker, select, with_exception

_MOST_CHANGED = 12


def sizes(topic: Topic, extra: int = 0) -> range:
    """How many rows to change: the more, the less there is to read."""
    table = topic.table
    fewest = min(max(3, 8 - len(table.listing.pages)), max(2, len(table.rows) // 3))
    return range(fewest + extra, _MOST_CHANGED + extra + 1)


def some_rows(topic: Topic, first: TestMaker = plain_test, *, excepted: float = 0.25) -> Selection:
    if topic.random.random() >= excepted:
        return select(topic, sizes(topic), first)
    return with_exception(topic, select(topic, sizes(topic, 1 + len(topic.table.rows) // 150), first))


def tested(selection: Selection) -> tuple[str, ...]:
    return tuple(test.at for test in selection.all_tests)


def bulk(topic: Topic) -> Request:
    return editing(topic, some_rows(topic, excepted=1), plain_edit(topic))


def lookup(topic: Topic) -> Request:
    if topic.random.random() < 0.5:
        return editing(topic, some_rows(topic, looked_up), plain_edit(topic))
    selection = some_rows(topic)
    return editing(topic, selection, copied(topic, ()))


def compute(topic: Topic) -> Request:
    return editing(topic, some_rows(topic), computed(topic))


def join(topic: Topic) -> Request:
    return editing(topic, some_rows(topic, joined), plain_edit(topic))


def condition(topic: Topic) -> Request:
    """What is done depends on each row, or on a count."""
    selection = some_rows(topic)
    if topic.random.random() < 0.35:
        return _by_count(topic, selection)
    fork = fork_for(topic, selection.rows(), tested(selection))
    table = topic.table
    opening = topic.random.choice(
        ("the {nouns}{which} need sorting out.", "please deal with the {nouns}{which}.")
    )
    text = placed(topic, opening.format(nouns=table.nouns, which=selection.words))
    text += f"{excepting(topic, selection)} {fork.words(table.noun, among_them=True)}"
    needs = (*selection.needs, *fork.needs)
    return Request(topic, text, fork.work(selection), needs, selection.slips | fork.slips, selection)


def _by_count(topic: Topic, selection: Selection) -> Request:
    """The limit is the count itself or one less, so that only an exact count settles it."""
    counted = select(topic, range(2, len(topic.table.rows)))
    limit = len(counted.rows()) - topic.random.randint(0, 1)
    then, otherwise = plain_edit(topic), plain_edit(topic)
    if then.order == otherwise.order:
        raise Unfit

    def work(slip: Slip) -> Work:
        edit = then if len(counted.rows(slip)) > limit else otherwise
        return Work([move_of(edit, row, slip) for row in selection.rows(slip)])

    table, due = topic.table, then if len(counted.rows()) > limit else otherwise
    text = ordering(topic, selection, "do one of two things")
    test = f"more than {limit} {table.nouns}{there(topic)}{counted.words}"
    text += f" If before any change you count {test}, {then.order}. Otherwise, {otherwise.order}."
    needs = (*selection.needs, *counted.needs, *then.needs, *otherwise.needs)
    return Request(topic, text, work, needs, selection.slips | slips_of(due))
