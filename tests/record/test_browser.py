import json

import msgspec
import pytest

import rea
from rea.capture.evidence import admit
from rea.cli.app import main
from rea.errors import BadInput
from rea.record.browser import capture_browser_scenario
from rea.record.proxy import recording_proxy
from tests.support.shelf import PASSWORD, SESSION, assert_serves_books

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
