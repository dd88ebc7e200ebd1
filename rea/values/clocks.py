"""Instants and the ways applications spell them. An instant is nanoseconds since the epoch."""

import re
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime, parsedate_to_datetime
from typing import Literal

from msgspec import Struct

from rea.values.exact import Json

SECOND = 10**9
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ISO = re.compile(
    r"(\d{4}-\d\d-\d\d)(?:([Tt ])(\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?([Zz]|[+-]\d\d(?::?\d\d)?)?)?", re.ASCII
)
# A number is taken for an instant from 2001 to 2286, where seconds have ten digits.
_EPOCH_SECONDS = range(10**9, 10**10)
_EPOCH_TEXT = re.compile(r"[12][0-9]{9}")  # Ten other digits are likelier to be a telephone number.


class ClockFormat(Struct, frozen=True, omit_defaults=True):
    kind: Literal["iso", "date", "epoch-seconds", "epoch-milliseconds", "epoch-finer", "epoch-text", "http"]
    separator: str = ""
    fraction_digits: int = 0
    zone: str = ""  # as spelled; none is read as UTC


class Reading(Struct, frozen=True):
    instant: int
    format: ClockFormat


def read(value: Json, *, dates: bool = False) -> Reading | None:
    """The instant that a value spells, if any. Bare dates and rarer spellings count only with `dates`."""
    if type(value) is str:
        if dates and value.endswith(" GMT"):
            return _read_http(value)
        if dates and _EPOCH_TEXT.fullmatch(value):
            return Reading(int(value) * SECOND, ClockFormat("epoch-text"))
        return _read_iso(value, dates) if 10 <= len(value) <= 35 else None
    if type(value) is int and value in _EPOCH_SECONDS:
        return Reading(value * SECOND, ClockFormat("epoch-seconds"))
    if type(value) is int and value // 1000 in _EPOCH_SECONDS:
        return Reading(value * 10**6, ClockFormat("epoch-milliseconds"))
    if dates and type(value) is int:
        finer = (digits for digits in (6, 9) if value // 10**digits in _EPOCH_SECONDS)
        return next((Reading(value * 10 ** (9 - n), ClockFormat("epoch-finer", "", n)) for n in finer), None)
    if type(value) is float and int(value) in _EPOCH_SECONDS:
        return Reading(round(value * 10**6) * 1000, ClockFormat("epoch-seconds", fraction_digits=6))
    return None


def _read_iso(text: str, dates: bool) -> Reading | None:
    match = _ISO.fullmatch(text)
    if not match or not (match[2] or dates):
        return None
    day, separator, time, fraction, zone = match.groups("")
    try:
        wall = datetime.fromisoformat(f"{day}T{time or '00:00:00'}+00:00")
    except ValueError:
        return None
    seconds = (wall - _EPOCH) // timedelta(seconds=1) - _offset_seconds(zone)
    spelling = ClockFormat("iso", separator, len(fraction), zone) if time else ClockFormat("date")
    return Reading(seconds * SECOND + int(fraction.ljust(9, "0")), spelling)


def _read_http(text: str) -> Reading | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    reading = Reading(
        (moment.replace(tzinfo=UTC) - _EPOCH) // timedelta(seconds=1) * SECOND, ClockFormat("http")
    )
    return reading if write(reading.instant, reading.format) == text else None


def _offset_seconds(zone: str) -> int:
    digits = zone[1:].replace(":", "")
    if not digits:
        return 0
    return (int(digits[:2]) * 3600 + int(digits[2:] or 0) * 60) * (-1 if zone[0] == "-" else 1)


def write(instant: int, spelling: ClockFormat) -> Json:
    if spelling.kind == "epoch-seconds":
        return instant // 1000 / 10**6 if spelling.fraction_digits else instant // SECOND
    if spelling.kind == "epoch-milliseconds":
        return instant // 10**6
    if spelling.kind == "epoch-finer":
        return instant // int(10 ** (9 - spelling.fraction_digits))
    seconds, nanoseconds = divmod(instant, SECOND)
    if spelling.kind == "epoch-text":
        return str(seconds)
    if spelling.kind == "http":
        return format_datetime(_EPOCH + timedelta(seconds=seconds), usegmt=True)
    wall = (_EPOCH + timedelta(seconds=seconds + _offset_seconds(spelling.zone))).isoformat()
    if spelling.kind == "date":
        return wall[:10]
    fraction = f".{nanoseconds:09}"[: spelling.fraction_digits + 1] if spelling.fraction_digits else ""
    return f"{wall[:10]}{spelling.separator}{wall[11:19]}{fraction}{spelling.zone}"


def respell(value: Json, spelling: ClockFormat) -> Json:
    """The same instant in another spelling, dropping no digit. Anything else is returned as it is."""
    reading = read(value)
    if reading is None:
        return value
    if spelling.kind == "iso":
        own = reading.format.fraction_digits
        if reading.format.kind != "iso":
            own = len(f"{reading.instant % SECOND:09}".rstrip("0"))
        digits = max(own, spelling.fraction_digits)
        spelling = ClockFormat("iso", spelling.separator, digits, spelling.zone)
    try:
        return write(reading.instant, spelling)
    except OverflowError:
        return value


def same_instant(a: Json, b: Json) -> bool:
    first, second = read(a), read(b)
    return first is not None and second is not None and first.instant == second.instant
