"""The reads that confirm a write: its item and its list, before and after. Only ever `GET`."""

import re
import time
from collections.abc import Callable, Iterator
from urllib.parse import quote, unquote_plus, urljoin

import httpx

from rea.capture.bodies import usable_json
from rea.capture.contents import is_data
from rea.capture.records import Record
from rea.capture.secrets.names import is_credential_parameter
from rea.learn.manifest.grouping import is_write
from rea.record.traffic import Message, Traffic
from rea.record.upstream import Call, Upstream, decoded, head_of
from rea.values.budget import Budget
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT
from rea.values.words import IDENTITY_NAMES

_TIMEOUT_SECONDS = 10
_MAX_GUESSES = 3
# Applications often act on a GET of these too.
_SESSION_ROUTE = re.compile(r"(?i)/(log|sign)[_-]?(in|out|off)\b")
# An override header or parameter would turn our GET into a write.
_OF_THE_WRITE = re.compile(r"content-.*|if-.*|.*idempotency.*|.*method.*|range|prefer|digest")


def is_confirmable(call: Call) -> bool:
    """Whether the call is a write to an API, and not a query, a page's form or a login."""
    path = call.target.partition("?")[0]
    writes = is_write(Record(0, call.method, "", path, 0))
    is_page = dict(call.headers).get("accept", "").startswith("text/html")
    return writes and not (is_page or _SESSION_ROUTE.search(path))


class ReadBack:
    """The reads around one write. A guess that the application turns down is not recorded."""

    def __init__(self, write: Call, upstream: Upstream, record: Callable[[Traffic], None]) -> None:
        self._write, self._upstream, self._record = write, upstream, record
        self._path, _, query = write.target.partition("?")
        self._headers = tuple(header for header in write.headers if not _OF_THE_WRITE.fullmatch(header[0]))
        pairs = [pair for pair in query.split("&") if pair and "method" not in _pair(pair)[0].lower()]
        self._whole_query = "&".join(pairs)
        self._query = "&".join(
            pair for pair in pairs if is_credential_parameter(*_pair(pair)) or "version" in pair.lower()
        )
        self._adds_to_list = False

    async def before(self, lists_seen: set[str]) -> None:
        """A list that is new to the session also gets one item read, which shows how items are addressed."""
        listed, path = await self._own_path(), self._path
        self._adds_to_list = self._write.method == "POST" and _is_list(listed, path)
        if not self._adds_to_list:
            listed = await self._read(path := _parent(path))
        if path not in lists_seen and (items := _items(listed)):
            lists_seen.add(path)
            await self._item(path, items[0], besides=self._path)

    async def after(self, write: Traffic) -> None:
        if not 200 <= write.status < 400:
            return
        if self._write.method == "POST":
            await self._created(write)
        await self._own_path()
        if not self._adds_to_list:
            await self._read(_parent(self._path))

    async def _own_path(self) -> Json:
        # After a DELETE, or before a PUT that creates, "not found" is the very evidence.
        value = await self._read(self._path, keep_missing=self._write.method != "POST")
        if value is ABSENT and self._whole_query != self._query:  # the query may be what names the target
            value = await self._read(self._path, query=self._whole_query)
        return value

    async def _created(self, write: Traffic) -> None:
        if location := write.response.header("location"):
            url = urljoin(write.url, location).partition("?")[0].partition("#")[0]
            path = url.removeprefix(self._upstream.origin)
            if path.startswith("/") and path != self._path:
                for spelling in dict.fromkeys([path, path + ".json" * self._path.endswith(".json")]):
                    if await self._read(spelling) is not ABSENT:
                        return
        if self._adds_to_list or write.status == 201:
            reply = _json(write)
            sent = _json(Traffic("GET", write.url, Message(), 0, 0, 200, write.request))
            await self._item(self._path, reply if any(_identities(reply)) else sent)

    async def _item(self, collection: str, entity: Json, besides: str = "") -> None:
        stem, suffix = _split_suffix(collection)
        for identity in list(dict.fromkeys(_identities(entity)))[:_MAX_GUESSES]:
            for ending in ("", "/") if suffix == "/" else (suffix,):
                path = f"{stem}/{quote(identity, safe='')}{ending}"
                if path == besides or await self._read(path) is not ABSENT:
                    return

    async def _read(self, path: str, *, query: str = "", keep_missing: bool = False) -> Json:
        """The JSON that the path answers with, or `ABSENT`."""
        if _SESSION_ROUTE.search(path):
            return ABSENT
        query = query or self._query
        call, started = Call("GET", path + (f"?{query}" if query else ""), self._headers), time.time_ns()
        try:
            response = await self._upstream.open(call, _TIMEOUT_SECONDS)
            try:
                is_wanted = is_data(response.headers.get("content-type", ""))
                content = await head_of(response.aiter_raw()) if is_wanted else None
            finally:
                await response.aclose()
        except (httpx.HTTPError, UnicodeError):
            return ABSENT
        message = Message(decoded(response.headers.raw), content)
        traffic = self._upstream.traffic(call, started, response.status_code, message)
        value = _json(traffic) if response.is_success else ABSENT
        if value is not ABSENT or (keep_missing and traffic.status in (404, 410)):
            self._record(traffic)
        return value


def _pair(pair: str) -> tuple[str, str]:
    name, _, value = pair.partition("=")
    return unquote_plus(name), unquote_plus(value)


def _json(traffic: Traffic) -> Json:
    exchange = traffic.exchange(0)
    return usable_json(exchange.record.response, Budget()) if exchange else ABSENT


def _split_suffix(path: str) -> tuple[str, str]:
    suffix = next((ending for ending in (".json", "/") if path.endswith(ending)), "")
    return path.removesuffix(suffix), suffix


def _parent(path: str) -> str:
    stem, suffix = _split_suffix(path)
    return stem.rpartition("/")[0] + suffix if stem.count("/") > 1 else "/"


def _objects(value: Json) -> list[JsonObject]:
    """The value and its members, one of which is the entity when there is an envelope."""
    members = value.values() if type(value) is dict else value[:1] if type(value) is list else ()
    return [each for each in (value, *members) if type(each) is dict]


def _identities(value: Json) -> Iterator[str]:
    for candidate in _objects(value):
        found = [candidate.get(name) for name in ("number", *IDENTITY_NAMES)]
        if usable := [str(each) for each in found if type(each) in (str, int) and str(each).strip(".")]:
            yield from usable
            return


def _items(value: Json) -> list[Json]:
    lists = [value, *(member for each in _objects(value) for member in each.values())]
    return next((each for each in lists if type(each) is list and each and type(each[0]) is dict), [])


def _is_list(value: Json, path: str) -> bool:
    """A POST goes to a list unless the path's last segment names what the path answers with."""
    last = unquote_plus(_split_suffix(path)[0].rpartition("/")[2])
    if type(value) is list:
        return True
    holds_list = any(type(member) is list for each in _objects(value) for member in each.values())
    return holds_list and last not in _identities(value)
