"""Makes writes, reads around them, and keeps track of which entities are the exploration's own."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from urllib.parse import urlsplit

from rea.explore import safety
from rea.explore.client import Stopped
from rea.explore.examples import Effect, Example
from rea.explore.reader import Item, Reader
from rea.explore.routes import SLOT, bare, ending, entity_in, noun
from rea.record.reader import Answer
from rea.values import pointers
from rea.values.exact import Json
from rea.values.pointers import ABSENT

_PAGES_AROUND_A_WRITE = 4


def succeeded(answer: Answer | None) -> bool:
    return answer is not None and 200 <= answer.traffic.status < 300


class Writer:
    def __init__(self, reader: Reader, random: Random) -> None:
        self.reader, self.random = reader, random
        self.examples: list[Example] = []
        self.own: dict[str, Item] = {}  # by path, oldest first
        self.left: list[str] = []  # what was created and could not be deleted
        self.may_touch_others = False  # until a reset has been seen to restore the data
        self.reads_back = True
        self.undeletable: set[str] = set()  # templates of collections
        self._working: set[Example] = set()

    def examples_of(self, effect: Effect, collection: str | None = None) -> list[Example]:
        """Those of one collection also include the routes that address its entities elsewhere."""
        found = [example for example in self.examples if example.effect == effect]
        if collection is None:
            return found
        return [each for each in found if each.collection == collection or self._is_alias(each, collection)]

    def template(self, item: Item) -> str:
        return self.reader.routes.template(item.collection)

    def may_change(self, item: Item) -> bool:
        is_account = safety.concerns_accounts(f"{self.template(item)}/{SLOT}")
        return item.path in self.own or (self.may_touch_others and not is_account)

    def create(self, example: Example, path: str, body: Json) -> tuple[Answer | None, Item | None]:
        """`path` is bare. For a `PUT` it ends in the new identity."""
        collection = path if example.call.method == "POST" else path.rpartition("/")[0]
        if example.collection in self.undeletable and not self.may_touch_others:
            return None, None
        if self.reads_back or collection not in self.reader.rows:
            self.look_around(collection, body)
        before = {item.identity for item in self.reader.items(collection)}
        answer = self._send(example, path, body)
        if not answer or 300 <= answer.traffic.status < 500:
            return answer, None
        with self.reader.client.finishing():
            item = self._created(collection, path, body, answer, before)
        if item and item.identity in before:  # The application answered with one that it had.
            return answer, None
        if item:
            self.own[item.path] = item
            self.reader.rows.setdefault(collection, [])
            if item.identity not in (each.identity for each in self.reader.items(collection)):
                self.reader.rows[collection] = [*self.reader.rows[collection], item.fields]
            self.look_at(item, body)
        elif succeeded(answer):
            self.left.append(f"what {example.call.method} {path} made, which its answer does not name")
            self.undeletable.add(example.collection)
        return answer, item

    def change(self, example: Example, item: Item | None, body: Json = ABSENT) -> Answer | None:
        """Update, delete or act on an entity; or, with none, write to a path such as that of settings."""
        is_account = safety.concerns_accounts(example.template)
        is_own = item is not None and item.path in self.own
        if not (is_own or (self.may_touch_others and not is_account and (not item or self.may_change(item)))):
            return None
        path = self.address(example, item) if item else bare(example.call.path)
        self.look_at(item or path, body)
        answer = self._send(example, path, body)
        if item and example.effect == "delete" and succeeded(answer):
            self._forget(item)
        elif item and is_own and succeeded(answer) and answer and example.effect == "update":
            item = self._follow_rename(item, answer)
        if answer and example in self.examples:
            self.look_at(item or path, body)
        return answer

    def miss(self, example: Example, gone: Item, body: Json = ABSENT) -> None:
        """Write to an entity of its own that it has deleted."""
        answer = self._send(example, self.address(example, gone), body)
        if succeeded(answer) and example.effect != "delete":  # It may be back.
            self.own[gone.path] = gone
            self.look_at(gone, body)

    def delete(self, item: Item) -> bool:
        return any(
            succeeded(self.change(each, item)) for each in self.examples_of("delete", self.template(item))[:1]
        )

    def tidy(self) -> None:
        """Delete its own entities, the newest first, and note those that stay."""
        reads_back, self.reads_back = self.reads_back, False
        try:
            with self.reader.client.finishing():
                while self.own:
                    item = self.own[next(reversed(self.own))]
                    if not (self.delete(item) or self._is_gone(item)):
                        self.left.append(self.own.pop(item.path).path)
                        self.undeletable.add(self.template(item))
                    self._forget(item)
        except Stopped:
            self.left += self.own
            self.own.clear()
            raise
        finally:
            self.reads_back = reads_back

    def address(self, example: Example, item: Item) -> str:
        before, _, after = bare(example.template).rpartition("/" + SLOT)
        return (item.path if before == self.template(item) else f"{before}/{item.identity}") + after

    def item_path(self, item: Item) -> str | None:
        """Where the entity is read: in its collection, or else at the top, as `/tasks/5`."""
        thing = noun(self.template(item))
        flat = (each for each in self.reader.readable if each.count(SLOT) == 1 and each.endswith(SLOT))
        elsewhere = (each.replace(SLOT, item.identity) for each in flat if noun(each) == thing)
        return next(filter(None, map(self.reader.spelled, (item.path, *elsewhere))), None)

    def look_around(self, collection: str, body: Json = ABSENT) -> None:
        """Read a list, the other lists of such entities, its parent, and what the body refers to."""
        template = self.reader.routes.template(collection)
        wider = [
            path
            for path in self.reader.lists_of(noun(template))
            if SLOT not in self.reader.routes.template(path)
        ]
        parent = [collection.rpartition("/")[0]] if template.rpartition("/")[0].endswith(SLOT) else []
        for path in dict.fromkeys([collection, *wider[:2], *parent, *self._referred_to(body)[:2]]):
            if spelled := self.reader.spelled(path):
                self.reader.whole(spelled, most_pages=_PAGES_AROUND_A_WRITE)

    def look_at(self, target: Item | str, body: Json = ABSENT) -> None:
        if not self.reads_back:
            return
        if isinstance(target, str):
            if path := self.reader.spelled(target):
                self.reader.whole(path, most_pages=_PAGES_AROUND_A_WRITE)
            return
        if path := self.item_path(target):
            self.reader.get(path)
        self.look_around(target.collection, [target.fields, body])

    def _referred_to(self, body: Json) -> list[str]:
        named = [(at.rpartition("/")[2], str(value)) for at, value in pointers.leaves(body)]
        return [
            item.path
            for name, value in named
            if not name.isdecimal()
            for collection in self.reader.lists_of(noun(name.removesuffix("_id").removesuffix("Id")))
            for item in self.reader.items(collection)
            if item.identity == value and self.reader.spelled(item.path)
        ]

    def _send(self, example: Example, path: str, body: Json) -> Answer | None:
        conditions = {}
        if "if-match" in example.call.conditions and (read := self.reader.spelled(path)):
            current = self.reader.get(read)
            conditions = {"if-match": current.traffic.response.header("etag")} if current else {}
        body = safety.with_example_hosts(body, self.reader.client.origin)
        call = example.sending(path + ending(example.template), body, conditions)
        answer = self.reader.client.send(call, is_guess=example.is_guess)
        if not answer:
            return None
        self.reader.forget_answers()
        is_unproven = example.is_guess and example not in self._working
        if is_unproven and answer.traffic.status in (401, 403, 404, 405, 501):
            self.examples = [each for each in self.examples if each is not example]
            return answer
        if succeeded(answer):
            self._working.add(example)
        self.reader.record(answer.traffic)
        return answer

    def _created(
        self, collection: str, path: str, body: Json, answer: Answer, before: set[str]
    ) -> Item | None:
        """By the answer, by its `Location`, or as the one new row that holds a text that was sent."""
        fields = entity_in(answer.json)
        location = bare(urlsplit(answer.traffic.response.header("location")).path)
        if succeeded(answer):
            if path != collection:
                return Item(collection, path.rpartition("/")[2], fields)
            if identity := self.reader.routes.identity(collection, fields):
                return Item(collection, identity, fields)
            if location.rpartition("/")[0] == collection:
                return Item(collection, location.rpartition("/")[2], fields)
        if listing := self.reader.spelled(collection):
            self.reader.whole(listing)
        texts = [value for _, value in pointers.leaves(body) if type(value) is str]
        new = [item for item in self.reader.items(collection) if item.identity not in before]
        ours = [item for item in new if any(text in item.fields.values() for text in texts)]
        return ours[0] if len(ours) == 1 else None

    def _follow_rename(self, item: Item, answer: Answer) -> Item:
        fields = entity_in(answer.json)
        key = self.reader.routes.keys.get(self.template(item))
        identity = self.reader.routes.identity(item.collection, fields) if key in fields else None
        renamed = replace(item, identity=identity or item.identity, fields=item.fields | fields)
        moved = (
            renamed if each is self.own[item.path] else _moved(each, item.path, renamed.path)
            for each in self.own.values()
        )
        self.own = {each.path: each for each in moved}
        return renamed

    def _forget(self, item: Item) -> None:
        self.own = {path: each for path, each in self.own.items() if not _is_at_or_below(path, item.path)}
        rows, identity = self.reader.rows, self.reader.routes.identity
        if item.collection in rows:
            rows[item.collection] = [
                r for r in rows[item.collection] if identity(item.collection, r) != item.identity
            ]
        for path in [path for path in rows if _is_at_or_below(path, item.path)]:
            del rows[path]

    def _is_gone(self, item: Item) -> bool:
        """As it is when it went with an entity that it belonged to."""
        if path := self.item_path(item):
            answer = self.reader.get(path, is_guess=True)
            return answer is not None and answer.traffic.status in (404, 410)
        listing = self.reader.spelled(item.collection)
        if not (listing and self.reader.whole(listing)):
            return False
        return item.identity not in (each.identity for each in self.reader.items(item.collection))

    def _is_alias(self, example: Example, collection: str) -> bool:
        """Whether it addresses at the top what is listed under a parent, with no such list of its own."""
        is_flat = example.effect != "create" and SLOT not in example.collection and SLOT in collection
        has_own_items = f"{collection}/{SLOT}" in self.reader.readable
        is_created_there = any(
            e.effect == "create" and e.collection == example.collection for e in self.examples
        )
        return (
            is_flat
            and not (has_own_items or is_created_there)
            and noun(example.collection) == noun(collection)
        )


def _is_at_or_below(path: str, top: str) -> bool:
    return f"{path}/".startswith(f"{top}/")


def _moved(item: Item, old: str, new: str) -> Item:
    if not _is_at_or_below(item.collection, old):
        return item
    return replace(item, collection=new + item.collection.removeprefix(old))


def by_route(examples: Sequence[Example]) -> list[list[Example]]:
    groups: dict[str, list[Example]] = {}
    for example in examples:
        groups.setdefault(example.route, []).append(example)
    return list(groups.values())
