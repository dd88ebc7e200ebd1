"""Comparisons between a stored value and a caller's text, and the ways applications spell them."""

import operator
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from rea.rules.queries import regexes
from rea.rules.queries.fields import Field, values_at
from rea.rules.queries.rows import Lookup
from rea.values import clocks
from rea.values.exact import Json, JsonObject
from rea.values.words import truth

Operator: TypeAlias = Literal[
    "equals", "below", "at_most", "above", "at_least", "between",
    "contains", "starts", "ends", "like", "word", "word_starts", "regex", "present",
]  # fmt: skip
Check: TypeAlias = Callable[[Json], bool]
RowCheck: TypeAlias = Callable[[JsonObject], bool]


class Meaning(NamedTuple):
    operator: Operator
    negated: bool = False
    folded: bool = False
    every: bool = False  # of several values


_SPELLINGS = {
    Meaning("equals"): "eq equal equals exact is in any anyof oneof = == ?=",
    Meaning("equals", folded=True): "iexact eqi ieq",
    Meaning("equals", every=True): "all allof",
    Meaning("equals", negated=True): "ne neq not nin notin noteq notany notequals exclude excl != <> ! ?!=",
    Meaning("at_least"): "gte ge gteq min from since start begin >= ?>=",
    Meaning("at_most"): "lte le lteq max to until till end <= ?<=",
    Meaning("above"): "gt after greaterthan newerthan > ?>",
    Meaning("below"): "lt before lessthan olderthan < ?<",
    Meaning("between"): "between range ><",
    Meaning("contains", folded=True): "contains icontains containsi cont ct ic search match substring",
    Meaning("contains", negated=True, folded=True): "ncontains notcontains nic",
    Meaning("like", folded=True): "like ilike ~ ?~",
    Meaning("like", negated=True, folded=True): "notlike nlike !~",
    Meaning("starts", folded=True): "startswith istartswith starts prefix sw isw ^",
    Meaning("ends", folded=True): "endswith iendswith ends suffix ew iew $",
    Meaning("regex"): "regex regexp",
    Meaning("present"): "has exists nnull notnull nempty present",
    Meaning("present", negated=True): "isnull null empty isempty",
}
MEANINGS = {spelling: meaning for meaning, spellings in _SPELLINGS.items() for spelling in spellings.split()}
PHRASES: dict[Operator, str] = {
    "equals": "equals",
    "below": "is below",
    "at_most": "is at most",
    "above": "is above",
    "at_least": "is at least",
    "between": "lies between the two parts of",
    "contains": "contains",
    "starts": "starts with",
    "ends": "ends with",
    "like": "contains (or, with % or *, matches)",
    "word": "has as a whole word",
    "word_starts": "has a word that starts with",
    "regex": "matches the regular expression in",
    "present": "is set, according to",
}
ORDERINGS: dict[Operator, Callable[[Json, Json], bool]] = {
    "below": operator.lt,
    "at_most": operator.le,
    "above": operator.gt,
    "at_least": operator.ge,
}
_NUMBER = re.compile(r"[+-]?\d{1,100}(\.\d+)?", re.ASCII)
_WORDS = re.compile(r"\w+")


def _like(stored: str, pattern: str) -> bool:
    first, *rest = pattern.replace("*", "%").split("%")
    if not rest:
        return first in stored
    at = len(first)
    for part in rest[:-1]:
        if (at := stored.find(part, at)) < 0:
            return False
        at += len(part)
    return stored.startswith(first) and stored[at:].endswith(rest[-1])


def _spaced(text: str) -> str:
    return " " + " ".join(_WORDS.findall(text))


TEXT_TESTS: dict[Operator, Callable[[str, str], bool]] = {
    "contains": operator.contains,
    "starts": str.startswith,
    "ends": str.endswith,
    "like": _like,
    "word": lambda stored, text: _spaced(text) + " " in _spaced(stored) + " ",
    "word_starts": lambda stored, text: _spaced(text) in _spaced(stored),
}


def number(text: str) -> int | float | None:
    match = _NUMBER.fullmatch(text)
    return None if not match else float(text) if match[1] else int(text)


def instant(value: Json) -> int | None:
    return (
        _instant(value) if type(value) in (int, float) or (type(value) is str and len(value) < 40) else None
    )


@lru_cache(maxsize=2**15, typed=True)  # a list sorted by a clock reads the same stamps on every call
def _instant(value: str | float) -> int | None:
    reading = clocks.read(value, dates=True)
    return reading.instant if reading else None


def row_check(meaning: Meaning, fields: Sequence[Field], texts: Sequence[str]) -> RowCheck:
    """Whether a row passes. Raises `ValueError`, saying what is expected, for texts that make no sense."""
    negated, paths = meaning.negated, [field.path for field in fields]
    field = fields[0] if len(fields) == 1 else Field(())
    if meaning.operator == "present":
        if len(texts) != 1 or (wanted := truth(texts[0])) is None:
            raise ValueError("takes true or false")
        return lambda row: any(v != "" for path in paths for v in values_at(row, path)) == (wanted != negated)
    if meaning.operator == "between":
        if len(texts) != 2:
            raise ValueError("takes two bounds")
        low, high = _check("at_least", texts[0], False, field), _check("at_most", texts[1], False, field)
        checks: list[Check] = [lambda value: low(value) and high(value)]
    else:
        checks = [_check(meaning.operator, text, meaning.folded, field) for text in texts]
    if len(paths) == len(checks) == 1:  # nearly every call
        path, only = paths[0], checks[0]
        return lambda row: any(map(only, values_at(row, path))) != negated
    combine = all if meaning.every else any

    def passes(row: JsonObject) -> bool:
        values = [value for path in paths for value in values_at(row, path)]
        return combine(any(map(check, values)) for check in checks) != negated

    return passes


def row_lookup(meaning: Meaning, fields: Sequence[Field], texts: Sequence[str]) -> Lookup | None:
    """For an equality: each value is filed under all that `_check` may compare it as."""
    if meaning.operator != "equals" or meaning.negated or not texts:
        return None
    paths = tuple(field.path for field in fields)

    def keys_of(row: JsonObject) -> set[Json]:
        return {key for path in paths for value in values_at(row, path) for key in _readings(value)} - {None}

    wanted: list[Json] = []
    for text in texts:
        wanted += [*_readings(text), truth(text)]
        if (as_number := number(text)) is not None:
            wanted += [instant(as_number), as_number * clocks.SECOND]
    return Lookup(paths, keys_of, wanted)


def _readings(value: Json) -> tuple[Json, ...]:
    if type(value) is str:
        return value.lower(), number(value), instant(value)
    return (value, instant(value)) if type(value) in (int, float, bool) else ()


def _check(name: Operator, text: str, folded: bool, field: Field) -> Check:
    if name == "regex":
        found = regexes.searcher(text, folded)
        return lambda value: type(value) is str and found(value)
    fold = str.lower if folded else str
    wanted = fold(text)
    if test := TEXT_TESTS.get(name):
        return lambda value: type(value) is str and test(fold(value), wanted)
    compare, kind = ORDERINGS.get(name, operator.eq), field.kind
    as_truth, as_number = truth(text), number(text)
    if kind == "number" and text in ("true", "false"):  # A database may hold a flag as 0 or 1.
        as_number = int(text == "true")
    as_instant = instant(text if as_number is None else as_number)
    if kind == "boolean" and as_truth is None:
        raise ValueError("takes true or false")
    if kind in ("number", "clock") and as_number is None and as_instant is None:
        raise ValueError("takes a number" if kind == "number" else "takes a date or a timestamp")
    # `007` is not the code `7`, and among versions `3.10` is not `3.1`.
    by_value = as_number is not None and (name in ORDERINGS or field.numerals == "amounts")

    def check(value: Json) -> bool:
        if type(value) is bool:
            return as_truth is not None and compare(value, as_truth)
        if type(value) in (int, float) and as_number is not None:
            return compare(value, as_number)
        if type(value) is str and by_value and _NUMBER.fullmatch(value):
            return compare(number(value), as_number)
        if as_instant is not None and (stored := instant(value)) is not None:
            return compare(stored, as_instant)
        if kind == "clock" and as_number is not None and (stored := instant(value)) is not None:
            return compare(stored, as_number * clocks.SECOND)
        return type(value) is str and compare(fold(value), wanted)

    return check
