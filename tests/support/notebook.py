"""A small real HTTP application of notes, and a client that writes its traffic down as a HAR."""

import json
import threading
import uuid
from contextlib import contextmanager
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx

KEY = "notebook-key-5f1c9a7e"
SEED = {1: "Buy milk", 2: "Call Ada", 3: "Water plants"}


class Notebook(BaseHTTPRequestHandler):
    def answer(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["content-length"] or 0)) or "{}")
        server.requests.append((self.command, self.path, dict(self.headers)))
        status, value = self.route(body) if self.headers["x-api-key"] == KEY else (401, {"error": "who?"})
        content = b"" if value is None else json.dumps(value).encode()
        self.send_response(status)
        if content:
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PATCH = do_DELETE = answer

    def route(self, body):
        server, last = self.server, self.path.rpartition("/")[2]
        if (self.command, last) == ("GET", "notes"):
            return 200, list(server.notes.values())
        if (self.command, last) == ("POST", "notes"):
            number, server.next_id = server.next_id, server.next_id + 1
            created = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
            server.notes[number] = {"id": number, "ref": str(uuid.uuid4()), "created": created} | body
            return 201, server.notes[number]
        if not last.isdecimal() or (number := int(last)) not in server.notes:
            return 404, {"error": "no such note"}
        if self.command == "DELETE":
            del server.notes[number]
            return 204, None
        server.notes[number] |= body
        return 200, server.notes[number]

    def log_message(self, *_):
        pass


@contextmanager
def notebook(*, next_id=4, seed=SEED):
    """A running copy. Its `.url` is its origin, and `.requests` lists what it received."""
    server = HTTPServer(("127.0.0.1", 0), Notebook)
    server.url, server.requests, server.next_id = f"http://127.0.0.1:{server.server_port}", [], next_id
    server.notes = {
        n: {
            "id": n,
            "ref": str(uuid.UUID(int=n)),
            "created": f"2024-05-0{n}T10:00:00.000001Z",
            "title": title,
        }
        for n, title in seed.items()
    }
    thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01})
    thread.start()
    try:
        yield server
    finally:
        server.shutdown()
        thread.join()
        server.server_close()


def record(path, script, **options):
    """Run `script(call)` against a new notebook, and save the HAR at `path`."""
    entries = []
    with (
        notebook(**options) as server,
        httpx.Client(base_url=server.url, headers={"X-Api-Key": KEY}) as client,
    ):

        def call(method, target, body=None):
            started = datetime.now(UTC).isoformat()
            response = client.request(method, target, json=body)
            entries.append(_entry(started, response))
            return response.json() if response.content else None

        script(call)
    path.write_text(json.dumps({"log": {"version": "1.2", "entries": entries}}))
    return path


def _entry(started, response):
    def headers(message):
        return [{"name": name, "value": value} for name, value in message.headers.items()]

    def body(message):
        return {"mimeType": message.headers.get("content-type", ""), "text": message.content.decode()}

    sent = response.request
    return {
        "startedDateTime": started,
        "time": 0.01,
        "request": {
            "method": sent.method,
            "url": str(sent.url),
            "headers": headers(sent),
            "postData": body(sent),
        },
        "response": {"status": response.status_code, "headers": headers(response), "content": body(response)},
    }


def crud(first, second):
    """A script of ten calls that takes one note through its life, under two titles."""

    def script(call):
        call("GET", "/api/notes")
        call("GET", "/api/notes/2")
        path = f"/api/notes/{call('POST', '/api/notes', {'title': first})['id']}"
        call("GET", path)
        call("GET", "/api/notes")
        call("PATCH", path, {"title": second})
        call("GET", path)
        call("DELETE", path)
        call("GET", path)
        call("GET", "/api/notes")

    return script
