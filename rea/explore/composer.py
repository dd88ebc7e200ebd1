"""Turns a recorded write into a new one: picks its target and what it refers to, and varies the rest."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence

from rea.compare.calls import body_of
from rea.explore import references, safety
from rea.explore.columns import distinct, flat, label, reference
from rea.explore.examples import Example
from rea.explore.reader import Item, Query
from rea.explore.routes import SLOT, bare, is_at_or_below
from rea.explore.values import PROSE, UNIQUE, Seen, Values, held_like
from rea.explore.writer import Writer, succeeded
from rea.record.reader import Answer
from rea.values import exact, paths, pointers
from rea.values.exact import Json, JsonObject
from rea.values.words import words

_MENDS_UNTIL_FIXED = 2
_MOST_ATTEMPTS = 4  # at a create that has never worked


class Composer:
    def __init__(self, writer: Writer) -> None:
        self.writer, self.reader, self.random = writer, writer.reader, writer.random
        self.values = Values(writer.random)
        self.extras: dict[str, JsonObject] = {}  # by route: members that it stores, though none was recorded
        self.ignored: dict[str, JsonObject] = {}  # by route: members that it accepts, and does not store
        self.tolerated: dict[str, JsonObject] = {}  # by route: values that look faulty, and are accepted
        # The values that an argument of the list at a path is known to take.
        self.selections: Callable[[str, str], Sequence[str]] = lambda *_: ()
        self._making: list[str] = []  # the collections whose creates are waiting for another's
        # By collection and member, how often a call worked only once the member had its recorded value.
        self._mends: Counter[tuple[str, str]] = Counter()
        # By route, and by whether the call could name entities that were there before.
        self._attempts: Counter[tuple[str, bool]] = Counter()

    def make(
        self, example: Example, place: str | None = None, members: JsonObject | None = None
    ) -> Item | None:
        """Create an entity. A refused call is mended, with recorded values where the error points."""
        attempts = example.route, self.writer.may_touch_others
        if example.route not in self.writer.working and self._attempts[attempts] >= _MOST_ATTEMPTS:
            return None
        self._making.append(example.collection)
        try:
            if not (place := place or self.place(example)):
                return None
            self._attempts[attempts] += 1
            body = self.body(example, place, members=members)
            answer, item = self.create(example, place, body)
            mended: list[str] = []
            for _ in range(2):
                if not (names := self._to_mend(example, body, answer)):
                    break
                body, mended = self._mended(example, body, names), mended + names
                answer, item = self.create(example, place, body)
            self._mends.update((example.collection, name) for name in mended if succeeded(answer))
            return item
        finally:
            self._making.pop()

    def create(self, example: Example, place: str, body: Json) -> tuple[Answer | None, Item | None]:
        recorded = bare(example.call.path).rpartition("/")[2]
        identity = "" if example.call.method == "POST" else self.values.name_like(recorded)
        return self.writer.create(example, place, body, identity)

    def apply(self, example: Example, item: Item | None, members: JsonObject | None = None) -> bool:
        """Make any other write, mended likewise."""
        body, query = self.body(example, item.collection if item else "", item, members), self._query(example)
        answer = self.writer.change(example, item, body, query)
        if names := self._to_mend(example, body, answer):
            answer = self.writer.change(example, item, self._mended(example, body, names), query)
            self._mends.update((example.collection, name) for name in names if succeeded(answer))
        return succeeded(answer)

    def place(self, example: Example, *, elsewhere: bool = False) -> str | None:
        """The collection to create in: the recorded one, if it is still there and may be added to."""
        above, slot, below = example.collection.rpartition("/" + SLOT)
        if not slot:
            return example.collection
        parents = self.reader.routes.collection(above)
        # A new membership may be the acting account's.
        joins = safety.concerns_accounts(example.collection) and any(
            safety.concerns_accounts(name) for name in example.members
        )
        if (joins or not self.writer.may_touch_others) and self.writer.examples_of("create", parents):
            parent = self.own(parents)
            return parent.path + below if parent else None
        if joins:
            return None
        recorded = "/".join(bare(example.call.path).split("/")[: example.collection.count("/") + 1])
        known = self.reader.paths(example.collection)
        if not known or (recorded in known and not elsewhere):
            return recorded
        return self.random.choice(known)

    def own(self, collection: str, near: str = "") -> Item | None:
        """An entity of its own in such a collection, mostly the newest. One is created if there is none."""
        place = references.beside(self.reader, collection, near)
        held = [
            item
            for item in self.writer.own.values()
            if self.writer.template(item) == collection and place in (None, item.collection)
        ]
        if held:
            return self.random.choice([held[-1], self.random.choice(held)])
        creates = self.writer.examples_of("create", collection)
        if not creates or collection in self._making:
            return None
        return self.make(creates[0], place)

    def target(self, example: Example, *, existing: bool = False) -> Item | None:
        """An entity for an update, a delete or an action: its own, unless it may and must take another."""
        makers = [
            create.collection
            for create in self.writer.examples_of("create")
            if example in self.writer.examples_of(example.effect, create.collection)
        ]
        if (others := self.others(example)) and (existing or not makers):
            nearby = [item for item in others if example.call.path.startswith(item.home + "/")]
            return self.random.choice(self.random.choice([nearby or others, others]))
        return self.own(makers[0]) if makers else self._attached(example)

    def others(self, example: Example) -> list[Item]:
        """The entities that were there before, if it may change them.

        One that other writes go through, such as the recorded project, is spared where it can be.
        """
        items = [item for item in self.reader.items_of(example.collection) if self.writer.may_change(item)]
        others = [item for item in items if item.path not in self.writer.own]
        below = (each for each in self.writer.examples if each.effect == "create")
        used = [bare(each.call.path) for each in below if each.collection != example.collection]
        spare = [item for item in others if not any(is_at_or_below(path, item.path) for path in used)]
        return spare if example.effect == "delete" else spare or others

    def body(
        self, example: Example, place: str, item: Item | None = None, members: JsonObject | None = None
    ) -> Json:
        """Fresh values for the example's members, or for others in its envelope."""
        if type(example.body) is not dict:
            return (
                self.values.body(example.body, {}) if self.writer.may_touch_others or item else example.body
            )
        seen, recorded = self.seen(example, place), example.members if members is None else members
        fresh = self.values.body(recorded, seen)
        key = self.reader.routes.key(example.collection) or "id"
        for name, value in recorded.items():
            collection = (
                self.referred_by(name, value, example) if name != key or not example.collection else None
            )
            if item and name in (key, "id") and name in item.fields and example.effect == "update":
                fresh[name] = item.fields[name]
            elif self._mends[example.collection, name] >= _MENDS_UNTIL_FIXED and self._may_keep(
                example, name, value
            ):
                is_own_name = name == key or type(value) in (dict, list)
                held = [] if is_own_name else held_like(value, seen.get(name, ()))
                fresh[name] = self.random.choice([value, self.random.choice(distinct([value, *held]))])
            elif collection:
                fresh[name] = self._reference(value, collection, place, item)
            elif name == "id" and type(value) is int:
                fresh[name] = int(self.values.name_like(str(value)))
            elif name == key and type(value) is str and fresh[name] in (value, *seen.get(name, ())):
                fresh[name] = self.values.name_like(value)
        return example.holding(fresh)

    def seen(self, example: Example, place: str) -> Seen:
        """The values of the collection's rows, or of its like elsewhere, and those that were sent to it."""
        items = [item for item in self.reader.items(place) if item.path not in self.writer.own]
        if len(items) < 3:
            items = [
                each for each in self.reader.items_of(example.collection) if each.path not in self.writer.own
            ]
        # Lists of one route may hold different kinds, as the tables of a database do.
        recorded = (item for item in items if is_at_or_below(bare(example.call.path), item.collection))
        usual = next((item.fields.keys() for item in recorded), None)
        rows = [
            item.fields for item in items if not usual or len(usual & item.fields.keys()) >= 0.6 * len(usual)
        ]
        rows += [
            e.members for e in self.writer.examples if e.collection == example.collection and not e.is_guess
        ]
        rows += [
            self.extras.get(e.route, {}) for e in self.writer.examples if e.collection == example.collection
        ]
        found: dict[str, list[Json]] = {}
        for row in rows:
            for name, value in flat(row).items():
                found.setdefault(name, []).extend(distinct([reference(value), label(value)]))
        return found

    def referred_by(self, name: str, value: Json, example: Example | None = None) -> str | None:
        templates = references.collections_named(
            self.reader, name, value, example.collection if example else ""
        )
        creatable = [each for each in templates if self.writer.examples_of("create", each)]
        return next(iter(creatable or templates), None)

    def _query(self, example: Example) -> Query:
        """The recorded one, naming or selecting other entities."""
        pairs = []
        for name, value in example.call.query:
            if collection := self.referred_by(name, value):
                pairs.append((name, exact.spell(self._reference(value, collection, "", None) or value)))
            else:
                pairs.append(
                    (name, self.random.choice(self.selections(bare(example.call.path), name) or [value]))
                )
        return tuple(pairs)

    def _attached(self, delete: Example) -> Item | None:
        """For `DELETE /tasks/7/links/3`, where no list has links: one that `POST /tasks/7/links` adds."""
        for add in self.writer.examples_of("other"):
            if bare(add.template) == delete.collection and (parent := self.target(add)):
                body = self.body(add, parent.collection, parent)
                named = [str(value) for _, value in pointers.leaves(body) if type(value) in (str, int)]
                if named and succeeded(self.writer.change(add, parent, body)):
                    return self.reader.item(self.writer.address(add, parent), paths.encode(named[0]), {})
        return None

    def _to_mend(self, example: Example, body: Json, answer: Answer | None) -> list[str]:
        """The members that an error names; if it names none, all but texts, and after those the texts."""
        if not answer or answer.traffic.status not in (400, 404, 409, 422):
            return []
        sent = example.members_of(body)
        varied = [
            name
            for name, value in example.members.items()
            if name in sent and not exact.same(sent[name], value) and self._may_keep(example, name, value)
        ]
        plain = [name for name in varied if PROSE.isdisjoint(words(name)[-1:]) and name != "id"]
        return named_in(answer, {name: sent[name] for name in varied}) or plain or varied

    def _mended(self, example: Example, body: Json, names: Collection[str]) -> Json:
        return example.holding(example.members_of(body) | {name: example.members[name] for name in names})

    def _may_keep(self, example: Example, name: str, recorded: Json) -> bool:
        """Not a value that names an entity which is not its own, since the call might change that."""
        if self.writer.may_touch_others:
            return True
        if (collection := self.referred_by(name, recorded, example)) and self.writer.examples_of(
            "create", collection
        ):
            return False
        is_a_name = name.lower() in UNIQUE or name == self.reader.routes.key(example.collection)
        others = (
            item for item in self.reader.items_of(example.collection) if item.path not in self.writer.own
        )
        return not (is_a_name and any(item.fields.get(name) == recorded for item in others))

    def _reference(self, recorded: Json, collection: str, near: str, other_than: Item | None) -> Json:
        if not self.writer.may_touch_others and self.writer.examples_of("create", collection):
            items = list(filter(None, [self.own(collection, near)]))  # Referring to one may change it.
            if other_than and items and items[0].path == other_than.path:
                items = list(filter(None, [self.make(self.writer.examples_of("create", collection)[0])]))
            if not items:
                return [] if type(recorded) is list else None
        else:
            place = references.beside(self.reader, collection, near)
            items = self.reader.items(place) if place else self.reader.items_of(collection)
            if not (items or safety.concerns_accounts(collection)):
                # The recorded value would name an entity of another parent, which may be silently dropped.
                items = list(filter(None, [self.own(collection, near)]))
            items = [item for item in items if not other_than or item.path != other_than.path]
        chosen = self.random.sample(items, min(len(items), self.random.randint(1, 2)))
        return references.naming(self.reader, chosen, recorded) if chosen else recorded


def named_in(refusal: Answer, sent: JsonObject) -> list[str]:
    """The members that an error speaks of. One that has them all is only repeating the call."""
    error = (refusal.traffic.response.content or b"").decode(errors="replace")
    parsed = body_of(error)
    if copies := [
        at for at, part in pointers.walk(parsed) if at and len(sent) > 1 and exact.same(part, sent)
    ]:
        error = exact.encode(pointers.put(parsed, copies[0], None)).decode()
    said = f" {' '.join(words(error))} "
    named = [
        name
        for name, value in sent.items()
        if f" {' '.join(words(name.removesuffix('_id')))} " in said
        or (type(value) is str and len(value) > 3 and value in error)
    ]
    return [] if len(named) == len(sent) > 2 else named
