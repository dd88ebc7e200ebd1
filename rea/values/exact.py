"""Exact JSON: the one owner of what a value may hold and of when two values are equal."""

import hashlib
import math
from decimal import Decimal, InvalidOperation
from typing import Any, TypeAlias

import msgspec

from rea.errors import BadInput, OverLimit
from rea.values import pointers

# Values are shared between states, forks and answers, so nothing may change one in place.
Json: TypeAlias = Any
JsonObject: TypeAlias = dict[str, Any]

MAX_DEPTH = 64
_MAX_INTEGER_BITS = 14_000  # Python prints at most 4,300 digits.
_KINDS = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    type(None): "null",
    list: "array",
    dict: "object",
}


def _exact_float(digits: str) -> float:
    """The number, or NaN where a float cannot hold it, so that `check` can say where it stands."""
    number = float(digits)
    try:
        return number if Decimal(repr(number)) == Decimal(digits) else math.nan
    except InvalidOperation:
        return math.nan


_decode = msgspec.json.Decoder(float_hook=_exact_float).decode
encode = msgspec.json.Encoder().encode


def parse_unchecked(text: bytes | str) -> Json:
    """Parse JSON. An inexact number becomes NaN, which `check` refuses by pointer."""
    try:
        return _decode(text)
    except RecursionError:
        raise OverLimit(f"the JSON nests deeper than {MAX_DEPTH} levels") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise BadInput(f"not valid UTF-8 JSON: {error}", "invalid_json") from None


def parse_file(content: bytes) -> Json:
    """As `parse_unchecked`, for what an editor may have saved with a byte-order mark."""
    try:
        return parse_unchecked(content.decode("utf-8-sig"))
    except UnicodeError as error:
        raise BadInput(f"not valid UTF-8 JSON: {error}", "invalid_json") from None


def parse(text: bytes | str) -> Json:
    """Parse JSON that may enter a state, or raise `BadInput`."""
    value = parse_unchecked(text)
    check(value)
    return value


def check(value: Json, at: str = "", depth: int = MAX_DEPTH) -> None:
    """Raise `BadInput` naming, by pointer, the first place that exact JSON cannot hold."""
    if fault := _fault(value, depth):
        problem, *inside_out = fault
        message = f"{at + pointers.join(reversed(inside_out)) or '/'}: {problem}"
        raise OverLimit(message) if problem.startswith("nests") else BadInput(message, "inexact_json")


def _fault(value: Json, depth: int) -> list[str] | None:
    """The problem, then the steps from it back to the root."""
    kind = type(value)
    if kind is str:
        return None if value.isascii() or _is_unicode(value) else ["holds a lone surrogate"]
    if kind is int:
        return None if value.bit_length() <= _MAX_INTEGER_BITS else ["is an integer too long to write"]
    if kind is float:
        return None if math.isfinite(value) else ["is a number that cannot be kept exactly"]
    if kind is not dict and kind is not list:
        return None if kind in _KINDS else [f"is a {kind.__name__}, not a JSON value"]
    if depth <= 0:
        return [f"nests deeper than {MAX_DEPTH} levels"]
    for key, member in value.items() if kind is dict else enumerate(value):
        if kind is dict and (type(key) is not str or _fault(key, 0)):
            return ["has a member name that is not text"]
        if key == "__proto__":
            return ["is a `__proto__` member", key]
        if fault := _fault(member, depth - 1):
            return [*fault, str(key)]
    return None


def _is_unicode(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def kind_of(value: Json) -> str:
    """The value's JSON type, as JSON Schema spells it."""
    return _KINDS[type(value)]


def same(a: Json, b: Json) -> bool:
    """JSON equality: member order is ignored, `1` equals `1.0`, and `true` is not `1`."""
    return a is b or (a == b and _booleans_align(a, b))


def _booleans_align(a: Json, b: Json) -> bool:
    if a is b:
        return True
    if type(a) is dict:
        return all(_booleans_align(member, b[name]) for name, member in a.items())
    if type(a) is list:
        return all(map(_booleans_align, a, b))
    return (type(a) is bool) == (type(b) is bool)


def canonical(value: Json) -> bytes:
    """Bytes that are equal exactly when the values are `same`."""
    return encode(_normal(value))


def _normal(value: Json) -> Json:
    if type(value) is dict:
        return {name: _normal(value[name]) for name in sorted(value)}
    if type(value) in (list, tuple):
        return [_normal(item) for item in value]
    return int(value) if type(value) is float and value.is_integer() else value


def digest(value: Json) -> str:
    """The SHA-256, in hex, of the value's canonical bytes."""
    return hashlib.sha256(canonical(value)).hexdigest()


def copy(value: Json) -> Json:
    """A deep copy, for values that pass to or from a caller who may change them."""
    if type(value) is dict:
        return {name: copy(member) for name, member in value.items()}
    return [copy(item) for item in value] if type(value) is list else value


def spell(value: Json) -> str:
    """A scalar as a path or a query spells it."""
    if type(value) is str:
        return value
    return canonical(value).decode()
