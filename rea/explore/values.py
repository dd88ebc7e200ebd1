"""Fresh values in the manner of recorded ones."""

import re
from collections.abc import Mapping, Sequence
from itertools import count
from random import Random

from rea.capture.secrets import placeholders, randomness
from rea.explore.safety import EXAMPLE_DOMAIN
from rea.values import clocks, exact
from rea.values.exact import Json
from rea.values.words import vocabulary, words

_ADJECTIVES = sorted(vocabulary("amber brisk calm early gentle hollow late mellow narrow plain quiet woven"))
_THINGS = sorted(vocabulary("anchor basket candle garden harbor lantern meadow orchard pebble river willow"))
_PROSE = vocabulary("title name description summary body text comment content note notes subject subtitle")
_UNIQUE = vocabulary("id uid slug key name username login handle code identifier title sku")
_CHOICES = vocabulary("status state priority type kind level severity category mode visibility")
_DAY = 86_400 * clocks.SECOND

Seen = Mapping[str, Sequence[Json]]  # by member, the values that the application is known to hold


class Values:
    def __init__(self, random: Random) -> None:
        self.random = random
        self._serials = count(random.randrange(10, 900))
        self._days = 0

    def body(self, recorded: Json, seen: Seen) -> Json:
        """All dates of one call move together, so that a start stays before its end."""
        self._days = self.random.randrange(1, 25)
        return self.like("", recorded, seen)

    def like(self, name: str, recorded: Json, seen: Seen) -> Json:
        if type(recorded) is dict:
            return {member: self.like(member, value, seen) for member, value in recorded.items()}
        held = [value for value in seen.get(name, ()) if type(value) is type(recorded) and _is_usable(value)]
        if type(recorded) is list:
            return self._elements(name, recorded, held)
        if type(recorded) is bool:
            return self.random.random() < 0.5
        if reading := clocks.read(recorded, dates=True):
            return clocks.write(reading.instant + self._days * _DAY, reading.format)
        if type(recorded) is str and (fresh := self._text(name, recorded, held)):
            return fresh
        if type(recorded) in (int, float) and not is_choice(name, held):
            return recorded + self.random.randrange(1, 9)
        if re.fullmatch(r"\d\d:\d\d(:\d\d)?", str(recorded)):  # Two times of day must stay in order.
            return f"{recorded[:3]}{self.random.randrange(0, 60, 5):02}{recorded[5:]}"
        return self.random.choice(distinct([recorded, *held]))

    def name_like(self, recorded: str) -> str:
        """A new identity: a number, a UUID or a word."""
        if recorded.isdecimal():
            return str(900_000 + next(self._serials))
        if randomness.is_hex_or_uuid(recorded):
            head, tail = recorded[:-8], f"{self.random.getrandbits(32):08x}"
            return head + (tail.upper() if recorded.isupper() else tail)
        separator = next((mark for mark in "-_" if mark in recorded), "")
        name = f"{self.random.choice(_THINGS)}{separator}{next(self._serials)}"
        return name.upper() if recorded.isupper() else name

    def _text(self, name: str, recorded: str, held: Sequence[Json]) -> str | None:
        last = set(words(name)[-1:])
        if re.fullmatch(r"[\w.+-]+@[\w.-]+", recorded):
            return f"{self.name_like('word')}@{EXAMPLE_DOMAIN}"
        if re.match(r"https?://", recorded):
            return f"https://{EXAMPLE_DOMAIN}/{self.name_like('word')}"
        is_word = bool(re.fullmatch(r"[\w-]+", recorded))
        is_own_name = last <= _UNIQUE and last and (len(words(name)) == 1 or not is_choice(name, held))
        if is_own_name and is_word and not recorded.istitle():
            return self.name_like(recorded)
        if last & _PROSE or (re.search(r"[^\W\d]{2} [^\W\d]", recorded) and not is_choice(name, held)):
            phrase = [self.random.choice(_ADJECTIVES).title(), self.random.choice(_THINGS)]
            return ("" if is_word and is_own_name else " ").join([*phrase, str(next(self._serials))])
        return None

    def _elements(self, name: str, recorded: list[Json], held: Sequence[Json]) -> list[Json]:
        if any(type(element) in (dict, list) for element in recorded):
            return [self.like(name, element, {}) for element in recorded]
        known = distinct([each for array in (recorded, *held) for each in array if _is_usable(each)])
        return self.random.sample(known, min(len(known), self.random.randint(1, 2)))


def is_choice(name: str, held: Sequence[Json]) -> bool:
    """Whether a member takes one of a few values, or names something else, so that none can be made up."""
    last = set(words(name)[-1:])
    return bool(last & _CHOICES or last & {"id", "by", "to"}) or len(distinct(held)) * 2 <= len(held) > 0


def distinct(values: Sequence[Json]) -> list[Json]:
    return list({exact.canonical(value): value for value in values}.values())


def _is_usable(value: Json) -> bool:
    """A random-looking value that is not known to be an identity may be a secret."""
    if type(value) is str:
        return bool(value) and not (placeholders.stands_in("", value) or randomness.spans(value))
    return type(value) is not dict
