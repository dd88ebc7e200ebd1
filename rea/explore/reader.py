"""Reads of the application, and what the latest of them showed."""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import parse_qsl

from rea.compare.calls import Call, body_of
from rea.explore.answers import rows_in
from rea.explore.client import Client
from rea.explore.routes import SLOT, Routes, bare, ending, noun
from rea.record import pages
from rea.record.reader import Answer
from rea.record.traffic import Traffic
from rea.values import exact
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

Query = tuple[tuple[str, str], ...]
_MOST_PAGES = 50


@dataclass(frozen=True)
class Item:
    """An entity of the application."""

    collection: str  # a bare path
    home: str  # likewise
    identity: str  # as a path spells it
    fields: JsonObject

    @property
    def path(self) -> str:
        return f"{self.home}/{self.identity}"


class Reader:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.routes = Routes()
        self.record: Callable[[Traffic], None] = lambda _: None
        self.rows: dict[str, list[JsonObject]] = {}  # by a list's bare path
        # These four are by bare template.
        self.readable: dict[str, str] = {}  # the ending with which a read succeeded
        self.standing: dict[str, Query] = {}  # a query without which the read fails
        self.widest: dict[str, Query] = {}  # a query that lists rows which are hidden without it
        self.posted: dict[str, str] = {}  # for a read by POST, what follows the path: `/search`
        self._current: dict[str, Answer | None] = {}  # the reads since the last write

    def forget_answers(self) -> None:
        self._current.clear()

    def call(self, path: str, query: Query = ()) -> Call:
        template = bare(self.routes.template(path))
        standing = (pair for pair in self.standing.get(template, ()) if pair[0] not in dict(query))
        query = (*standing, *query)
        if template not in self.posted:
            return Call("GET", path, query)
        content = exact.encode(_as_body(query)).decode()
        return Call("POST", bare(path) + self.posted[template], (), content, "application/json")

    def peek(self, path: str, query: Query = ()) -> Answer | None:
        """A guess that is not recorded."""
        return self.client.send(self.call(path, query), is_guess=True, is_read=True)

    def get(self, path: str, query: Query = (), *, is_guess: bool = False) -> Answer | None:
        """A guess is recorded only if it succeeds. A read is made once between two writes."""
        call = self.call(path, query)
        if (line := call.target + call.content) not in self._current:
            answer = self._current[line] = self.client.send(call, is_guess=is_guess, is_read=True)
            if answer and (answer.json is not ABSENT or (not is_guess and _is_refusal(answer))):
                self.record(answer.traffic)
        return self._current[line]

    def whole(self, path: str, *, is_guess: bool = False, most_pages: int = _MOST_PAGES) -> Answer | None:
        """Read a path and, if it is a list, its later pages. Gives the first answer, if that is JSON."""
        first = self.get(path, is_guess=is_guess)
        if not first or first.json is ABSENT:
            if self.spelled(bare(path)):  # Otherwise its rows only stand in for a list that there is not.
                self.rows.pop(bare(path), None)
            return None
        template = bare(self.routes.template(path))
        if rows_in(first.json, path) is not None and not template.endswith(SLOT):
            rows = self.pages(path, most=most_pages)
            if widest := self.widest.get(template):
                shown = {self.routes.identity(bare(path), row) for row in rows}
                more = self.pages(path, widest, most=most_pages)
                rows += [row for row in more if self.routes.identity(bare(path), row) not in shown]
            self.rows[bare(path)] = rows
        return first

    def pages(self, path: str, query: Query = (), *, most: int) -> list[JsonObject]:
        """The rows of a list. Of a link to the next page only the query is used."""
        page = self.get(path, query)
        listed = (page and rows_in(page.json, path)) or []
        rows = list(listed)
        for _ in range(most - 1):
            targets = pages.next_targets(page, len(listed), len(rows)) if page and listed else []
            if not targets:
                break
            onward = tuple(parse_qsl(targets[0].partition("?")[2]))
            if page and page.traffic.method == "POST":
                onward = tuple((dict(query) | dict(onward)).items())
            page = self.get(path, onward, is_guess=True)
            listed = [row for row in (page and rows_in(page.json, path)) or [] if row not in rows]
            rows += listed
        return rows

    def spelled(self, path: str) -> str | None:
        """A bare path as it is read, or None if its route cannot be read."""
        suffix = self.readable.get(self.routes.template(path))
        return None if suffix is None else path + suffix

    def item(self, collection: str, identity: str, fields: JsonObject) -> Item:
        return Item(collection, self.routes.home(collection), identity, fields)

    def items(self, collection: str) -> list[Item]:
        named = ((self.routes.identity(collection, row), row) for row in self.rows.get(collection, []))
        return [self.item(collection, identity, row) for identity, row in named if identity]

    def items_of(self, template: str) -> list[Item]:
        """Those in every collection of the template."""
        return [item for path in self.paths(template) for item in self.items(path)]

    def paths(self, template: str) -> list[str]:
        """Every path of the route that the lists lead to."""
        if SLOT not in template:
            return [template]
        before, _, after = template.rpartition("/" + SLOT)
        return list(
            dict.fromkeys(item.path + after for item in self.items_of(self.routes.collection(before)))
        )

    def lists_of(self, thing: str) -> list[str]:
        """The bare paths of the lists that are named after a noun."""
        return [path for path in self.rows if noun(self.routes.template(path)) == thing]

    def note_readable(self, path: str) -> None:
        self.readable.setdefault(bare(self.routes.template(path)), ending(path))


def as_query(body: Json, prefix: str = "") -> Query:
    """The body of a read by POST, as arguments: `{"name": {"like": "x"}}` is `name.like=x`."""
    if type(body) is not dict:
        return ((prefix[:-1], exact.spell(body)),) if prefix else ()
    return tuple(pair for name, value in body.items() for pair in as_query(value, f"{prefix}{name}."))


def _as_body(query: Query) -> JsonObject:
    body: JsonObject = {}
    for name, text in query:
        *steps, last = name.split(".")
        holder = body
        for step in steps:
            if type(holder.get(step)) is not dict:
                holder[step] = {}
            holder = holder[step]
        holder[last] = body_of(text) if text.strip() else text
    return body


def _is_refusal(answer: Answer) -> bool:
    return 400 <= answer.traffic.status < 500
