"""Carry connections into a container that has no network, through a Unix socket in a shared folder.

The host relays a loopback port to the socket. Inside, `python relay.py SOCKET PORT` relays the socket
to the application's loopback port. Nothing leads the other way.
"""

import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def _pour(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        while chunk := source.recv(65536):
            sink.sendall(chunk)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


def _join(near: socket.socket, family: int, address: str | tuple[str, int]) -> None:
    with suppress(OSError), near, socket.socket(family) as far:
        far.connect(address)
        back = _in_background(_pour, far, near)
        _pour(near, far)
        back.join()


def _relay(listener: socket.socket, family: int, address: str | tuple[str, int]) -> None:
    with suppress(OSError):
        while True:
            _in_background(_join, listener.accept()[0], family, address)


def _in_background(work: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


@contextmanager
def port_to_socket(port: int, path: Path) -> Iterator[int]:
    """Relay a loopback port, or a free one for 0, to the Unix socket. Yields the port."""
    with socket.create_server(("127.0.0.1", port)) as listener:
        _in_background(_relay, listener, socket.AF_UNIX, str(path))
        try:
            yield listener.getsockname()[1]
        finally:
            listener.shutdown(socket.SHUT_RDWR)  # Closing alone would not wake the accepting thread.


def socket_to_port(path: Path, port: int) -> None:
    with socket.create_server(str(path), family=socket.AF_UNIX) as listener:
        path.chmod(0o666)  # The host's user need not be the container's.
        _relay(listener, socket.AF_INET, ("127.0.0.1", port))


if __name__ == "__main__":
    socket_to_port(Path(sys.argv[1]), int(sys.argv[2]))
