"""The application behind the proxy, and what must change in a message for it to pass either way."""

import re
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass

import httpx

from rea.capture.contents import is_data, may_hold_json
from rea.capture.packing import MAX_KEPT_BYTES
from rea.capture.records import Pairs
from rea.capture.sniffing import starts_as_json
from rea.errors import BadInput
from rea.record.traffic import Message, Traffic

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
    content = bytearray()
    if not is_data(content_type):
        first = await anext(chunks, b"") if may_hold_json(content_type) else b""
        if not starts_as_json(first):
            return first, False
        content += first
    async for chunk in chunks:
        content += chunk
        if len(content) > MAX_KEPT_BYTES:
            break
    return bytes(content), len(content) <= MAX_KEPT_BYTES


def decoded(headers: list[tuple[bytes, bytes]]) -> Pairs:
    return tuple((name.decode("latin-1").lower(), value.decode("latin-1")) for name, value in headers)


def encoded(headers: Pairs) -> list[tuple[bytes, bytes]]:
    return [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers]


def end_to_end(headers: Pairs) -> Pairs:
    return tuple(header for header in headers if header[0] not in _HOP_BY_HOP)


def _moved(text: str, old: str, new: str) -> str:
    return re.sub(re.escape(old) + r"(?![\w.:-])", lambda _: new, text)


def _loopback_cookie(cookie: str) -> str:
    """Clients drop a cookie for another domain, and most withhold a secure one from plain HTTP."""
    needs_secure = cookie.startswith(("__Secure-", "__Host-"))  # browsers allow these on loopback
    unwanted = r"domain=[^;]*" if needs_secure else r"domain=[^;]*|secure|samesite=none|partitioned"
    return re.sub(rf"(?i);\s*(?:{unwanted})\s*(?=;|$)", "", cookie)
