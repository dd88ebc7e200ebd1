"""The reads around a write: of the entity, its lists, its parent, and whatever else the write may change."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

from rea.explore.columns import flat
from rea.explore.reader import Item, Query, Reader
from rea.explore.routes import SLOT, noun
from rea.values import paths, pointers
from rea.values.exact import Json
from rea.values.pointers import ABSENT

_PAGES = 4
_MOST_OVERVIEWS = 6
_MOST_BELOW = 3


class Reach(IntEnum):
    NOTHING = 0
    ITEM = 1
    LISTS = 2  # also its lists, its parent, and the entities that it refers to
    ALL = 3  # also what lies below it, and pages such as statistics


class Surroundings:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.reach = Reach.LISTS
        self.overviews: list[str] = []  # bare paths that no write is aimed at, and any may change
        self.written: list[str] = []  # those that writes are aimed at

    @contextmanager
    def reaching(self, reach: Reach) -> Iterator[None]:
        earlier, self.reach = self.reach, reach
        try:
            yield
        finally:
            self.reach = earlier

    def look_at(self, item: Item, body: Json = ABSENT, written: str = "") -> None:
        """`written` is the path of the write, which may be a part of the item that has a read of its own."""
        if self.reach == Reach.NOTHING:
            return
        if path := self._reader.spelled(item.path):
            self._reader.get(path)
        if written.startswith(item.path + "/"):
            self.read(written)
        if self.reach >= Reach.LISTS or not path:
            self.look_around(item.collection, [flat(item.fields), body])
        if self.reach == Reach.ALL:
            above = self._reader.routes.template(item.path) + "/"
            below = (each.removeprefix(above) for each in self._reader.readable if each.startswith(above))
            for rest in [each for each in below if SLOT not in each][:_MOST_BELOW]:
                self.read(f"{item.path}/{rest}")

    def look_around(self, collection: str, body: Json = ABSENT) -> None:
        """Read a list or a page of settings, and as far around it as the reach goes."""
        self.read(collection)
        if self.reach < Reach.LISTS:
            return
        template = self._reader.routes.template
        wider = [path for path in self._reader.lists_of(noun(template(collection))) if path == template(path)]
        above = collection.rpartition("/")[0]
        parent = [above] if template(above).endswith(SLOT) else []
        overviews = self.overviews[:_MOST_OVERVIEWS] if self.reach == Reach.ALL else []
        for path in (*wider[:2], *parent, *list(dict.fromkeys(self._referred_to(body)))[:2], *overviews):
            self.read(path)

    def look_everywhere(self, path: str, body: Json, query: Query) -> None:
        """For a write whose path names no entity, such as one to settings or to several entities at once."""
        if query and (spelled := self._reader.spelled(path)):
            self._reader.get(spelled, query, is_guess=True)
        self.look_around(path, [body, dict(query)])
        if self.reach == Reach.ALL or (self.reach == Reach.LISTS and path in self._reader.rows):
            for each in self.written[:_MOST_BELOW]:
                self.read(each)

    def read(self, path: str) -> None:
        if spelled := self._reader.spelled(path):
            self._reader.whole(spelled, most_pages=_PAGES)

    def _referred_to(self, body: Json) -> Iterator[str]:
        """The path of each entity that the body names, or else that of its list."""
        reader = self._reader
        for at, value in reversed(list(pointers.leaves(body))):
            name = next((step for step in reversed(at.split("/")) if not step.isdecimal()), "")
            lists = reader.lists_of(noun(name.removesuffix("_id").removesuffix("Id")))
            if name != "id" and (template := reader.routes.named.get(str(value))):
                lists = reader.paths(template)
            for item in (item for path in lists for item in reader.items(path)):
                if paths.decode(item.identity) == str(value):
                    yield item.path if reader.spelled(item.path) else item.collection
                    yield from [item.collection] * (self.reach == Reach.ALL)
                    break
