"""Hypotheses for running numbers: `INV-00042`, the twelfth issue of its project, `WEB-12`."""

import re
from collections.abc import Iterable, Iterator

from rea.learn.hints.fields import NUMBERING_WORDS
from rea.learn.search.question import Question
from rea.rules.expression import Constant, Expression
from rea.rules.generated import number_in, numbered_like
from rea.rules.inputs import Own
from rea.rules.references import Related
from rea.rules.series import NextInSeries, Series
from rea.rules.structures import Table, case_of
from rea.rules.templates import Joined
from rea.values import exact, pointers, words
from rea.values.exact import JsonObject

_CODE = re.compile(r"(\S*?[^\s\d]|)(\d{1,18})", re.ASCII)


def running_number(question: Question) -> Iterator[Expression]:
    value, setting = question.sample.value, question.setting
    if not setting.creating or setting.in_reply or setting.at != pointers.join([question.sample.scope.name]):
        return
    if setting.population.link(question.name):
        return
    if type(value) is int:
        yield from _for_each_parent(question, width=0)
    elif type(value) is str and (code := _CODE.fullmatch(value)):
        prefix, digits = code.groups()
        for number in _for_each_parent(question, width=len(digits) if digits[0] == "0" else 1):
            yield from (Joined((*start, number)) for start in _starts(prefix, question))
        if any(type(held) is str and held.rstrip("0123456789") == prefix for held in question.held):
            yield numbered_like(value)
    if type(value) is str and number_in(value) is not None:
        yield from _for_each_kind(question)


def _for_each_kind(question: Question) -> Iterator[Expression]:
    """`INV-0007` and `QUO-0002`: each kind has its prefix, and the kinds count apart or together."""
    name, population = question.sample.scope.name, question.setting.population
    rows = [*population.initial, *(sample.scope.fields for sample in question.samples)]
    for kind in (field for field in question.setting.own if population.choices(field)):
        numbered = [row for row in rows if kind in row and number_in(row.get(name)) is not None]
        forms = {case_of(row[kind]): numbered_like(row[name]) for row in numbered}
        is_regular = all(forms[case_of(row[kind])] == numbered_like(row[name]) for row in numbered)
        if is_regular and len(set(forms.values())) > 1:
            at = pointers.join([kind])
            counted = {
                case: Joined((Constant(form.prefix), NextInSeries(Series(name, per=at), 1, form.width or 1)))
                for case, form in forms.items()
            }
            yield from (Table(Own(at), dict(counted)), Table(Own(at), dict(forms)))


def _for_each_parent(question: Question, width: int) -> Iterator[NextInSeries]:
    name, population = question.sample.scope.name, question.setting.population
    for link in filter(None, map(population.link, question.setting.own)):
        per = pointers.join(filter(None, [link.field, link.member]))
        if not link.many and (least := _first_number(name, per, question)) is not None:
            for reuses in (False, True):
                yield NextInSeries(Series(name, per=per), least, width, reuses)


def _first_number(name: str, per: str, question: Question) -> int | None:
    """Where each parent's numbers start; None unless they differ within a parent and recur across them."""

    def numbered(rows: Iterable[JsonObject]) -> list[tuple[str, int]]:
        places = ((pointers.get(row, per), number_in(row.get(name))) for row in rows)
        return [(exact.spell(at), n) for at, n in places if at is not pointers.ABSENT and n is not None]

    initial = numbered(question.setting.population.initial)
    pairs = {*initial, *numbered(sample.scope.fields for sample in question.samples)}
    numbers = {number for _, number in pairs}
    is_telling = len(set(initial)) == len(initial) or not NUMBERING_WORDS.isdisjoint(words.words(name))
    return min(*numbers, 1) if is_telling and 1 < len(numbers) < len(pairs) else None


def _starts(prefix: str, question: Question) -> Iterator[tuple[Expression, ...]]:
    """The text before the number: a value of the parent, such as its code, and what stands around that."""
    for related, fields in question.named:
        for name, value in fields.items():
            if isinstance(related.of, Own) and type(value) is str and value and value in prefix:
                before, _, after = prefix.partition(value)
                code = Related(related.of, related.type, related.key, pointers.join([name]))
                yield tuple(
                    part for part in (Constant(before), code, Constant(after)) if part != Constant("")
                )
    if all(type(held) is str and held.rstrip("0123456789") == prefix for held in question.held):
        yield (Constant(prefix),) if prefix else ()
