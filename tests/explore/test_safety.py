"""`rea explore` writes to a real application, so each promise of docs/exploring.md is held here."""

import json
import os
import re
import signal
import subprocess
import sys
import time

import pytest

import rea
from rea.explore.safety import with_example_hosts
from tests.support import workshop
from tests.support.commands import refusal
from tests.support.har import entry, har
from tests.support.workshop import SEED


def writes(shop):
    return [request for request in shop.requests if request.is_write]


def after_writes(shop, count, answer):
    """From that many writes on, `answer(request)` may answer in the application's place."""
    shop.intercept = lambda request: answer(request) if len(writes(shop)) >= count else None


def test_nothing_is_sent_or_run_without_allow_writes(capsys, tmp_path, shop, twin):
    source, ran = workshop.record(tmp_path / "casual.har"), tmp_path / "ran"
    line = refusal(capsys, "explore", source, "--live", shop.url, "--out", twin, "--reset", f"echo > {ran}")
    assert "--allow-writes" in line
    assert (shop.requests, twin.exists(), ran.exists()) == ([], False, False)


def test_no_link_redirect_or_proxy_leads_to_another_origin(tmp_path, monkeypatch, shop, explore):
    with workshop.running(tmp_path) as other:
        for name in "http_proxy", "HTTP_PROXY", "all_proxy":
            monkeypatch.setenv(name, other.url)
        monkeypatch.setenv("no_proxy", "")

        def misleading(request):
            if request.target.startswith("/api/projects/"):
                return 307, None, ("location", other.url + request.target)
            status, body = shop.answer(*request)
            body = json.loads(json.dumps(body).replace(shop.url, other.url))
            return status, body, ("location", f"{other.url}/api/tasks/1")

        shop.intercept = misleading
        assert explore().status == 0
    assert any("offset=5" in request.target for request in shop.requests)
    assert other.requests == []


def test_values_name_only_example_hosts(shop, explore):
    explore("--reset", shop.reset, calls=600)
    hosts = re.findall(r"(?:@|://)([\w.-]+)", json.dumps([request.body for request in writes(shop)]))
    assert set(hosts) == {"example.com"}


@pytest.mark.parametrize(
    ("recorded", "sent"),
    [
        ({"to": ["Ada <ada@corp.io>"]}, {"to": ["Ada <ada@example.com>"]}),
        ({"text": "See wiki.corp.com today"}, {"text": "See example.com today"}),
        ({"hook": "http://me@intranet:81/x"}, {"hook": "http://example.com/x"}),
        ({"smtp_host": "mailer"}, {"smtp_host": "example.com"}),
        ({"peer": "10.1.2.3:22"}, {"peer": "192.0.2.1:22"}),
        ({"owner": "http://app.test/users/1/"}, {"owner": "http://app.test/users/1/"}),
    ],
)
def test_hosts_are_replaced_in_any_spelling(recorded, sent):
    assert with_example_hosts(recorded, "http://app.test") == sent


def test_logins_tokens_accounts_and_restarts_are_left_alone(shop, explore):
    more = [
        ("POST /api/login", {"username": "demo"}),
        ("GET /api/tokens", None),
        ("POST /api/tokens", {"name": "ci"}),
        ("GET /api/users", None),
        ("PATCH /api/users/1", {"city": "Wien"}),
        ("PATCH /api/users/2", {"password": "correct-horse-battery"}),
        ("DELETE /api/users/2", None),
        ("POST /api/system/restart", {}),
    ]
    assert explore("--reset", shop.reset, more=more, calls=600).status == 0
    assert [each for each in shop.requests if re.search("login|token|restart|password", str(each))] == []
    assert [each for each in writes(shop) if "/users" in each.target] == []


def test_without_a_reset_only_its_own_entities_change_and_they_go(shop, explore):
    def watching(_):
        seeded = {name: rows[: len(SEED[name])] for name, rows in shop.data.items() if name != "settings"}
        states.append(seeded | {"settings": dict(shop.data["settings"])} == SEED)

    states, shop.intercept = [], watching
    more = [("PATCH /api/settings", {"rate": 55}), ("PATCH /api/tasks/1", {"hours": 1})]
    ran = explore(more=[*more, ("DELETE /api/projects/2", None)], calls=600)
    assert {each.method for each in writes(shop)} >= {"POST", "PATCH", "DELETE"}
    assert (ran.status, all(states), shop.data) == (0, True, SEED)


def test_what_cannot_be_deleted_is_listed(shop, explore):
    ran = explore(more=[("GET /api/notes", None), ("POST /api/notes", {"text": "Back at two"})])
    left = [f"/api/notes/{note['id']}" for note in shop.data["notes"][1:]]
    assert left
    assert sorted(re.findall(r"Left in the application: (.*)", ran.err)) == sorted(left)


def test_with_a_reset_the_rest_is_touched_and_restored(shop, explore):
    ran = explore("--reset", shop.reset, more=[("PATCH /api/settings", {"rate": 55})], calls=600)
    assert any(re.fullmatch(r"/api/tasks/[1-7]", each.target) for each in writes(shop))
    assert any(each.target == "/api/settings" for each in writes(shop))
    assert (ran.status, shop.data) == (0, SEED)


def test_a_reset_that_fails_stops_the_run_before_any_write(shop, explore):
    ran = explore("--reset", "echo no such backup; exit 3")
    assert (ran.status, writes(shop)) == (2, [])
    assert "--reset failed with status 3: no such backup" in ran.err


def test_a_reset_that_does_not_restore_stops_the_run_before_other_data_is_touched(shop, explore):
    ran = explore("--reset", "exit 0", more=[("PATCH /api/settings", {"rate": 55})])
    assert (ran.status, shop.data) == (2, SEED)
    assert "--reset did not restore the data" in ran.err


def test_retry_after_is_honoured_and_the_write_is_not_repeated(shop, explore):
    def throttling(request):
        times.append(time.monotonic())
        return (429, {}, ("retry-after", "1")) if len(times) == 1 else None

    times = []
    after_writes(shop, 1, throttling)
    assert explore(calls=100).status == 0
    assert times[1] - times[0] >= 1
    assert writes(shop).count(writes(shop)[0]) == 1


def test_a_wait_of_hours_stops_the_run(shop, explore):
    after_writes(shop, 1, lambda _: (429, {}, ("retry-after", "7200")))
    ran = explore()
    assert (ran.status, len(writes(shop))) == (2, 1)
    assert "asks to wait 7200 seconds" in ran.err


@pytest.mark.parametrize("answer", [(401, {}), (403, {}), (302, None, ("location", "/login"))])
def test_a_lost_login_stops_the_run(shop, explore, twin, answer):
    after_writes(shop, 4, lambda _: answer)
    ran = explore()
    assert ran.status == 2
    assert "the login is missing or lost" in ran.err
    assert "Left in the application: /api/" in ran.err
    assert len(writes(shop)) <= 5
    assert rea.load(twin).call("get_tasks_by_id", {"id": "7"}).status == 200


def test_a_401_for_one_entity_is_no_lost_login(shop, explore):
    def hiding(request):
        status, body = shop.answer(*request)
        return (401 if status == 404 else status), body

    shop.intercept = hiding
    assert (explore().status, shop.data) == (0, SEED)


@pytest.mark.parametrize("reads_too", [True, False])
def test_a_run_of_server_errors_stops_the_run(shop, explore, reads_too):
    after_writes(shop, 4, lambda request: (500, {}) if request.is_write or reads_too else None)
    ran = explore()
    assert ran.status == 2
    assert "in a row, the last with 500" in ran.err
    assert len(writes(shop)) < 15


def test_a_write_without_an_answer_is_not_repeated(shop, explore):
    after_writes(shop, 1, lambda request: (0, None) if request.is_write else None)
    ran = explore()
    assert (ran.status, len(writes(shop))) == (2, 1)
    assert "which may have taken effect" in ran.err


@pytest.mark.parametrize("calls", [20, 60, 150])
@pytest.mark.parametrize("resets", [True, False])
def test_max_calls_is_never_passed(shop, explore, calls, resets):
    ran = explore(*["--reset", shop.reset] * resets, calls=calls)
    assert (ran.status, shop.data) == (0, SEED)
    assert len(shop.requests) <= calls


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these signals to one process")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_keeps_what_it_has(tmp_path, shop, explore, twin, name):
    def interrupting(request):
        if request.is_write and len(writes(shop)) == 10:
            process.send_signal(getattr(signal, name))

    shop.intercept = interrupting
    source = workshop.record(tmp_path / "casual.har")
    command = [sys.executable, "-m", "rea", "explore", source, "--live", shop.url, "--allow-writes"]
    process = subprocess.Popen([*command, "--out", twin, "--header", f"X-Api-Key: {workshop.KEY}"])
    status = process.wait(120)
    if name == "SIGINT":
        assert (status, shop.data) == (130, SEED)
    else:
        shop.restore()
        assert explore(source=twin, calls=20).status == 0
    assert not (twin / "pending").exists()
    learned = rea.load(twin)
    assert learned.call("get_tasks_by_id", {"id": "7"}).status == 200
    assert (
        learned.call(
            "post_tasks", {"body": dict(workshop.CASUAL)["POST /api/tasks"] | {"title": "Glue"}}
        ).status
        == 201
    )


def test_without_a_reset_it_names_no_other_entity_by_its_slug(tmp_path, shop, explore):
    for project in shop.data["projects"]:
        project["slug"] = project["name"].lower()
    task = {"project_id": "kitchen", "project": 1, "title": "Cut the boards"}
    explore(source=workshop.record(tmp_path / "slug.har", (*workshop.CASUAL[:4], ("POST /api/tasks", task))))
    sent = [each.body.get("project_id") for each in shop.requests if each[:2] == ("POST", "/api/tasks")]
    assert sent
    assert "kitchen" not in sent


def test_it_adds_no_account_to_an_existing_project_for_another_write_to_name(tmp_path, shop, explore):
    made = {}

    def below_a_project(request):
        if not (found := re.fullmatch(r"(/api/projects/\d+/(?:members|shifts))(\?.*)?", request.target)):
            return None
        rows = made.setdefault(found[1], [])
        if request.method != "POST":
            return 200, rows if found[1] != "/api/projects/2/members" else [{"id": 50, "user_id": 2}]
        rows.append({"id": 60 + len(shop.requests), **request.body})
        return 201, rows[-1]

    shop.intercept, source = below_a_project, workshop.record(tmp_path / "joins.har", workshop.CASUAL[:4])
    member, shift = {"user_id": 1}, {"member_id": 61, "title": "Early shift"}
    calls = (
        entry("GET http://workshop.test/api/projects/2/members", [{"id": 50, "user_id": 2}]),
        entry("GET http://workshop.test/api/projects/1/shifts", []),
        entry(
            "POST http://workshop.test/api/projects/1/members", {"id": 61, **member}, sent=member, status=201
        ),
        entry("POST http://workshop.test/api/projects/1/shifts", {"id": 62, **shift}, sent=shift, status=201),
    )
    source.write_bytes(har(*json.loads(source.read_bytes())["log"]["entries"], *calls))
    explore("--reset", shop.reset, source=source, calls=400)
    assert made["/api/projects/1/shifts"]
    assert [path for path, rows in made.items() if rows and re.search("/[123]/members", path)] == []
