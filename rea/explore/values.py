"""Fresh values in the manner of recorded ones."""

import re
import time
from collections.abc import Mapping, Sequence
from itertools import count, islice
from random import Random

from rea.capture.secrets import placeholders, randomness
from rea.explore.columns import distinct
from rea.explore.safety import EXAMPLE_DOMAIN
from rea.values import clocks
from rea.values.exact import Json
from rea.values.words import vocabulary, words

# A small initial and an accent show how texts are sorted, and how slugs are made of them.
_ADJECTIVES = sorted(vocabulary("Amber Brisk Calm Early Gentle Hollow Late Plain Quiet Woven mellow Naïve"))
_THINGS = sorted(vocabulary("anchor basket candle garden harbor lantern meadow orchard pebble river willow"))
PROSE = vocabulary(
    "title name description summary body text comment comments content note notes subject subtitle label"
)
UNIQUE = vocabulary("id uid slug key name username login handle code identifier title sku label")
_CHOICES = vocabulary(
    "status state priority type kind level severity category mode visibility currency unit country language"
)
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
        held = held_like(recorded, seen.get(name, ()))
        if type(recorded) is list:
            return self._elements(name, recorded, held)
        if type(recorded) is bool:
            return self.random.random() < 0.5
        if reading := clocks.read(recorded, dates=True):
            is_past = reading.instant < time.time_ns() - 30 * _DAY  # It may have to stay so.
            return clocks.write(reading.instant + self._days * (-_DAY if is_past else _DAY), reading.format)
        if type(recorded) is str and (fresh := self._text(name, recorded, held)):
            return fresh
        if type(recorded) in (int, float) and not is_choice(name, held):
            return round(recorded + self.random.randrange(1, 9), 6)
        if re.fullmatch(r"\d\d:\d\d(:\d\d)?", str(recorded)):  # Two times of day must stay in order.
            return f"{recorded[:3]}{self.random.randrange(0, 60, 5):02}{recorded[5:]}"
        return self.random.choice(distinct([recorded, *held]))

    def name_like(self, recorded: str) -> str:
        """A new identity: a number, a random id or a word."""
        if recorded.isdecimal():
            return str(900_000 + next(self._serials))
        if randomness.looks_random(recorded) and re.fullmatch("[A-Za-z0-9]{6}", recorded[-6:]):
            tail = f"{self.random.getrandbits(24):06x}"
            return recorded[:-6] + (tail.upper() if recorded.isupper() else tail)
        if qualified := re.fullmatch(r"(\w+[=:])([\w-]+)", recorded):  # such as `team=mail`
            return qualified[1] + self.name_like(qualified[2])
        separator = next((mark for mark in "-_" if mark in recorded), "")
        name = f"{self.random.choice(_THINGS)}{separator}{next(self._serials)}"
        return name.upper() if recorded.isupper() else name

    def _text(self, name: str, recorded: str, held: Sequence[Json]) -> str | None:
        last = set(words(name)[-1:])
        if re.fullmatch(r"[\w.+-]+@[\w.-]+", recorded):
            return f"{self.name_like('word')}@{EXAMPLE_DOMAIN}"
        if re.match(r"https?://", recorded):
            return f"https://{EXAMPLE_DOMAIN}/{self.name_like('word')}"
        if re.fullmatch(r"#[0-9A-Fa-f]{6}", recorded):
            return f"#{self.random.getrandbits(24):06x}"
        is_word = bool(re.fullmatch(r"[\w-]+", recorded))
        is_own_name = last <= UNIQUE and last and (len(words(name)) == 1 or not is_choice(name, held))
        is_code = re.fullmatch(r"[A-Z+ -]*[\d .-]*\d\d", recorded) and "id" not in last
        if is_code and not is_choice(name, held):  # such as a telephone number or a price
            digits = 3 if re.search(r"\d{4}$", recorded) else 2
            fresh = (f"{recorded[:-digits]}{serial % 10**digits:0{digits}}" for serial in self._serials)
            return next((code for code in islice(fresh, 100) if code not in held), recorded)
        if is_own_name and is_word and not recorded.istitle():
            return self.name_like(recorded)
        if last & PROSE or (re.search(r"[^\W\d]{2} [^\W\d]", recorded) and not is_choice(name, held)):
            phrase = [self.random.choice(_ADJECTIVES), self.random.choice(_THINGS)]
            return " ".join([*phrase, str(next(self._serials))])
        return None

    def _elements(self, name: str, recorded: list[Json], held: Sequence[Json]) -> list[Json]:
        if any(type(element) in (dict, list) for element in recorded):
            return [self.like(name, element, {}) for element in recorded]
        elements = [each for array in (recorded, *held) for each in array]
        known = distinct(held_like(elements[0], elements)) if elements else []
        return self.random.sample(known, min(len(known), self.random.randint(1, 3))) or recorded


def is_choice(name: str, held: Sequence[Json]) -> bool:
    """Whether a member takes one of a few values, or names something else, so that none can be made up."""
    last = set(words(name)[-1:])
    return bool(last & _CHOICES or last & {"id", "by", "to"}) or len(distinct(held)) * 2 <= len(held) > 0


def held_like(recorded: Json, held: Sequence[Json]) -> list[Json]:
    """Those of the recorded value's type. A random-looking one may be a secret, and is left out."""

    def is_usable(value: Json) -> bool:
        if type(value) is str:
            return bool(value) and not (placeholders.stands_in("", value) or randomness.spans(value))
        return type(value) is not dict

    return [value for value in held if type(value) is type(recorded) and is_usable(value)]
