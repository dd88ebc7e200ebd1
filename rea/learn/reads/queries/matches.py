"""Proposal comparisons for a filter argument, the likeliest first."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rea.learn.hints.fields import LABEL_FIELDS
from rea.learn.hints.filters import LIST_OPERATORS, LOOKS_LIKE_EXPRESSION, SEARCH_WORDS
from rea.learn.reads.queries.listings import ListTool
from rea.learn.reads.queries.naming import (
    AKIN,
    PART,
    SAME,
    UNRELATED,
    Reading,
    closeness,
    is_handle,
    is_named,
    is_update_clock,
    readings,
)
from rea.rules.queries.fields import Field
from rea.rules.queries.filters import PREFIXES, Match, Syntax, prefix_of
from rea.rules.queries.operators import ORDERINGS, TEXT_TESTS, Meaning, Operator, instant
from rea.values.words import truth, words

_OTHER_EDGE: dict[Operator, Operator] = {
    "below": "at_most", "at_most": "below", "above": "at_least", "at_least": "above",
}  # fmt: skip
_EQUALS, _CONTAINS = Meaning("equals"), Meaning("contains", folded=True)
_FOR_TEXT = (
    _EQUALS, Meaning("equals", folded=True), _CONTAINS, Meaning("contains"), Meaning("starts", folded=True),
    Meaning("starts"), Meaning("like", folded=True), Meaning("regex"), Meaning("equals", negated=True),
)  # fmt: skip
_FOR_QUANTITIES = (
    _EQUALS, Meaning("at_least"), Meaning("at_most"), Meaning("above"), Meaning("below"), Meaning("between"),
    Meaning("equals", negated=True),
)  # fmt: skip
MAX_EXPRESSION_FIELDS = 80


class Proposal(NamedTuple):
    closeness: int
    match: Match
    operator: str = ""  # as the name spells it


def is_search(name: str) -> bool:
    said = words(name)
    return (
        bool(said) and not name.endswith(":") and (set(said) <= SEARCH_WORDS or said[-1] in ("q", "search"))
    )


def named_candidates(tool: ListTool, name: str) -> Iterator[Proposal]:
    """Comparisons with the fields that the argument's name suggests."""
    texts = tool.values(name)
    if any(LOOKS_LIKE_EXPRESSION.search(text) for text in texts):
        fields = tuple(tool.fields[:MAX_EXPRESSION_FIELDS])
        yield from (Proposal(SAME, Match(fields, folded=f, syntax="expression")) for f in (True, False))
    divisions = list(dict.fromkeys(readings(name.split(" ")[-1], tool.route_words)))
    found: dict[Field, tuple[tuple[int, bool, bool], Reading]] = {}
    for reading in divisions:
        for field in tool.fields:
            near = _closeness(reading, field, texts)
            # Among loose readings, one that accounts for an operator word is the better.
            rank = (near, near == AKIN and not reading.operator, _is_unlikely(reading, field))
            if near < UNRELATED and (field not in found or rank < found[field][0]):
                found[field] = rank, reading
    for field, (rank, reading) in sorted(found.items(), key=lambda item: item[1][0]):
        for match in _comparisons(name, field, reading, texts):
            yield Proposal(rank[0], match, reading.operator)


def unrelated_candidates(tool: ListTool, name: str) -> Iterator[Proposal]:
    """Comparisons with any field, for a name that suggests none."""
    texts = tool.values(name)
    if all(text.lower() in ("true", "false") for text in texts):
        return
    for field in tool.fields:
        if field.kind not in ("boolean", "unknown") and len(field.path) < 3:
            for match in _comparisons(name, field, Reading((), ""), texts):
                if not match.negated and (match.operator == "equals" or field.kind == "clock"):
                    yield Proposal(UNRELATED, match)


def _closeness(reading: Reading, field: Field, texts: Sequence[str]) -> int:
    """A bare bound such as `since` speaks of the row's own clocks, and a bare `prefix` of its names."""
    if not reading.stem and reading.meaning and reading.meaning.operator == "starts":
        return PART if is_named(field, LABEL_FIELDS | {"id", "path"}) else UNRELATED
    bound = reading.meaning is not None and reading.meaning.operator in ORDERINGS
    near = closeness(reading.stem, field)
    if near > PART and bound and set(reading.stem) <= {"date", "time"} and len(field.path) == 1:
        dated = field.kind == "clock" or is_update_clock(field)
        return PART if dated and all(instant(text) or text.isdigit() for text in texts) else near
    return near


def _is_unlikely(reading: Reading, field: Field) -> bool:
    if reading.operator and not reading.stem:
        return is_update_clock(field) != (reading.operator == "since")
    return len(field.path) > 1 and not is_handle(field)


def _comparisons(name: str, field: Field, reading: Reading, texts: Sequence[str]) -> Iterator[Match]:
    syntaxes: list[Syntax] = [syntax for syntax in PREFIXES if any(prefix_of(t, syntax) for t in texts)]
    yield from (Match((field,), syntax=syntax) for syntax in syntaxes)
    for meaning in dict.fromkeys(_meanings(name, field, reading, texts)):
        match = Match((field,), *meaning)
        if name.endswith(":"):
            yield replace(match, every=not match.negated)
        elif meaning.operator in ("equals", "between") and not name.startswith("/"):
            yield from _list_forms(match, reading.operator, texts)
        else:
            yield match
            if field.many and any(len(text) for text in texts[1:]):
                yield replace(match, every=not match.every)


def _list_forms(match: Match, operator: str, texts: Sequence[str]) -> Iterator[Match]:
    field = match.fields[0]
    separator = "|" if any("|" in text for text in texts) else ","
    if field.many and any(" " in text for text in texts) and not any(separator in text for text in texts):
        yield replace(match, separator=separator)
        separator = " "  # as between tags
    split = replace(match, separator=separator)
    if operator in LIST_OPERATORS or field.many or field.kind == "number" or match.operator == "between":
        yield split
    else:
        yield from (match, split)
    if field.many:
        yield replace(split, every=not split.every)


def _hints_at_search(name: str) -> bool:
    return name.endswith(":") or bool(set(words(name)[1:]) & SEARCH_WORDS)


def _meanings(name: str, field: Field, reading: Reading, texts: Sequence[str]) -> Iterator[Meaning]:
    if spelled := reading.meaning:
        if field.kind == "text" and reading.operator in ("from", "to"):
            yield _EQUALS  # A sender or a recipient, sooner than a stretch of the alphabet.
        if field.many and spelled.operator == "contains":
            yield Meaning("equals", spelled.negated)
        yield spelled
        if spelled.operator in _OTHER_EDGE:
            yield spelled._replace(operator=_OTHER_EDGE[spelled.operator])
            if field.kind == "clock":
                return  # Any other comparison fits by chance where the field is often null.
        elif spelled.operator in TEXT_TESTS or spelled.operator == "equals":
            yield spelled._replace(folded=not spelled.folded)
    elif field.kind == "text" and not (field.many and len(field.path) == 1) and _hints_at_search(name):
        yield _CONTAINS
    if field.kind == "boolean":
        yield from (_EQUALS, Meaning("equals", negated=True))
        return
    yield from _FOR_QUANTITIES if field.kind in ("number", "clock") else _FOR_TEXT
    if all(truth(text) is not None for text in texts):
        yield from (Meaning("present"), Meaning("present", negated=True))
