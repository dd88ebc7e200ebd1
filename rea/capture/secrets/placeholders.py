"""What stands in a secret's place."""

import hashlib
import re
import uuid
from collections import Counter
from string import ascii_lowercase, ascii_uppercase, digits

from rea.capture.secrets import names, randomness, shapes

# From the narrowest: a placeholder is written in the first that holds its value.
_ALPHABETS = (
    digits + "abcdef",
    digits + "ABCDEF",
    ascii_lowercase,
    ascii_uppercase,
    ascii_uppercase + "234567",
    ascii_lowercase + digits,
    ascii_uppercase + digits,
    ascii_lowercase + ascii_uppercase + digits,
)
_SEPARATOR = re.compile(r"[-_.=]")
_CHECK_LENGTH = 6
_WORDED = re.compile(r"redacted[-.](?:[0-9a-f]{8}|credential)")
_CANDIDATE = re.compile(r"[A-Za-z0-9_.-]{12,}")


class Placeholders:
    """One placeholder a secret, made from where it first stood: nothing in it helps to guess the value."""

    def __init__(self) -> None:
        self._given: dict[str, str] = {}
        self._taken: set[str] = set()
        self._counts: Counter[str] = Counter()

    def of(self, value: str, place: str) -> str:
        while value not in self._given:
            self._counts[place] += 1
            count = self._counts[place]
            placeholder = _shaped_like(value, f"{place} {count}", count)
            if placeholder != value and placeholder not in self._taken:
                self._given[value] = placeholder
                self._taken.add(placeholder)
        return self._given[value]


def stands_in(name: str, text: str) -> bool:
    """Whether a value holds a placeholder. Only its name tells one for a number from any other number."""
    if _WORDED.search(text) or (
        names.kind_of(name) is names.Kind.PASSWORD and re.fullmatch(r"9\d{3,}", text)
    ):
        return True
    candidates = {*_CANDIDATE.findall(text), *(span.value for span in randomness.spans(text))}
    return any(map(is_whole, candidates))


def is_whole(text: str) -> bool:
    """Whether the text is the placeholder of a random-looking value."""
    return bool(text) and any(_checked(text, alphabet) == text for alphabet in _ALPHABETS)


def _shaped_like(value: str, seed: str, count: int) -> str:
    """Numbers and random values keep their form, which learning and an application's clients rely on."""
    drawn = _draw(seed, _ALPHABETS[0], 32)
    if re.fullmatch(r"-?[0-9]+", value):
        return "9" + _draw(seed, digits, min(max(len(value), len(str(count)) + 1), 200) - 1)
    if randomness.UUID.fullmatch(value):
        return _checked(str(uuid.UUID(drawn, version=4)), _ALPHABETS[0])
    if value.startswith("eyJ") and value.count(".") == 2:
        return f"redacted.{drawn[:8]}.jwt"
    is_one_run = re.fullmatch(r"[\w+/.=-]+", value, re.ASCII) and randomness.looks_random(value)
    # A look-alike of a vendor's token would set off every scanner that the bundle passes.
    if not (is_one_run or re.fullmatch(r"[0-9a-f]{16,}", value)) or shapes.TOKEN.fullmatch(value):
        return f"redacted-{drawn[:8]}"
    used = set(filter(str.isalnum, value))
    alphabet = next(each for each in _ALPHABETS if used <= set(each))
    characters = zip(value, _draw(seed, alphabet, len(value)), strict=True)
    return _checked("".join(old if _SEPARATOR.match(old) else new for old, new in characters), alphabet)


def _draw(seed: str, alphabet: str, length: int) -> str:
    drawn = hashlib.shake_256(seed.encode(errors="replace")).digest(length)
    return "".join(alphabet[byte % len(alphabet)] for byte in drawn)


def _checked(text: str, alphabet: str) -> str:
    """The text with its last characters made from the others, by which a placeholder is known again."""
    characters = list(text)
    last = [at for at, character in enumerate(text) if character.isalnum()][-_CHECK_LENGTH:]
    if len(last) < _CHECK_LENGTH:
        return ""
    for at, character in zip(last, _draw(text[: last[0]], alphabet, _CHECK_LENGTH), strict=True):
        characters[at] = character
    return "".join(characters)
