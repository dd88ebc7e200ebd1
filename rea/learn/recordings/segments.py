"""What a path segment looks like by itself."""

import re
from functools import lru_cache

from rea.learn.hints.routes import API_BASES, API_VERSION, ROUTE_WORDS
from rea.rules.generated import is_uuid
from rea.values import paths, words

_DEEPEST_BASE = 4


def is_version(segment: str, previous: str) -> bool:
    small_number = segment.isdecimal() and len(segment) <= 2
    return API_VERSION.fullmatch(segment) is not None or (small_number and previous in API_BASES)


def base_length(segments: list[str] | tuple[str, ...]) -> int:
    """How many leading segments are the API's base and version."""
    length = 0
    for index, segment in enumerate(segments[:_DEEPEST_BASE]):
        marks = segment in API_BASES or is_version(segment, segments[index - 1] if index else "")
        if marks and (length in (0, index)) and "{}" not in segments[:index]:
            length = index + 1
    return length


def root(path: str) -> tuple[str, ...]:
    """The base and one segment more. A write bounds the state of the types under its root."""
    segments = paths.outline(path)
    return segments[: base_length(segments) + 1]


def is_plain_parameter(value: str, previous: str) -> bool:
    """An integer, a UUID, a long hex string or a date."""
    if re.fullmatch(r"-?[0-9]+", value):
        return not is_version(value, previous)
    return is_uuid(value) or re.fullmatch(r"[0-9a-fA-F]{16,}|\d{4}-\d\d-\d\d", value) is not None


def is_opaque(value: str) -> bool:
    switches = len(re.findall(r"(?=[A-Za-z][0-9]|[0-9][A-Za-z])", value))
    if re.fullmatch(r"[A-Za-z0-9_=-]{12,}", value) is None:
        return False
    return switches >= 3 or (switches > 0 and len(value) >= 20 and value.isalnum())


@lru_cache(maxsize=8192)
def form(value: str) -> str:
    if value.isdecimal():
        return "integer"
    if is_uuid(value) or is_opaque(value):
        return "opaque"
    return "coded" if re.search(r"[0-9]", value) else "word"


def is_reserved(value: str, previous: str) -> bool:
    """A route that a sign keeps apart from the names beside it, such as `@search`; but not `/users/@ada`."""
    word = value[1:] if re.fullmatch(r"[@_$][a-z]+", value) else ""
    is_a_route = word in ROUTE_WORDS or words.singular(word) != word
    return is_a_route and words.singular(previous) == previous


def is_identifier_like(value: str) -> bool:
    return (
        value not in ROUTE_WORDS and not API_VERSION.fullmatch(value) and bool(re.search(r"[0-9@: ]", value))
    )
