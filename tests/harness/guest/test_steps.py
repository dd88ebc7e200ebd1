import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from harness.guest.steps import StepError, play, read_steps


@pytest.fixture
def application():
    """Answers 201 with an id to a POST and 200 to the rest, and lists the requests that it got."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            seen.append((self.command, self.path, body, self.headers["X-Key"]))
            self.send_response(201 if self.command == "POST" else 200)
            self.end_headers()
            self.wfile.write(json.dumps({"data": [{"id": 7}]}).encode())

        do_POST = do_PUT = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server.server_port, seen
        server.shutdown()


def script(tmp_path, text):
    (tmp_path / "calls.steps").write_text(text, encoding="utf-8")
    return read_steps(tmp_path / "calls.steps")


def test_a_kept_value_fills_later_targets_and_bodies(application, tmp_path):
    port, seen = application
    text = """# a comment

201 POST /notes {"title": "a => é"} => note=/data/0/id
201 POST /pins => pin=/data/0/id
200 PUT /notes/${note}?pin=${pin} {"parent": ${note}, "glob": "~$*"}
"""
    play(script(tmp_path, text), port, {"X-Key": "k"})
    assert seen == [
        ("POST", "/notes", '{"title": "a => é"}', "k"),
        ("POST", "/pins", "", "k"),
        ("PUT", "/notes/7?pin=7", '{"parent": 7, "glob": "~$*"}', "k"),
    ]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [("404 GET /a", "expected 404, got 200"), ("200 GET /a => x=/data/1/id", "no /data/1/id in")],
)
def test_an_unexpected_answer_stops_the_script_and_names_the_line(application, tmp_path, line, complaint):
    port, seen = application
    with pytest.raises(StepError, match=f"calls.steps:1: {complaint}"):
        play(script(tmp_path, f"{line}\n200 GET /b"), port, {})
    assert len(seen) == 1


@pytest.mark.parametrize(
    ("line", "complaint"),
    [("GET /a", "expected STATUS METHOD"), ("200 GET /a/${b}", "no earlier line keeps b")],
)
def test_a_faulty_script_is_refused_before_any_call(tmp_path, line, complaint):
    with pytest.raises(StepError, match=f"calls.steps:2: {complaint}"):
        script(tmp_path, f"200 GET /\n{line}")
