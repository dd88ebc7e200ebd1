"""Rules for lists inside an entity, such as an invoice's lines: one for all elements, and sums over them."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

from rea.learn.search.question import Question, Setting
from rea.learn.search.samples import Sample
from rea.rules.expression import Expression, constant
from rea.rules.generated import number_in
from rea.rules.inputs import Item, Own, Sent
from rea.rules.numbers import Arithmetic, Decimals, Total, decimal_of
from rea.rules.references import Related
from rea.rules.series import NextInSeries, Series
from rea.rules.structures import Each, Except, Members, case_of
from rea.rules.transforms import Transform
from rea.rules.untested import Assumption, Unknown, may_be_unknown
from rea.values import exact, pointers, words
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

Explain: TypeAlias = Callable[[Setting, Sequence[Sample]], Expression | None]  # never gives a constant

_MOST_OPERANDS = 6
_DEFAULTS: tuple[Json, ...] = (ABSENT, None, "", [], {}, 0, 1)  # and so both flags


def element_by_element(question: Question, explain: Explain) -> Iterator[Expression]:
    listed = question.sample.value
    if type(listed) is not list or not listed:
        return
    inner = replace(question.setting, at=f"{question.setting.at}/0")
    for given in question.inputs:
        if type(given.value) is not list or len(given.value) != len(listed):
            continue
        if not question.name and all(type(s.value) is list and len(s.value) == 1 for s in question.samples):
            continue  # An answer of one row is not a row for each element of some list that had one.
        for source in (given.expression, Transform(given.expression, "sorted")):
            elements = list(_elements(question, given.expression, source))
            are_rows = all(type(one.value) is type(one.scope.item) is dict for one in elements)
            if are_rows and not any(map(_keeps_a_value, elements)):
                continue  # Two lists are often of one length by chance.
            becomes = _row(inner, elements, explain) if are_rows else explain(inner, elements)
            becomes = becomes or _named_row(elements)
            if becomes and any(isinstance(part, Item) for part in becomes.walk()):
                yield _each(source, becomes, [one.scope.item for one in elements] if are_rows else [])
        yield from _copies_by_name(question, given.expression, inner, explain)


def _copies_by_name(
    question: Question, ids: Expression, inner: Setting, explain: Explain
) -> Iterator[Expression]:
    """Ids that are stored as copies of their entities, in the order of those entities' names."""
    elements = [
        sample.at(row, item=row["id"])
        for sample in question.samples
        for row in (sample.value if type(sample.value) is list else ())
        if type(row) is dict and "name" in row and "id" in row
    ]
    if elements and isinstance(becomes := explain(inner, elements), Related):
        yield Transform(_each(ids, becomes, []), "by-name")


def _keeps_a_value(row: Sample) -> bool:
    given, made = (
        {exact.spell(v) for _, v in pointers.leaves(one) if v} for one in (row.scope.item, row.value)
    )
    return not given.isdisjoint(made)


def _named_row(elements: Sequence[Sample]) -> Expression | None:
    """A name that is sent plainly comes back in an object, such as a tag, of which no more is known."""
    if not all(type(one.value) is dict and type(one.scope.item) is str for one in elements):
        return None
    members = {
        name: Item() if all(one.value.get(name) == one.scope.item for one in elements) else Unknown()
        for name in elements[0].value
    }
    return Members(dict(members))


def _each(source: Expression, becomes: Expression, sent: Sequence[JsonObject]) -> Each:
    if not sent or not isinstance(becomes, Members):
        return Each(source, becomes)
    takes = tuple(dict.fromkeys(name for row in sent for name in row))
    expects = (name for name in takes if name in becomes.members and all(name in row for row in sent))
    return Each(source, becomes, takes, tuple(expects))


def _elements(question: Question, unsorted: Expression, source: Expression) -> Iterator[Sample]:
    for sample in question.samples:
        if type(sample.value) is list and type(unsorted.produce(sample.scope)) is list:
            pairs = zip(source.produce(sample.scope), sample.value, strict=False)
            for position, (item, value) in enumerate(pairs):
                yield sample.at(value, item=item, earlier=sample.value[:position])


def _row(setting: Setting, rows: Sequence[Sample], explain: Explain) -> Expression | None:
    """A member that no rule explains is unknown, and the rest of the row stands."""
    if all(exact.same(row.value, row.scope.item) for row in rows):
        return Item()
    id_field = setting.population.id_field
    if id_field not in setting.own:
        if setting.creating:
            return None  # A row may repeat the new entity's id, which a later round can read.
        setting = replace(setting, own=(*setting.own, id_field))
    members = {}
    for name in dict.fromkeys(name for row in rows for name in row.value):
        at = pointers.join([name])
        samples = [row.at(row.value.get(name, ABSENT)) for row in rows]
        members[name] = _member(replace(setting, at=setting.at + at), name, samples, explain)
    for name in [name for name, rule in members.items() if rule == Unknown()]:
        members[name] = _from_other_members(name, members, rows) or Unknown()
    is_stored = any(Item(pointers.join([name])) in rule.walk() for name, rule in members.items())
    return Members(members) if is_stored else explain(setting, rows)


def _from_other_members(
    name: str, members: dict[str, Expression], rows: Sequence[Sample]
) -> Expression | None:
    """A product, such as of a quantity that was sent and a price that was looked up."""
    shown = rows[0].value
    amounts = (members[amount.pointer[1:]] for amount in _amounts(shown) if amount.pointer[1:] in members)
    known = [rule for rule in amounts if not may_be_unknown(rule) and not rule.is_generated()]
    for left, right in itertools.combinations(known, 2) if not words.names_identity(name) else ():
        product = Arithmetic(left, "*", right)
        for rule in (product, *_formats(product, shown.get(name))):
            if all(rule.fits(row.value.get(name, ABSENT), row.scope) for row in rows):
                return rule
    return None


def _member(setting: Setting, name: str, samples: Sequence[Sample], explain: Explain) -> Expression:
    """One rule for the rows that were sent the member, and another for those that were not."""
    sent, unsent = ([s for s in samples if (name in s.scope.item) is was] for was in (True, False))
    usually, otherwise = (_value(setting, name, part, explain) if part else None for part in (sent, unsent))
    if usually and otherwise:
        return Except(usually, Item(pointers.join([name])), {case_of(ABSENT): otherwise})
    return usually or otherwise or Unknown()


def _value(setting: Setting, name: str, samples: Sequence[Sample], explain: Explain) -> Expression:
    def fits(rule: Expression) -> bool:
        return all(rule.fits(sample.value, sample.scope) for sample in samples)

    question, as_sent = Question(setting, samples), Item(pointers.join([name]))
    if name in samples[0].scope.item:
        if found := next(filter(fits, (as_sent, *_formats(as_sent, question.sample.value))), None):
            return found
    elif name.lower() == "id" and type(question.sample.value) is int:
        return next(filter(fits, _row_numbers(setting, name, samples)), Unknown())
    if found := explain(setting, samples):
        return found
    value = question.sample.value
    if question.varies or name in samples[0].scope.item:
        return Unknown()
    if question.held and all(exact.same(held, value) for held in question.held):
        return constant(value)
    is_default = value in _DEFAULTS or (len(samples) > 2 and not words.names_identity(name))
    return Assumption(constant(value), "blank seen once") if is_default else Unknown()


def _row_numbers(setting: Setting, name: str, samples: Sequence[Sample]) -> Iterator[Expression]:
    series = Series(samples[0].scope.name, name)
    yield NextInSeries(series)
    if setting.creating and len(samples) > 1:
        # Rows that no read showed have taken the numbers below the first that was given.
        yield NextInSeries(series, least=number_in(samples[0].value) or 1)


def _amounts(row: Json) -> list[Item]:
    members = row.items() if type(row) is dict else ()
    names = (n for n, value in members if decimal_of(value) is not None and not words.names_identity(n))
    return [Item(pointers.join([name])) for name in names][:_MOST_OPERANDS]


def _products(row: Json) -> list[Expression]:
    return [Arithmetic(a, "*", b) for a, b in itertools.combinations(_amounts(row), 2)]


def _formats(number: Expression, value: Json) -> Iterator[Expression]:
    if type(value) is str and "." in value and decimal_of(value) is not None:
        yield Decimals(number, len(value.partition(".")[2]))
    elif type(value) is float:
        yield Decimals(number, 2, as_text=False)


def summed(question: Question) -> Iterator[Expression]:
    """A total over rows. One row's amount is no evidence of a sum, so two results or two rows are needed."""
    value = question.sample.value
    if not decimal_of(value) or words.names_identity(question.name):
        return
    for given in question.inputs:
        if isinstance(given.expression, Own | Sent) and type(given.value) is list and given.value:
            is_borne_out = question.varies or len(given.value) > 1
            for term in (*_amounts(given.value[0]), *_products(given.value[0])) if is_borne_out else ():
                total = Total(given.expression, term)
                yield from (total, *_formats(total, value))
