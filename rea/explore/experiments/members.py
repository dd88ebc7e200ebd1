"""Which members a write needs, which others it takes, and what goes with what."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import chain, zip_longest

from rea.explore import references
from rea.explore.columns import distinct, flat, reference
from rea.explore.composer import Composer, named_in
from rea.explore.examples import Example, by_route
from rea.explore.reader import Item
from rea.explore.routes import SLOT
from rea.explore.surroundings import Reach
from rea.explore.turns import Trial
from rea.explore.values import held_like, is_choice
from rea.explore.writer import was_refused
from rea.learn.hints.fields import is_naming
from rea.values import clocks, exact
from rea.values.exact import Json, JsonObject
from rea.values.words import nouns

_MOST_CHOICES = 4


def member_trials(
    composer: Composer, examples: Sequence[Example], assumed: Collection[str]
) -> Iterator[list[Trial]]:
    """The trials of each route, the most telling first. The twin takes the `assumed` members untested."""
    for example, *_ in by_route(examples):
        members = known_members(composer, example)
        corrections = _show_ignored(composer, example, assumed)
        if example.effect == "create" and members:
            yield [*corrections, *_create_trials(composer, example, members)]
        elif example.effect == "delete":
            yield [partial(_delete_a_parent, composer, example)]
        elif example.effect == "other" and example.collection:
            yield [partial(_act, composer, example, item) for item in _one_in_each_state(composer, example)]
        elif not example.collection and _names_its_targets(composer, example):
            yield [partial(composer.apply, example, None)] * 3
        else:
            yield [*corrections, *_update_trials(composer, example, members)]


def known_members(composer: Composer, example: Example) -> JsonObject:
    """All that the route is known to take, each with a value."""
    recorded = (each.members for each in composer.writer.examples if each.route == example.route)
    found = {name: value for members in (*recorded, example.members) for name, value in members.items()}
    return found | composer.extras.get(example.route, {})


def replaces_whole(composer: Composer, example: Example) -> bool:
    """A PUT that was sent about as much as a create may need all of it."""
    creates = composer.writer.examples_of("create", example.collection)
    usual = len(creates[0].members) if creates else 4
    return example.call.method == "PUT" and len(example.members) >= max(2, 0.75 * usual)


def _names_its_targets(composer: Composer, example: Example) -> bool:
    """In its query or its body. Without them, it might be aimed at everything."""
    return bool(example.call.query) or any(composer.referred_by(*pair) for pair in example.members.items())


def _show_ignored(composer: Composer, example: Example, assumed: Collection[str]) -> list[Trial]:
    """Records that a write does not store what the twin would, lest an agent be rewarded for sending it."""
    sent = {name: value for name, value in composer.ignored.get(example.route, {}).items() if name in assumed}
    if not sent:
        return []
    if example.effect == "create":
        return [partial(_create, composer, example, example.members, sent)]
    return [partial(_update, composer, example, sent, sent, Reach.ITEM)]


def _create_trials(composer: Composer, example: Example, members: JsonObject) -> Iterator[Trial]:
    create = partial(_create, composer, example)
    yield partial(_create_least, composer, example)
    if len(members) > len(example.members):
        yield from [partial(create, members)] * 2
    for name in example.members:
        yield partial(create, {other: value for other, value in example.members.items() if other != name})
    if lists := [name for name, value in example.members.items() if type(value) is list]:
        yield partial(create, example.members, {name: [] for name in lists})
    yield partial(_create_least, composer, example)


def _update_trials(composer: Composer, example: Example, members: JsonObject) -> Iterator[Trial]:
    """Each member alone, and then with each of its other choices and its blank."""
    seen, update = composer.seen(example, ""), partial(_update, composer, example)
    plain: JsonObject = {}
    firsts, seconds = list[Trial](), list[Sequence[Trial]]()
    for name, value in members.items():
        held = seen.get(name, [])
        blanks = [{name: each} for each in distinct(held) if each in (None, "", []) and each is not False][:1]
        if composer.referred_by(name, value, example):
            firsts.append(partial(update, {name: value}, None, Reach.LISTS))
            seconds.append([firsts[-1], *(partial(update, each, each, Reach.LISTS) for each in blanks)])
        elif type(value) is bool or (type(value) in (str, int) and is_choice(name, held)):
            choices = [True, False] if type(value) is bool else distinct([value, *held_like(value, held)])
            reach = Reach.LISTS if type(value) is bool or _is_state(name) else Reach.ITEM
            first, *rest = (partial(update, {name: c}, {name: c}, reach) for c in choices[:_MOST_CHOICES])
            firsts.append(first)
            seconds.append(rest)
        else:
            plain |= {name: value} if type(value) is str and not clocks.read(value, dates=True) else {}
            firsts.append(partial(update, {name: value}, None, Reach.ITEM if name in plain else Reach.LISTS))
            seconds.append([partial(update, each, each, Reach.ITEM) for each in blanks])
    if replaces_whole(composer, example):  # No member goes alone there, so each is left out in turn.
        seconds.append([partial(_update_without, composer, example, name) for name in example.members])
    yield from firsts
    if plain:  # Texts seldom change anything else, which one call can show for all.
        yield partial(update, plain, None, Reach.ALL)
    yield from filter(None, chain(*zip_longest(*seconds)))


def _create(composer: Composer, example: Example, members: JsonObject, fixed: Json = None) -> None:
    if place := composer.place(example):
        body = example.members_of(composer.body(example, place, members=members)) | (fixed or {})
        with composer.writer.around.reaching(Reach.ITEM), composer.writer.guessing():
            _, item = composer.create(example, place, example.holding(body))
            if item and any(is_naming(name) for name in example.members.keys() - members.keys()):
                composer.writer.delete(item)  # Without a name, it is not one that later calls should meet.


def _create_least(composer: Composer, example: Example) -> None:
    """Send the first member alone, then with those that the error asks for. That shows every default."""
    if not (place := composer.place(example)):
        return
    members = dict(list(example.members.items())[:1])
    for _ in range(4):
        with composer.writer.guessing():
            answer, _ = composer.create(example, place, composer.body(example, place, members=members))
        others = {name: value for name, value in example.members.items() if name not in members}
        if not (answer and was_refused(answer) and others):
            return
        members |= {name: others[name] for name in named_in(answer, others) or list(others)[:1]}


def _update(
    composer: Composer, example: Example, members: JsonObject, fixed: JsonObject | None, reach: Reach
) -> None:
    """`fixed` values are sent as they are, to an entity that has others if there is one."""
    item = None
    if example.collection:
        for _ in range(6):
            item = composer.target(example, existing=composer.random.random() < 0.5)
            if not (item and fixed and all(_holds(item, *pair) for pair in fixed.items())):
                break
        if not item:
            return
    if replaces_whole(composer, example):
        members = example.members | members
    body = example.members_of(composer.body(example, item.collection if item else "", item, members))
    with composer.writer.around.reaching(reach), composer.writer.guessing():
        composer.writer.change(example, item, example.holding(body | (fixed or {})))


def _update_without(composer: Composer, example: Example, name: str) -> None:
    """Shows whether a member that a whole PUT leaves out is needed, kept or cleared."""
    item = None
    if example.collection:
        targets = (composer.target(example, existing=True) for _ in range(6))
        # A blank field looks the same whether it is kept or cleared.
        if not (item := next((each for each in targets if each and flat(each.fields).get(name, True)), None)):
            return
    members = {other: value for other, value in example.members.items() if other != name}
    body = composer.body(example, item.collection if item else "", item, members)
    with composer.writer.around.reaching(Reach.ITEM), composer.writer.guessing():
        composer.writer.change(example, item, body)


def _holds(item: Item, name: str, value: Json) -> bool:
    return exact.same(reference(flat(item.fields).get(name)), value)


def _is_state(name: str) -> bool:
    return bool(nouns(name) & {"state", "status", "stage"})


def _one_in_each_state(composer: Composer, example: Example) -> list[Item | None]:
    """None stands for an entity of its own."""
    others = composer.others(example)
    composer.random.shuffle(others)
    by_state = {
        exact.spell([value for name, value in item.fields.items() if _is_state(name)]): item
        for item in others
    }
    return [None, *list(by_state.values())[:_MOST_CHOICES]]


def _act(composer: Composer, example: Example, item: Item | None) -> None:
    """Twice, since the second may undo the first, repeat it, or be refused."""
    with composer.writer.around.reaching(Reach.ITEM):
        if (item := item or composer.target(example)) and composer.apply(example, item):
            composer.apply(example, item)


def _delete_a_parent(composer: Composer, example: Example) -> None:
    """Delete an entity that others belong to, and read what became of them."""
    writer, reader = composer.writer, composer.reader
    if not (parent := composer.target(example)) or parent.path not in writer.own:
        return
    children = []
    with writer.around.reaching(Reach.ITEM):
        for create, *_ in by_route(writer.examples_of("create")):
            above, slot, below = create.collection.rpartition("/" + SLOT)
            members = known_members(composer, create)
            naming = [n for n, v in members.items() if composer.referred_by(n, v) == example.collection][:1]
            if slot and reader.routes.collection(above) == example.collection:
                children.append(composer.make(create, parent.path + below))
            elif naming:
                place = references.beside(reader, create.collection, parent.path) or composer.place(create)
                sent = create.members_of(composer.body(create, place or ""))
                sent |= {name: references.naming(reader, [parent], members[name]) for name in naming}
                children.append(composer.create(create, place, create.holding(sent))[1] if place else None)
    if any(children):
        for child in filter(None, children):
            writer.around.look_at(child)
        writer.change(example, parent)
        for child in filter(None, children):
            writer.around.look_at(child)
