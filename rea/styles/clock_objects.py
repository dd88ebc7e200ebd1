"""Times that are spelled as `{"year": 2026, "month": 3, ...}`. The state holds them as ISO text."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime

from rea.styles.calls import through_marks
from rea.values.exact import Json, JsonObject

_DATE = ("year", "month", "day")
_PARTS = (*_DATE, "hour", "minute", "second", "microsecond")


def as_text(value: Json) -> str | None:
    if type(value) is dict and all(name in value for name in _DATE):
        parts = {name: value[name] for name in _PARTS if name in value}
        with suppress(TypeError, ValueError, OverflowError):
            if len(parts) == len(_DATE):
                return date(**parts).isoformat()
            return datetime(**parts).isoformat(timespec="microseconds")
    return None


def with_texts(value: Json, fields: Mapping[str, JsonObject]) -> Json:
    if not fields or type(value) not in (dict, list):
        return value
    if type(value) is list:
        return [with_texts(element, fields) for element in value]
    return {
        name: (as_text(member) if name in fields else None) or with_texts(member, fields)
        for name, member in value.items()
    }


def with_objects(value: Json, fields: Mapping[str, JsonObject], name: str = "") -> Json:
    """`fields` has an example for each field that is spelled so. The value may be marked."""

    def spelled(bare: Json) -> Json:
        if type(bare) is dict:
            return {key: with_objects(member, fields, key) for key, member in bare.items()}
        if type(bare) is list:
            return [with_objects(element, fields) for element in bare]
        if type(bare) is str and name in fields:
            with suppress(ValueError):
                time = datetime.fromisoformat(bare)
                return fields[name] | {part: getattr(time, part) for part in _PARTS if part in fields[name]}
        return bare

    return through_marks(value, spelled) if fields else value
