"""Fixed demands on rows: the default filters of a list, and the classes that a value names."""

from collections.abc import Iterator, Sequence
from functools import partial

from rea.learn.hints.fields import HIDING_WORDS, STATE_WORDS
from rea.learn.hints.values import LIVE_VALUES, OPPOSITES
from rea.learn.reads.queries.listings import ListTool, identities
from rea.learn.reads.queries.membership import Case
from rea.learn.reads.queries.naming import UNRELATED, closeness, path_words
from rea.learn.reads.queries.trials import Trial, holds
from rea.rules.queries.fields import Field, values_at
from rea.rules.queries.filters import Condition
from rea.rules.queries.selection import satisfying
from rea.values.exact import JsonObject, spell
from rea.values.words import singular, truth, words

_MAX_DEFAULTS = 3
_MAX_CLASSES = 8


def opposites(value: str) -> list[str]:
    """The words for the rows that a word leaves out."""
    paired = [pair[1 - pair.index(value)] for pair in OPPOSITES if value in pair]
    if paired or truth(value) is not None or not value.isalpha():
        return paired
    prefix = "in" if value.endswith(("active", "complete", "valid")) else "un"
    return [value.removeprefix(prefix) if value.startswith(prefix) else prefix + value]


def distinct(rows: Sequence[JsonObject], field: Field) -> list[str]:
    return list(dict.fromkeys(spell(value) for value in values_at(list(rows), field.path)))


def classes(fields: Sequence[Field], rows: Sequence[JsonObject]) -> Iterator[Condition]:
    """Simple ways to divide rows: by a flag, by a state, then by whether a field is set."""
    for field in fields:
        if field.kind == "boolean":
            yield from (Condition(field, ("true",)), Condition(field, ("false",)))
    for field in fields:
        if field.kind in ("text", "number") and _is_state(field):
            for value in distinct(rows, field)[:_MAX_CLASSES]:
                yield from (Condition(field, (value,)), Condition(field, (value,), negated=True))
    for field in fields:
        if field.kind != "boolean" and (len(field.path) == 1 or field.path[1:] in (("id",), ("name",))):
            yield from (Condition(field), Condition(field, negated=True))


def _is_state(field: Field) -> bool:
    return bool(set(path_words(field.path)) & (STATE_WORDS | {"type", "kind"})) and len(field.path) < 3


def learn_defaults(tool: ListTool, plain: list[Case]) -> tuple[Condition, ...]:
    """What keeps rows out of the calls that set no filter."""

    def misses(conditions: Sequence[Condition]) -> tuple[int, int]:
        kept = [(case, identities(satisfying(conditions, case.listing.rows))) for case in plain]
        wrong = [len(rows) for case, rows in kept if not case.fits(rows)]
        return len(wrong), sum(wrong)

    chosen: list[Condition] = []
    if not (missed := misses(chosen))[0]:
        return ()
    shown = list({id(row): row for case in plain for row in case.listing.listed}.values())
    held = list({id(row): row for case in plain for row in case.listing.rows}.values())
    candidates = [rule for rule in _hiders(tool.fields, shown, held) if all(map(rule.check(), shown))]
    candidates = [rule for rule in candidates if not all(map(rule.check(), held))]
    best = missed
    while candidates and best[0] and len(chosen) < _MAX_DEFAULTS:
        rule = min(candidates, key=lambda rule: misses([*chosen, rule]))
        if (now := misses([*chosen, rule])) >= best:
            break
        chosen, best = [*chosen, rule], now
    return tuple(chosen) if best[0] < missed[0] else ()


def _hiders(fields: list[Field], shown: list[JsonObject], held: list[JsonObject]) -> Iterator[Condition]:
    """What commonly keeps a row out of a list, the likeliest first."""
    telling = [field for field in fields if set(path_words(field.path)) & (STATE_WORDS | HIDING_WORDS)]
    flags = [field for field in fields if field.kind == "boolean" and len(field.path) == 1]
    yield from (
        Condition(field, (value,), True)
        for field in telling
        if field.kind == "boolean"
        for value in ("true", "false")
    )
    for field in telling:
        # A database may hold a flag as 0 or 1.
        if field.kind == "number" and set(distinct(held, field)) == {"0", "1"}:
            yield from (Condition(field, (value,), True) for value in "10")
    for field in sorted(
        filter(_is_state, fields), key=lambda field: (field not in telling, field.kind != "text")
    ):
        seen = distinct(shown, field)
        if len(seen) == 1 and seen[0].lower() in LIVE_VALUES:
            yield Condition(field, (seen[0],))
        elif 0 < len(hidden := [v for v in distinct(held, field) if v not in seen]) <= _MAX_CLASSES:
            yield Condition(field, tuple(hidden), negated=True)
    yield from (Condition(field, negated=True) for field in telling)
    yield from (Condition(field, (value,), True) for field in flags for value in ("true", "false"))
    yield from (Condition(field, negated=True) for field in fields if "parent" in path_words(field.path))


def class_named(
    tool: ListTool, name: str, calls: list[Trial], by_value_only: bool = False
) -> tuple[Condition, ...] | None:
    """The rows that a value such as `closed` or `unread` stands for; no conditions if it did nothing."""
    value = calls[0].value
    said = [
        singular(word) for text in (value, *opposites(value)) for word in words(text) if truth(value) is None
    ]
    asked = [singular(word.removeprefix("un")) for word in words(name.split(" ")[-1])]
    telling = any(trial.telling for trial in calls)

    def distance(condition: Condition) -> tuple[int, int]:
        return closeness(said, condition.field), closeness(asked, condition.field)

    for rule in sorted(classes(tool.fields, calls[0].case.listing.rows), key=distance):
        by_value = distance(rule)[0] < UNRELATED
        # Where no rows were divided, only a flag that the value itself names is believed.
        credible = (by_value and rule.field.kind == "boolean") or (
            telling and (by_value or not by_value_only)
        )
        if credible and holds(calls, partial(Trial.allows_conditions, conditions=(rule,))):
            return (rule,)
    return () if holds(calls, partial(Trial.allows_conditions, conditions=())) else None
