"""Small pieces of English."""

import json
import re
from collections.abc import Sequence

from rea.values import clocks, paths
from rea.values.exact import Json
from rea.values.words import words

_LONGEST_VALUE = 120
# Text that a prompt would have to escape, that is markup, or that stands in for a secret.
_AWKWARD = re.compile(r'["\\<>]|&#?\w+;|redacted-|^\s|\s$')
_LITTLE_WORDS = frozenset({"at", "by", "for", "from", "has", "in", "is", "on", "to"})
_CODES = (
    *("ID", "ids", "code", "status", "state", "type", "kind", "mode", "level", "week", "port", "version"),
    *("parent", "author", "owner", "user", "creator", "assignee", "media"),
)
_SHOUTED = frozenset({"id", "url", "uuid", "api", "html", "ip", "cpu"})


def is_plain(value: Json) -> bool:
    """Whether a prompt can quote the value so that nobody could copy it wrongly."""
    if type(value) is str:
        return 0 < len(value) <= _LONGEST_VALUE and value.isprintable() and not _AWKWARD.search(value)
    if type(value) in (list, dict):
        inside = [*value, *value.values()] if type(value) is dict else value
        return len(literal(value)) <= _LONGEST_VALUE and all(map(is_plain, inside))
    return value is not None


def is_opaque(value: Json) -> bool:
    """A token, a hash or an instant: nothing that a person would call a thing by."""
    if clocks.read(value):
        return True
    return (
        type(value) is str and len(value) >= 16 and " " not in value and len(re.findall(r"\d+", value)) >= 3
    )


def is_code(name: str) -> bool:
    """Whether a number under this name stands for something, and is no amount."""
    return name.split()[-1] in _CODES


def literal(value: Json) -> str:
    return json.dumps(
        int(value) if type(value) is float and value.is_integer() else value, ensure_ascii=False
    )


def in_words(name: str) -> str:
    """`due_date` as "due date". A name that would not survive that is left as it is."""
    found = words(name)
    if not found or any(len(word) == 1 for word in found) or not re.fullmatch(r"[\w-]+", name, re.ASCII):
        return name if re.fullmatch(r"[\w.-]+", name) else json.dumps(name)
    return " ".join(word.upper() if word in _SHOUTED else word for word in found)


def as_noun(name: str) -> str:
    """A name that is no noun, such as "due on", is quoted as a field."""
    return (
        f'"{name}" field' if name.split()[-1] in _LITTLE_WORDS or name.split()[0] in _LITTLE_WORDS else name
    )


def route_words(template: str) -> list[str]:
    """The segments of a route that say what is there."""
    return [
        step for step in paths.outline(template) if re.fullmatch(r"[A-Za-z][\w-]{2,}", step) and step != "api"
    ]


def with_article(noun: str) -> str:
    return f"{'an' if re.match(r'[aeio]|u(?!se|ni|rl)', noun) else 'a'} {noun}"


def listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
