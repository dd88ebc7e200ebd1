"""Turns a recorded write into a new one: picks its target and what it refers to, and varies the rest."""

from rea.explore import safety
from rea.explore.examples import Example
from rea.explore.reader import Item
from rea.explore.routes import SLOT, bare, noun, prefixes, usual_key
from rea.explore.values import Seen, Values
from rea.explore.writer import Writer, succeeded
from rea.record.reader import Answer
from rea.values import exact, paths, pointers
from rea.values.exact import Json, JsonObject
from rea.values.words import nouns, singular, words


class Composer:
    def __init__(self, writer: Writer) -> None:
        self.writer, self.reader, self.random = writer, writer.reader, writer.random
        self.values = Values(writer.random)
        self._making: list[str] = []  # the collections whose creates are waiting for another's

    def make(self, example: Example, place: str | None = None) -> Item | None:
        """Create an entity. A refused call is mended once, with recorded values where the error points."""
        self._making.append(example.collection)
        try:
            if not (place := place or self.place(example)):
                return None
            body = self.body(example, place)
            answer, item = self.writer.create(example, self.new_path(example, place), body)
            if answer and _is_refusal(answer) and (mended := self.mended(example, body, answer)) != body:
                _, item = self.writer.create(example, self.new_path(example, place), mended)
            return item
        finally:
            self._making.pop()

    def apply(self, example: Example, item: Item | None) -> bool:
        """Make any other write, mended likewise."""
        body = self.body(example, item.collection if item else "", item)
        answer = self.writer.change(example, item, body)
        if answer and _is_refusal(answer) and (mended := self.mended(example, body, answer)) != body:
            answer = self.writer.change(example, item, mended)
        return succeeded(answer)

    def place(self, example: Example, *, elsewhere: bool = False) -> str | None:
        """The collection to create in: the recorded one, if it is still there and may be added to."""
        recorded = bare(example.call.path)
        if example.call.method == "PUT":
            recorded = recorded.rpartition("/")[0]
        above, slot, below = example.collection.rpartition("/" + SLOT)
        if not slot:
            return recorded
        if not self.writer.may_touch_others and self.writer.examples_of("create", above):
            parent = self.own(above)
            return parent.path + below if parent else None
        if safety.concerns_accounts(example.collection):
            return None
        known = self.reader.paths(example.collection)
        if not known or (recorded in known and not elsewhere):
            return recorded
        return self.random.choice(known)

    def new_path(self, example: Example, place: str) -> str:
        if example.call.method == "POST":
            return place
        return f"{place}/{self.values.name_like(bare(example.call.path).rpartition('/')[2])}"

    def own(self, collection: str, near: str = "") -> Item | None:
        """An entity of its own in such a collection, which is created if there is none."""
        place = self.beside(collection, near)
        held = [
            item
            for item in self.writer.own.values()
            if self.writer.template(item) == collection and place in (None, item.collection)
        ]
        if held:
            return self.random.choice(held)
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
        items = [item for path in self.reader.paths(example.collection) for item in self.reader.items(path)]
        others = [item for item in items if item.path not in self.writer.own and self.writer.may_change(item)]
        if others and (existing or not makers):
            nearby = [item for item in others if example.call.path.startswith(item.collection + "/")]
            return self.random.choice(self.random.choice([nearby or others, others]))
        return self.own(makers[0]) if makers else None

    def body(
        self, example: Example, place: str, item: Item | None = None, members: JsonObject | None = None
    ) -> Json:
        """Fresh values for the example's members, or for others in its envelope."""
        seen = self.seen(example, place)
        if type(example.body) is not dict:
            return (
                self.values.body(example.body, {}) if self.writer.may_touch_others or item else example.body
            )
        recorded = example.members if members is None else members
        fresh = self.values.body(recorded, seen)
        key = self.reader.routes.keys.get(example.collection) or "id"
        for name, value in recorded.items():
            if item and name in (key, "id") and name in item.fields:
                fresh[name] = item.fields[name]
            elif (collection := self.referred_by(name, value)) and name != key:
                fresh[name] = self._reference(value, collection, place)
            elif name == "id" and type(value) is int:
                fresh[name] = int(self.values.name_like(str(value)))
        return example.holding(fresh)

    def seen(self, example: Example, place: str) -> Seen:
        """The values of the collection's rows, or of its like elsewhere, and those that were sent to it."""
        rows = [item.fields for item in self.reader.items(place) if item.path not in self.writer.own]
        if len(rows) < 3:
            rows += [
                row
                for path in self.reader.paths(example.collection)
                for row in self.reader.rows.get(path, [])
            ]
        rows += [each.members for each in self.writer.examples if each.collection == example.collection]
        found: dict[str, list[Json]] = {}
        for row in rows:
            for name, value in row.items():
                found.setdefault(name, []).append(value)
        return found

    def referred_by(self, name: str, value: Json) -> str | None:
        """The template of the collection that a member such as `project_id` or `labels` names."""
        sample = value[0] if type(value) is list and value else value
        if type(sample) is dict and len(sample) == 1:
            [sample] = sample.values()
        if type(sample) not in (str, int) and value != []:
            return None
        said = [singular(word) for word in words(name) if singular(word) in nouns(name)][-1:]
        templates = [each for each in self.reader.routes.keys if [noun(each)] == said]
        creatable = [each for each in templates if self.writer.examples_of("create", each)]
        return next(iter(creatable or templates), None)

    def mended(self, example: Example, body: Json, refusal: Answer) -> Json:
        """Recorded values for the members that the error names; if it names none, for all but texts."""
        if type(body) is not dict:
            return body
        sent = example.members_of(body)
        error = (refusal.traffic.response.content or b"").decode(errors="replace").lower()
        named = [name for name in sent if name.lower() in error or exact.spell(sent[name]).lower() in error]
        usual = {
            name: value
            for name, value in example.members.items()
            if name in sent
            and (name in named if 0 < len(named) < len(sent) else type(value) is not str)
            and name != "id"
            and (self.writer.may_touch_others or not self.referred_by(name, value))
        }
        return example.holding(sent | usual)

    def _reference(self, recorded: Json, collection: str, near: str) -> Json:
        if not self.writer.may_touch_others and self.writer.examples_of("create", collection):
            items = list(filter(None, [self.own(collection, near)]))  # Referring to one may change it.
            if not items:
                return [] if type(recorded) is list else None
        else:
            places = filter(None, [self.beside(collection, near)])
            items = [
                item
                for path in [*places] or self.reader.paths(collection)
                for item in self.reader.items(path)
            ]
        return self.naming(self.random.choice(items), recorded, collection) if items else recorded

    def naming(self, item: Item, recorded: Json, collection: str) -> Json:
        """A reference to the entity, in the form of a recorded one."""
        sample = next((value for _, value in pointers.leaves([recorded])), None)
        named = _naming(item, sample, self._held_under(sample, collection))
        if type(recorded) is list:
            return [dict.fromkeys(recorded[0], named) if recorded and type(recorded[0]) is dict else named]
        return dict.fromkeys(recorded, named) if type(recorded) is dict else named

    def _held_under(self, value: Json, collection: str) -> str | None:
        """The member by which a recorded reference named its entity."""
        rows = [row for path in self.reader.paths(collection) for row in self.reader.rows.get(path, [])]
        keys = (
            key for row in rows for key in (usual_key(row), "name", "slug", "title") if row.get(key) == value
        )
        return next(keys, None) if value is not None else None

    def beside(self, collection: str, near: str) -> str | None:
        """The collection of this template that has the same parent as another path."""
        above, slot, below = collection.rpartition("/" + SLOT)
        parents = (
            before
            for before, _ in prefixes(near + "/x")
            if self.reader.routes.template(before) == above + slot
        )
        return next((parent + below for parent in parents), None) if slot else None


def _naming(item: Item, like: Json, member: str | None) -> Json:
    if member in item.fields:
        return item.fields[member]
    identity = paths.decode(item.identity)
    return int(identity) if identity.isdecimal() and type(like) is not str else identity


def _is_refusal(answer: Answer) -> bool:
    return answer.traffic.status in (400, 409, 422)
