"""Requests for changes: a selection and an edit, with what makes each kind hard."""

from rea.tasks.generation.choices import Unfit
from rea.tasks.generation.hard.aggregates import aggregated
from rea.tasks.generation.hard.computations import any_edit, computed, copied, scored
from rea.tasks.generation.hard.filters import plain_test
from rea.tasks.generation.hard.forks import fork_for
from rea.tasks.generation.hard.lookups import joined, looked_up
from rea.tasks.generation.hard.phrases import Topic
from rea.tasks.generation.hard.requests import (
    Request,
    Work,
    editing,
    excepting,
    move_of,
    placed,
    slips_of,
)
from rea.tasks.generation.hard.selections import Selection, Slip, TestMaker, select, with_exception
from rea.tasks.generation.hard.tallies import by_tally

MOST_CHANGED = 20


def sizes(topic: Topic, extra: int = 0) -> range:
    """How many rows to change: the more, the less there is to read."""
    table = topic.table
    fewest = min(max(3, 8 - len(table.listing.pages)), max(2, len(table.rows) // 3))
    if len(table.rows) <= MOST_CHANGED and topic.random.random() < 0.3:
        fewest = 2  # Few tests may fit more rows of a small table. Such a request can be joined with others.
    return range(fewest + extra, MOST_CHANGED + extra + 1)


def some_rows(topic: Topic, first: TestMaker | None = None, *, excepted: float = 0.25) -> Selection:
    weighing = topic.random.choice((plain_test, aggregated, by_tally, by_tally))
    first, second = (first, None if weighing is plain_test else weighing) if first else (weighing, None)
    if topic.random.random() >= excepted:
        return select(topic, sizes(topic), first, second)
    return with_exception(topic, select(topic, sizes(topic, 1 + len(topic.table.rows) // 150), first, second))


def tested(selection: Selection) -> tuple[str, ...]:
    return tuple(test.at for test in selection.all_tests)


def plain(topic: Topic) -> Request:
    return editing(topic, some_rows(topic, excepted=0), any_edit(topic))


def bulk(topic: Topic) -> Request:
    return editing(topic, some_rows(topic, excepted=1), any_edit(topic))


def lookup(topic: Topic) -> Request:
    if topic.random.random() < 0.5:
        return editing(topic, some_rows(topic, looked_up), any_edit(topic))
    selection = some_rows(topic)
    return editing(topic, selection, copied(topic, ()))


def compute(topic: Topic) -> Request:
    edit = topic.random.choice((computed, computed, scored))(topic)
    return editing(topic, some_rows(topic), edit)


def join(topic: Topic) -> Request:
    return editing(topic, some_rows(topic, joined), any_edit(topic))


def condition(topic: Topic) -> Request:
    """What is done depends on each row, or on a count."""
    if topic.random.random() < 0.35:
        return _by_count(topic)
    selection = some_rows(topic)
    fork = fork_for(topic, selection.rows(), tested(selection))
    table = topic.table
    opening = topic.random.choice(
        ("the {nouns}{which} need sorting out.", "please deal with the {nouns}{which}.")
    )
    text = placed(topic, opening.format(nouns=table.nouns, which=selection.words))
    text += f"{excepting(topic, selection)} {fork.words(table.noun, among_them=True)}{selection.postscript}"
    needs = (*selection.needs, *fork.needs)
    return Request(topic, text, fork.work(selection), needs, selection.slips | fork.slips, selection)


def _by_count(topic: Topic) -> Request:
    """The limit is the count itself or one less, so that only an exact count settles it."""
    table, counted = topic.table, select(topic, range(2, len(topic.table.rows)))
    limit = len(counted.rows()) - topic.random.randint(0, 1)
    branches = [(select(topic, sizes(topic)), any_edit(topic)) for _ in range(2)]
    (first, then), (second, otherwise) = branches
    if first.rows() == second.rows() or not all(edit.changes_any(one.rows()) for one, edit in branches):
        raise Unfit
    if any(one.is_listed or one.postscript != counted.postscript for one in (counted, first, second)):
        raise Unfit  # One postscript has to do for all three.

    def work(slip: Slip) -> Work:
        selection, edit = branches[len(counted.rows(slip)) <= limit]
        return Work([move_of(edit, row, slip) for row in selection.rows(slip)])

    text = placed(topic, f"what is to be done depends on how many {table.nouns} there are{counted.words}.")
    text += f" If there are more than {limit} now, then {then.done_to(f'every {table.noun}{first.words}')}."
    text += f" If not, then {otherwise.done_to(f'every {table.noun}{second.words}')}.{counted.postscript}"
    needs = (*counted.needs, *first.needs, *second.needs, *then.needs, *otherwise.needs)
    selection, edit = branches[len(counted.rows()) <= limit]
    return Request(topic, text, work, needs, selection.slips | slips_of(edit))
