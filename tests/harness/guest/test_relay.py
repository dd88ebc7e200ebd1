import socket
import tempfile
from pathlib import Path

import pytest

from harness.guest.relay import port_to_socket


@pytest.fixture
def path():
    with tempfile.TemporaryDirectory() as folder:  # A socket's path must be shorter than pytest's are.
        yield Path(folder, "socket")


def test_bytes_and_their_end_cross_both_ways(path):
    with (
        socket.create_server(str(path), family=socket.AF_UNIX) as inside,
        port_to_socket(0, path) as port,
        socket.create_connection(("127.0.0.1", port), timeout=10) as client,
    ):
        client.sendall(b"question")
        client.shutdown(socket.SHUT_WR)
        with inside.accept()[0] as served, served.makefile("rb") as asked:
            served.sendall(asked.read().upper())
        with client.makefile("rb") as answered:
            assert answered.read() == b"QUESTION"


def test_a_client_is_hung_up_on_until_the_other_end_listens(path):
    with port_to_socket(0, path) as port, socket.create_connection(("127.0.0.1", port), timeout=10) as client:
        assert client.recv(1) == b""
