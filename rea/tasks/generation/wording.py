"""Which names and values a prompt can use."""

import re

from rea.values import clocks
from rea.values.english import literal
from rea.values.exact import Json

_LONGEST_VALUE = 120
# Text that a prompt would have to escape, that is markup, or that stands in for a secret.
_AWKWARD = re.compile(r'["\\<>]|&#?\w+;|redacted-|^\s|\s$')
_MASK = re.compile(r"(?i)[*•●]{3}|^x{4,}$|^[\[(_]+(redacted|hidden|masked|filtered|encrypted)[\])_]+$")
_BASE64 = re.compile(r"[A-Za-z0-9+/_-]+={1,2}")
_SECRET = re.compile(r"(password|passwd|passphrase|passcode|secret|\bpwd|\bpin)( ?\d| confirm\w*| again)?$")
_ADDRESS = re.compile(r"URL|url$|\b(uri|href|self|link)s?$")
_LITTLE_WORDS = frozenset({"at", "by", "for", "from", "has", "in", "is", "on", "to", "what", "when", "who"})
_CODES = (
    *("ID", "ids", "code", "status", "state", "type", "kind", "mode", "level", "week", "port", "version"),
    *("parent", "author", "owner", "user", "creator", "assignee", "media"),
)


def is_plain(value: Json) -> bool:
    """Whether a prompt can quote the value so that nobody could copy it wrongly."""
    if type(value) is str:
        is_awkward = _AWKWARD.search(value) or _MASK.search(value)
        return 0 < len(value) <= _LONGEST_VALUE and value.isprintable() and not is_awkward
    if type(value) in (list, dict):
        inside = [*value, *value.values()] if type(value) is dict else value
        return len(literal(value)) <= _LONGEST_VALUE and all(map(is_plain, inside))
    return value is not None


def is_opaque(value: Json) -> bool:
    """A token, a hash or an instant: nothing that a person would call a thing by."""
    if reading := clocks.read(value, dates=True):
        return reading.format.kind != "date"
    if type(value) is not str or len(value) < 15 or " " in value:
        return False
    digit_runs, humps = len(re.findall(r"\d+", value)), len(re.findall("[a-z][A-Z]", value))
    return digit_runs >= 3 or digit_runs + humps >= 5 or bool(_BASE64.fullmatch(value))


def is_secret(name: str) -> bool:
    return bool(_SECRET.search(name))


def is_address(name: str) -> bool:
    return bool(_ADDRESS.search(name))


def is_code(name: str) -> bool:
    """Whether a number under this name stands for something, and is no amount."""
    return name.split()[-1] in _CODES


def as_noun(name: str) -> str:
    """A name that is no noun, such as "due on", is quoted as a field."""
    return (
        f'"{name}" field' if name.split()[-1] in _LITTLE_WORDS or name.split()[0] in _LITTLE_WORDS else name
    )
