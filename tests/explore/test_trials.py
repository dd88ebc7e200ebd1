"""`rea tasks --live`, on an application that shares no code with rea."""

import json

import msgspec
import pytest

import rea
from tests.support import workshop
from tests.support.commands import refusal, run

PAGED = (
    ("GET /api/tasks?limit=3", None),
    ("GET /api/tasks?limit=3&offset=3", None),
    ("GET /api/tasks?limit=20", None),
)
WRITES = (
    ("POST /api/projects", {"name": "Garden shed"}),
    ("GET /api/projects", None),
    ("POST /api/tasks", {"project": 1, "title": "Cut the boards", "state": "open", "hours": 3}),
    ("POST /api/tasks", {"project": 2, "title": "Glue the frame", "state": "done", "hours": 9}),
    ("GET /api/tasks?limit=20", None),
    ("PATCH /api/tasks/8", {"state": "doing"}),
    ("PATCH /api/tasks/9", {"hours": 4}),
    ("PATCH /api/tasks/9", {"state": "open", "hours": 6}),
    ("GET /api/tasks/8", None),
    ("GET /api/tasks/9", None),
    ("DELETE /api/tasks/8", None),
    ("GET /api/tasks/8", None),
    ("GET /api/tasks?limit=20", None),
)
HARD = ("--level", "hard", "--rows", 60)


@pytest.fixture
def command(tmp_path, shop):
    source = workshop.record(tmp_path / "careful.har", (("GET /api/projects", None), *PAGED, *WRITES))
    login = ("--header", f"X-Api-Key: {workshop.KEY}")
    return "tasks", source, "--out", tmp_path / "tasks", "--live", shop.url, *login


@pytest.fixture
def tried(capsys, tmp_path, shop, command):
    def tried(*options, count=10):
        ran = run(capsys, *command, "--allow-writes", "--reset", shop.reset, "--count", count, *options)
        assert ran.status == 0, ran.err
        return [rea.load_task(path) for path in sorted((tmp_path / "tasks").glob("*.json"))], ran.err

    return tried


@pytest.mark.parametrize("options", [(), HARD], ids=["basic", "hard"])
def test_all_hold_where_the_application_agrees_though_it_gives_other_ids(tried, shop, options):
    def skip_an_id(request):
        if request.method == "POST":
            shop.last_ids[request.target.split("/")[2]] += 1

    shop.intercept = skip_an_id
    tasks, errors = tried(*options)
    assert (len(tasks), "dropped" in errors) == (10, False)
    assert shop.data == workshop.SEED
    assert (sum(request.method == "POST" for request in shop.requests) > 50) == bool(options)


@pytest.mark.parametrize("options", [(), HARD], ids=["basic", "hard"])
@pytest.mark.parametrize(("answer", "reason"), [((409, {}), "answers 409"), ((204, None), "lists other")])
def test_a_task_whose_write_is_refused_or_has_no_effect_is_dropped(tried, shop, options, answer, reason):
    shop.intercept = lambda request: answer if request.method == "DELETE" else None
    tasks, errors = tried(*options, count=20)
    assert 0 < len(tasks) == 20 - errors.count("dropped") < 20
    assert reason in errors
    assert not any("delete" in change for task in tasks for change in task.expect)


def test_a_task_that_reads_what_the_application_stores_otherwise_is_dropped(tried, shop):
    def round_down(request):
        if request.is_write and "hours" in (request.body or {}):
            request.body["hours"] -= request.body["hours"] % 2

    shop.intercept = round_down
    tasks, errors = tried(*HARD, count=30)
    assert "has hours = " in errors
    assert tasks
    assert [task.prompt for task in tasks if "hours" in task.prompt and task.expect] == []


def test_a_hard_task_rests_on_an_assumed_write_only_if_the_application_confirms_it(
    capsys, tmp_path, shop, command
):
    saved, model = json.loads(msgspec.json.encode(rea.load(command[1]).model)), tmp_path / "model.json"
    (update,) = (plan for plan in saved["writes"] if plan["effect"] == "update")
    next(rule for rule in update["rules"] if rule["field"] == "state")["assumption"] = "one call"
    model.write_text(json.dumps(saved))
    live = (*command[4:], "--allow-writes", "--reset", shop.reset)

    def setting_the_state(folder, *options):
        assert run(capsys, "tasks", model, "--out", tmp_path / folder, *HARD, *options).status == 0
        tasks = map(rea.load_task, (tmp_path / folder).glob("*.json"))
        return [t.name for t in tasks if any("update" in c and "state" in c["fields"] for c in t.expect)]

    def ignore_the_state(request):
        if request.method == "PATCH":
            request.body.pop("state", None)

    assert setting_the_state("untried") == []
    assert setting_the_state("confirmed", *live)
    shop.intercept = ignore_the_state
    assert setting_the_state("contradicted", *live) == []


def test_nothing_is_sent_without_consent_and_a_reset(capsys, shop, command):
    assert "add --allow-writes" in refusal(capsys, *command, "--reset", shop.reset)
    assert "needs --reset" in refusal(capsys, *command, "--allow-writes")
    assert "go with --live" in refusal(capsys, *command[:4], "--allow-writes")
    assert shop.requests == []


def test_a_reset_that_restores_nothing_is_an_error(capsys, tmp_path, command):
    ran = run(capsys, *command, "--allow-writes", "--reset", "exit 0")
    assert "--reset did not restore the data" in ran.err
    assert ran.status != 0
    assert not (tmp_path / "tasks").exists()
