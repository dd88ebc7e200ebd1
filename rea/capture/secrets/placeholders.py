"""What stands in a secret's place."""

import hashlib
import re
import uuid
from collections import Counter

from rea.capture.secrets import names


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


def _shaped_like(value: str, seed: str, count: int) -> str:
    """Numbers, UUIDs and hex keep their form, which learning and an application's clients rely on."""
    digits = hashlib.shake_256(seed.encode(errors="replace")).hexdigest(128)
    if re.fullmatch(r"-?[0-9]+", value):
        width = min(max(len(value), len(str(count)) + 1), 200)
        return "9" + str(int(digits, 16))[1:width]
    if names.UUID.fullmatch(value):
        return str(uuid.UUID(digits[:32], version=4))
    if re.fullmatch(r"[0-9a-f]{16,256}", value):
        return digits[: len(value)]
    if value.startswith("eyJ") and value.count(".") == 2:
        return f"redacted.{digits[:8]}.jwt"
    return f"redacted-{digits[:8]}"
