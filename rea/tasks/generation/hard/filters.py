"""Tests of a row by its own values: `whose state is "open"`. Each is made to hold for one row, its pivot."""

import operator
import re
from collections.abc import Callable
from decimal import Decimal
from typing import TypeAlias

from msgspec import Struct

from rea.model.state import Entity
from rea.tasks.generation.choices import Unfit, one_of
from rea.tasks.generation.hard.columns import Column, keys_of
from rea.tasks.generation.hard.invention import DAY
from rea.tasks.generation.hard.phrases import Need, Topic
from rea.tasks.generation.wording import as_noun
from rea.values import clocks
from rea.values.clocks import ClockFormat
from rea.values.english import is_plural, literal, one
from rea.values.exact import Json

Predicate: TypeAlias = Callable[[Entity], bool]

_DATE = ClockFormat("date")
_PARTICIPLE = re.compile(r"\w{2,}[^e]ed|born|built|done|due|made|paid|read|seen|sent|sold|spent")


class Test(Struct, frozen=True):
    words: str  # that may follow a noun, singular or plural
    holds: Predicate
    at: str  # the column that it is about
    needs: tuple[Need, ...]
    mistaken: Predicate | None = None  # what it becomes if a row that it names is taken for its lookalike
    is_negated: bool = False
    estimated: Predicate | None = None  # what it becomes if a total that it rests on is out by one

    @property
    def clause(self) -> str:
        """The words on their own: `its state is "open"`."""
        first, rest = self.words.split(" ", 1)
        return {"whose": f"its {rest}", "with": f"it has {rest}"}.get(first, f"it is {self.words}")


def field(column: Column) -> str:
    """A name that cannot be the subject of "is", as "born" and "slots" cannot, is quoted as a field."""
    last = column.name.split()[-1]
    is_odd = _PARTICIPLE.fullmatch(last) or (is_plural(last) and not column.is_many)
    return f'"{column.name}" field' if is_odd else as_noun(column.name)


def whose(column: Column) -> str:
    """`whose state is`, `whose labels are`."""
    is_many = column.is_many and is_plural(field(column).split()[-1])
    return f"whose {field(column)} {'are' if is_many else 'is'}"


def is_named_after(column: Column, noun: str) -> bool:
    """Whether a reference is called as what it names: "labels" is, and "assignee" is not."""
    return one(column.name).split()[-1] == noun.split()[-1]


def role_of(column: Column) -> str:
    """`as the assignee`, `among the reviewers`."""
    return f"{'among' if column.kind == 'references' else 'as'} the {field(column)}"


def plain_test(topic: Topic, pivot: Entity, avoiding: tuple[str, ...] = ()) -> Test:
    columns = [column for column in topic.table.telling if column.at not in avoiding]
    if not columns or (len(columns) < 3 and topic.random.random() < 0.3):  # A text may have another word.
        columns = [column for column in topic.table.telling if column.kind == "text"]
    if not columns:
        raise Unfit
    column = topic.random.choices(columns, [1 if c.kind == "text" else 4 for c in columns])[0]
    value = column.of(pivot)
    if value is None:
        words = f"{whose(column)} {'empty' if column.kind in ('tags', 'references', 'text') else 'not set'}"
        return Test(words, lambda row: column.of(row) is None, column.at, (topic.need(column),))
    return _BY_KIND[column.kind](topic, column, value)


def equals(topic: Topic, column: Column, value: Json) -> Test:
    if type(value) is bool:
        words = f'whose "{column.name}" flag is {literal(value)}'
    else:
        words = f"{whose(column)} {literal(value)}"
    return Test(words, lambda row: column.of(row) == value, column.at, (topic.need(column),))


def _category(topic: Topic, column: Column, value: Json) -> Test:
    held = [column.of(row) for row in topic.table.rows]
    others, needs = [other for other in dict.fromkeys(held) if other != value], (topic.need(column),)
    # Whether "is not" takes in a row that has no value is a matter of taste.
    if len(others) < 2 or None in others or topic.random.random() < 0.65:
        return equals(topic, column, value)
    other = topic.random.choice(others)
    if topic.random.random() < 0.5:
        words = f"{whose(column)} not {literal(other)}"
        return Test(words, lambda row: column.of(row) != other, column.at, needs, is_negated=True)
    words = f"{whose(column)} either {literal(other)} or {literal(value)}"
    return Test(words, lambda row: column.of(row) in (value, other), column.at, needs)


def compared(column: Column, is_above: bool, limit: Decimal | None) -> Predicate:
    compare = operator.gt if is_above else operator.lt
    return lambda row: limit is not None and (own := column.measure(row)) is not None and compare(own, limit)


def _amount(topic: Topic, column: Column, value: Json) -> Test:
    other = one_of([row for row in topic.table.rows if column.of(row) not in (None, value)], topic.random)
    limit = Decimal(str(column.of(other)))
    is_above = Decimal(str(value)) > limit
    relation = topic.random.choice(("above", "more than") if is_above else ("below", "less than"))
    return Test(
        f"{whose(column)} {relation} {limit}",
        compared(column, is_above, limit),
        column.at,
        (topic.need(column),),
    )


def _date(topic: Topic, column: Column, value: Json) -> Test:
    """No row falls on the day itself, so it does not matter at which hour the day is taken to begin."""
    own = clocks.read(value, dates=True)
    assert own
    is_after = topic.random.random() < 0.5
    taken = {int(instant // DAY) for row in topic.table.rows if (instant := column.measure(row)) is not None}
    days = (own.instant // DAY + (-step if is_after else step) for step in range(1, 60))
    # A date with no time of day is on one side or the other, and "after" leaves out the day itself.
    day = one_of([day for day in days if own.format.kind == "date" or day not in taken], topic.random)
    words = f"{whose(column)} {'after' if is_after else 'before'} {clocks.write(day * DAY, _DATE)}"
    if own.format.zone.strip("Z+:0") or not any(day < other for other in taken):
        raise Unfit
    return Test(words, compared(column, is_after, Decimal(day * DAY)), column.at, (topic.need(column),))


def _text(topic: Topic, column: Column, value: Json) -> Test:
    """The same rows pass whether or not case counts, and whether or not the word must stand alone."""
    word = one_of(re.findall(r"(?<![^\W_])[A-Za-z]{4,}(?![^\W_])", value), topic.random)
    alone = re.compile(rf"(?i)(?<![^\W_]){word}(?![^\W_])")
    texts = [column.of(row) or "" for row in topic.table.rows]
    if any(word.lower() in text.lower() and not (word in text and alone.search(text)) for text in texts):
        raise Unfit
    words = f"whose {field(column)} contains {literal(word)}"
    return Test(words, lambda row: word in (column.of(row) or ""), column.at, (topic.need(column),))


def _including(column: Column) -> str:
    return f"whose {field(column)} {'include' if whose(column).endswith('are') else 'includes'}"


def _tags(topic: Topic, column: Column, value: Json) -> Test:
    tag = topic.random.choice(value)
    words = f"{_including(column)} {literal(tag)}"
    return Test(words, lambda row: tag in (column.of(row) or ()), column.at, (topic.need(column),))


def naming(topic: Topic, column: Column, target: Entity | None) -> Predicate | None:
    keys = [key for key, row in topic.tables.targets(topic.table, column).items() if row is target]
    return (lambda row: keys[0] in keys_of(column, row)) if keys else None


def _reference(topic: Topic, column: Column, value: Json) -> Test:
    targets = topic.tables.targets(topic.table, column)
    target = topic.to_name(
        [targets[key] for key in (value if type(value) is list else [value]) if key in targets]
    )
    phrase, holds = topic.mention(target, role=column.name), naming(topic, column, target)
    assert holds
    words = f"{_including(column) if column.kind == 'references' else whose(column)} {phrase.words}"
    needs = (topic.need(column), *phrase.needs)
    return Test(words, holds, column.at, needs, naming(topic, column, topic.lookalike(target)))


_BY_KIND: dict[str, Callable[[Topic, Column, Json], Test]] = {
    "category": _category,
    "amount": _amount,
    "date": _date,
    "text": _text,
    "tags": _tags,
    "reference": _reference,
    "references": _reference,
}
