import signal
import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from tests.support.commands import CAPTURES, refusal
from tests.support.serving import rpc, serve_command, write_cards


@pytest.fixture
def capture(tmp_path):
    return write_cards(tmp_path / "cards.har")


@pytest.mark.parametrize("capture", CAPTURES, ids=lambda path: path.parent.name)
def test_every_showcase_serves_tools_and_a_state_that_loads_back(capture):
    with serve_command(capture, "--port", 0) as served:
        assert served.http.get(served.url + "/.well-known/agent-env.json").json()["capabilities"]["tools"]
        part = served.part()
        assert part["data"]["rea_state"]["entities"]
        assert served.data("data/add", {"parts": [part]})["result"] == {}
        assert served.part() == part


def test_agentenvs_variables_are_honoured(capture):
    with serve_command(capture, MCP_HOST="localhost", MCP_PORT="0", ENVIRONMENT_NAME="cards") as served:
        assert urlsplit(served.url).port != 18765
        assert served.http.get(served.url + "/.well-known/agent-env.json").json()["name"] == "cards"


def test_replay_only_answers_from_the_recording(capture):
    with serve_command(capture, "--port", 0, "--rest-port", 0, "--replay-only", MCP_PORT="1") as served:
        assert urlsplit(served.url).hostname == "127.0.0.1"
        assert served.rest("GET", "/api/cards").headers["rea-source"] == "recording"
        assert served.call("delete_cards_by_id", id=3)["structuredContent"]["state"]["source"] == "recording"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_stops_it_cleanly_once_the_call_under_way_is_answered(capture, number):
    with serve_command(capture, "--port", 0, "--rest-port", 0) as served:
        served.post("/mcp", rpc("ping")).raise_for_status()  # Its connection stays open.
        with socket.create_connection(("127.0.0.1", urlsplit(served.rest_url).port)) as slow:
            head = b"PATCH /api/cards/1 HTTP/1.1\r\nhost: localhost\r\nexpect: 100-continue\r\n"
            slow.sendall(head + b"content-length: 13\r\n\r\n")
            assert slow.recv(100).startswith(b"HTTP/1.1 100")
            served.process.send_signal(number)
            slow.sendall(b'{"title":"t"}')
            assert slow.recv(100).startswith(b"HTTP/1.1 200")
        assert served.process.wait(30) == 0
        assert served.logged().splitlines() == ["Serving 5 tools from the state. Ctrl-C stops."]


def test_a_signal_drops_unfinished_uploads_without_a_word(capture):
    with serve_command(capture, "--port", 0) as served, ExitStack() as uploads:
        for path in b"/mcp", b"/agentenv":
            upload = uploads.enter_context(socket.create_connection(("127.0.0.1", urlsplit(served.url).port)))
            head = b"POST %b HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n" % path
            upload.sendall(head + b"expect: 100-continue\r\ncontent-length: 13\r\n\r\n")
            assert upload.recv(100).startswith(b"HTTP/1.1 100")
        served.process.terminate()
        assert served.process.wait(30) == 0
        assert served.logged().splitlines() == ["Serving 5 tools from the state. Ctrl-C stops."]


@pytest.mark.parametrize(("busy", "free"), [("--port", "--rest-port"), ("--rest-port", "--port")])
def test_a_busy_port_gets_one_plain_message(capsys, capture, busy, free):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        said = refusal(capsys, "serve", capture, busy, port, free, 0)
    assert f"port {port} on 127.0.0.1 is already in use; choose another with {busy}," in said


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--port", 70000], "70000 is not a port"),
        (["--port", 9, "--rest-port", 9], "cannot share port 9"),
        (["--host", "a..b"], "no such host"),
        (["--host", ""], "the host is empty"),
        (["--idle-seconds", 0], "above 0 seconds"),
        (["--max-episodes=-1"], "0 or more"),
    ],
)
def test_a_bad_option_gets_one_plain_message(capsys, capture, options, said):
    assert said in refusal(capsys, "serve", capture, *options)
