"""The body members that a write accepts."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.hints.fields import is_naming
from rea.learn.recordings.timeline import Event
from rea.learn.search.samples import Population, Sample
from rea.model.plans import FieldRule, Member, WritePlan
from rea.rules.inputs import Sent
from rea.values import exact, pointers
from rea.values.exact import Json

_NOT_BLANK = r"(?s).*\S.*"
EMPTY: tuple[Json, ...] = (None, "", [], {})


def recorded_values(name: str, calls: Sequence[Sample]) -> tuple[Json, ...]:
    sent = (call.scope.body[name] for call in calls if name in call.scope.body)
    return tuple({exact.canonical(value): value for value in sent}.values())


def echo_of(name: str, rules: Sequence[FieldRule]) -> FieldRule | None:
    return next((rule for rule in rules if rule.value == Sent(pointers.join([name])) and not rule.view), None)


def member_of(
    name: str, samples: Sequence[Sample], rules: Sequence[FieldRule], population: Population
) -> Member:
    sent = [sample.scope.body[name] for sample in samples if name in sample.scope.body]
    return member_for(name, sent, rules, population)


def member_for(name: str, sent: Sequence[Json], rules: Sequence[FieldRule], population: Population) -> Member:
    echo = echo_of(name, rules)
    held = [row[echo.field] for row in population.rows if row.get(echo.field) is not None] if echo else []
    known = [*sent, *held]
    link = population.link(echo.field) if echo else None
    link = None if link and link.member else link
    choices = population.choices(echo.field, sent) if echo and link is None and None not in sent else []
    elements = [e for value in known for e in value] if all(type(value) is list for value in known) else []
    return Member(
        types=tuple(dict.fromkeys(map(exact.kind_of, known))),
        example=next((value for value in sent if value not in EMPTY), sent[0]),
        choices=() if choices == [False, True] else tuple(choices),
        element_types=tuple(dict.fromkeys(map(exact.kind_of, elements))),
        refers_to=(link.target, link.key) if link else None,
        pattern=_pattern(known) or (_NOT_BLANK if is_naming(name) and "" not in known else ""),
    )


def _pattern(values: Sequence[Json]) -> str:
    """Dates, and colours: text of which any application checks the form."""
    for pattern in (r"\d{4}-\d\d-\d\d", r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*", r"#[0-9a-fA-F]{6}"):
        if all(type(value) is str and re.fullmatch(pattern, value) for value in values if value is not None):
            return pattern
    return ""


def with_query(plan: WritePlan, calls: Sequence[Event]) -> WritePlan:
    """A write's query is served only as it was recorded, unless it names the target."""
    values: dict[str, list[str]] = {}
    for event in calls:
        for name, value in event.request.query:
            values.setdefault(name, []).append(value)
    query = {name: tuple(dict.fromkeys(seen)) for name, seen in values.items()}
    required = tuple(name for name in query if all(name in dict(event.request.query) for event in calls))
    return replace(plan, query=query | plan.query, required_query=required)
