"""What a name suggests: which field it speaks of, and with which operator."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rea.rules.queries.fields import Field, Path
from rea.rules.queries.operators import MEANINGS, Meaning
from rea.rules.queries.words import singular, vocabulary, words

SAME, PART, AKIN, UNRELATED = range(4)  # how close a name is to a field's

_FILLERS = vocabulary("filter where by query q criteria condition param f with only")
_HANDLES = vocabulary("id uid uuid pk key name title slug login username code value rendered raw")
_WRAPPERS = vocabulary("attribute attributes meta metadata info data field fields spec property properties")
_CLOCK_ENDINGS = vocabulary("at on date time timestamp gmt utc ts")
_CREATED = vocabulary("created creation create inserted added joined ctime")
_UPDATED = vocabulary("updated update modified changed edited mtime")
_SYNONYMS = (_CREATED, _UPDATED, vocabulary("alpha alphabetical alphabetically name title"))
LABELS = vocabulary("name title subject label username login slug key email filename displayname fullname")
PERSONAL = vocabulary("name username login email firstname lastname displayname fullname")
PROSE = vocabulary(
    "name title subject label description desc body content text summary snippet note notes comment "
    "comments message excerpt details"
)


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
    said = tuple(word for word in said if singular(word) not in _FILLERS) or said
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
        or (own[-1] in _HANDLES | _CLOCK_ENDINGS and said == "".join(own[:-1]))
        or (stem[-1] in _HANDLES | _CLOCK_ENDINGS and "".join(stem[:-1]) == "".join(own))
        or (own[0] in _WRAPPERS | {"is", "has"} and said == "".join(own[1:]))
    ):
        return PART
    telling = {word[:5] for word in stem if word not in _CLOCK_ENDINGS and word != "id"}
    shared = telling & {word[:5] for word in own} or tuple(stem[-len(own) :]) == own
    return AKIN if shared or any(set(stem) & kin and set(own) & kin for kin in _SYNONYMS) else UNRELATED


def is_handle(field: Field) -> bool:
    """Whether the field is what an embedded object is known by."""
    return bool(set(path_words(field.path)[-1:]) & _HANDLES)


def is_creation_clock(field: Field) -> bool:
    return _is_own_clock(field) and bool(set(path_words(field.path)) & _CREATED)


def is_update_clock(field: Field) -> bool:
    return _is_own_clock(field) and bool(set(path_words(field.path)) & _UPDATED)


def _is_own_clock(field: Field) -> bool:
    outermost = len(field.path) == 1 or field.path[0] in _WRAPPERS
    return outermost and field.kind in ("clock", "number") and "by" not in path_words(field.path)


def is_named(field: Field, names: frozenset[str]) -> bool:
    """Whether a row's own text goes by one of the names, also when wrapped as in `title.rendered`."""
    path = field.path[:-1] if field.path[-1] in ("rendered", "raw") else field.path
    path = path[1:] if len(path) == 2 and path[0] in _WRAPPERS else path
    return field.kind == "text" and len(path) == 1 and "".join(words(path[0])) in names
