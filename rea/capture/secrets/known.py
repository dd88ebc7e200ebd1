"""The secrets found so far, and where they recur."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote, quote_plus, unquote, unquote_plus

from rea.capture.secrets import names
from rea.capture.secrets.randomness import Span

MIN_RECURRING = 8  # a shorter value, such as `admin`, is more often something else
_FEW = 100
_LONGEST_PATTERN = 512  # a pattern that allows any mix of encodings is slow to compile


def is_distinctive(value: str) -> bool:
    """Whether the value, met again elsewhere, must be the same secret."""
    return len(value) >= MIN_RECURRING and not names.reads_as_words(value)


class _Index:
    """Finds which of many values a text may hold: a cookie that changes with every reply makes thousands.

    Wherever a value stands, one of its first `stride` windows starts at a multiple of `stride`.
    """

    def __init__(self, stride: int) -> None:
        self.stride = stride
        self._values: set[str] = set()
        self._by_window: dict[str, set[str]] = {}

    def add(self, value: str) -> None:
        self._values.add(value)
        for at in range(self.stride):
            self._by_window.setdefault(value[at : at + MIN_RECURRING], set()).add(value)

    def candidates(self, text: str) -> set[str]:
        if len(self._values) * self.stride <= min(_FEW, len(text)):
            return self._values
        windows = [
            text[at : at + MIN_RECURRING] for at in range(0, len(text) - MIN_RECURRING + 1, self.stride)
        ]
        return {value for window in self._by_window.keys() & windows for value in self._by_window[window]}


class KnownSecrets:
    def __init__(self, declared: Iterable[str] = ()) -> None:
        self._declared = {value for value in declared if value}
        self._all, self._indexed = set(self._declared), set(self._declared)
        self._short, self._long = _Index(stride=1), _Index(stride=16)

    def declare(self, value: str) -> None:
        for values in self._declared, self._all, self._indexed:
            values.add(value)

    def add(self, value: str, *, was_sent: bool) -> None:
        """Words that only a reply has under a credential's name may be a label, as in a translation."""
        if value in self._indexed or names.is_mask(value):
            return
        self._all.add(value)
        if is_distinctive(value) or (was_sent and len(value) >= MIN_RECURRING):
            self._indexed.add(value)
            (self._long if len(value) >= MIN_RECURRING + self._long.stride else self._short).add(value)

    @property
    def recurring(self) -> set[str]:
        """Those that are distinctive enough to be sought elsewhere."""
        return self._indexed

    def is_declared(self, value: str) -> bool:
        return value in self._declared

    def __contains__(self, value: str) -> bool:
        return value in self._all

    def present(self, text: str) -> set[str]:
        """The secrets that recur in the text, as they are or percent-encoded."""
        readings = {text, unquote(text), unquote_plus(text)} if "%" in text or "+" in text else (text,)
        return {value for reading in readings for value in self._candidates(reading) if value in reading}

    def _candidates(self, text: str) -> Iterator[str]:
        yield from self._declared
        for index in self._long, self._short:
            yield from index.candidates(text)

    def spans(self, text: str, *, in_name: bool = False) -> Iterator[Span]:
        """A password of letters alone is left in member and host names, which it only resembles."""
        for value in self.present(text):
            if in_name and value.isalpha() and len(value) < 16 and value not in self._declared:
                continue
            yield from (Span(start, end, value) for start, end in _occurrences(value, text))


def _occurrences(value: str, text: str) -> Iterator[tuple[int, int]]:
    if len(value) > _LONGEST_PATTERN:
        for spelling in {value, quote(value, safe="", errors="replace"), quote_plus(value, errors="replace")}:
            at = text.find(spelling)
            while at >= 0:
                yield at, at + len(spelling)
                at = text.find(spelling, at + len(spelling))
        return
    pattern = "".join(map(_spellings, value))
    if len(value) < MIN_RECURRING:
        pattern = rf"(?:(?<![^\W_])|(?<=%[0-9A-Fa-f]{{2}})){pattern}(?![^\W_])"
    yield from (match.span() for match in re.finditer(pattern, text))


def _spellings(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    encoded = "".join(f"%{byte:02x}" for byte in character.encode(errors="replace"))
    plus = r"|\+" if character == " " else ""
    return f"(?:(?i:{encoded})|{re.escape(character)}{plus})"
