import asyncio
import json

import msgspec
import pytest
from starlette.responses import HTMLResponse, JSONResponse, StreamingResponse

import rea
from rea.capture.evidence import admit
from rea.cli.app import main
from rea.errors import BadInput
from rea.record.browser import capture_browser_scenario
from rea.record.proxy import recording_proxy
from tests.support.shelf import PASSWORD, SESSION, ShelfAsPages, assert_serves_books, serving

pytestmark = pytest.mark.browser

LOG_IN = [
    {"action": "goto", "url": "/"},
    {"action": "fill", "selector": "#password", "value": "${SHELF_PASSWORD}"},
    {"action": "press", "key": "Enter"},
    {"action": "wait", "response": "POST /api/login", "save": {"favourite": "/favourite"}},
]


@pytest.fixture
def scenario(shelf, monkeypatch):
    monkeypatch.setenv("SHELF_PASSWORD", PASSWORD)
    base = {"version": 1, "base_url": shelf.url, "secrets": ["SHELF_PASSWORD"]}
    return lambda *steps, **members: base | {"steps": [*LOG_IN, *steps], **members}


def test_a_scenario_gives_a_twin_that_creates_updates_and_deletes(scenario, tmp_path, capsys):
    document = scenario(
        {"action": "request", "url": "/api/books/${favourite}"},
        {"action": "fill", "selector": "#title", "value": "Persuasion"},
        {"action": "press", "selector": "#title", "key": "Enter"},
        {"action": "wait", "selector": "text=Persuasion"},
        {"action": "request", "url": "/api/books", "save": {"new": "/2/id"}},
        {"action": "request", "method": "PATCH", "url": "/api/books/${new}", "json": {"title": "Sanditon"}},
        {"action": "request", "url": "/api/books/${new}"},
        {"action": "click", "selector": "#book-${new}"},
        {"action": "wait", "ms": 10},
        {"action": "request", "url": "/api/books/${new}", "status": 404},
    )
    path, out = tmp_path / "scenario.json", tmp_path / "evidence.json"
    path.write_text(json.dumps(document))
    assert main(["record", "--scenario", str(path), "--out", str(out)]) == 0
    assert "confirmed  DELETE /api/books/{id}" in capsys.readouterr().out
    assert json.loads(out.read_text())["operation"] == "capture_browser_scenario"
    assert not [secret for secret in ("thistles", SESSION) if secret in out.read_text()]
    assert_serves_books(rea.load(out))
    for view in "environment-manifest", "environment-state":
        assert main(["view", view, str(out)]) == 0


def test_a_browser_works_through_the_proxy(scenario, shelf, out):
    with recording_proxy(shelf.url, out, read_back=True) as address:
        capture_browser_scenario(scenario({"action": "click", "selector": "#book-1"}, base_url=address))
    assert rea.load(out).request("DELETE", "/api/books/2").status == 204


def test_json_that_is_labelled_as_a_page_is_kept(scenario):
    with serving(ShelfAsPages) as shelf:
        records = admit(capture_browser_scenario(scenario(base_url=shelf.url))).records
    assert records[0].response.text is None
    assert "Ulysses" in next(record.response.text for record in records if record.path == "/api/books")


def test_a_secret_in_a_path_redacts_the_url(scenario):
    write = {"action": "request", "method": "DELETE", "url": "/api/books/${SHELF_PASSWORD}", "status": 404}
    evidence = capture_browser_scenario(scenario(write))
    assert b"thistles" not in msgspec.json.encode(evidence)
    assert [record.method for record in admit(evidence).records if record.url_redacted] == ["DELETE"]


def test_without_response_bodies_no_view_accepts_the_evidence(scenario):
    evidence = capture_browser_scenario(scenario(response_bodies=False))
    assert b"Ulysses" not in msgspec.json.encode(evidence)
    with pytest.raises(BadInput, match="response_bodies"):
        admit(evidence)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"action": "fill", "selector": "#absent", "value": "${SHELF_PASSWORD}"}, "#absent.*Timeout"),
        ({"action": "request", "url": "/api/books/${SHELF_PASSWORD}"}, "answered 404"),
        ({"action": "request", "url": "/api/books", "save": {"id": "/id"}}, "nothing at /id"),
        ({"action": "goto", "url": "about:blank"}, "only http and https"),
    ],
)
def test_a_failure_names_the_step_and_no_secret(scenario, step, message):
    with pytest.raises(BadInput, match=rf"step 5 \({step['action']}\) failed.*{message}") as raised:
        capture_browser_scenario(scenario(step, timeout_ms=8000))
    assert "thistles" not in str(raised.value)


class Echo:
    """One page, and an API that answers each call with its number and what it sent."""

    def __init__(self, url, page):
        self.url, self._page, self.calls = url, page, 0

    async def answer(self, request):
        if request.url.path == "/api/stream":
            return StreamingResponse(self._without_end(), media_type="application/json")
        if not request.url.path.startswith("/api/"):
            return HTMLResponse(self._page)
        self.calls += 1
        if request.url.path == "/api/slow":
            return StreamingResponse(self._slowly(), media_type="application/json")
        reply = {"number": self.calls, "role": "admin", "city": "Łódź"}
        sent = await request.json() if request.headers.get("content-type") == "application/json" else {}
        return JSONResponse(reply | sent, headers={"cache-control": "no-store"})

    async def _slowly(self):
        yield b"["
        await asyncio.sleep(0.5)
        yield b"]"

    async def _without_end(self):
        yield b'{"first": true}'
        await asyncio.Event().wait()


def api_records(page, *steps):
    with serving(lambda url: Echo(url, page)) as echo:
        steps = [{"action": "goto", "url": "/"}, *steps]
        evidence = capture_browser_scenario({"version": 1, "base_url": echo.url, "steps": steps})
    records = [record for record in admit(evidence).records if record.path.startswith("/api/")]
    assert len(records) == echo.calls
    return records


@pytest.mark.parametrize(
    "then",
    [
        "await reply.json(); location.href = '/home'",
        "await reply.json(); location.reload()",
        "location.reload()",
        "",
    ],
    ids=["navigates", "reloads", "reloads unread", "never reads"],
)
def test_a_reply_is_kept_whatever_the_page_does_next(then):
    page = f"""<button onclick="fetch('/api/notes', {{method: 'POST'}}).then(async (reply) => {{{then}}})">"""
    click = {"action": "click", "selector": "button"}
    wait = {"action": "wait", "response": "POST /api/notes", "save": {"number": "/number"}}
    records = api_records(page, click, wait, click, wait, click, wait)
    replies = [json.loads(record.response.text) for record in records]
    assert [(reply["number"], reply["city"]) for reply in replies] == [(1, "Łódź"), (2, "Łódź"), (3, "Łódź")]


def test_a_read_that_follows_a_writes_headers_is_later_than_the_write():
    page = """<script>fetch("/api/slow", {method: "POST"}).then(() => fetch("/api/notes"))</script>"""
    write, read = api_records(page, {"action": "wait", "response": "POST /api/slow"})
    assert write.response.text == "[]"
    assert write.started_ns + write.duration_ns <= read.started_ns


def test_a_reply_without_end_reaches_the_page_and_is_not_taken_for_a_whole_one():
    page = """<script>fetch("/api/stream").then((reply) => reply.body.getReader().read())
        .then(() => { document.body.innerHTML = "<p>begun"; })</script>"""
    assert api_records(page, {"action": "wait", "selector": "text=begun"}) == []


def test_a_short_password_is_replaced_where_it_is_sent_as_a_whole_value():
    page = """<label for="word">Word</label><input id="word" type="PASSWORD">
    <button onclick="send()">Go</button>
    <script>async function send() {
      const body = JSON.stringify({word: word.value, note: "ask an admin"});
      await fetch("/api/enter", {method: "POST", headers: {"content-type": "application/json"}, body});
      await fetch(`/api/enter?w=${word.value}`, {method: "POST", body: new URLSearchParams({w: word.value})});
    }</script>"""
    fill = {"action": "fill", "selector": "label", "value": "admin"}
    as_json, as_form = api_records(page, fill, {"action": "click", "selector": "button"})
    sent, reply = json.loads(as_json.request.text), json.loads(as_json.response.text)
    assert (placeholder := sent["word"]).startswith("redacted-")
    assert (as_form.query, as_form.request.text) == ((("w", placeholder),), f"w={placeholder}")
    assert (reply["word"], reply["note"], reply["role"]) == (placeholder, "ask an admin", "admin")
