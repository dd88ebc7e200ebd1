"""Calls that should be refused, each beside an accepted one that differs in one member."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from rea.explore.arguments import NOTHING
from rea.explore.composer import Composer
from rea.explore.examples import Example, by_route
from rea.explore.experiments.members import known_members, replaces_whole
from rea.explore.routes import SLOT
from rea.explore.surroundings import Reach
from rea.explore.turns import Trial
from rea.explore.values import UNIQUE, is_choice
from rea.explore.writer import succeeded
from rea.values import clocks, exact, words
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

Fault = tuple[str, Json]  # a member and its bad value; `ABSENT` leaves it out
_NOBODY = 987_654
_HARMLESS = ("", "unclear", -1)  # Other junk that is accepted would mislead the learner.
_MOST_FLAGS = 2  # of a route; the others are refused in the same way


def missing_trials(composer: Composer) -> Iterator[list[Trial]]:
    """Reads of what never existed, and every write to an entity that was just deleted."""
    for template in list(composer.reader.readable):
        if SLOT in template:
            yield [partial(read_missing, composer, template)] * (2 if template.endswith(SLOT) else 1)
    for example, *_ in by_route(composer.writer.examples_of("delete")):
        yield [partial(write_to_deleted, composer, example)]
    for example, *_ in by_route(composer.writer.examples):
        if example.collection and example.effect != "create":
            yield [partial(write_to_missing, composer, example)]


def duplicate_trials(composer: Composer) -> Iterator[list[Trial]]:
    for example, *_ in by_route(composer.writer.examples_of("create")):
        if example.route in composer.writer.working:
            names = unique_members(example)
            trials = [partial(duplicate, composer, example, name) for name in names]
            yield [*trials, *(partial(_duplicate_existing, composer, example, name) for name in names[:1])]


def fault_trials(composer: Composer) -> list[list[Trial]]:
    """Makes a good call on each route, and gives the trials that each spoil one member of it.

    Only their refusals should be recorded, and nothing after them: what an application makes of junk that it
    accepts would mislead the learner. So all that the trials need is made here.
    """
    examples = [example for example, *_ in by_route(composer.writer.examples) if example.members]
    with composer.writer.around.reaching(Reach.ITEM):
        working = (example for example in examples if example.route in composer.writer.working)
        return [spoiled(composer, example, faults(composer, example)) for example in working]


def tolerated_trials(composer: Composer) -> Iterator[list[Trial]]:
    """Faults that were accepted, to be recorded with what became of them. A twin would expect a refusal."""

    def repeat(example: Example, fault: Fault) -> None:
        with composer.writer.around.reaching(Reach.ITEM):
            for trial in spoiled(composer, example, [fault]):
                trial()

    for example, *_ in by_route(composer.writer.examples):
        yield [partial(repeat, example, fault) for fault in composer.tolerated.get(example.route, {}).items()]


def read_missing(composer: Composer, template: str) -> None:
    above, _, below = template.rpartition("/" + SLOT)
    if known := composer.reader.paths(f"{above}/{SLOT}"):
        home, _, identity = composer.random.choice(known).rpartition("/")
        if path := composer.reader.spelled(f"{home}/{composer.values.name_like(identity)}{below}"):
            composer.reader.get(path)


def write_to_deleted(composer: Composer, delete: Example) -> None:
    writer = composer.writer
    with writer.around.reaching(min(Reach.ITEM, writer.around.reach)):
        item = composer.target(delete)
        if item and item.path in writer.own and succeeded(writer.change(delete, item)):
            for effect in "update", "delete":
                for example, *_ in by_route(writer.examples_of(effect, writer.template(item))):
                    writer.miss(example, item, composer.body(example, item.collection, item))


def write_to_missing(composer: Composer, example: Example) -> None:
    """Only where a reset would undo it, since the made-up id may be some entity's after all."""
    if others := composer.others(example):
        like = composer.random.choice(others)
        item = composer.reader.item(like.collection, composer.values.name_like(like.identity), {})
        composer.writer.miss(example, item, composer.body(example, item.collection, item))


def faults(composer: Composer, example: Example) -> list[Fault]:
    """Those that an application is likeliest to turn down come first."""
    seen, members = composer.seen(example, ""), known_members(composer, example)
    flags = [name for name, value in members.items() if type(value) is bool]
    ranked = []
    for name, value in members.items():
        if name not in ("id", *flags[_MOST_FLAGS:]):
            is_named = bool(composer.referred_by(name, value, example))
            bad = _bad_values(
                composer, name, value, is_named or is_choice(name, seen.get(name, [])), is_named
            )
            ranked += [(rank, (name, each)) for rank, each in enumerate(bad)]
    if example.effect != "update" or replaces_whole(composer, example):
        ranked[:0] = [(0, (name, ABSENT)) for name in list(example.members)[:2]]
    return [fault for _, fault in sorted(ranked, key=lambda pair: pair[0])]


def _bad_values(composer: Composer, name: str, value: Json, is_one_of: bool, is_named: bool) -> list[Json]:
    if type(value) is dict or (type(value) is list and value and type(value[0]) is dict):
        inner = value if type(value) is dict else value[0]
        spoiled = (
            inner | {n: bad}
            for n, v in inner.items()
            for bad in _bad_values(composer, n, v, False, False)[:1]
        )
        return [each if type(value) is dict else [each] for each in spoiled][:2]
    if type(value) is list:
        is_plain = value and type(value[0]) in (str, int)
        return (
            [[each] for each in _bad_values(composer, name, value[0], True, True)]
            if is_plain and is_named
            else []
        )
    if type(value) is bool:
        return ["perhaps"]
    if type(value) in (int, float):
        return (
            [_NOBODY] + [-1, 0] * (not words.names_identity(name) and not is_named)
            if is_one_of
            else ["many", -1, 0]
        )
    if type(value) is not str:
        return []
    if is_named:
        return [composer.values.name_like(value)]
    if (
        clocks.read(value, dates=True)
        or re.search(r"\w[@=]\w", value)
        or value.startswith(("#", "http"))
        or value[:1].isdecimal()
    ):
        return ["unclear"]
    if words.words(name)[-1:] in (("title",), ("name",), ("subject",), ("label",)):
        return [""]
    return [NOTHING] if is_one_of and " " not in value else []


def spoiled(composer: Composer, example: Example, found: Sequence[Fault]) -> list[Trial]:
    writer = composer.writer
    item = composer.target(example) if example.collection and example.effect != "create" else None
    place = composer.place(example) if example.effect == "create" else item.collection if item else ""
    if place is None or (example.collection and not place):
        return []
    usual = {} if example.effect == "update" and not replaces_whole(composer, example) else example.members
    is_own = item is not None and item.path in writer.own

    def composed(members: JsonObject) -> JsonObject:
        return example.members_of(composer.body(example, place, item, members))

    def send(members: JsonObject) -> bool:
        body = example.holding({name: value for name, value in members.items() if value is not ABSENT})
        with writer.guessing():
            if example.effect == "create":
                return succeeded(composer.create(example, place, body)[0])
            is_renamed = is_own and item and item.path not in writer.own
            return not is_renamed and succeeded(writer.change(example, item, body))

    good = composed(usual)
    if usual and example.effect != "other" and not (send(good) or send(good := composed(usual))):
        return []
    texts = {  # Any of these may have to be unique, which would be a second fault.
        name: value
        for name, value in usual.items()
        if type(value) is str and not (composer.referred_by(name, value) or clocks.read(value, dates=True))
    }

    def try_fault(members: JsonObject, name: str, bad: Json) -> None:
        if send(members | {name: bad}) and bad in _HARMLESS:
            composer.tolerated.setdefault(example.route, {}).setdefault(name, bad)

    return [partial(try_fault, good | composed(texts), name, bad) for name, bad in found]


def unique_members(example: Example) -> list[str]:
    """Those whose value two entities may not be allowed to share."""
    texts = [name for name, value in example.members.items() if type(value) is str]
    named = [name for name in texts if name.lower() in UNIQUE or name in ("email", "url")]
    named += [name for name in texts if re.fullmatch(r"[A-Z-]*\d{4,}", example.members[name])]  # an ISBN, say
    return list(dict.fromkeys(named or texts[:1]))[:3]


def duplicate(composer: Composer, example: Example, name: str) -> None:
    """Send a member as an entity of its own has it, with other values beside it."""
    if example.call.method != "POST" or not (place := composer.place(example)):
        return
    around = composer.writer.around
    first, second = (example.members_of(composer.body(example, place)) for _ in range(2))
    with around.reaching(min(Reach.ITEM, around.reach)), composer.writer.guessing():
        if item := composer.create(example, place, example.holding(first))[1]:
            # The same parent, within which a name may have to be unique.
            same = {n: v for n, v in first.items() if n == name or composer.referred_by(n, v)}
            same |= {name: item.fields[name]} if type(item.fields.get(name)) is str else {}
            answer, other = composer.create(example, place, example.holding(second | same))
            if succeeded(answer) and not other:
                composer.writer.overwriting.add(example.route)
                around.look_at(item)


def _duplicate_existing(composer: Composer, example: Example, name: str) -> None:
    """Where a create overwrites, an entity with a past shows what becomes of the unsent fields."""
    if example.route not in composer.writer.overwriting:
        return
    fullest = sorted(composer.others(example), key=lambda item: -len(exact.encode(item.fields)))
    for item in [item for item in fullest if name in item.fields][:2]:
        members = example.members_of(composer.body(example, item.collection)) | {name: item.fields[name]}
        with composer.writer.around.reaching(Reach.ITEM), composer.writer.guessing():
            composer.writer.around.look_at(item)
            composer.create(example, item.collection, example.holding(members))
            composer.writer.around.look_at(item)
