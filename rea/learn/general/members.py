"""The body members that a write accepts."""

import re
from collections.abc import Sequence

from rea.learn.general.samples import Population, Sample
from rea.model.model import Model
from rea.model.plans import FieldRule, Member
from rea.rules.inputs import Sent
from rea.values import exact, pointers, words
from rea.values.exact import Json

_NAMING = frozenset(
    {"name", "title", "subject", "id", "uid", "identifier", "key", "username", "login", "path"}
)
_NOT_BLANK = r"(?s).*\S.*"
EMPTY: tuple[Json, ...] = (None, "", [], {})


def is_naming(name: str) -> bool:
    return (
        words.words(name)[-1:] != () and words.words(name)[-1] in _NAMING and not words.nouns(name) - _NAMING
    )


def echo_of(name: str, rules: Sequence[FieldRule]) -> FieldRule | None:
    return next((rule for rule in rules if rule.value == Sent(pointers.join([name])) and not rule.view), None)


def member_of(
    name: str, samples: Sequence[Sample], rules: Sequence[FieldRule], model: Model, population: Population
) -> Member:
    sent = [sample.scope.body[name] for sample in samples if name in sample.scope.body]
    echo = echo_of(name, rules)
    held = [row[echo.field] for row in population.rows if row.get(echo.field) is not None] if echo else []
    lists = [value for value in (*sent, *held) if type(value) is list]
    link = next(
        (
            k
            for k in model.links
            if echo and (k.holder, k.field, k.member) == (population.type, echo.field, "")
        ),
        None,
    )
    choices = (
        population.choices(echo.field, [v for v in sent if v is not None]) if echo and link is None else []
    )
    return Member(
        types=tuple(dict.fromkeys(map(exact.kind_of, (*sent, *held)))),
        example=next((value for value in sent if value not in EMPTY), sent[0]),
        choices=tuple(choices) if choices != [False, True] and None not in sent else (),
        element_types=tuple(dict.fromkeys(exact.kind_of(e) for value in lists for e in value))
        if all(type(v) is list for v in sent + held)
        else (),
        refers_to=(link.target, link.key) if link else None,
        pattern=_pattern([*sent, *held]) or (_NOT_BLANK if is_naming(name) and "" not in sent + held else ""),
    )


def _pattern(values: Sequence[Json]) -> str:
    """Dates, and colours: text of which any application checks the form."""
    for pattern in (r"\d{4}-\d\d-\d\d", r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*", r"#[0-9a-fA-F]{6}"):
        if all(type(value) is str and re.fullmatch(pattern, value) for value in values if value is not None):
            return pattern
    return ""
