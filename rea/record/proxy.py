"""A reverse proxy on loopback that writes down what passes through it."""

import asyncio
import socket
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, cast

import httpx
import uvicorn
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from rea.errors import BadInput
from rea.record.cookies import Cookies
from rea.record.har_file import HarFile
from rea.record.read_back import Lists, ReadBack, is_confirmable
from rea.record.reader import Reader
from rea.record.traffic import Message, Traffic
from rea.record.tunnel import Tunnel, is_own_host
from rea.record.upstream import Call, Upstream, decoded, encoded, end_to_end, head_of, is_page, with_rest
from rea.serve.connections import Connection

_TURN_SECONDS = 15
_SHUTDOWN_SECONDS = 2


@contextmanager
def recording_proxy(
    url: str,
    out: Path,
    *,
    port: int = 0,
    read_back: bool = False,
    secrets: Sequence[str] = (),
    keep: Sequence[str] = (),
    warn: Callable[[str], None] = lambda message: None,
) -> Iterator[str]:
    """Record while the block runs. Yields the address to use in place of `url`."""
    upstream = Upstream(url)
    with _listen(port) as listener, closing(HarFile(out, secrets, keep)) as file:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}{upstream.url.path.rstrip('/')}"
        config = uvicorn.Config(
            _Proxy(upstream, file, read_back, warn),
            http=Connection,
            ws=cast(Any, lambda **_: Tunnel(upstream)),
            lifespan="off",
            log_config=None,
            log_level="critical",  # an access log would show credentials in queries
            proxy_headers=False,
            server_header=False,
            date_header=False,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise BadInput(f"cannot listen on port {port} ({error}); choose another --port") from None


class _Proxy:
    def __init__(
        self, upstream: Upstream, file: HarFile, read_back: bool, warn: Callable[[str], None]
    ) -> None:
        self._upstream, self._file, self._read_back, self._warn = upstream, file, read_back, warn
        self._writing = asyncio.Lock()
        self._lists = Lists()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._answer(Request(scope, receive))
        except ClientDisconnect:
            return
        await response(scope, receive, send)

    async def _answer(self, request: Request) -> Response:
        host = request.headers.get("host", "")
        if not is_own_host(host, self._upstream):
            return JSONResponse({"error": "rea record answers only as 127.0.0.1 or localhost"}, 421)
        query = request.scope["query_string"]
        call = Call(
            request.method,
            (request.scope["raw_path"] + (b"?" + query if query else b"")).decode("latin-1"),
            self._upstream.inbound(request.method, end_to_end(decoded(request.headers.raw))),
            await request.body(),
        )
        call = self._upstream.as_sent_directly(call, f"http://{host}")
        if not (self._read_back and is_confirmable(call)):
            return (await self._forward(call, host))[1]
        # Writes take turns, and the client waits for the reads, or they would show its next write too.
        has_turn = await self._take_turn()
        try:
            return await self._forward_between_reads(call, host)
        finally:
            if has_turn:
                self._writing.release()

    async def _forward_between_reads(self, write: Call, host: str) -> Response:
        cookies = Cookies()
        reads = ReadBack(write, Reader(write, self._upstream, cookies), self._lists, self._record)
        await reads.before()
        traffic, response = await self._forward(cookies.renewed(write), host)
        cookies.note(traffic.response.headers)
        await reads.after(traffic)
        others = [header for header in response.raw_headers if header[0] != b"set-cookie"]
        newest = self._upstream.outbound(cookies.for_client(), f"http://{host}")
        response.raw_headers = others + encoded(newest)
        return response

    async def _take_turn(self) -> bool:
        """A write that never ends, such as a long poll, must not hold up the rest."""
        try:
            async with asyncio.timeout(_TURN_SECONDS):
                return await self._writing.acquire()
        except TimeoutError:
            return False

    async def _forward(self, call: Call, host: str) -> tuple[Traffic, Response]:
        started, status, message, was_sent = time.time_ns(), 0, None, True
        try:
            reply = await self._upstream.open(call)
            status, headers, chunks = reply.status_code, decoded(reply.headers.raw), reply.aiter_raw()
            message = Message(headers, None)
            head, is_kept = await head_of(chunks, message.header("content-type"))
            message, is_whole = Message(headers, head if is_kept else None), is_kept
            if not is_kept and is_page(message.header("content-type")):
                head, is_whole = await with_rest(head, chunks)
            if is_whole:
                headers, head = self._upstream.as_seen_through(headers, head, f"http://{host}")
            response: Response = StreamingResponse(_rest(head, chunks, reply), status)
            response.raw_headers = encoded(self._upstream.outbound(headers, f"http://{host}"))
        except httpx.HTTPError as error:
            cause = str(error) if isinstance(error, httpx.ConnectError) else type(error).__name__
            problem = f"{self._upstream.origin} did not answer ({cause})"
            if "CERTIFICATE_VERIFY_FAILED" in cause:
                problem += "; set SSL_CERT_FILE to the certificate of the authority that issued its own"
            self._warn(problem)
            response = JSONResponse({"error": f"rea record: {problem}"}, 502)
            was_sent = not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
        finally:  # A write that was sent may have taken effect, answered or not.
            traffic = self._upstream.traffic(call, started, status, message)
            if was_sent:
                self._record(traffic)
        return traffic, response

    def _record(self, traffic: Traffic) -> None:
        try:
            self._file.add(traffic)
        except OSError as error:
            self._warn(f"cannot write {self._file.path} ({error}); free some space before you stop")


async def _rest(head: bytes, chunks: AsyncIterator[bytes], reply: httpx.Response) -> AsyncIterator[bytes]:
    try:
        yield head
        async for chunk in chunks:
            yield chunk
    finally:
        await reply.aclose()
