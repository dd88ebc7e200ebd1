"""Finds the fields that a write stores though no recording sent them, and those that it ignores.

These calls are not recorded: most such fields are the application's own, and what it does when sent one would
only mislead the learner.
"""

from collections.abc import Sequence
from functools import partial

from rea.explore import safety
from rea.explore.answers import entity_in
from rea.explore.arguments import opposites
from rea.explore.columns import flat, label, reference
from rea.explore.composer import Composer, named_in
from rea.explore.examples import Example, by_route
from rea.explore.reader import Item
from rea.explore.routes import SLOT
from rea.explore.surroundings import Reach
from rea.explore.turns import in_turns
from rea.explore.values import PROSE
from rea.explore.writer import succeeded
from rea.values import clocks, exact, words
from rea.values.exact import Json, JsonObject

_MOST_FIELDS = 30
_MOST_CALLS = 10  # for each route
_GENERATED = words.vocabulary("created updated modified href count etag version revision")


def scout(composer: Composer) -> None:
    writer = composer.writer
    examples = [
        example
        for example, *_ in by_route(writer.examples)
        if example.effect in ("create", "update") and example.members and example.route in writer.working
    ]
    examples.sort(key=lambda example: example.effect == "create")
    with writer.guessing(), writer.around.reaching(Reach.NOTHING):
        in_turns([partial(_scout, composer, example)] for example in examples)


def _scout(composer: Composer, example: Example) -> None:
    """Send them all at once. After a refusal, send those that it names apart, or else go on by halves."""
    if not (item := composer.own(example.collection) or composer.target(example)):
        return
    kin = [each for each in composer.writer.examples if each.collection == example.collection]
    lent = {n: v for each in kin if each.effect in ("create", "update") for n, v in each.members.items()}
    candidates = _candidates(composer, example, _read(composer, item), lent)
    batches, found = [list(candidates)], composer.extras.setdefault(example.route, {})
    ignored = composer.ignored.setdefault(example.route, {})
    for _ in range(_MOST_CALLS):
        if not (batches := list(filter(None, batches))):
            return
        names, before = batches.pop(0), _read(composer, item)
        sent = {name: _other_value(composer, example, item, name, candidates[name], before) for name in names}
        is_whole = example.effect == "create" or example.call.method == "PUT"
        usual = composer.body(example, item.collection, None if example.effect == "create" else item)
        body = example.holding((example.members_of(usual) if is_whole else {}) | sent)
        written: Item | None = item
        if example.effect == "create":
            answer, written = composer.create(example, item.collection, body)
        else:
            answer = composer.writer.change(example, item, body)
            written = item = _as_it_is_now(composer, item)
        if succeeded(answer) and written:
            after = _read(composer, written)
            held = [name for name in names if _is_same(sent[name], after.get(name))]
            found |= {n: sent[n] for n in held if n in lent or not _is_same(sent[n], before.get(n))}
            ignored |= {n: sent[n] for n in names if n not in held}
        elif answer and len(names) > 1:
            faulty, half = named_in(answer, sent), len(names) // 2
            rest = [name for name in names if name not in faulty]
            batches += [rest, faulty] if faulty and rest else [names[:half], names[half:]]


def _candidates(composer: Composer, example: Example, fields: JsonObject, lent: JsonObject) -> JsonObject:
    """Each with a value that some entity has. `lent` are the members of its other writes."""
    seen = {name: [reference(value)] for name, value in fields.items()} | dict(composer.seen(example, ""))
    key, found = composer.reader.routes.key(example.collection), {}
    for name, values in ({name: [value] for name, value in lent.items()} | seen).items():
        usable = [value for value in values if value not in (None, "", []) and type(value) is not dict]
        value, said = (
            lent.get(name, usable[-1] if usable else _for_a_blank(name, values)),
            set(words.words(name)),
        )
        is_generated = name in (key, "id") or said & _GENERATED or f"{name}_id" in seen
        if value is None or name in example.members or is_generated or safety.is_credential(name):
            continue
        parent = composer.referred_by(name, value)
        is_rows = name not in lent and type(value) is list and type(value[0]) is dict
        if not (is_rows or (parent and example.collection.startswith(f"{parent}/{SLOT}"))):
            found[name] = value
    return dict(list(found.items())[:_MOST_FIELDS])


def _for_a_blank(name: str, values: Sequence[Json]) -> Json:
    """For a field that is blank in every entity."""
    if {} in values:
        return {"note": "Some words"}
    return "Some words" if PROSE.intersection(words.words(name)[-1:]) else None


def _other_value(
    composer: Composer, example: Example, item: Item, name: str, like: Json, now: JsonObject
) -> Json:
    """One that the entity does not have, if one is known."""
    for _ in range(8):
        value = example.members_of(composer.body(example, item.collection, None, {name: like})).get(
            name, like
        )
        if not _is_same(value, now.get(name)):
            return value
    return next(iter(opposites([value])), value) if type(value) is str else value


def _as_it_is_now(composer: Composer, item: Item) -> Item:
    """It may have been renamed."""
    own = composer.writer.own
    return own.get(item.path) or composer.own(composer.writer.template(item)) or item


def _read(composer: Composer, item: Item) -> JsonObject:
    reader = composer.reader
    if (path := reader.spelled(item.path)) and (answer := reader.get(path, is_guess=True)):
        return flat(entity_in(answer.json))
    composer.writer.around.read(item.collection)
    return next((flat(each.fields) for each in reader.items(item.collection) if each.path == item.path), {})


def _is_same(sent: Json, held: Json) -> bool:
    forms = (held, reference(held), label(held))
    if type(sent) is list:
        return any(
            type(f) is list and sorted(map(exact.spell, f)) == sorted(map(exact.spell, sent)) for f in forms
        )
    return any(exact.same(sent, form) for form in forms) or clocks.same_instant(sent, held)
