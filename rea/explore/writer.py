"""Makes writes, and keeps track of which entities are the exploration's own."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from random import Random
from urllib.parse import urlsplit

from rea.explore import safety
from rea.explore.answers import entity_in
from rea.explore.client import Stopped
from rea.explore.examples import Effect, Example
from rea.explore.reader import Item, Query, Reader
from rea.explore.routes import SLOT, bare, ending, is_at_or_below
from rea.explore.surroundings import Reach, Surroundings
from rea.record.reader import Answer
from rea.values import pointers
from rea.values.exact import Json
from rea.values.pointers import ABSENT


def succeeded(answer: Answer | None) -> bool:
    return answer is not None and 200 <= answer.traffic.status < 300


def was_refused(answer: Answer | None) -> bool:
    return answer is not None and 400 <= answer.traffic.status < 500


class Writer:
    def __init__(self, reader: Reader, random: Random) -> None:
        self.reader, self.random = reader, random
        self.around = Surroundings(reader)
        self.examples: list[Example] = []
        self.own: dict[str, Item] = {}  # by path, oldest first
        self.left: list[str] = []  # what was created and could not be deleted
        self.may_touch_others = False  # until a reset has been seen to restore the data
        self.undeletable: set[str] = set()  # templates of collections
        self.working: set[str] = set()  # the routes on which a write has succeeded
        self.overwriting: set[str] = set()  # those on which a create found its entity there, and succeeded
        self._is_guessing = False

    @contextmanager
    def guessing(self) -> Iterator[None]:
        """For writes that the recordings give no reason to think will work."""
        earlier, self._is_guessing = self._is_guessing, True
        try:
            yield
        finally:
            self._is_guessing = earlier

    def examples_of(self, effect: Effect, collection: str | None = None) -> list[Example]:
        """Those of one collection include the routes that address its entities elsewhere."""
        found = [example for example in self.examples if example.effect == effect]
        if collection is None:
            return found
        home = None if effect == "create" else self.reader.routes.homes.get(collection)
        return [each for each in found if each.collection in (collection, home)]

    def template(self, item: Item) -> str:
        return self.reader.routes.template(item.collection)

    def may_change(self, item: Item) -> bool:
        is_account = safety.concerns_accounts(f"{self.template(item)}/{SLOT}")
        return item.path in self.own or (self.may_touch_others and not is_account)

    def create(
        self, example: Example, collection: str, body: Json, identity: str = ""
    ) -> tuple[Answer | None, Item | None]:
        """`identity` is for a `PUT`, whose path names the new entity."""
        if example.collection in self.undeletable and not self.may_touch_others:
            return None, None
        if self.around.reach >= Reach.LISTS or collection not in self.reader.rows:
            self.around.look_around(collection, body)
        before = {item.identity for item in self.reader.items(collection)}
        if identity:
            path = self.reader.item(collection, identity, {}).path
        else:
            path = collection if bare(example.template) == example.collection else bare(example.call.path)
        answer = self._send(example, path, body)
        if not answer or 300 <= answer.traffic.status < 500:
            return answer, None
        with self.reader.client.finishing():
            item = self._created(collection, identity, body, answer, before)
        if item and item.identity in before:  # The application answered with one that it had.
            return answer, None
        if item:
            self.own[item.path] = item
            if item.identity not in (each.identity for each in self.reader.items(collection)):
                self.reader.rows[collection] = [*self.reader.rows.get(collection, []), item.fields]
            self.around.look_at(item, body)
        elif succeeded(answer):
            self.left.append(f"what {example.call.method} {path} made, which its answer does not name")
            self.undeletable.add(example.collection)
        return answer, item

    def change(
        self, example: Example, item: Item | None, body: Json = ABSENT, query: Query | None = None
    ) -> Answer | None:
        """Update, delete or act on an entity; or, with none, write to a path such as that of settings."""
        is_account = safety.concerns_accounts(example.template)
        is_own = item is not None and item.path in self.own
        if not (is_own or (self.may_touch_others and not is_account and (not item or self.may_change(item)))):
            return None
        path = self.address(example, item) if item else bare(example.call.path)
        if self.around.reach > Reach.ITEM or not is_own:
            self._look(item, path, body, query or ())
        answer = self._send(example, path, body, query)
        if item and example.effect == "delete" and succeeded(answer):
            self._forget(item)
        elif item and succeeded(answer) and answer and example.effect == "update":
            item = self._follow_rename(item, answer, example.members_of(body))
        if answer and example in self.examples and not was_refused(answer):
            self._look(item, path, body, query or ())
            if item and example.effect == "other" and self._is_locked_away(item):
                self.examples = [each for each in self.examples if each.route != example.route]
                if self.may_touch_others:  # Otherwise it is still to be deleted, or listed as left.
                    self._forget(item)
        return answer

    def miss(self, example: Example, gone: Item, body: Json = ABSENT) -> None:
        """Write to an entity of its own that it has deleted."""
        with self.guessing():
            answer = self._send(example, self.address(example, gone), body)
        if succeeded(answer) and example.effect != "delete":  # It may be back.
            self.own[gone.path] = gone
            self.around.look_at(gone, body)

    def delete(self, item: Item) -> bool:
        return any(
            succeeded(self.change(each, item)) for each in self.examples_of("delete", self.template(item))[:1]
        )

    def tidy(self) -> None:
        """Delete its own entities, the newest first, and note those that stay."""
        try:
            with self.reader.client.finishing(), self.around.reaching(Reach.NOTHING):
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

    def address(self, example: Example, item: Item) -> str:
        before, _, after = bare(example.template).rpartition("/" + SLOT)
        is_at_home = SLOT in before or before == self.reader.routes.template(item.home)
        return (item.path if is_at_home else f"{before}/{item.identity}") + after

    def _look(self, item: Item | None, path: str, body: Json, query: Query) -> None:
        if item:
            self.around.look_at(item, [body, dict(query)], path)
        elif self.around.reach:
            self.around.look_everywhere(path, body, query)

    def _send(self, example: Example, path: str, body: Json, query: Query | None = None) -> Answer | None:
        conditions = {}
        if "if-match" in example.call.conditions and (read := self.reader.spelled(path)):
            current = self.reader.get(read)
            conditions = {"if-match": current.traffic.response.header("etag")} if current else {}
        body = safety.with_example_hosts(body, self.reader.client.origin)
        call = example.sending(path + ending(example.template), query or example.call.query, body, conditions)
        is_unproven = example.is_guess and example.route not in self.working
        answer = self.reader.client.send(call, is_guess=is_unproven or self._is_guessing)
        if not answer:
            return None
        if is_unproven and answer.traffic.status in (401, 403, 404, 405, 500, 501):
            self.examples = [each for each in self.examples if each is not example]
            return answer
        if not was_refused(answer):
            self.reader.forget_answers()
        if succeeded(answer):
            self.working.add(example.route)
        self.reader.record(answer.traffic)
        return answer

    def _created(
        self, collection: str, identity: str, body: Json, answer: Answer, before: set[str]
    ) -> Item | None:
        """By the answer, by its `Location`, or as the one new row that holds a text that was sent."""
        fields = entity_in(answer.json)
        above, _, last = bare(urlsplit(answer.traffic.response.header("location")).path).rpartition("/")
        if succeeded(answer):
            located = last if above == self.reader.routes.home(collection) else None
            if found := identity or self.reader.routes.identity(collection, fields) or located:
                return self.reader.item(collection, found, fields)
        if listing := self.reader.spelled(collection):
            self.reader.whole(listing)
        texts = [value for _, value in pointers.leaves(body) if type(value) is str]
        new = [item for item in self.reader.items(collection) if item.identity not in before]
        ours = [item for item in new if any(text in item.fields.values() for text in texts)]
        return ours[0] if len(ours) == 1 else None

    def _follow_rename(self, item: Item, answer: Answer, sent: Json) -> Item:
        """An entity whose identity is its name or its slug may have another now."""
        key, routes = self.reader.routes.key(self.template(item)) or "id", self.reader.routes
        fields = entity_in(answer.json)
        if key not in fields and key != "id" and key in sent and self.reader.spelled(item.path):
            with self.reader.client.finishing():
                fields = {key: sent[key]} if self._is_gone(item) else {}
        identity = routes.identity(item.collection, fields) if key in fields else None
        renamed = replace(item, identity=identity or item.identity, fields=item.fields | fields)
        moved = (
            renamed if path == item.path else _moved(each, item.path, renamed.path)
            for path, each in self.own.items()
        )
        self.own = {each.path: each for each in moved}
        if item.collection in self.reader.rows:
            self.reader.rows[item.collection] = [
                renamed.fields if routes.identity(item.collection, row) == item.identity else row
                for row in self.reader.rows[item.collection]
            ]
        return renamed

    def _forget(self, item: Item) -> None:
        self.own = {
            path: each
            for path, each in self.own.items()
            if not (is_at_or_below(path, item.path) or is_at_or_below(each.collection, item.path))
        }
        rows, identity = self.reader.rows, self.reader.routes.identity
        if item.collection in rows:
            rows[item.collection] = [
                r for r in rows[item.collection] if identity(item.collection, r) != item.identity
            ]
        for path in [path for path in rows if is_at_or_below(path, item.path)]:
            del rows[path]

    def _is_locked_away(self, item: Item) -> bool:
        """An action such as archiving may deny all access, which spoils each later call near the entity."""
        path = self.reader.spelled(item.path) if self.around.reach else None
        answer = self.reader.get(path) if path else None
        return answer is not None and answer.traffic.status == 403

    def _is_gone(self, item: Item) -> bool:
        """As it is when it went with an entity that it belonged to."""
        if path := self.reader.spelled(item.path):
            answer = self.reader.get(path, is_guess=True)
            return answer is not None and answer.traffic.status in (404, 410)
        listing = self.reader.spelled(item.collection)
        if not (listing and self.reader.whole(listing)):
            return False
        return item.identity not in (each.identity for each in self.reader.items(item.collection))


def _moved(item: Item, old: str, new: str) -> Item:
    def move(path: str) -> str:
        return new + path.removeprefix(old) if is_at_or_below(path, old) else path

    return replace(item, collection=move(item.collection), home=move(item.home))
