"""What a name suggests: which field it speaks of, and with which operator."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rea.learn.hints.envelopes import NEST_WORDS
from rea.learn.hints.fields import (
    CLOCK_ENDINGS,
    CREATED_WORDS,
    FIELD_SYNONYMS,
    HANDLE_WORDS,
    MODIFIED_WORDS,
)
from rea.learn.hints.filters import FILTER_FILLERS
from rea.rules.queries.fields import Field, Path
from rea.rules.queries.operators import MEANINGS, Meaning
from rea.values.words import singular, words

SAME, PART, AKIN, UNRELATED = range(4)  # how close a name is to a field's


class Reading(NamedTuple):
    stem: tuple[str, ...]  # the words left for the field
    operator: str  # as spelled, squashed; empty if the name has none

    @property
    def meaning(self) -> Meaning | None:
        return MEANINGS.get(self.operator)


@lru_cache(maxsize=4096)
def path_words(path: Path) -> tuple[str, ...]:
    return tuple(singular(word) for step in path for word in words(step))


def readings(name: str, route_words: frozenset[str]) -> Iterator[Reading]:
    """Ways to divide a name between a field and an operator, with no operator first."""
    said = words(name)
    yield Reading(tuple(map(singular, said)), "")
    said = tuple(word for word in said if singular(word) not in FILTER_FILLERS) or said
    for rest in (said, said[1:]) if len(said) > 1 and singular(said[0]) in route_words else (said,):
        yield Reading(tuple(map(singular, rest)), "")
        for length in range(min(3, len(rest)), 0, -1):
            for operator, stem in ((rest[-length:], rest[:-length]), (rest[:length], rest[length:])):
                if "".join(operator) in MEANINGS:
                    yield Reading(tuple(map(singular, stem)), "".join(operator))


def closeness(stem: Sequence[str], field: Field) -> int:
    own = path_words(field.path)
    if not stem or not own:
        return UNRELATED
    said = "".join(stem)
    if said == "".join(own):
        return SAME
    if (
        said == "".join(path_words(field.path[:1]))
        or (own[-1] in HANDLE_WORDS | CLOCK_ENDINGS and said == "".join(own[:-1]))
        or (stem[-1] in HANDLE_WORDS | CLOCK_ENDINGS and "".join(stem[:-1]) == "".join(own))
        or (own[0] in NEST_WORDS | {"is", "has"} and said == "".join(own[1:]))
    ):
        return PART
    telling = {word[:5] for word in stem if word not in CLOCK_ENDINGS and word != "id"}
    shared = telling & {word[:5] for word in own} or tuple(stem[-len(own) :]) == own
    return AKIN if shared or any(set(stem) & kin and set(own) & kin for kin in FIELD_SYNONYMS) else UNRELATED


def is_handle(field: Field) -> bool:
    """Whether the field is what an embedded object is known by."""
    return bool(set(path_words(field.path)[-1:]) & HANDLE_WORDS)


def is_creation_clock(field: Field) -> bool:
    return _is_own_clock(field) and bool(set(path_words(field.path)) & CREATED_WORDS)


def is_update_clock(field: Field) -> bool:
    return _is_own_clock(field) and bool(set(path_words(field.path)) & MODIFIED_WORDS)


def _is_own_clock(field: Field) -> bool:
    outermost = len(field.path) == 1 or field.path[0] in NEST_WORDS
    return outermost and field.kind in ("clock", "number") and "by" not in path_words(field.path)


def is_named(field: Field, names: frozenset[str]) -> bool:
    """Whether a row's own text goes by one of the names, also when wrapped as in `title.rendered`."""
    path = field.path[:-1] if field.path[-1] in ("rendered", "raw") else field.path
    path = path[1:] if len(path) == 2 and path[0] in NEST_WORDS else path
    return field.kind == "text" and len(path) == 1 and "".join(words(path[0])) in names
