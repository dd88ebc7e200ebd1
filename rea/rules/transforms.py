"""Inputs that are stored in another form."""

import re
import unicodedata
from collections.abc import Callable, Iterator

from rea.errors import Refusal
from rea.rules.expression import Expression, Node, Scope, quoted
from rea.rules.inputs import Sent
from rea.values import clocks, exact, paths, pointers
from rea.values.clocks import ClockFormat
from rea.values.exact import Json
from rea.values.pointers import ABSENT


def slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")


def _ascii_slug(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", re.sub("['\u2019]", "", text).replace("ß", "s"))
    return slug("".join(letter for letter in decomposed if not unicodedata.combining(letter)))


def _accented_slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.lower()).strip("-")


def _part(text: str, mark: str, side: int) -> Json:
    return text.rpartition(mark)[side] if mark in text else ABSENT


def _number(text: str) -> Json:
    return exact.parse(text) if re.fullmatch(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]{1,6})?", text) else ABSENT


def _outline(value: Json) -> Json:
    return [value.get("type", value.get("kind")), *sorted(value)]


def _duration(seconds: Json, hour_digits: int) -> Json:
    """Applications write a day or more in many ways."""
    if type(seconds) is not int or not 0 <= seconds < 86400:
        return ABSENT
    return f"{seconds // 3600:0{hour_digits}}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def _by_name(rows: Json) -> Json:
    is_named = all(type(row) is dict and type(row.get("name")) is str for row in rows)
    return sorted(rows, key=lambda row: row["name"].casefold()) if is_named else ABSENT


_ZONE_OFFSETS = range(-12 * 3600, 14 * 3600 + 1, 1800)
_FLAGS = {"true": True, "false": False, "1": True, "0": False}
# name: (the JSON type that it takes, the function, its words). In the order tried.
TRANSFORMS: dict[str, tuple[str, Callable[[Json], Json], str]] = {
    "trim": ("string", str.strip, "trimmed"),
    "lower": ("string", str.lower, "in lower case"),
    "upper": ("string", str.upper, "in upper case"),
    "trim-lower": ("string", lambda text: text.strip().lower(), "trimmed, in lower case"),
    "capitalize": ("string", lambda text: text[:1].upper() + text[1:], "capitalised"),
    "sentence": ("string", lambda text: text.replace("_", " ").capitalize(), "as words"),
    "ascii-slug": ("string", _ascii_slug, "as a slug without accents"),
    "slug": ("string", slug, "as a slug"),
    "accented-slug": ("string", _accented_slug, "as a slug that keeps accents"),
    "percent-encode": ("string", paths.encode, "percent-encoded"),
    "local-part": ("string", lambda text: _part(text, "@", 0), "up to its @"),
    "domain": ("string", lambda text: _part(text, "@", 2), "after its @"),
    "basename": ("string", lambda text: _part(text, "/", 2), "after its last slash"),
    "undotted": ("string", lambda text: text.removesuffix("."), "without its final dot"),
    "number": ("string", _number, "as a number"),
    "split": ("string", lambda text: [p.strip() for p in text.split(",") if p.strip()], "split at commas"),
    "boolean": ("string", lambda text: _FLAGS.get(text, ABSENT), "as a boolean"),
    "text": ("number", exact.spell, "as text"),
    "duration": ("number", lambda seconds: _duration(seconds, 1), "from seconds to H:MM:SS"),
    "padded-duration": ("number", lambda seconds: _duration(seconds, 2), "from seconds to HH:MM:SS"),
    "negate": ("boolean", lambda flag: not flag, "negated"),
    "bit": ("boolean", int, "as 0 or 1"),
    "sorted": ("array", lambda items: sorted(items, key=_sort_key), "sorted"),
    "by-name": ("array", _by_name, "sorted by name"),
    "join": ("array", lambda items: ",".join(map(exact.spell, items)), "joined by commas"),
    "repr": ("object", repr, "as Python prints it"),
    "outline": ("object", _outline, "by its type and members"),
    "length": ("array", len, "counted"),
}


def _sort_key(value: Json) -> tuple[int, float, str]:
    if type(value) is dict:
        return _sort_key(value.get("id", value.get("name")))
    return (0, value, "") if type(value) in (int, float) else (1, 0, exact.spell(value).casefold())


class Unary(Node, frozen=True):
    """An expression over one operand, through which `null` and a missing value pass unchanged."""

    of: Expression

    def produce(self, scope: Scope) -> Json:
        value = self.of.produce(scope)
        if value is None or value is ABSENT:
            return value
        result = self.apply(value, scope)
        if result is ABSENT:
            raise Refusal(
                f"{self.of.in_words()} is {quoted(value)}, a form that the recording never showed "
                f"({scope.name} is {self.in_words()})",
                "unrecorded_value",
            )
        return result

    def apply(self, value: Json, scope: Scope) -> Json:
        """The result, or `ABSENT` for a value that the rule does not cover."""
        raise NotImplementedError

    def operands(self) -> tuple[Expression, ...]:
        return (self.of,)


class Transform(Unary, frozen=True, tag="transform"):
    name: str
    rivals: tuple[str, ...] = ()  # other transforms that fit the recording as well

    def apply(self, value: Json, scope: Scope) -> Json:
        takes, function, _ = TRANSFORMS[self.name]
        if exact.kind_of(value) != takes:
            return ABSENT
        result = function(value)
        scope.by_convention |= any(
            not exact.same(TRANSFORMS[rival][1](value), result) for rival in self.rivals
        )
        return result

    def in_words(self) -> str:
        return f"{self.of.in_words()}, {TRANSFORMS[self.name][2]}"


class Unwrap(Unary, frozen=True, tag="unwrap"):
    prefix: str = ""
    suffix: str = ""

    def apply(self, value: Json, scope: Scope) -> Json:
        if type(value) is str and value.startswith(self.prefix) and value.endswith(self.suffix):
            return value.removeprefix(self.prefix).removesuffix(self.suffix)
        return ABSENT

    def in_words(self) -> str:
        return f"{self.of.in_words()} without {quoted(self.prefix + self.suffix)}"


def _sent_clock(value: Json) -> clocks.Reading | None:
    """Forms send a time without its seconds."""
    if type(value) is str:
        value = re.sub(r"^(.{10}[T ]\d\d:\d\d)(?!:)", r"\1:00", value)
    return clocks.read(value, dates=True)


def _is_local(format: ClockFormat) -> bool:
    return format.kind in ("iso", "date") and not format.zone


class Respell(Unary, frozen=True, tag="respell"):
    format: ClockFormat
    local_offset: int = 0  # seconds east of UTC, where a time is sent without a zone

    def apply(self, value: Json, scope: Scope) -> Json:
        if (reading := _sent_clock(value)) is None:
            return ABSENT
        offset = self.local_offset * _is_local(reading.format)
        scope.by_convention |= offset != 0  # Summer time would change it.
        try:
            return clocks.write(reading.instant - offset * clocks.SECOND, self.format)
        except OverflowError:
            return ABSENT

    def in_words(self) -> str:
        return f"{self.of.in_words()}, as the same instant"


class Increment(Node, frozen=True, tag="increment"):
    def produce(self, scope: Scope) -> Json:
        held = scope.held()
        if not isinstance(held, int | float) or isinstance(held, bool):
            raise Refusal(f"this write adds one to {scope.name}, which holds no number", "missing_field")
        if held + 1 == held:
            raise Refusal(f"{scope.name} is too large to add one to exactly", "inexact_json")
        return held + 1

    def in_words(self) -> str:
        return "one more than it held"


def slugs(value: Json, scope: Scope) -> Iterator[Expression]:
    for name, sent in scope.body.items():
        if value and type(sent) is str and slug(sent) == value:
            yield Transform(Sent(pointers.join([name])), "slug")


def increments(value: Json, scope: Scope) -> Iterator[Expression]:
    if type(value) is int and Increment().fits(value, scope):
        yield Increment()


def forms_of(source: Expression, given: Json, value: Json, scope: Scope) -> Iterator[Expression]:
    """Each way in which `source`, whose value is `given`, could have been stored as `value`."""
    kind = exact.kind_of(given)
    if kind == "string" and type(value) is str and len(value) >= 3 and value in given.strip() != value:
        prefix, _, suffix = given.partition(value)
        if not re.search(r"\w", re.sub(r"<[^>]*>", "", prefix + suffix)):
            yield Unwrap(source, prefix, suffix)
    for name, (takes, function, _) in TRANSFORMS.items():
        if takes == kind and exact.same(function(given), value):
            yield Transform(source, name)
    if (stored := clocks.read(value, dates=True)) and (sent := _sent_clock(given)):
        offset = (sent.instant - stored.instant) // clocks.SECOND
        # Between two times without a zone, the difference is a duration.
        is_local = isinstance(source, Sent) and offset in _ZONE_OFFSETS and not _is_local(stored.format)
        respelled = (Respell(source, stored.format, seconds) for seconds in (0, offset * is_local))
        yield from [rule for rule in respelled if rule.fits(value, scope)][:1]
