"""Listen, serve and stop: in the foreground for `rea serve`, or on a thread beside other code."""

import asyncio
import errno
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

import uvicorn

from rea.engine.environment import Environment
from rea.errors import BadInput
from rea.serve.app import App
from rea.serve.card import MCP_PATH
from rea.serve.connections import Connection
from rea.serve.guard import Guard, is_loopback
from rea.serve.messages import url_of
from rea.serve.settings import LOOPBACK, Settings

_BACKLOG = 2048
_GRACE_SECONDS = 2
# Longer than clients keep an idle connection, so that none sends a write down one that is closing.
_KEEP_ALIVE_SECONDS = 120


@dataclass(frozen=True)
class Addresses:
    """Where a twin is served."""

    url: str
    rest_url: str  # empty when the application's own routes are not served

    @property
    def mcp_url(self) -> str:
        return self.url + MCP_PATH


def run(environment: Environment, settings: Settings, on_listening: Callable[[Addresses], None]) -> None:
    """Serve until SIGTERM or SIGINT, then let the calls under way finish."""
    with _prepared(environment, settings) as (config, sockets, addresses), ExitStack() as handlers:
        server = _Server(config)
        # uvicorn raises the signal again once it has stopped, which must not end the process.
        for number in (signal.SIGTERM, signal.SIGINT):
            earlier = signal.signal(number, lambda *_: setattr(server, "should_exit", True))
            handlers.callback(signal.signal, number, earlier)
        on_listening(addresses)
        _serve(server, sockets)


@contextmanager
def in_background(environment: Environment, settings: Settings | None = None) -> Iterator[Addresses]:
    """Serve on a thread while the block runs; by default on two free ports of the loopback address."""
    with _prepared(environment, settings or Settings()) as (config, sockets, addresses):
        server = _BackgroundServer(config)
        thread = threading.Thread(target=_serve, args=(server, sockets), name="rea server", daemon=True)
        thread.start()
        try:
            yield addresses
        finally:
            server.stopping.set_result(None)
            thread.join()


class _Server(uvicorn.Server):
    """Hangs up on the calls that outlast the grace. uvicorn would log each one as a fault."""

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(super().shutdown(sockets), _GRACE_SECONDS)
        await self._hang_up()

    async def _hang_up(self) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await asyncio.sleep(0)  # uvicorn expects a reply until it has seen the connection close.
        for task in self.server_state.tasks:
            task.cancel()
        await asyncio.gather(*self.server_state.tasks, return_exceptions=True)


class _BackgroundServer(_Server):
    """Stops at once. uvicorn's own way takes a fifth of a second, too long to spend after every test."""

    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self.stopping: Future[None] = Future()

    async def main_loop(self) -> None:
        await asyncio.wrap_future(self.stopping)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for listener in self.servers:
            listener.close()
        await self._hang_up()


@contextmanager
def _prepared(
    environment: Environment, settings: Settings
) -> Iterator[tuple[uvicorn.Config, list[socket.socket], Addresses]]:
    environment.tools  # noqa: B018 - a catalog over its budget is refused now, not at a client's first call
    with ExitStack() as stack:
        sockets = [stack.enter_context(_listen(settings.host, settings.port, "--port"))]
        address, port = sockets[0].getsockname()[:2]
        shown = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(address, address)
        rest_port, rest_url = None, ""
        if settings.rest_port is not None:
            sockets.append(stack.enter_context(_listen(settings.host, settings.rest_port, "--rest-port")))
            rest_port = sockets[1].getsockname()[1]
            rest_url = url_of(shown, rest_port)
        app = App(environment, settings, Guard(settings.host, on_loopback=is_loopback(address)), rest_port)
        yield _config(app), sockets, Addresses(url_of(shown, port), rest_url)


def _config(app: App) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        http=Connection,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        backlog=_BACKLOG,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
    )


def _listen(host: str, port: int, option: str) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda choice: choice[0] != socket.AF_INET)
        return socket.create_server(address, family=family, backlog=_BACKLOG)
    except (socket.gaierror, UnicodeError):
        raise BadInput(f"cannot listen on {host!a}: no such host") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            message = f"port {port} on {host} is already in use; choose another with {option}, or 0 for any"
            raise BadInput(message, "port_in_use") from None
        raise BadInput(f"cannot listen on port {port} of {host}: {os.strerror(error.errno or 0)}") from None


def _serve(server: uvicorn.Server, sockets: list[socket.socket]) -> None:
    with asyncio.Runner(loop_factory=_new_loop) as runner:
        runner.run(server.serve(sockets))


def _new_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop

    return uvloop.new_event_loop()
