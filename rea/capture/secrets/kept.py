"""Places that the user names: those whose values are no credentials, and those whose values are."""

import re
from collections.abc import Iterable

_ENTRIES = re.compile(r"\s*\(entry \d+( and \d+ more)?\)$")


class SecretPlace(str):
    """Among the values that are declared secret, this stands for whatever a place holds."""


class Kept:
    """A place is named as the export lists it, or by its end: `/user/api_key`, or just `api_key`."""

    def __init__(self, places: Iterable[str]) -> None:
        self._places = {_ENTRIES.sub("", place.strip()) for place in places}
        self._met: set[str] = set()
        self.values: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._places)

    def covers(self, place: str) -> bool:
        place = _ENTRIES.sub("", place)
        named = {each for each in self._places if each and _ends_with(place, each)}
        self._met |= named
        return bool(named)

    def unmet(self) -> list[str]:
        return sorted(self._places - self._met)


def _ends_with(place: str, end: str) -> bool:
    return place == end or place.endswith((f" {end}", end if end.startswith("/") else f"/{end}"))
