"""The application behind the proxy, and what must change in a message for it to pass either way."""

import re
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass

import httpx

from rea.capture.contents import is_data, may_hold_json, media_type
from rea.capture.packing import MAX_KEPT_BYTES
from rea.capture.records import Pairs
from rea.capture.sniffing import starts_as_json
from rea.errors import BadInput
from rea.record.traffic import Message, Traffic
from rea.serve.links import relinked

_HOP_BY_HOP = frozenset(
    {"connection", "keep-alive", "proxy-authenticate", "proxy-authorization", "proxy-connection"}
    | {"te", "trailer", "transfer-encoding", "upgrade", "http2-settings", "expect"}
)
_CACHE_CONDITIONS = ("if-none-match", "if-modified-since")


@dataclass(frozen=True)
class Call:
    method: str
    target: str  # path and query, as sent
    headers: Pairs
    content: bytes = b""


class Upstream:
    def __init__(self, url: str) -> None:
        try:
            self.url = httpx.URL(url)
        except httpx.InvalidURL:
            self.url = httpx.URL()
        if self.url.scheme not in ("http", "https") or not self.url.host or (self.url.port or 0) > 65535:
            raise BadInput("--proxy takes the application's address, such as http://localhost:8080")
        if self.url.userinfo:
            raise BadInput("--proxy takes an address without credentials; let the client send its own")
        self.host = self.url.netloc.decode()
        self.origin = f"{self.url.scheme}://{self.host}"
        # A bare transport adds no header, keeps no cookie and follows no redirect. Each call gets a
        # new connection, because a write that meets a stale one cannot be retried.
        self._transport = httpx.AsyncHTTPTransport(limits=httpx.Limits(max_keepalive_connections=0))

    def inbound(self, method: str, headers: Pairs) -> Pairs:
        """A client's headers as the application should see them. Replies are asked for whole and plain."""
        own_origin = "http://" + dict(headers).get("host", "")
        dropped = {"host", "accept-encoding", *(_CACHE_CONDITIONS if method == "GET" else ())}
        kept = (
            (name, _moved(value, own_origin, self.origin) if name in ("origin", "referer") else value)
            for name, value in headers
            if name not in dropped
        )
        return (("host", self.host), ("accept-encoding", "identity"), *kept)

    def outbound(self, headers: Pairs, own_origin: str) -> Pairs:
        """The application's headers, with redirects, links and cookies that stay on the proxy."""
        return tuple(
            (
                name,
                _loopback_cookie(value) if name == "set-cookie" else _moved(value, self.origin, own_origin),
            )
            for name, value in end_to_end(headers)
            if name not in ("strict-transport-security", "alt-svc")
        )

    def as_sent_directly(self, call: Call, own_origin: str) -> Call:
        """The call with the application's own links, where the client sends back the proxy's."""
        target = relinked(call.target.encode("latin-1"), own_origin, self.origin.encode()).decode("latin-1")
        headers, content = _with_links_moved(call.headers, call.content, own_origin, self.origin)
        return Call(call.method, target, headers, content)

    def as_seen_through(self, headers: Pairs, content: bytes, own_origin: str) -> tuple[Pairs, bytes]:
        """A whole reply whose links stay on the proxy, so that following one is recorded too."""
        return _with_links_moved(headers, content, self.origin, own_origin)

    async def open(self, call: Call, timeout: float | None = None) -> httpx.Response:
        """Send the call once. Nothing is retried, so a write is never sent twice."""
        extensions = {
            "target": call.target.encode("latin-1"),
            "timeout": httpx.Timeout(timeout, connect=10).as_dict(),
        }
        request = httpx.Request(
            call.method,
            self.origin,
            headers=encoded(call.headers),
            content=call.content,
            extensions=extensions,
        )
        return await self._transport.handle_async_request(request)

    def traffic(
        self, call: Call, started_ns: int, status: int = 0, response: Message | None = None
    ) -> Traffic:
        request = Message(call.headers, call.content if len(call.content) <= MAX_KEPT_BYTES else None)
        url = self.origin + call.target
        return Traffic(call.method, url, request, started_ns, time.time_ns(), status, response or Message())


async def head_of(chunks: AsyncIterator[bytes], content_type: str) -> tuple[bytes, bool]:
    """What had to be read of a body, and whether that is all of it and worth keeping.

    Pages, assets and event streams are left to pass as they come.
    """
    if is_data(content_type):
        return await with_rest(b"", chunks)
    first = await anext(chunks, b"") if may_hold_json(content_type) else b""
    return await with_rest(first, chunks) if starts_as_json(first) else (first, False)


async def with_rest(head: bytes, chunks: AsyncIterator[bytes]) -> tuple[bytes, bool]:
    """A body up to the limit on those that are kept, and whether that is all of it."""
    content = bytearray(head)
    async for chunk in chunks:
        content += chunk
        if len(content) > MAX_KEPT_BYTES:
            break
    return bytes(content), len(content) <= MAX_KEPT_BYTES


def is_page(content_type: str) -> bool:
    return media_type(content_type) == "text/html"


def decoded(headers: list[tuple[bytes, bytes]]) -> Pairs:
    return tuple((name.decode("latin-1").lower(), value.decode("latin-1")) for name, value in headers)


def encoded(headers: Pairs) -> list[tuple[bytes, bytes]]:
    return [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers]


def end_to_end(headers: Pairs) -> Pairs:
    return tuple(header for header in headers if header[0] not in _HOP_BY_HOP)


def _with_links_moved(headers: Pairs, content: bytes, old: str, new: str) -> tuple[Pairs, bytes]:
    """An upload, an asset or a compressed body passes untouched."""
    message = Message(headers)
    content_type = message.header("content-type")
    is_text = is_data(content_type) or is_page(content_type) or starts_as_json(content)
    is_whole = not message.header("content-range").startswith("bytes")
    if not (is_text and is_whole) or message.header("content-encoding") not in ("", "identity"):
        return headers, content
    if (moved := relinked(content, old, new.encode())) == content:
        return headers, content
    length = str(len(moved))
    return tuple((name, length if name == "content-length" else value) for name, value in headers), moved


def _moved(text: str, old: str, new: str) -> str:
    return re.sub(re.escape(old) + r"(?![\w.:-])", lambda _: new, text)


def _loopback_cookie(cookie: str) -> str:
    """Clients drop a cookie for another domain, and most withhold a secure one from plain HTTP."""
    needs_secure = cookie.startswith(("__Secure-", "__Host-"))  # browsers allow these on loopback
    unwanted = r"domain=[^;]*" if needs_secure else r"domain=[^;]*|secure|samesite=none|partitioned"
    return re.sub(rf"(?i);\s*(?:{unwanted})\s*(?=;|$)", "", cookie)
