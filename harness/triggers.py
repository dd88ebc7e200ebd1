"""A shell command that makes this process do something, and ends when it is done."""

import shlex
import socketserver
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from docker.errors import DockerException

from harness.errors import HarnessError

DONE = "done"
CLIENT = f"""
import socket, sys
with socket.socket(socket.AF_UNIX) as connection:
    connection.connect(sys.argv[1])
    answer = connection.makefile(encoding="utf-8").read()
sys.exit(0 if answer == {DONE!r} else answer)
"""


@contextmanager
def command_for(action: Callable[[], None]) -> Iterator[str]:
    """When the action fails, so does the command, with its message."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            try:
                action()
            except (HarnessError, DockerException) as error:
                self.wfile.write(str(error).encode())
            else:
                self.wfile.write(DONE.encode())

    with tempfile.TemporaryDirectory(prefix="rea-trigger-") as scratch:
        path = str(Path(scratch, "socket"))
        with socketserver.UnixStreamServer(path, Handler) as server:
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            try:
                yield shlex.join([sys.executable, "-c", CLIENT, path])
            finally:
                server.shutdown()
