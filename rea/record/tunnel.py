"""WebSockets pass through the proxy unrecorded, so that pages which need them keep working."""

import asyncio
from contextlib import suppress
from typing import cast

import httpx

from rea.record.upstream import Upstream, decoded, encoded


def is_own_host(host: str, upstream: Upstream) -> bool:
    """A page on another site can point its own name at loopback; it must not reach the application."""
    name = host.rpartition(":")[0] if host.rpartition(":")[2].isdecimal() else host
    return name.lower() in ("127.0.0.1", "localhost", "[::1]") or host == upstream.host


class Tunnel(asyncio.Protocol):
    """Uvicorn hands over the connection, and then the upgrade request's head in one piece."""

    def __init__(self, upstream: Upstream) -> None:
        self._upstream = upstream
        self._from_client: asyncio.Queue[bytes] = asyncio.Queue()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._client = cast(asyncio.Transport, transport)
        self._task = asyncio.create_task(self._run())

    def data_received(self, data: bytes) -> None:
        self._from_client.put_nowait(data)

    def connection_lost(self, error: Exception | None) -> None:
        self._task.cancel()

    async def _run(self) -> None:
        try:
            start, *lines = (await self._from_client.get()).rstrip().split(b"\r\n")
            headers = decoded([(name, value) for name, _, value in (x.partition(b": ") for x in lines)])
            if is_own_host(dict(headers).get("host", ""), self._upstream):
                fields = [b": ".join(header) for header in encoded(self._upstream.inbound("GET", headers))]
                with suppress(OSError):
                    await self._relay(b"\r\n".join([start, *fields, b"", b""]))
        finally:
            self._client.close()

    async def _relay(self, head: bytes) -> None:
        url = self._upstream.url
        tls = httpx.create_ssl_context() if url.scheme == "https" else None
        reader, writer = await asyncio.open_connection(url.host, url.port or (443 if tls else 80), ssl=tls)
        writer.write(head)
        sending = asyncio.create_task(self._send_all(writer))
        try:
            while data := await reader.read(65536):
                self._client.write(data)
        finally:
            sending.cancel()
            writer.close()

    async def _send_all(self, writer: asyncio.StreamWriter) -> None:
        while True:
            writer.write(await self._from_client.get())
