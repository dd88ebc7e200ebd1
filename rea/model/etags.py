"""How the application forms a tool's `ETag`."""

import hashlib
import json
import re
from typing import Literal

import msgspec
from msgspec import Struct

from rea.values import exact, pointers
from rea.values.clocks import ClockFormat
from rea.values.exact import Json

_SHORTEST = 16  # a tag that the twin makes up must not recur by chance
_SEAL = 4  # the last characters of such a tag, by which the twin knows it again


class Digest(Struct, frozen=True, omit_defaults=True):
    """The start of a hash of the body."""

    algorithm: Literal["md5", "sha1", "sha256"]
    length: int
    spaced: bool = False  # the JSON is written as Python's own library writes it, and not compactly

    def of(self, body: Json) -> str:
        text = json.dumps(body).encode() if self.spaced else exact.encode(body)
        return hashlib.new(self.algorithm, text, usedforsecurity=False).hexdigest()[: self.length]


class ETagRule(Struct, frozen=True, omit_defaults=True):
    """At most one of `member`, `clock` and `digest` is set. With none, the recording did not show how."""

    opening: Literal["", '"', 'W/"']
    length: int  # of a recorded tag, within its quotes
    member: str | None = None  # the body holds the tag at this pointer
    clock: ClockFormat | None = None  # the tag is the time of the last write to the listed collection
    digest: Digest | None = None
    recorded: dict[str, str] = {}  # by `fingerprint` of the body; for a clock, by path and before any write

    @property
    def is_opaque(self) -> bool:
        return self.member is None and self.clock is None and self.digest is None

    def of_body(self, body: Json) -> str:
        """The tag, without its quotes. A body that was recorded has the application's own."""
        if self.member is not None and type(held := pointers.get(body, self.member)) in (str, int):
            return unquoted(str(held))
        key = fingerprint(body)
        if key in self.recorded:
            return self.recorded[key]
        return self.digest.of(body) if self.digest else _sealed(key[: max(self.length, _SHORTEST) - _SEAL])

    def has_issued(self, tag: str) -> bool:
        """For an opaque rule: whether some body has this tag."""
        return tag == _sealed(tag[:-_SEAL]) or tag in self.recorded.values()

    def quoted(self, tag: str) -> str:
        return self.opening + tag + self.opening[-1:]


def _sealed(start: str) -> str:
    return start + hashlib.sha256(start.encode()).hexdigest()[:_SEAL]


def have_one_form(tag: str, other: str) -> bool:
    """Whether both look like the same kind of random token."""

    def form(text: str) -> str:
        return re.sub("[0-9a-f]" if re.fullmatch(r"[0-9a-f\W]*", other) else r"[\w+/-]", "x", text)

    return len(other) >= _SHORTEST and form(tag) == form(other)


def fingerprint(body: Json) -> str:
    return hashlib.sha256(msgspec.json.encode(body, order="sorted")).hexdigest()[:32]


def unquoted(tag: str) -> str:
    return tag.strip().removeprefix("W/").strip('"')
