"""A small business application over real HTTP, for `rea explore`. It shares no code with rea.

Tasks belong to projects. It also has what exploring must leave alone: accounts, tokens and a restart.
"""

import copy
import json
import shlex
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.support.har import entry, har

KEY = "wk_9f2Qx7Lm4Tz8Rb1Vc6Hn3Ks5"
PAGE_SIZE = 5
STATES = ("open", "doing", "done")
_TITLES = (
    "Oil the lathe",
    "Sand the door",
    "Order oak",
    "Fix the vice",
    "Paint the door",
    "Sweep",
    "Saw oak",
)
SEED = {
    "projects": [{"id": n, "name": name} for n, name in enumerate(("Kitchen", "Porch", "Attic"), 1)],
    "tasks": [
        {
            "id": n,
            "project": 1 + n % 3,
            "title": title,
            "state": STATES[n * n % 5 % 3],
            "hours": n * 5 % 11,
            "notify": f"joiner{n}@woodworks.com",
            "link": f"https://wiki.woodworks.com/{n}",
        }
        for n, title in enumerate(_TITLES, 1)
    ],
    "notes": [{"id": 1, "text": "Closed on Monday"}],  # These cannot be deleted.
    "users": [{"id": 1, "username": "demo", "city": "Graz"}, {"id": 2, "username": "ada", "city": "Linz"}],
    "tokens": [],
    "settings": {"rate": 40},
}
_DEFAULTS = {"tasks": {"state": "open", "hours": 0, "notify": "", "link": ""}, "users": {"city": ""}}
_REQUIRED = {"projects": ["name"], "tasks": ["project", "title"], "notes": ["text"], "users": ["username"]}
_NOT_FOUND = 404, {"detail": "Not found."}


class Request(NamedTuple):
    method: str
    target: str
    body: object

    @property
    def is_write(self):
        return self.method not in ("GET", "OPTIONS")


class Workshop:
    def __init__(self, url="http://workshop.test"):
        self.url, self.requests = url, []
        self.intercept = lambda request: None  # may answer in its place: status, body and any headers
        self.restore()

    def restore(self):
        self.data = copy.deepcopy(SEED)
        self.last_ids = {name: len(rows) for name, rows in SEED.items()}

    def answer(self, method, target, body):
        url = urlsplit(target)
        match method, url.path.split("/")[1:]:
            case "POST", ["api", "login"] | ["api", "system", "restart"]:
                return 200, {"ok": True}
            case "GET" | "PATCH", ["api", "settings"]:
                self.data["settings"] |= {
                    name: value for name, value in (body or {}).items() if name == "rate"
                }
                return 200, self.data["settings"]
            case "GET", ["api", name] if name in SEED:
                return 200, self._page(name, dict(parse_qsl(url.query)))
            case "POST", ["api", "tasks", "search"]:
                page = self._page("tasks", {name: str(value) for name, value in body.items()})
                return 200, {"count": page["count"], "results": page["results"]}
            case "POST", ["api", name] if name in SEED:
                return self._create(name, body)
            case _, ["api", name, id] if name in SEED and name != "settings":
                row = next((row for row in self.data[name] if str(row["id"]) == id), None)
                return self._item(method, name, row, body) if row else _NOT_FOUND
        return _NOT_FOUND

    def _page(self, name, query):
        rows = self.data[name]
        if name == "tasks":
            for field in {"state", "project"} & query.keys():
                rows = [row for row in rows if str(row[field]) == query[field]]
            rows = [row for row in rows if query.get("search", "").lower() in row["title"].lower()]
        if rows and (field := query.get("ordering", "").lstrip("-")) in rows[0]:
            rows = sorted(rows, key=lambda row: row[field], reverse=query["ordering"].startswith("-"))
        limit, offset = (query.get(each, "") for each in ("limit", "offset"))
        limit, offset = int(limit) if limit.isdigit() else PAGE_SIZE, int(offset) if offset.isdigit() else 0
        onward = urlencode(sorted((query | {"limit": limit, "offset": offset + limit}).items()))
        following = f"{self.url}/api/{name}?{onward}" if offset + limit < len(rows) else None
        return {"count": len(rows), "next": following, "results": rows[offset : offset + limit]}

    def _create(self, name, body):
        if errors := self._errors(body, _REQUIRED.get(name, ())):
            return 400, errors
        self.last_ids[name] += 1
        fields = dict.fromkeys(_REQUIRED.get(name, ["name"])) | _DEFAULTS.get(name, {})
        row = {"id": self.last_ids[name]} | {each: body.get(each, usual) for each, usual in fields.items()}
        self.data[name].append(row)
        return 201, row

    def _item(self, method, name, row, body):
        if method == "GET":
            return 200, row
        if method == "DELETE" and name != "notes":
            self.data[name].remove(row)
            if name == "projects":
                self.data["tasks"] = [task for task in self.data["tasks"] if task["project"] != row["id"]]
            return 204, None
        if method not in ("PATCH", "PUT"):
            return 405, {"detail": f'Method "{method}" not allowed.'}
        if errors := self._errors(body, _REQUIRED.get(name, ()) if method == "PUT" else ()):
            return 400, errors
        row |= {each: value for each, value in body.items() if each in row and each != "id"}
        return 200, row

    def _errors(self, body, required):
        errors = {name: ["This field is required."] for name in required if name not in body}
        for name, value in body.items():
            if name in ("name", "title", "text", "username") and not (type(value) is str and value):
                errors[name] = ["This field may not be blank."]
            elif name == "state" and value not in STATES:
                errors[name] = [f'"{value}" is not a valid choice.']
            elif name == "hours" and type(value) is not int:
                errors[name] = ["A valid integer is required."]
            elif name == "project" and value not in [row["id"] for row in self.data["projects"]]:
                errors[name] = [f'Invalid pk "{value}" - object does not exist.']
        return errors


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        shop, flag = self.server.shop, self.server.reset_flag
        if flag.exists():
            flag.unlink()
            shop.restore()
        body = json.loads(self.rfile.read(int(self.headers["content-length"] or 0)) or "null")
        shop.requests.append(request := Request(self.command, self.path, body))
        if self.headers["x-api-key"] == KEY:
            status, value, *headers = shop.intercept(request) or shop.answer(*request)
        else:
            status, value, headers = 401, {"detail": "Who are you?"}, []
        if not status:
            return  # The connection is dropped.
        content = b"" if value is None else json.dumps(value).encode()
        self.send_response(status)
        for name, text in (("content-type", "application/json"), ("content-length", len(content)), *headers):
            self.send_header(name, text)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = answer

    def log_message(self, *_):
        pass


@contextmanager
def running(folder):
    """A workshop on loopback. Its `.reset` is a shell command that restores its data."""
    server = HTTPServer(("127.0.0.1", 0), _Handler)
    server.shop = Workshop(f"http://127.0.0.1:{server.server_port}")
    server.reset_flag = folder / f"reset-{server.server_port}"
    server.shop.reset = f"echo > {shlex.quote(str(server.reset_flag))}"
    thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01})
    thread.start()
    try:
        yield server.shop
    finally:
        server.shutdown()
        thread.join()
        server.server_close()


CASUAL = (
    ("GET /api/projects", None),
    ("GET /api/tasks", None),
    ("GET /api/tasks/2", None),
    ("POST /api/projects", {"name": "Garden shed"}),
    (
        "POST /api/tasks",
        {
            "project": 1,
            "title": "Cut the boards",
            "hours": 3,
            "notify": "boss@woodworks.com",
            "link": "https://wiki.woodworks.com/boards",
        },
    ),
    ("PATCH /api/tasks/8", {"state": "doing"}),
    ("DELETE /api/tasks/8", None),
)


def record(path, calls=CASUAL):
    """Write the HAR of a session with a new workshop. A call is a request line and a body."""
    shop, entries = Workshop(), []
    for line, sent in calls:
        method, target = line.split()
        status, reply = shop.answer(method, target, sent)
        made = entry(
            f"{method} {shop.url}{target}", reply, sent=sent, status=status, headers={"X-Api-Key": KEY}
        )
        entries.append(made)
    path.write_bytes(har(*entries))
    return path
