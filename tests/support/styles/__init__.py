"""Small working applications in the common styles of GraphQL and RPC, and twins learned from them."""

import json
import tempfile
import threading
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import rea
from tests.support.har import entry, har


def recording(application, calls=None):
    """A HAR of the calls, by default the application's own script, made on its starting data."""
    live = application()
    entries = []
    for call in application.SCRIPT if calls is None else calls:
        path, body = routed(application, call)
        entries.append(entry(f"POST {path}", live.answer(path, body), sent=body))
    return har(*entries)


def routed(application, call):
    return call if type(call) is tuple else (application.PATH, call)


def learned_from(*recordings):
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.har") for number in range(len(recordings))]
        for file, content in zip(files, recordings, strict=True):
            file.write_bytes(content)
        return rea.load(files)


@cache
def _learned(application):
    return learned_from(recording(application))


def twin_of(application):
    return _learned(application).fork()


def disagreements(application, calls):
    """Each call that a twin refuses, or answers otherwise than the application does."""
    live, twin, found = application(), twin_of(application), []
    for call in calls:
        path, body = routed(application, call)
        expected = live.answer(path, body)
        try:
            served = twin.request("POST", path, body).body
        except rea.Refusal as refusal:
            served = refusal.message
        if served != expected:
            found.append({"call": call, "live": expected, "twin": served})
    return found


class Table:
    def __init__(self, *rows):
        self.rows, self._last = {}, 0
        for row in rows:
            self.add(row)

    def add(self, row):
        self._last += 1
        self.rows[self._last] = {"id": self._last} | row
        return self.rows[self._last]

    def get(self, id):
        return self.rows.get(int(id))

    def where(self, **wanted):
        given = {name: value for name, value in wanted.items() if value is not None}
        return [row for row in self.rows.values() if given.items() <= row.items()]


@contextmanager
def running(application):
    """The application on a loopback port. A `DELETE` puts its starting data back."""
    live = [application()]

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            try:
                self._reply(200, live[0].answer(self.path, body))
            except (TypeError, ValueError, KeyError, AttributeError) as error:
                self._reply(400, {"error": {"message": type(error).__name__}})

        def do_DELETE(self):
            live[0] = application()
            self._reply(200, {})

        def _reply(self, status, body):
            content = json.dumps(body).encode()
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
