"""Reads of the application, and what the latest of them showed."""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import parse_qsl

from rea.compare.calls import Call
from rea.explore.client import Client
from rea.explore.routes import SLOT, Routes, bare, ending, noun, rows_in
from rea.record import pages
from rea.record.reader import Answer
from rea.record.traffic import Traffic
from rea.values.exact import JsonObject
from rea.values.pointers import ABSENT

Query = tuple[tuple[str, str], ...]
_MOST_PAGES = 50


@dataclass(frozen=True)
class Item:
    """An entity of the application."""

    collection: str  # a bare path
    identity: str  # as a path spells it
    fields: JsonObject

    @property
    def path(self) -> str:
        return f"{self.collection}/{self.identity}"


class Reader:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.routes = Routes()
        self.record: Callable[[Traffic], None] = lambda _: None
        self.rows: dict[str, list[JsonObject]] = {}  # by a list's bare path
        self.readable: dict[str, str] = {}  # by bare template, the ending with which a read succeeded
        self.standing: dict[str, Query] = {}  # by bare template, a query without which the read fails
        self._current: dict[str, Answer | None] = {}  # the reads since the last write

    def forget_answers(self) -> None:
        self._current.clear()

    def get(self, path: str, query: Query = (), *, is_guess: bool = False) -> Answer | None:
        """A guess is recorded only if it succeeds. A read is made once between two writes."""
        call = Call("GET", path, query or self.standing.get(bare(self.routes.template(path)), ()))
        if call.target not in self._current:
            answer = self._current[call.target] = self.client.send(call, is_guess=is_guess)
            if answer and (answer.json is not ABSENT or (not is_guess and _is_refusal(answer))):
                self.record(answer.traffic)
        return self._current[call.target]

    def whole(self, path: str, *, is_guess: bool = False, most_pages: int = _MOST_PAGES) -> Answer | None:
        """Read a path and, if it is a list, its later pages. Gives the first answer, if that is JSON."""
        first = self.get(path, is_guess=is_guess)
        if not first or first.json is ABSENT:
            self.rows.pop(bare(path), None)
            return None
        if rows_in(first.json, path) is not None:
            self.rows[bare(path)] = self.pages(path, most=most_pages)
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
            page = self.get(path, tuple(parse_qsl(targets[0].partition("?")[2])), is_guess=True)
            listed = [row for row in (page and rows_in(page.json, path)) or [] if row not in rows]
            rows += listed
        return rows

    def spelled(self, path: str) -> str | None:
        """A bare path as it is read, or None if its route cannot be read."""
        suffix = self.readable.get(self.routes.template(path))
        return None if suffix is None else path + suffix

    def items(self, collection: str) -> list[Item]:
        named = ((self.routes.identity(collection, row), row) for row in self.rows.get(collection, []))
        return [Item(collection, identity, row) for identity, row in named if identity]

    def paths(self, template: str) -> list[str]:
        """Every path of the route that the lists lead to."""
        if SLOT not in template:
            return [template]
        before, _, after = template.rpartition("/" + SLOT)
        return [item.path + after for collection in self.paths(before) for item in self.items(collection)]

    def lists_of(self, thing: str) -> list[str]:
        """The bare paths of the lists that are named after a noun."""
        return [path for path in self.rows if noun(self.routes.template(path)) == thing]

    def note_readable(self, path: str) -> None:
        self.readable.setdefault(bare(self.routes.template(path)), ending(path))


def _is_refusal(answer: Answer) -> bool:
    return 400 <= answer.traffic.status < 500
