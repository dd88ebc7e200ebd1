"""Calls that should be refused, each beside an accepted one that differs in one member."""

from collections.abc import Iterator
from functools import partial

from rea.explore.composer import Composer
from rea.explore.examples import Example
from rea.explore.experiments.members import Trial
from rea.explore.routes import SLOT
from rea.explore.values import is_choice
from rea.explore.writer import by_route, succeeded
from rea.values import clocks
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

_NOBODY = 987_654


def missing_trials(composer: Composer) -> Iterator[list[Trial]]:
    """Reads of what never existed, and every write to an entity that was just deleted."""
    for template in list(composer.reader.readable):
        if template.endswith(SLOT):
            yield [partial(read_missing, composer, template)] * 2
    for example, *_ in by_route(composer.writer.examples_of("delete")):
        yield [partial(write_to_deleted, composer, example)] * 2


def fault_trials(composer: Composer) -> Iterator[list[Trial]]:
    for example, *others in by_route(composer.writer.examples):
        if example.members and example.collection:
            kin = (
                composer.writer.examples_of("create", example.collection)
                if example.effect == "update"
                else []
            )
            members = {
                name: value for each in (*kin, *others, example) for name, value in each.members.items()
            }
            trials: list[Trial] = [
                partial(send_fault, composer, example, {name: members[name]}, bad)
                for name, bad in faults(composer, example, members)
            ]
            if example.effect == "create":
                trials.insert(0, partial(_duplicate, composer, example))
            yield trials


def read_missing(composer: Composer, template: str) -> None:
    if known := composer.reader.paths(template):
        collection, _, identity = composer.random.choice(known).rpartition("/")
        if path := composer.reader.spelled(f"{collection}/{composer.values.name_like(identity)}"):
            composer.reader.get(path)


def write_to_deleted(composer: Composer, delete: Example) -> None:
    writer = composer.writer
    item = composer.target(delete)
    if item and item.path in writer.own and succeeded(writer.change(delete, item)):
        for effect in "update", "other", "delete":
            for example, *_ in by_route(writer.examples_of(effect, writer.template(item))):
                writer.miss(example, item, composer.body(example, item.collection, item))


def faults(composer: Composer, example: Example, members: JsonObject) -> Iterator[tuple[str, Json]]:
    """Members with values that an application is likely to turn down. `ABSENT` leaves one out."""
    seen = composer.seen(example, "")
    for position, (name, value) in enumerate(members.items()):
        if name == "id":
            continue
        if name in example.members and (
            example.effect == "other" or (example.effect == "create" and position < 2)
        ):
            yield name, ABSENT
        if type(value) is int and (composer.referred_by(name, value) or is_choice(name, seen.get(name, []))):
            yield name, _NOBODY
        elif type(value) in (int, float):
            yield name, "many"
        elif type(value) is str and (clocks.read(value, dates=True) or "@" in value or value[:1].isdecimal()):
            yield name, "unclear"
        elif type(value) is str and " " not in value and is_choice(name, seen.get(name, [])):
            yield name, "unheard"
        elif type(value) is str and name in ("title", "name"):
            yield name, ""


def send_fault(composer: Composer, example: Example, member: JsonObject, bad: Json) -> None:
    """The faulty call, and if that is refused, the same with a good value."""
    writer, [name] = composer.writer, member
    item = None if example.effect == "create" else composer.target(example)
    if not (place := composer.place(example) if example.effect == "create" else item and item.collection):
        return
    is_partial = example.effect == "update" and example.call.method == "PATCH"
    good = example.members_of(
        composer.body(example, place, item, member if is_partial else example.members | member)
    )
    faulty = {each: value for each, value in (good | {name: bad}).items() if value is not ABSENT}
    for members in faulty, good:
        if item:
            answer = writer.change(example, item, example.holding(members))
        else:
            answer, _ = writer.create(example, composer.new_path(example, place), example.holding(members))
        if succeeded(answer):
            return


def _duplicate(composer: Composer, example: Example) -> None:
    """Send the name of an entity of its own again, with other values beside it."""
    first = composer.make(example)
    if not first or example.call.method != "POST":
        return
    fresh = example.members_of(composer.body(example, first.collection))
    names = [
        name for name in ("id", "key", "slug", "name", "title") if name in fresh and name in first.fields
    ]
    if names:
        body = example.holding(fresh | {names[0]: first.fields[names[0]]})
        composer.writer.create(example, first.collection, body)
        composer.writer.look_at(first)
