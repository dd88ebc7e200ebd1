"""Proposal computations for a member of an envelope, starting with those that its name suggests."""

from collections.abc import Iterator, Sequence
from itertools import product

from rea.learn.hints.envelopes import LIST_NAMES
from rea.learn.hints.paging import MEASURE_NAMES, PAGING_FILLERS
from rea.learn.reads.queries.conditions import classes
from rea.learn.reads.queries.naming import UNRELATED, closeness
from rea.rules.queries.envelopes import Echo, Measured, PageValue
from rea.rules.queries.facts import MEASURES, Facts
from rea.rules.queries.fields import Field
from rea.rules.queries.operators import number
from rea.rules.queries.summaries import Aggregate, Count, DecimalSum, Extent, Groups
from rea.values import exact
from rea.values.exact import Json, JsonObject
from rea.values.words import names_identity, singular, words

_EXTENTS: tuple[Extent, ...] = ("matched", "held", "listed")


def suggested(name: str, value: Json, facts: Facts, fields: Sequence[Field]) -> Iterator[PageValue]:
    """`value` and `facts` are one example of the member, which give its type and the arguments."""
    said = [word for word in words(name) if word not in PAGING_FILLERS]
    stems = [singular(word.removeprefix("un")) for word in said]
    near = [field for field in fields if len(field.path) < 3 and closeness(stems, field) < UNRELATED]
    if name != "count" and facts.paging.roles.get(name) == "size":
        yield Measured("size")
    yield from _measures_named("".join(said) or "count")
    yield from (_echo(sent, value) for sent in facts.arguments if list(words(sent)[-1:]) == said[-1:])
    if len(said) == 2 and said[0] in LIST_NAMES and said[1] in ("total", "count"):
        yield from _measures_named("count")
    yield from _over_rows(value, near, facts)
    if type(value) is int:
        states = [
            rule for rule in classes(fields, facts.held) if set(rule.values) & set(said) and not rule.negated
        ]
        yield from (Count(rule, scope) for scope in _EXTENTS for rule in states)
    if type(value) is list and {"all", "ids"} & set(said):
        yield Aggregate("list", ("id",), "matched")
    if {"first", "last", "next", "from"} & set(said):
        yield from _at_edges(near or fields[:20])
    if type(value) is int and len(said) > 1 and said[0] in ("next", "prev", "previous"):
        yield from _measures_named(said[0])
    for start in range(1, len(said)):  # a vendor's or the collection's name may come first
        yield from _measures_named("".join(said[start:]))


def others(value: Json, facts: Facts, fields: Sequence[Field]) -> Iterator[PageValue]:
    """Whatever else could yield a member that is seen to vary."""
    own = [field for field in fields if len(field.path) == 1]
    yield from map(Measured, MEASURES)
    yield from (_echo(sent, value) for sent in facts.arguments)
    yield from _over_rows(value, own, facts)
    yield from _at_edges(own)


def _measures_named(name: str) -> Iterator[PageValue]:
    return (Measured(measure) for measure, names in MEASURE_NAMES.items() if name in names)


def _echo(argument: str, value: Json) -> Echo:
    return Echo(argument, "number" if type(value) is int else "boolean" if type(value) is bool else "string")


def _over_rows(value: Json, fields: Sequence[Field], facts: Facts) -> Iterator[PageValue]:
    for scope in _EXTENTS:
        if type(value) is list:
            yield from (Aggregate("list", field.path, scope) for field in fields if not field.many)
            yield from (Aggregate("distinct", field.path, scope) for field in fields if field.kind == "text")
        if type(value) in (int, float):
            yield from (Count(rule, scope) for rule in classes(fields, facts.held) if rule.values)
            for field in fields:
                if field.kind == "number":
                    yield from (Aggregate(function, field.path, scope) for function in ("sum", "max", "min"))
        if type(value) is float or (type(value) is str and number(value) is not None):
            yield from _decimal_sums(value, fields, scope)


def _decimal_sums(value: float | str, fields: Sequence[Field], scope: Extent) -> Iterator[PageValue]:
    shown = len(exact.spell(value).partition(".")[2])
    as_text = type(value) is str
    for field in fields:
        if field.kind in ("number", "text") and not names_identity(field.path[-1]):
            for mean, places in product(
                (False, True), [shown] if as_text else sorted({max(shown, 2), shown})[::-1]
            ):
                yield DecimalSum(field.path, scope, places, as_text, mean)


def tallies(values: Sequence[JsonObject], fields: Sequence[Field]) -> Iterator[PageValue]:
    """For an object of numbers: the rows, counted by each field in turn."""
    counts = [count for value in values for count in value.values()]
    if not any(counts) or any(type(count) is not int for count in counts):
        return
    always = tuple(name for name in values[0] if all(name in value for value in values))
    omits_zeros = 0 not in counts and any(len(value) > len(always) for value in values)
    for scope, field in product(_EXTENTS, fields):
        if len(field.path) < 3:
            yield Groups(field.path, scope) if omits_zeros else Groups(field.path, scope, always, 0 in counts)


def _at_edges(fields: Sequence[Field]) -> Iterator[PageValue]:
    for field in fields:
        if field.kind != "unknown":
            yield Aggregate("last", field.path, "listed")
            yield Aggregate("first", field.path, "listed")
            yield Aggregate("first", field.path, "following")
