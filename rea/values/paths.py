"""URL paths and path templates, such as `/notes/{id}.json`, as lists of segments."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import takewhile
from urllib.parse import quote, unquote

_PARAMETER = re.compile(r"\{(\w+)\}(.*)")
_FILE_SUFFIX = re.compile(r"\.(?:json|xml|ya?ml|csv)$")


def split(path: str) -> list[str]:
    """The segments; a trailing slash adds none."""
    return path.removesuffix("/").split("/")[1:]


def join(segments: Sequence[str]) -> str:
    return "/" + "/".join(segments)


def stem(segment: str) -> str:
    """The segment without a suffix that only names a format."""
    return _FILE_SUFFIX.sub("", segment)


def stems(path: str) -> list[str]:
    return [stem(segment) for segment in split(path)]


def parameter(segment: str) -> str | None:
    match = _PARAMETER.fullmatch(segment)
    return match[1] if match else None


@lru_cache(maxsize=4096)
def parameters(template: str) -> tuple[str, ...]:
    return tuple(name for segment in split(template) if (name := parameter(segment)))


def ends_in_parameter(template: str) -> bool:
    return any(parameter(segment) for segment in split(template)[-1:])


def parent(path: str) -> str:
    return join(split(path)[:-1])


@lru_cache(maxsize=4096)
def outline(template: str) -> tuple[str, ...]:
    """The template without parameter names, a format suffix or a trailing slash."""
    return tuple("{}" if parameter(segment) else segment for segment in stems(template))


def shared_outline(a: str, b: str) -> list[str]:
    """The segments that two templates have in common before they part."""
    pairs = zip(outline(a), outline(b), strict=False)
    return [segment for segment, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]


def match(template: str, path: str) -> list[str] | None:
    """The path's parameter values, as spelled, if it fits the template."""
    wanted, segments = split(template), split(path)
    if len(wanted) != len(segments):
        return None
    values = []
    for pattern, segment in zip(wanted, segments, strict=True):
        if slot := _PARAMETER.fullmatch(pattern):
            if not segment.endswith(slot[2]) or segment == slot[2]:
                return None
            values.append(segment.removesuffix(slot[2]))
        elif pattern != segment and decode(pattern) != decode(segment):
            return None
    return values


def fill(template: str, spelled: Sequence[str]) -> str:
    """The template with its parameters replaced, in order, by values that are already encoded."""
    if "{" not in template:
        return template
    values = iter(spelled)
    return re.sub(r"\{\w+\}", lambda _: next(values), template)


def decode(spelled: str) -> str:
    """Percent-decoded once; as it is when that would not give text."""
    try:
        return unquote(spelled, errors="strict")
    except UnicodeDecodeError:
        return spelled


def encode(value: str) -> str:
    return quote(value, safe="!$&'()*+,;=:@")


def with_query(path: str, query: Sequence[tuple[str, str]] | Mapping[str, str]) -> str:
    pairs = sorted(query.items() if isinstance(query, Mapping) else query)
    spelled = "&".join(f"{quote(name, safe='[]')}={quote(value, safe='')}" for name, value in pairs)
    return f"{path}?{spelled}" if spelled else path


def related(a: Sequence[str], b: Sequence[str]) -> bool:
    """Whether one list of segments starts the other; `{}` matches any segment."""
    return all(x == y or "{}" in (x, y) or decode(x) == decode(y) for x, y in zip(a, b, strict=False))
