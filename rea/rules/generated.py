"""Values that the application makes up: clocks, sequences, UUIDs and tokens."""

import base64
import re
import string
import uuid
from collections.abc import Callable, Iterator
from typing import ClassVar

from msgspec.structs import replace

from rea.errors import Refusal
from rea.rules.expression import Expression, Node, Scope
from rea.values import clocks
from rea.values.clocks import ClockFormat
from rea.values.exact import Json

CLOCK_WINDOW = 600 * clocks.SECOND
_UUID = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_NUMBERED = re.compile(r"(.*?)(\d{1,30})", re.ASCII)
_GLOBAL_ID = re.compile(r"[\w/:]+[:/]\d+", re.ASCII)
_ATTEMPTS = 4096
_ALPHABETS = {
    "a": string.ascii_lowercase,
    "A": string.ascii_uppercase,
    "9": string.digits,
    "x": "0123456789abcdef",
    "X": "0123456789ABCDEF",
}


class Clock(Node, frozen=True, tag="clock"):
    generates: ClassVar[bool] = True
    format: ClockFormat
    shift_seconds: int = 0  # a local time without its zone, or an expiry
    any_width: bool = False  # the application trims the fraction's zeros

    def produce(self, scope: Scope) -> Json:
        return clocks.write((scope.world.now() or 0) + self.shift_seconds * clocks.SECOND, self.format)

    def fits(self, value: Json, scope: Scope) -> bool:
        reading, now = clocks.read(value, dates=True), scope.world.now()
        if reading is None or not self.spells(reading.format):
            return False
        if now is None:
            return True
        if self.format.kind == "date":
            return bool(value == self.produce(scope))
        return abs(reading.instant - now - self.shift_seconds * clocks.SECOND) <= CLOCK_WINDOW

    def spells(self, found: ClockFormat) -> bool:
        if self.any_width:
            found = replace(found, fraction_digits=self.format.fraction_digits)
        return found == self.format

    def in_words(self) -> str:
        moment = "the day of the call" if self.format.kind == "date" else "the time of the call"
        return f"{moment} {self.shift_seconds:+} s" if self.shift_seconds else moment


class Sequence(Node, frozen=True, tag="sequence"):
    generates: ClassVar[bool] = True
    per_collection: bool = False
    prefix: str | None = None  # None for an integer
    width: int = 0
    shared_with: tuple[str, ...] = ()  # other types that draw on it
    gaps: bool = False  # things that the recording cannot see draw on it too
    encoded: bool = False  # in base64, as a global id such as `Project:7` is
    least: int = 0  # lower numbers may belong to entities that the recording never read

    def produce(self, scope: Scope) -> Json:
        number = scope.world.next_number(
            scope.name, per_collection=self.per_collection, shared_with=self.shared_with
        )
        number = max(number, self.least)
        text = f"{self.prefix}{number:0{self.width}}"
        return (
            number
            if self.prefix is None
            else base64.b64encode(text.encode()).decode()
            if self.encoded
            else text
        )

    def fits(self, value: Json, scope: Scope) -> bool:
        if not self.gaps:
            return Expression.fits(self, value, scope)
        if self.prefix is None:
            return type(value) is int
        return type(value) is str and _decoded(value).startswith(self.prefix) and number_in(value) is not None

    def in_words(self) -> str:
        shared = f", shared with {', '.join(self.shared_with)}" if self.shared_with else ""
        return f"the next number{' in its collection' if self.per_collection else ''}{shared}"


class Tally(Node, frozen=True, tag="tally"):
    generates: ClassVar[bool] = True
    first: int

    def produce(self, scope: Scope) -> Json:
        return self.first + scope.world.writes_so_far()

    def in_words(self) -> str:
        return f"one more with every write, from {self.first}"


class Ticket(Node, frozen=True, tag="ticket"):
    """A number that only some writes draw, as those that start a job do."""

    generates: ClassVar[bool] = True
    name: str
    first: int

    def produce(self, scope: Scope) -> Json:
        return self.first + scope.world.draw_ticket(self.name)

    def in_words(self) -> str:
        return f"one more with every write that has a {self.name}, from {self.first}"


class Uuid(Node, frozen=True, tag="uuid"):
    generates: ClassVar[bool] = True
    upper: bool = False

    def produce(self, scope: Scope) -> Json:
        def spell(entropy: bytes) -> str:
            text = str(uuid.UUID(bytes=entropy[:16], version=4))
            return text.upper() if self.upper else text

        return _unused(spell, scope)

    def fits(self, value: Json, scope: Scope) -> bool:
        return is_uuid(value)

    def in_words(self) -> str:
        return "a new UUID"


class Token(Node, frozen=True, tag="token"):
    generates: ClassVar[bool] = True
    shape: str  # a key of `_ALPHABETS` for each character drawn; any other character stays
    prefix: str = ""
    suffix: str = ""

    def produce(self, scope: Scope) -> Json:
        def spell(entropy: bytes) -> str:
            drawn = []
            for index, mark in enumerate(self.shape):
                alphabet = _ALPHABETS.get(mark, mark)
                byte = entropy[index % len(entropy)] + index // len(entropy) * entropy[-1 - index % 7]
                drawn.append(alphabet[byte % len(alphabet)])
            return self.prefix + "".join(drawn) + self.suffix

        return _unused(spell, scope)

    def fits(self, value: Json, scope: Scope) -> bool:
        return type(value) is str and value != ""

    def in_words(self) -> str:
        return f"a new token of {len(self.shape)} characters"


def _unused(spell: Callable[[bytes], str], scope: Scope) -> str:
    place = f"{scope.name}/{len(scope.earlier)}" if scope.earlier else scope.name
    for attempt in range(_ATTEMPTS):
        value = spell(scope.world.entropy(place, attempt))
        if not scope.world.holds(scope.name, value):
            return value
    raise Refusal(f"every value of the recorded form is taken for {scope.name}", "resource_constraint")


def is_uuid(value: Json) -> bool:
    return type(value) is str and len(value) == 36 and _UUID.fullmatch(value) is not None


def number_in(value: Json) -> int | None:
    """An integer, or the number that a string such as `17` or `a17` ends in."""
    if type(value) is int or (type(value) is float and value.is_integer()):
        return int(value)
    match = _NUMBERED.fullmatch(_decoded(value)) if type(value) is str and len(value) < 64 else None
    return int(match[2]) if match else None


def numbered_like(value: int | str, *, per_collection: bool = False, gaps: bool = False) -> Sequence:
    match = _NUMBERED.fullmatch(_decoded(value)) if isinstance(value, str) else None
    if match is None:
        return Sequence(per_collection, gaps=gaps)
    width = len(match[2]) if match[2][0] == "0" else 0
    return Sequence(per_collection, match[1], width, gaps=gaps, encoded=match[0] != value)


def _decoded(text: str) -> str:
    """The `Type:number` that a global id holds in base64; any other text as it is."""
    try:
        inner = base64.b64decode(text, validate=True).decode()
    except ValueError:
        return text
    return inner if _GLOBAL_ID.fullmatch(inner) else text


def token_like(value: str) -> Token:
    hexadecimal = len(value) >= 12 and re.fullmatch(r"[0-9a-f]+|[0-9A-F]+", value)
    if hexadecimal:
        return Token(("X" if value.isupper() else "x") * len(value))
    return Token(re.sub(r"[0-9]", "9", re.sub(r"[A-Z]", "A", re.sub(r"[a-z]", "a", value))))


def identities(value: Json, scope: Scope) -> Iterator[Expression]:
    if type(value) is int or (type(value) is str and value.isascii() and value.isdecimal()):
        in_type, in_collection = (numbered_like(value, per_collection=local) for local in (False, True))
        local = in_collection.fits(value, scope) and not in_type.fits(value, scope)
        yield numbered_like(value, per_collection=local, gaps=True)
    elif is_uuid(value):
        yield Uuid(upper=value.isupper())
    elif type(value) is str:
        yield token_like(value)


def clock_values(value: Json, scope: Scope) -> Iterator[Expression]:
    reading = clocks.read(value)
    if reading and scope.world.now() is not None and Clock(reading.format).fits(value, scope):
        yield Clock(reading.format)


def sequences(value: Json, scope: Scope) -> Iterator[Expression]:
    if type(value) is int:
        for sequence in (Sequence(per_collection=True), Sequence()):
            # With no earlier value there is nothing for it to be one greater than.
            if sequence.fits(value, scope) and scope.world.holds(scope.name, value - 1):
                yield sequence


def uniques(value: Json, scope: Scope) -> Iterator[Expression]:
    if is_uuid(value) and not scope.world.holds(scope.name, value):
        yield Uuid(upper=value.isupper())
