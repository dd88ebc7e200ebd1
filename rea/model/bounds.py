"""Members of a model that hold a wider type than the engine can use, such as a pointer or a rule's name."""

import re

from msgspec import Struct

from rea.model.integrity import Faults, among
from rea.model.model import Model
from rea.model.plans import Member, Unsettled
from rea.model.rejections import Malformed, Rejection
from rea.model.state import Document, Entity
from rea.model.views import Line, Reply, View
from rea.rules.expression import Constant
from rea.rules.generated import Clock, Sequence
from rea.rules.queries import envelopes
from rea.rules.queries.facts import MEASURES
from rea.rules.queries.fields import Field
from rea.rules.queries.filters import Match
from rea.rules.queries.ordering import STYLES, Ordering
from rea.rules.queries.paging import Paging
from rea.rules.queries.plan import QueryPlan
from rea.rules.queries.regexes import searcher
from rea.rules.queries.summaries import DecimalSum
from rea.rules.structures import Members
from rea.rules.templates import Template
from rea.rules.transforms import TRANSFORMS, Transform
from rea.values import clocks, pointers
from rea.values.clocks import ClockFormat

_CENTURY_SECONDS = 100 * 366 * 24 * 3600
_ZONE = re.compile(r"([Zz]|[+-]\d\d(:?\d\d)?)?", re.ASCII)
_JSON_TYPES = ("string", "number", "boolean", "null", "array", "object")


def bound_faults(struct: Struct) -> Faults:
    yield from _pointers("pointer", getattr(struct, "pointer", ""))
    match struct:
        case Model():
            yield from among("rules", [struct.rules], ("all", "core"), "table of rules")
            yield from _within("write_clock", struct.write_clock, 10 * _CENTURY_SECONDS * clocks.SECOND)
            if any(layout.patch_operations for layout in struct.reply_layouts.values()):
                yield "reply_layouts", "has a JSON Patch, which only a request can be"
        case View():
            yield from _pointers("frame", *struct.frame)
            yield from _pointers("unknown", *struct.unknown)
        case Entity() | Document():
            yield from _pointers("unknown", *struct.unknown)
            yield from _pointers("assumed", *struct.assumed)
        case Unsettled():
            yield from _pointers("pointers", *struct.pointers)
        case Reply():
            yield from _pointers("values", *struct.values)
        case Line():
            yield from _pointers("counters", *struct.counters)
            counts = (pointers.get(struct.response.body, at) for at in struct.counters)
            if any(type(count) not in (int, float, str) for count in counts):
                yield "counters", "points at no count"
        case Member():
            yield from _member(struct)
        case Rejection():
            yield from _pointers("gathered_at", struct.gathered_at or "")
            yield from _pointers("counted_at", struct.counted_at)
            if not struct.when:
                yield "when", "is empty"
        case Malformed():
            yield from _pattern(struct.pattern, is_foreign=struct.quoted_by_application)
        case Clock():
            yield from _within("shift_seconds", struct.shift_seconds, 5 * _CENTURY_SECONDS)
        case ClockFormat() if not _ZONE.fullmatch(struct.zone):
            yield "zone", "is no time zone"
        case ClockFormat() if not 0 <= struct.fraction_digits <= 9:
            yield "fraction_digits", "is not from 0 to 9"
        case Sequence() if not 0 <= struct.width <= 64:
            yield "width", "is not from 0 to 64"
        case Template() if any(isinstance(p, Constant) and type(p.value) is not str for p in struct.parts):
            yield "parts", "has a constant that is not text"
        case Transform():
            yield from among("name", [struct.name], TRANSFORMS, "transform")
            alike = [name for name, (takes, *_) in TRANSFORMS.items() if takes == TRANSFORMS[struct.name][0]]
            yield from among("rivals", struct.rivals, alike, "transform of that type")
        case _:
            yield from _query_faults(struct)


def _query_faults(struct: Struct) -> Faults:
    match struct:
        case QueryPlan() if not isinstance(struct.headers, Members):
            yield "headers", "is not an object"
        case Ordering():
            yield from among("styles", struct.styles, STYLES, "style of sorting")
        case Match() if not struct.fields:
            yield "fields", "is empty"
        case Field() if not struct.path:
            yield "path", "is empty"
        case envelopes.Measured():
            yield from among("measure", [struct.measure], MEASURES, "measure")
        case DecimalSum() if not 0 <= struct.places <= 100:
            yield "places", "is not from 0 to 100"
        case Paging() if not struct.marker and {"after", "from"} & set(struct.roles.values()):
            yield "marker", "is empty"


def _member(member: Member) -> Faults:
    if not member.types:
        yield "types", "is empty"
    yield from among("types", member.types, _JSON_TYPES, "JSON type")
    yield from among("element_types", member.element_types, _JSON_TYPES, "JSON type")
    yield from _pattern(member.pattern)


def _pattern(pattern: str, *, is_foreign: bool = False) -> Faults:
    try:
        searcher(pattern, False) if is_foreign else re.compile(pattern)
    except (re.error, OverflowError, ValueError):
        yield "pattern", "is no regular expression"


def _pointers(member: str, *found: str) -> Faults:
    if any(pointer and not pointer.startswith("/") for pointer in found):
        yield member, "is no JSON pointer"


def _within(member: str, number: int, most: int) -> Faults:
    if abs(number) > most:
        yield member, "is out of range"
