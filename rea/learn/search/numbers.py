"""Hypotheses for numbers: an input with a fixed count of decimals, or two fields combined."""

import itertools
from collections.abc import Iterator

from rea.learn.search.question import Input, Question
from rea.rules.expression import Constant, Expression
from rea.rules.inputs import Before, Own, Sent
from rea.rules.numbers import Arithmetic, Decimals, Operator, decimal_of
from rea.values import words

_MOST_OPERANDS = 12
_FEWEST_RESULTS = 3  # different ones, so that a sum is no accident
_OPERATORS: tuple[Operator, ...] = ("*", "+", "-")


def with_decimals(question: Question) -> Iterator[Expression]:
    for given in _numbers(question):
        if isinstance(given.expression, Sent) and question.is_akin(given.name):
            yield from _formats(given.expression, question)


def worked_out(question: Question) -> Iterator[Expression]:
    """Only what every recorded entity bears out is proposed."""
    value = decimal_of(question.sample.value)
    if not value or words.names_identity(question.name):
        return
    results = {decimal_of(one) for one in (*question.held, *(sample.value for sample in question.samples))}
    own = [
        g for g in _numbers(question) if isinstance(g.expression, Own) and not words.names_identity(g.name)
    ]
    if len(results - {None, 0}) < _FEWEST_RESULTS:
        return
    operands = [given for given in own if given.name != question.setting.at][:_MOST_OPERANDS]
    for (i, left), (j, right) in itertools.permutations(enumerate(operands), 2):
        for operator in _OPERATORS if i < j else _OPERATORS[2:]:
            plain = Arithmetic(left.expression, operator, right.expression)
            for rule in (plain, *_formats(plain, question)):
                if rule.fits(question.sample.value, question.sample.scope) and _is_borne_out(
                    rule, plain, question
                ):
                    yield rule
                    break


def at_a_rate(question: Question) -> Iterator[Expression]:
    """Another field times one factor for all entities, such as a tax or a unit's."""
    value = decimal_of(question.sample.value)
    results = {decimal_of(one) for one in (*question.held, *(sample.value for sample in question.samples))}
    if not value or words.names_identity(question.name) or len(results - {None, 0}) <= _FEWEST_RESULTS:
        return
    for given in _numbers(question):
        base = decimal_of(given.value)
        if base and isinstance(given.expression, Own) and not words.names_identity(given.name):
            rates = dict.fromkeys(float(round(value / base, places)) for places in (2, 3, 4))
            for rate in (rate for rate in rates if rate not in (0, 1)):
                plain = Arithmetic(given.expression, "*", Constant(rate))
                formats = (*_formats(plain, question), plain)
                yield from (rule for rule in formats if _is_borne_out(rule, plain, question))


def moved_by_input(question: Question) -> Iterator[Expression]:
    """A stock or a balance, to which a call adds an amount or from which it takes one."""
    numbers = _numbers(question)
    if any(given.expression == Before() for given in numbers):
        for given in numbers:
            if isinstance(given.expression, Sent) and not words.names_identity(given.name):
                for operator in _OPERATORS[1:] if decimal_of(given.value) else ():
                    plain = Arithmetic(Before(), operator, given.expression)
                    yield from (plain, *_formats(plain, question))


def _is_borne_out(rule: Expression, plain: Arithmetic, question: Question) -> bool:
    """An operand that is always 0 or 1 makes a copy look like a sum or a product."""
    population, at = question.setting.population, question.setting.at
    scopes = [*population.scopes, *(sample.scope for sample in question.samples)]
    is_idle = any(
        all(decimal_of(side.produce(s)) in (0, 1, None) for s in scopes) for side in plain.operands()
    )
    return not is_idle and population.support(rule, at) in (None, 1)


def _numbers(question: Question) -> list[Input]:
    is_number = decimal_of(question.sample.value) is not None
    return [given for given in question.inputs if is_number and decimal_of(given.value) is not None]


def _formats(number: Expression, question: Question) -> Iterator[Expression]:
    value = question.sample.value
    if type(value) is str and "." in value:
        yield Decimals(number, len(value.partition(".")[2]))
    elif type(value) is float:
        yield Decimals(number, 2, as_text=False)
