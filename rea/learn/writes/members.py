"""The body members that a write accepts."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.hints.fields import PROSE_MEMBERS, is_naming, is_secret
from rea.learn.recordings.timeline import Event
from rea.learn.search.samples import Population, Sample
from rea.model.plans import FieldRule, Member, WritePlan
from rea.rules.expression import Scope
from rea.rules.inputs import Sent, members_read
from rea.values import exact, pointers, words
from rea.values.exact import Json

_NOT_BLANK = r"(?s).*\S.*"
_PASSING_NULL = frozenset({"echo", "copy", "transform", "reference"})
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
    member = member_for(name, sent, rules, population)
    if member.refers_to and any(_names_a_stranger(member.refers_to, name, one.scope) for one in samples):
        return replace(member, refers_to=None)  # Its targets come into being when named, as tags do.
    return member


def _names_a_stranger(target: tuple[str, str], name: str, scope: Scope) -> bool:
    sent = scope.body.get(name)
    names = (one for one in (sent if type(sent) is list else [sent]) if type(one) is str and one)
    return target[1] == "name" and any(scope.world.lookup(*target, one) is None for one in names)


def member_for(name: str, sent: Sequence[Json], rules: Sequence[FieldRule], population: Population) -> Member:
    echo = echo_of(name, rules)
    held = [row[echo.field] for row in population.rows if row.get(echo.field) is not None] if echo else []
    known = [*sent, *held]
    link = population.link(echo.field) if echo else None
    link = None if link and link.member else link
    choices = population.choices(echo.field, sent) if echo and link is None and None not in sent else []
    if all(type(choice) is str and choice.isdecimal() for choice in choices):
        choices = []  # Numbers that are spelled as text are as open as other numbers.
    elements = [e for value in known for e in value] if all(type(value) is list for value in known) else []
    storing = (rule for rule in rules if members_read(rule.value) == (name,) and rule.rule in _PASSING_NULL)
    fields = [rule.field for rule in storing if words.akin(rule.field, name) or rule.field == name]
    is_blank_in_some = any(row.get(field, "") is None for field in fields for row in population.rows)
    return Member(
        clears=is_blank_in_some and None not in sent and not choices,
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


def takes_any_value(name: str, values: Sequence[Json]) -> bool:
    """Whether a member that shows nowhere is a secret or prose, such as a reason, and so selects nothing."""
    if not all(type(value) is str for value in values):
        return is_secret(name)
    are_sentences = len(set(values)) > 1 and all(value.count(" ") > 1 for value in values)
    return are_sentences or bool(words.nouns(name) & PROSE_MEMBERS) or is_secret(name)


def _options(wrapper: str, calls: Sequence[Event]) -> dict[str, Member]:
    bodies = [event.sent for event in calls if wrapper and type(event.sent) is dict]
    options = {}
    for name in dict.fromkeys(name for body in bodies for name in body if name != wrapper):
        sent = [body[name] for body in bodies if name in body]
        values = tuple({exact.canonical(value): value for value in sent}.values())
        choices = () if takes_any_value(name, values) else values
        types = tuple(dict.fromkeys(map(exact.kind_of, values)))
        options[name] = Member(types, values[0], required=len(sent) == len(bodies), choices=choices)
    return options


def with_options(plan: WritePlan, calls: Sequence[Event]) -> WritePlan:
    """The query, and the members beside the wrapper."""
    return replace(with_query(plan, calls), options=_options(plan.wrapper, calls))


def with_query(plan: WritePlan, calls: Sequence[Event]) -> WritePlan:
    """A write's query is served only as it was recorded, unless it names the target."""
    values: dict[str, list[str]] = {}
    for event in calls:
        for name, value in event.request.query:
            values.setdefault(name, []).append(value)
    query = {name: tuple(dict.fromkeys(seen)) for name, seen in values.items()}
    required = tuple(name for name in query if all(name in dict(event.request.query) for event in calls))
    return replace(plan, query=query | plan.query, required_query=required)
