"""Servers as child processes on loopback, and a client light enough to keep them busy."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from typing import Any

import httptools
import psutil

from harness.bench.workloads import Call
from harness.errors import HarnessError

HOST = "127.0.0.1"
CONNECTIONS = 16
_PROTOCOL = "2025-11-25"
_START_SECONDS = 300
_OWN_META = {"traceparent": f"00-{'4bf92f35' * 4}-00f067aa0ba902b7-01", "example.com/callId": "call-17"}


@dataclass(frozen=True)
class Server:
    process: psutil.Process
    port: int

    def cpu_seconds(self) -> float:
        used = self.process.cpu_times()
        return used.user + used.system

    def resident_bytes(self) -> int:
        return self.process.memory_info().rss


@contextmanager
def started(module: str, *arguments: object) -> Iterator[Server]:
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", module, *map(str, arguments)]
    variables = os.environ | {"MCP_HOST": HOST, "MCP_PORT": str(port)}
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, env=variables, stdout=log, stderr=log) as child,
    ):
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not _is_listening(port):
                if child.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise HarnessError(
                        f"{module} did not start: {log.read()[-1000:].decode(errors='replace')}"
                    )
                time.sleep(0.1)
            yield Server(psutil.Process(child.pid), port)
        finally:
            child.kill()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


class Client:
    """One connection. The `on_` methods are called by the parser."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._parser = httptools.HttpResponseParser(self)
        self._session, self._body, self._complete, self._id = "", bytearray(), False, 0

    def on_header(self, name: bytes, value: bytes) -> None:
        if name.lower() == b"mcp-session-id":
            self._session = f"mcp-session-id: {value.decode()}\r\n"

    def on_body(self, body: bytes) -> None:
        self._body += body

    def on_message_complete(self) -> None:
        self._complete = True

    async def post(self, path: str, message: Any) -> bytes:
        return await self.post_text(path, json.dumps(message))

    async def post_text(self, path: str, content: str) -> bytes:
        self._writer.write(
            f"POST {path} HTTP/1.1\r\nhost: {HOST}\r\naccept: application/json, text/event-stream\r\n"
            f"content-type: application/json\r\nmcp-protocol-version: {_PROTOCOL}\r\n{self._session}"
            f"content-length: {len(content)}\r\n\r\n{content}".encode()
        )
        self._body, self._complete = bytearray(), False
        while not self._complete:
            if not (data := await self._reader.read(2**16)):
                raise HarnessError(f"the server closed the connection during POST {path}")
            self._parser.feed_data(data)
        if self._parser.get_status_code() >= 300:
            raise HarnessError(f"POST {path} failed: {bytes(self._body[:300])!r}")
        return bytes(self._body)

    async def shake_hands(self) -> None:
        hello = {
            "protocolVersion": _PROTOCOL,
            "capabilities": {},
            "clientInfo": {"name": "bench", "version": "1"},
        }
        await self.post("/mcp", {"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello})
        await self.post("/mcp", {"jsonrpc": "2.0", "method": "notifications/initialized"})

    async def call(self, call: Call, prefix: str = "") -> None:
        """Only a successful answer counts: a refusal is cheaper."""
        self._id += 1
        params = {"name": call.tool, "arguments": call.arguments, "_meta": _OWN_META}
        message = {"jsonrpc": "2.0", "id": self._id, "method": "tools/call", "params": params}
        reply = await self.post(f"{prefix}/mcp", message)
        if b'"structuredContent":{"status":20' not in reply:
            raise HarnessError(f"{call.tool} was not answered: {reply[:300]!r}")


@asynccontextmanager
async def clients_of(server: Server) -> AsyncIterator[list[Client]]:
    streams = [await asyncio.open_connection(HOST, server.port) for _ in range(CONNECTIONS)]
    try:
        clients = [Client(*pair) for pair in streams]
        await asyncio.gather(*(client.shake_hands() for client in clients))
        yield clients
    finally:
        for _, writer in streams:
            writer.close()


async def share(clients: list[Client], count: int, job: Callable[[Client, int], Awaitable[None]]) -> None:
    """Do the job `count` times, on all connections at once."""
    numbers = iter(range(count))

    async def work(client: Client) -> None:
        for number in numbers:
            await job(client, number)

    await asyncio.gather(*map(work, clients))
