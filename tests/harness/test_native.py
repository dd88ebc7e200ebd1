"""An application that runs without Docker starts every run from its seed."""

import socket
import sys

import pytest

from harness.errors import HarnessError
from harness.guest.steps import send
from harness.native import Application

GUEST_BOOK = """
import os
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

book = Path(os.environ["DATA"], "book")

class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200 if self.headers["Authorization"] == "Bearer issued" else 401)
        self.end_headers()
        self.wfile.write(book.read_bytes())

    def do_POST(self):
        book.write_text(book.read_text() + self.path)
        self.do_GET()

HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
"""


@pytest.fixture
def application(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    files = {
        "app.toml": f'python = "3"\nport = {port}\nready = "/"\nheaders.Authorization = "Bearer ${{token}}"',
        "server.py": GUEST_BOOK,
        "setup.sh": 'echo issued >"$DATA/token"; touch "$DATA/book"; echo ran >>"$DATA/../setups"',
        "start.sh": f'exec "{sys.executable}" server.py',
        "seed.steps": "200 POST /ana",
    }
    (tmp_path / "book/app").mkdir(parents=True)
    (tmp_path / "work").mkdir()
    for name, text in files.items():
        (tmp_path / "book/app" / name).write_text(text)
    return Application(tmp_path / "book", tmp_path / "work")


def sign(application, name):
    with application.running(application.seeded()) as (port, headers):
        return send(port, "POST", f"/{name}", None, headers)


def test_a_run_sees_the_seed_and_nothing_of_the_run_before(application):
    assert sign(application, "bo") == (200, b"/ana/bo")
    assert sign(application, "cy") == (200, b"/ana/cy")


def test_a_changed_seed_is_played_without_a_second_setup(application):
    application.seeded()
    (application.folder / "app/seed.steps").write_text("200 POST /dee")
    assert sign(application, "bo") == (200, b"/dee/bo")
    assert (application.work / "setups").read_text() == "ran\n"


def test_an_application_that_stops_is_reported_with_its_log(application):
    (application.folder / "app/start.sh").write_text("echo no database; exit 1")
    with pytest.raises(HarnessError, match=r"book never answered /; see .*log"):
        application.seeded()
    assert (application.work / "log").read_text() == "no database\n"
