"""The body members that a write accepts."""

import re
from collections.abc import Sequence

from rea.learn.general.samples import Population, Sample
from rea.learn.hints.fields import NAMING_FIELDS, SECRET_WORDS
from rea.model.plans import FieldRule, Member
from rea.rules.inputs import Sent
from rea.values import exact, pointers, words
from rea.values.exact import Json

_NOT_BLANK = r"(?s).*\S.*"
EMPTY: tuple[Json, ...] = (None, "", [], {})


def is_naming(name: str) -> bool:
    said = words.words(name)
    return bool(said) and said[-1] in NAMING_FIELDS and words.nouns(name) <= NAMING_FIELDS


def is_secret(name: str) -> bool:
    return bool(words.nouns(name) & SECRET_WORDS)


def recorded_values(name: str, calls: Sequence[Sample]) -> tuple[Json, ...]:
    sent = (call.scope.body[name] for call in calls if name in call.scope.body)
    return tuple({exact.canonical(value): value for value in sent}.values())


def echo_of(name: str, rules: Sequence[FieldRule]) -> FieldRule | None:
    return next((rule for rule in rules if rule.value == Sent(pointers.join([name])) and not rule.view), None)


def member_of(
    name: str, samples: Sequence[Sample], rules: Sequence[FieldRule], population: Population
) -> Member:
    sent = [sample.scope.body[name] for sample in samples if name in sample.scope.body]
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
