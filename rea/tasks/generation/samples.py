"""Plausible values: recorded ones where the application may be choosy, else new ones in their style."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from random import Random
from typing import TypeVar

from rea.model.plans import WritePlan
from rea.model.rejections import Taken
from rea.tasks.generation.inputs import Input
from rea.tasks.generation.naming import PROSE, TITLES, folded
from rea.tasks.generation.titles import QUALIFIERS, qualified
from rea.tasks.generation.wording import is_code, is_opaque, is_plain, is_secret
from rea.tasks.portable.patterns import normal
from rea.values import clocks, exact, pointers
from rea.values.english import in_words
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

_T = TypeVar("_T")

_NOTES = (
    "Agreed at the weekly review",
    "On hold until the budget is approved",
    "Checked and up to date",
    "Needs a second look before Friday",
    "Handed over to the support team",
    "Planned for next quarter",
    "Kept for reference only",
    "Waiting for feedback from the customer",
)
_COLOURS = ("1d76db", "0e8a16", "fbca04", "d93f0b", "5319e7", "006b75")
_UNIQUE = (*TITLES, "ID", "identifier", "slug", "key", "email", "email address", "mail", "path")
_IDENTIFIERS = ("ID", "identifier", "slug", "key", "path", "username", "login")
_NUMBERED = re.compile(r"[A-Za-z]{3}[ _-]?[0-9]{2,}(@|$)")
_DAY = 86_400 * clocks.SECOND
_MOST_SAMPLES = 200


class Samples:
    """Values for one plan's inputs. `ABSENT` where no fair one can be found."""

    def __init__(self, plan: WritePlan, id_at: str, held: list[JsonObject], calls: list[JsonObject]) -> None:
        """`held` has the fields of existing entities; each of `calls` has a `path` and a `body`."""
        self._id_at, self._held, self._calls = id_at, held, calls
        self._texts: dict[str, set[str]] = {}  # by place, all that is held there
        self._is_numbered: dict[str, bool] = {}  # by place
        conditions = (condition for rejection in plan.rejections for condition in rejection.when)
        refused_twice = (found.field for found in conditions if isinstance(found, Taken))
        self._unique_at = {id_at, *(pointers.join([field]) for field in refused_twice)} - {""}

    def is_title(self, input: Input) -> bool:
        """Whether no two entities should share the value."""
        is_text = "string" in input.member.types and not (input.target or input.member.choices)
        return is_text and (input.name in _UNIQUE or input.place in self._unique_at)

    def is_in_use(self, input: Input) -> bool:
        field = pointers.split(input.place)[0]
        return any(field in fields for fields in self._held) or any(
            input.sent_in(call) is not ABSENT for call in self._calls
        )

    def example(self, inputs: list[Input], random: Random) -> list[Json]:
        """Values for a new entity that belong together, as they did in one call or one entity."""
        sent = ([input.sent_in(call) for input in inputs] for call in self._calls)
        examples = _without(sent, lambda values: any(map(self._is_filler, inputs, values)))
        examples += [[input.held_in(fields) for input in inputs] for fields in self._held[:_MOST_SAMPLES]]
        example = random.choice(examples) if examples else [ABSENT] * len(inputs)
        pairs = [
            (i, value if _is_usable(value) and not self._is_filler_phrase(i, value) else ABSENT)
            for i, value in zip(inputs, example, strict=True)
        ]
        is_taken = any(
            self.is_title(i) and value is not ABSENT and self._is_held(i, value) for i, value in pairs
        )
        qualifier = random.choice(QUALIFIERS)
        return [
            self._new_title(input, value, qualifier)
            if is_taken and self.is_title(input) and value is not ABSENT
            else value
            for input, value in pairs
        ]

    def other_than(self, input: Input, current: Json, random: Random) -> Json:
        recorded = self.recorded(input)
        like = current if _is_usable(current) else random.choice(recorded) if recorded else ABSENT
        if input.member.choices:
            options = [choice for choice in input.member.choices if is_plain(choice)]
        elif is_secret(input.name) and "string" in input.member.types:
            options = [f"{random.choice(QUALIFIERS).title()}-{random.randrange(1000, 10_000)}-pass"]
        elif self.is_title(input) and type(like) is str:
            options = [self._new_title(input, like, random.choice(QUALIFIERS))]
        elif input.name in PROSE and "string" in input.member.types and not input.member.pattern:
            options = list(_NOTES)
        else:
            options = _variations(input.name, like, recorded, random) if like is not ABSENT else []
        options = [value for value in options if value is not ABSENT and normal(value) != normal(current)]
        return random.choice(options) if options else ABSENT

    def recorded(self, input: Input) -> list[Json]:
        found = [input.member.example, *(input.sent_in(call) for call in self._calls)]
        found += [input.held_in(fields) for fields in self._held[:_MOST_SAMPLES]]
        usable = {exact.canonical(value): value for value in found if _is_usable(value)}
        kept = _without(usable.values(), partial(self._is_filler, input))
        return list(_NOTES) if kept and self._is_filler_phrase(input, kept[0]) else kept

    def _is_filler_phrase(self, input: Input, value: Json) -> bool:
        """A field that took one takes any words."""
        return self._is_filler(input, value) and " " in value

    def _is_filler(self, input: Input, value: Json) -> bool:
        """Whether it was made up to try a call, as "Test item 42" is where no entity has a numbered text."""
        if type(value) is not str or input.target or not _NUMBERED.search(value):
            return False
        if input.place not in self._is_numbered:
            held = (input.held_in(fields) for fields in self._held[:_MOST_SAMPLES])
            self._is_numbered[input.place] = any(type(t) is str and _NUMBERED.search(t) for t in held)
        return not self._is_numbered[input.place]

    def _is_held(self, input: Input, value: Json) -> bool:
        if input.place and input.place not in self._texts:
            held = [pointers.get(fields, input.place) for fields in self._held]
            self._texts[input.place] = {folded(leaf) for one in held for _, leaf in pointers.leaves([one])}
        return folded(value) in self._texts.get(input.place, ())

    def _new_title(self, input: Input, like: Json, qualifier: str) -> Json:
        if type(like) is not str or is_opaque(like) or clocks.read(like, dates=True):
            return next((value for value in self.recorded(input) if not self._is_held(input, value)), ABSENT)
        is_identifier = input.name in _IDENTIFIERS or input.place == self._id_at
        title = qualified(like, qualifier, is_identifier=is_identifier)
        return ABSENT if self._is_held(input, title) or not is_plain(title) else title


def _without(values: Iterable[_T], is_unwanted: Callable[[_T], bool]) -> list[_T]:
    """All of them, if none would be left."""
    values = list(values)
    return [value for value in values if not is_unwanted(value)] or values


def _is_usable(value: Json) -> bool:
    return value is not ABSENT and is_plain(value) and value not in ([], {})


def _variations(name: str, like: Json, recorded: list[Json], random: Random) -> list[Json]:
    alike = [value for value in recorded if exact.kind_of(value) == exact.kind_of(like)]
    if type(like) is bool:
        return [True, False]
    if reading := clocks.read(like, dates=True):
        return [clocks.write(reading.instant + days * _DAY, reading.format) for days in (1, 3, 7, 14)]
    if type(like) is str and "colo" in name and re.fullmatch(r"#?[0-9a-fA-F]{6}", like):
        return [like[:-6] + colour for colour in _COLOURS]
    if type(like) in (int, float) and len(alike) < 3 and not is_code(name):
        return [*alike, *_round_numbers(max([like, *alike]))]
    if type(like) is list and all(type(item) is str for value in alike for item in value):
        elements = list(dict.fromkeys(item for value in alike for item in value))
        return [*alike, random.sample(elements, min(len(elements), 2))]
    if type(like) is dict:  # one member varies
        member = random.choice(list(like))
        others = [value[member] for value in alike if member in value]
        return [
            *alike,
            *(like | {member: v} for v in _variations(in_words(member), like[member], others, random)),
        ]
    return alike


def _round_numbers(like: float) -> list[int]:
    """Amounts of about that size. One that could be a percentage stays one."""
    if not 1 < like < 10**9:
        return []
    step = 1 if like <= 10 else 5 * 10 ** max(len(str(int(like))) - 2, 0)
    return list(range(step, int(min(4 * like, 100) if like <= 100 else 4 * like) + 1, step))
