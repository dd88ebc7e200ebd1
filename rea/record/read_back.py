"""The reads that confirm a write: its item and its list, before and after. Only ever `GET`."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import quote, urljoin, urlsplit

from rea.capture.records import Record
from rea.learn.recordings.manifest import is_write
from rea.record import entities, pages
from rea.record.reader import Answer, Reader, is_session_route, json_reply, prefers_a_page
from rea.record.traffic import Message, Traffic
from rea.record.upstream import Call
from rea.values.exact import Json
from rea.values.pointers import ABSENT

MAX_PAGES = 50
_PAGING_SECONDS = 10
_MAX_GUESSES = 3


def is_confirmable(call: Call) -> bool:
    """Whether the call is a write to an API, and not a query, a page's form or a login."""
    path = call.target.partition("?")[0]
    writes = is_write(Record(0, call.method, "", path, 0))
    # Some HTTP libraries ask for HTML by default, but a form can neither send JSON nor use another method.
    sends_json = call.content.lstrip().startswith((b"{", b"["))
    is_form = call.method == "POST" and prefers_a_page(call) and not sends_json
    return writes and not (is_form or is_session_route(path))


@dataclass
class Lists:
    """What one recording has found out about lists, by their paths."""

    met: set[str] = field(default_factory=set)
    too_long: set[str] = field(default_factory=set)


class ReadBack:
    """The reads around one write. A guess that the application turns down is not recorded."""

    def __init__(self, write: Call, reader: Reader, lists: Lists, record: Callable[[Traffic], None]) -> None:
        self._write, self._reader, self._lists, self._record = write, reader, lists, record
        self._path = write.target.partition("?")[0]
        self._adds_to_list = False

    async def before(self) -> None:
        """A list that is new to the recording is read whole, with one item to show how they are addressed."""
        listed, path = await self._own_path(), self._path
        if self._write.method == "POST" and listed:
            self._adds_to_list = entities.is_list(listed.json, path)
        if not self._adds_to_list:
            listed = await self._read(path := entities.parent(path))
        if listed and path not in self._lists.met and (items := entities.items(listed.json)):
            self._lists.met.add(path)
            await self._later_pages(path, listed)
            await self._item(path, items[0], besides=self._path)

    async def after(self, write: Traffic) -> None:
        if not 200 <= write.status < 400:
            return
        created = await self._created(write) if self._write.method == "POST" else None
        listed, path, item = await self._own_path(), self._path, created
        if not self._adds_to_list:
            listed, item = await self._read(path := entities.parent(path)), self._path
        if listed:
            await self._later_pages(path, listed, until=item and entities.last_segment(item))

    async def _own_path(self) -> Answer | None:
        # After a DELETE, or before a PUT that creates, "not found" is the very evidence.
        answer = await self._read(self._path, keep_missing=self._write.method != "POST")
        if not answer and self._reader.query_says_more:  # the query may be what names the target
            answer = await self._read(self._write.target)
        return answer

    async def _created(self, write: Traffic) -> str | None:
        """Read the new item, and give its path."""
        if location := write.response.header("location"):
            here, there = urlsplit(write.url), urlsplit(urljoin(write.url, location))
            if there[:2] == here[:2] and (path := there.path) not in ("", self._path):
                for spelling in dict.fromkeys([path, path + ".json" * self._path.endswith(".json")]):
                    if await self._read(spelling):
                        return spelling
        if self._adds_to_list or write.status == 201:
            reply = json_reply(write)
            sent = json_reply(Traffic("GET", write.url, Message(), 0, 0, 200, write.request))
            return await self._item(self._path, reply if any(entities.identities(reply)) else sent)
        return None

    async def _item(self, collection: str, entity: Json, besides: str = "") -> str | None:
        stem, suffix = entities.split_suffix(collection)
        for identity in list(dict.fromkeys(entities.identities(entity)))[:_MAX_GUESSES]:
            for ending in ("", "/") if suffix == "/" else (suffix,):
                path = f"{stem}/{quote(identity, safe='')}{ending}"
                if path == besides or await self._read(path):
                    return path
        return None

    async def _later_pages(self, path: str, first: Answer, until: str | None = None) -> None:
        """Read on to the page that shows the identity `until`, or else to the last."""
        if path in self._lists.too_long or not entities.is_list(first.json, path):
            return
        page: Answer | None = first
        read: list[list[Json]] = []
        deadline = time.monotonic() + _PAGING_SECONDS
        while page and (items := entities.items(page.json)):
            read.append(items)
            if until and any(until in entities.identities(item) for item in items):
                return
            targets = pages.next_targets(page, len(items), sum(map(len, read)))
            if targets and (len(read) >= MAX_PAGES or time.monotonic() > deadline):
                self._lists.too_long.add(path)
                return
            page = await self._new_page(targets, read)

    async def _new_page(self, targets: list[str], read: list[list[Json]]) -> Answer | None:
        """An application that ignores a parameter gives an earlier page again."""
        for target in targets[:_MAX_GUESSES]:
            answer = await self._reader.get(target)
            if not answer or answer.json is ABSENT:
                continue
            if _keys(entities.items(answer.json)) not in map(_keys, read):
                self._record(answer.traffic)
                return answer
        return None

    async def _read(self, target: str, *, keep_missing: bool = False) -> Answer | None:
        """The answer, if it is JSON."""
        if not (answer := await self._reader.get(target)):
            return None
        if answer.json is not ABSENT or (keep_missing and answer.traffic.status in (404, 410)):
            self._record(answer.traffic)
        return None if answer.json is ABSENT else answer


def _keys(items: list[Json]) -> list[object]:
    """Identities where there are any, since other fields may differ from one read to the next."""
    return [list(entities.identities(item)) or item for item in items]
