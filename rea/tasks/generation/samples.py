"""Plausible values: recorded ones where the application may be choosy, else new ones in their style."""

import re
from random import Random

from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.rules.inputs import PathValue
from rea.tasks.generation.inputs import Input
from rea.tasks.generation.naming import PROSE, TITLES, folded
from rea.tasks.generation.wording import is_opaque, is_plain
from rea.values import clocks, exact, paths, pointers
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

QUALIFIERS = ("draft", "next", "pilot", "spare", "trial", "review", "spring", "autumn", "north", "west")
_NOTES = (
    "Agreed at the weekly review.",
    "On hold until the budget is approved.",
    "Checked and up to date.",
    "Needs a second look before Friday.",
    "Handed over to the support team.",
    "Planned for next quarter.",
    "Kept for reference only.",
    "Waiting for feedback from the customer.",
)
_COLOURS = ("1d76db", "0e8a16", "fbca04", "d93f0b", "5319e7", "006b75")
_UNIQUE = (*TITLES, "ID", "identifier", "slug", "key", "email", "mail", "path")
_CODES = frozenset(
    {"ID", "ids", "status", "state", "type", "kind", "mode", "level", "week", "parent", "port"}
)
_DAY = 86_400 * clocks.SECOND
_MOST_SAMPLES = 200


class Samples:
    """Values for one plan's inputs. `ABSENT` where no fair one can be found."""

    def __init__(self, model: Model, plan: WritePlan, held: list[JsonObject]) -> None:
        self._plan, self._held = plan, held
        self._id_at = pointers.join([model.type[plan.type].id_field]) if plan.type else None
        params = model.tool[plan.tool].params
        # Each recorded call, with its parameters beside its members.
        self._calls = [
            {
                "path": dict(zip(params, map(paths.decode, recording.spelled), strict=True)),
                "body": pointers.get(recording.body, pointers.join([plan.wrapper] if plan.wrapper else [])),
            }
            for recording in model.recordings.get(plan.tool, ())
            if recording.response.status < 300
        ]

    def is_title(self, input: Input) -> bool:
        """Whether no two entities should share the value."""
        refuses_twins = any(
            found.kind == "duplicate" and pointers.join([found.field]) == input.place
            for found in self._plan.objections
        )
        is_text = "string" in input.member.types and not (input.target or input.member.choices)
        return is_text and (input.name in _UNIQUE or input.place == self._id_at or refuses_twins)

    def like_one_example(self, inputs: list[Input], random: Random) -> list[Json]:
        """Values for a new entity that belong together, as they did in one call or one entity."""
        examples = [[_sent_in(call, input) for input in inputs] for call in self._calls]
        examples += [[input.held_in(fields) for input in inputs] for fields in self._held[:_MOST_SAMPLES]]
        example = random.choice(examples) if examples else [ABSENT] * len(inputs)
        qualifier = random.choice(QUALIFIERS)
        titles = [(i, value) for i, value in zip(inputs, example, strict=True) if self.is_title(i)]
        is_new = all(_is_usable(value) and not self._is_held(input, value) for input, value in titles)
        values = []
        for input, value in zip(inputs, example, strict=True):
            if not _is_usable(value) or (input.member.choices and value not in input.member.choices):
                value = self.other_than(input, ABSENT, random)
            elif self.is_title(input) and not is_new:
                value = self._new_title(input, value, qualifier)
            values.append(value)
        return values

    def other_than(self, input: Input, current: Json, random: Random) -> Json:
        recorded = self.recorded(input)
        like = current if _is_usable(current) else random.choice(recorded) if recorded else ABSENT
        if input.member.choices:
            options = [choice for choice in input.member.choices if is_plain(choice)]
        elif "password" in input.name and input.member.required:
            options = [f"{random.choice(QUALIFIERS).title()}-{random.randrange(1000, 10_000)}-pass"]
        elif self.is_title(input) and type(like) is str:
            options = [self._new_title(input, like, random.choice(QUALIFIERS))]
        elif input.name in PROSE and "string" in input.member.types and not input.member.pattern:
            options = list(_NOTES)
        else:
            options = _variations(input, like, recorded, random)
        options = [value for value in options if value is not ABSENT and not _is_alike(value, current)]
        return random.choice(options) if options else ABSENT

    def recorded(self, input: Input) -> list[Json]:
        found = [input.member.example, *(_sent_in(call, input) for call in self._calls)]
        found += [input.held_in(fields) for fields in self._held[:_MOST_SAMPLES]]
        return list({exact.canonical(value): value for value in found if _is_usable(value)}.values())

    def _is_held(self, input: Input, value: Json) -> bool:
        return any(folded(pointers.get(fields, input.place)) == folded(value) for fields in self._held)

    def _new_title(self, input: Input, like: Json, qualifier: str) -> Json:
        if type(like) is not str or is_opaque(like):
            unused = (value for value in self.recorded(input) if not self._is_held(input, value))
            return next(unused, ABSENT)
        title = _qualified(like, qualifier)
        return ABSENT if self._is_held(input, title) or not is_plain(title) else title


def _sent_in(call: JsonObject, input: Input) -> Json:
    if isinstance(input.source, PathValue):
        return call["path"].get(input.source.name, ABSENT)
    return pointers.get(call["body"], input.source.pointer)


def _is_usable(value: Json) -> bool:
    return value is not ABSENT and is_plain(value) and value not in ([], {})


def _is_alike(value: Json, current: Json) -> bool:
    if type(value) is list and type(current) is list:
        return sorted(map(exact.canonical, value)) == sorted(map(exact.canonical, current))
    return exact.same(value, current)


def _qualified(text: str, qualifier: str) -> str:
    """Another name in the same style."""
    if version := re.fullmatch(r"(v?(?:\d+\.)+)(\d{1,6})", text):
        return f"{version[1]}{int(version[2]) + 1 + QUALIFIERS.index(qualifier)}"
    if address := re.fullmatch(r"([^@\s]+)(@[^@\s]+)", text):
        return f"{address[1]}.{qualifier}{address[2]}"
    if " " in text or text[0].isupper():
        return f"{text} ({qualifier})"
    joint = next((mark for mark in "_-." if mark in text), "-")
    return f"{text.rstrip('/')}{joint}{qualifier}"


def _variations(input: Input, like: Json, recorded: list[Json], random: Random) -> list[Json]:
    if type(like) is bool:
        return [True, False]
    if reading := clocks.read(like, dates=True):
        return [clocks.write(reading.instant + days * _DAY, reading.format) for days in (1, 3, 7, 14)]
    if type(like) is str and "colo" in input.name and re.fullmatch(r"#?[0-9a-fA-F]{6}", like):
        return [like[:-6] + colour for colour in _COLOURS]
    alike = [value for value in recorded if exact.kind_of(value) == exact.kind_of(like)] if recorded else []
    if type(like) in (int, float) and len(alike) < 3 and like > 1 and input.name.split()[-1] not in _CODES:
        return [*alike, like * 2, like * 3]
    if type(like) is list and all(type(item) is str for value in alike for item in value):
        elements = list(dict.fromkeys(item for value in alike for item in value))
        return [*alike, random.sample(elements, min(len(elements), 2))]
    return alike
