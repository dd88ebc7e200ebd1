"""Small pieces of English."""

import json
import re
from collections.abc import Sequence

from rea.values import clocks
from rea.values.exact import Json
from rea.values.words import words

_LONGEST_VALUE = 120
# Text that a prompt would have to escape, that is markup, or that stands in for a secret.
_AWKWARD = re.compile(r'["\\<>]|&#?\w+;|redacted-|^\s|\s$')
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


def with_article(noun: str) -> str:
    return f"{'an' if re.match(r'[aeio]|u(?!se|ni|rl)', noun) else 'a'} {noun}"


def listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
