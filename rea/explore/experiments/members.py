"""Which members a write needs, which others it takes, and what goes with what."""

from collections.abc import Callable, Iterator
from functools import partial

from rea.explore import safety
from rea.explore.composer import Composer
from rea.explore.examples import Example
from rea.explore.routes import SLOT
from rea.explore.writer import by_route
from rea.values import clocks, words
from rea.values.exact import JsonObject

Trial = Callable[[], object]
_MOST_FIELDS = 12
_GENERATED = words.vocabulary("created updated modified url href count etag version revision")


def member_trials(composer: Composer) -> Iterator[list[Trial]]:
    """The trials of each route, the most telling first."""
    for example, *others in by_route(composer.writer.examples):
        members = {name: value for each in (*others, example) for name, value in each.members.items()}
        fields = _writable_fields(composer, example, members)
        if example.effect == "create" and members:
            yield [
                partial(_create_least, composer, example),
                *(partial(_create, composer, example, example.members | fields) for _ in range(2) if fields),
                *(
                    partial(_create, composer, example, _without(example.members, name))
                    for name in example.members
                ),
                *(partial(_create, composer, example, example.members | {n: v}) for n, v in fields.items()),
            ]
        elif example.effect == "update" and members:
            yield [partial(_update, composer, example, {n: v}) for n, v in (fields | members).items()]
        elif example.effect == "other" and not example.collection and members:
            yield [partial(_update, composer, example, {name: value}) for name, value in members.items()]
        elif example.effect == "delete":
            yield [partial(_delete_a_parent, composer, example)] * 2


def _writable_fields(composer: Composer, example: Example, sent: JsonObject) -> JsonObject:
    """Fields that entities show and this route was never sent, each with a value that one of them has."""
    key = composer.reader.routes.keys.get(example.collection)
    place = example.call.path.rstrip("/")
    seen = composer.seen(example, place if example.effect == "create" else place.rpartition("/")[0])
    found = {}
    for name, values in seen.items():
        usable = [value for value in values if value not in (None, "", []) and type(value) is not dict]
        said = set(words.words(name))
        is_generated = (
            name in (key, "id") or said & _GENERATED or ("at" in said and any(map(clocks.read, usable)))
        )
        if usable and name not in sent and not (is_generated or safety.is_credential(name)):
            is_rows = type(usable[0]) is list and type(usable[0][0]) is dict
            names_parent = (
                parent := composer.referred_by(name, usable[0])
            ) and example.collection.startswith(f"{parent}/{SLOT}")
            if not (is_rows or names_parent):
                found[name] = usable[-1]
    return dict(list(found.items())[:_MOST_FIELDS])


def _without(members: JsonObject, name: str) -> JsonObject:
    return {other: value for other, value in members.items() if other != name}


def _create(composer: Composer, example: Example, members: JsonObject) -> None:
    if place := composer.place(example):
        body = composer.body(example, place, members=members)
        composer.writer.create(example, composer.new_path(example, place), body)


def _create_least(composer: Composer, example: Example) -> None:
    """Send the first member alone, then with those that the error asks for. That shows every default."""
    if not (place := composer.place(example)):
        return
    members = dict(list(example.members.items())[:1])
    for _ in range(3):
        body = composer.body(example, place, members=members)
        answer, item = composer.writer.create(example, composer.new_path(example, place), body)
        error = (
            (answer.traffic.response.content or b"").decode(errors="replace") if answer and not item else ""
        )
        asked = {
            name: value for name, value in example.members.items() if name in error and name not in members
        }
        if not asked:
            return
        members |= asked


def _update(composer: Composer, example: Example, members: JsonObject) -> None:
    item = composer.target(example, existing=composer.random.random() < 0.3) if example.collection else None
    if item or not example.collection:
        if example.call.method == "PUT" and len(example.members) > 3:  # It may need them all.
            members = example.members | members
        body = composer.body(example, item.collection if item else "", item, members)
        composer.writer.change(example, item, body)


def _delete_a_parent(composer: Composer, example: Example) -> None:
    """Delete an entity that others belong to, and read what became of them."""
    writer = composer.writer
    if not (parent := composer.target(example)) or parent.path not in writer.own:
        return
    children = []
    for create, *_ in by_route(writer.examples_of("create")):
        above, slot, below = create.collection.rpartition("/" + SLOT)
        naming = [n for n, v in create.members.items() if composer.referred_by(n, v) == example.collection]
        if slot and above == example.collection:
            children.append(composer.make(create, parent.path + below))
        elif naming and (place := composer.beside(create.collection, parent.path) or composer.place(create)):
            sent = create.members_of(composer.body(create, place))
            reference = composer.naming(parent, create.members[naming[0]], example.collection)
            body = create.holding(sent | {naming[0]: reference})
            children.append(writer.create(create, composer.new_path(create, place), body)[1])
    if any(children):
        writer.change(example, parent)
        for child in filter(None, children):
            writer.look_at(child)
