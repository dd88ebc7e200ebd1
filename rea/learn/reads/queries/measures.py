"""Proposal computations for a member of an envelope, starting with those that its name suggests."""

from collections.abc import Iterator, Sequence

from rea.learn.hints.paging import MEASURE_NAMES, PAGING_FILLERS
from rea.learn.reads.queries.conditions import classes
from rea.learn.reads.queries.naming import UNRELATED, closeness
from rea.rules.queries.envelopes import Aggregate, Count, Echo, Measured, Node, Scope
from rea.rules.queries.facts import MEASURES, Facts
from rea.rules.queries.fields import Field
from rea.values.exact import Json
from rea.values.words import singular, words

_SCOPES: tuple[Scope, ...] = ("matched", "held", "listed")


def suggested(name: str, value: Json, facts: Facts, fields: Sequence[Field]) -> Iterator[Node]:
    """`value` and `facts` are one example of the member, which give its type and the arguments."""
    said = [word for word in words(name) if word not in PAGING_FILLERS]
    stems = [singular(word.removeprefix("un")) for word in said]
    near = [field for field in fields if len(field.path) < 3 and closeness(stems, field) < UNRELATED]
    if name != "count" and facts.paging.roles.get(name) == "size":
        yield Measured("size")
    yield from _measures_named("".join(said) or "count")
    yield from (_echo(sent, value) for sent in facts.arguments if list(words(sent)[-1:]) == said[-1:])
    yield from _over_rows(value, near, facts)
    if type(value) is int:
        states = [
            rule for rule in classes(fields, facts.held) if set(rule.values) & set(said) and not rule.negated
        ]
        yield from (Count(rule, scope) for scope in _SCOPES for rule in states)
    if type(value) is list and {"all", "ids"} & set(said):
        yield Aggregate("list", ("id",), "matched")
    if {"first", "last", "next", "from"} & set(said):
        yield from _at_edges(near or fields[:20])
    if type(value) is int and len(said) > 1 and said[0] in ("next", "prev", "previous"):
        yield from _measures_named(said[0])
    for start in range(1, len(said)):  # a vendor's or the collection's name may come first
        yield from _measures_named("".join(said[start:]))


def others(value: Json, facts: Facts, fields: Sequence[Field]) -> Iterator[Node]:
    """Whatever else could yield a member that is seen to vary."""
    own = [field for field in fields if len(field.path) == 1]
    yield from map(Measured, MEASURES)
    yield from (_echo(sent, value) for sent in facts.arguments)
    yield from _over_rows(value, own, facts)
    yield from _at_edges(own)


def _measures_named(name: str) -> Iterator[Node]:
    return (Measured(measure) for measure, names in MEASURE_NAMES.items() if name in names)


def _echo(argument: str, value: Json) -> Echo:
    return Echo(argument, "number" if type(value) is int else "boolean" if type(value) is bool else "string")


def _over_rows(value: Json, fields: Sequence[Field], facts: Facts) -> Iterator[Node]:
    for scope in _SCOPES:
        if type(value) is list:
            yield from (Aggregate("list", field.path, scope) for field in fields if not field.many)
            yield from (Aggregate("distinct", field.path, scope) for field in fields if field.kind == "text")
        if type(value) in (int, float):
            yield from (Count(rule, scope) for rule in classes(fields, facts.held) if rule.values)
            for field in fields:
                if field.kind == "number":
                    yield from (Aggregate("sum", field.path, scope), Aggregate("max", field.path, scope))


def _at_edges(fields: Sequence[Field]) -> Iterator[Node]:
    for field in fields:
        if field.kind != "unknown":
            yield Aggregate("last", field.path, "listed")
            yield Aggregate("first", field.path, "listed")
            yield Aggregate("first", field.path, "following")
