"""HTTP requests and replies over bare ASGI. A framework's routing would double the cost of a call."""

from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any, TypeAlias

from msgspec import Struct

from rea.errors import ReaError
from rea.values import exact
from rea.values.budget import MIB
from rea.values.exact import Json

Event: TypeAlias = MutableMapping[str, Any]
Receive: TypeAlias = Callable[[], Awaitable[Event]]
Send: TypeAlias = Callable[[Event], Awaitable[None]]
Headers: TypeAlias = tuple[tuple[bytes, bytes], ...]

MAX_CALL_BYTES = 4 * MIB
JSON: Headers = ((b"content-type", b"application/json"),)


class Rejected(ReaError):
    """A request that is turned away before it reaches a twin."""

    def __init__(self, status: int, code: str, message: str, headers: Headers = ()) -> None:
        super().__init__(message, code)
        self.status = status
        self.headers = headers


class Request:
    __slots__ = ("_receive", "headers", "scope")

    def __init__(self, scope: Event, receive: Receive) -> None:
        self.scope = scope
        self.headers: dict[bytes, bytes] = dict(scope["headers"])
        self._receive = receive

    @property
    def origin(self) -> str:
        """This server, as the client addresses it."""
        if host := self.headers.get(b"host"):
            return f"http://{host.decode('latin-1')}"
        return url_of(*self.scope["server"])

    def listed(self, name: bytes) -> bytes | None:
        """A header that holds a list, which a client may spread over several lines."""
        if name not in self.headers:
            return None
        return b", ".join(value for other, value in self.scope["headers"] if other == name)

    def require(self, method: str) -> None:
        if self.scope["method"] != method:
            message = f"this route takes {method}, not {self.scope['method']}"
            raise Rejected(405, "method_not_allowed", message, ((b"allow", method.encode()),))

    async def body(self, limit: int = MAX_CALL_BYTES) -> bytes:
        """The whole body. One past the limit is refused without being held."""
        chunks, size, declared = [], 0, int(self.headers.get(b"content-length", 0))
        while size <= limit >= declared:
            event = await self._receive()
            if event["type"] != "http.request":
                raise Rejected(400, "disconnected", "the connection closed before the body was complete")
            chunks.append(event["body"])
            size += len(event["body"])
            if size <= limit and not event.get("more_body"):
                return b"".join(chunks)
        raise Rejected(413, "resource_constraint", f"the request body is over the {limit // MIB} MiB limit")


class Reply(Struct, frozen=True):
    status: int
    body: bytes = b""
    headers: Headers = ()

    async def send(self, send: Send) -> None:
        headers = [*self.headers]
        if self.status not in (204, 304):
            headers.append((b"content-length", b"%d" % len(self.body)))
        await send({"type": "http.response.start", "status": self.status, "headers": headers})
        await send({"type": "http.response.body", "body": self.body})


def json_reply(status: int, value: Json, headers: Headers = ()) -> Reply:
    return Reply(status, exact.encode(value), JSON + headers)


def error_reply(status: int, error: ReaError, headers: Headers = ()) -> Reply:
    return json_reply(status, {"error": {"code": error.code, "message": error.message}}, headers)


def url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
