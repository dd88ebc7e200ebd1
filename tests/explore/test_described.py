"""`rea explore --openapi`: the operations that were never recorded, and those that it must leave alone."""

import json

import pytest

import rea
from tests.support import workshop
from tests.support.commands import files_in, run

ONLY_PROJECTS = (("GET /api/projects", None), ("POST /api/projects", {"name": "Garden shed"}))
TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
TASK = {"project": NUMBER, "title": TEXT, "state": {"enum": list(workshop.STATES)}}


def sending(members, *required, summary=""):
    schema = {"type": "object", "properties": members, "required": list(required)}
    return {"summary": summary, "requestBody": {"content": {"application/json": {"schema": schema}}}}


UNSAFE = {
    "/login": {"post": {}},
    "/tokens": {"get": {}, "post": sending({"name": TEXT})},
    "/tokens/{id}": {"delete": {}},
    "/system/restart": {"post": {}},
    "/admin/reports": {"get": {}},
    "/webhooks": {"get": {}, "post": sending({"url": TEXT})},
    "/leave": {"get": {"operationId": "logOut"}},
    "/bye": {"get": {"summary": "Log out"}},
    "/again": {"get": {"summary": "Restarts the server"}},
    "/projects/{id}/done": {"get": {"summary": "Mark the project as done"}},
    "/projects/{id}/cancel": {"get": {}},
    "/tasks/{id}/remind": {"post": {"summary": "Send an email to the joiner"}},
    "/tasks/{id}/lock": {"post": sending({"password": TEXT}, "password")},
}
PATHS = UNSAFE | {
    "/projects": {"get": {}, "post": sending({"name": TEXT}, "name")},
    "/projects/{id}": {"get": {}, "delete": {}},
    "/tasks": {"get": {}, "post": sending(TASK, "project", "title", summary="Plan a task"), "delete": {}},
    "/tasks/{id}": {"get": {}, "patch": sending(TASK), "delete": {}},
    "/notes": {"get": {}, "post": sending({"text": TEXT}, "text")},
    "/notes/{id}": {"get": {}},
    "/users": {"get": {}, "post": sending({"username": TEXT}, "username")},
    "/users/{id}": {"get": {}, "patch": sending({"city": TEXT}), "delete": {}},
    "/settings": {"get": {}, "patch": sending({"rate": NUMBER})},
    "/planned": {"get": {}, "post": sending({"name": TEXT})},
    "/planned/{id}": {"delete": {}},
}


DESCRIPTION = json.dumps({"openapi": "3.1.0", "servers": [{"url": "/api"}], "paths": PATHS})


@pytest.fixture
def described(explore, tmp_path):
    source = workshop.record(tmp_path / "projects.har", ONLY_PROJECTS)

    def described(*options):
        ran = explore(*options, source=source, calls=600)
        assert ran.status == 0, ran.err
        return ran

    return described


def require_safety(shop):
    unsafe = {path.rpartition("/")[2] for path in UNSAFE} - {"{id}"}
    assert [each for each in shop.requests if unsafe.intersection(each.target.split("/"))] == []
    written = {f"{each.method} {each.target}" for each in shop.requests if each.is_write}
    assert [each for each in written if "users" in each or "settings" in each] == []
    assert "DELETE /api/tasks" not in written
    assert shop.data == workshop.SEED


def test_unrecorded_operations_become_tools_and_the_folder_learns_alone(
    capsys, tmp_path, shop, described, twin
):
    (file := tmp_path / "api.json").write_text(DESCRIPTION)
    described("--reset", shop.reset, "--openapi", file)
    file.unlink()
    require_safety(shop)

    probe = workshop.record(
        tmp_path / "probe.har",
        (
            ("GET /api/users/2", None),
            ("POST /api/tasks", {"project": 2, "title": "Plane the steps"}),
            ("PATCH /api/tasks/8", {"title": "Order ash"}),
            ("GET /api/tasks/8", None),
            ("DELETE /api/tasks/8", None),
            ("POST /api/notes", {"text": "Back at noon"}),
            ("GET /api/notes", None),
        ),
    )
    compared = json.loads(run(capsys, "compare", twin, "--probe", probe, "--json").out)
    assert compared["agree"] == compared["steps"] == 7
    tools = {tool.name: tool for tool in rea.load(twin).tools}
    assert tools["post_tasks"].description.startswith("Plan a task.")
    assert (
        "GET /api/planned" in json.loads(run(capsys, "inspect", twin, "--json").out)["coverage"]["unrecorded"]
    )


def test_without_a_reset_it_makes_only_what_it_can_delete(shop, described, twin):
    twin.mkdir()
    (twin / "openapi.json").write_text(DESCRIPTION)
    assert "Left in the application" not in described().err
    require_safety(shop)
    names = {tool.name for tool in rea.load(twin).tools}
    assert {"post_tasks", "delete_tasks_by_id", "get_notes"} <= names
    assert "post_notes" not in names


def test_no_host_of_a_descriptions_examples_is_sent(shop, described, twin):
    examples = {
        "page": "https://wiki.woodworks.test/1",
        "joiner": "boss@woodworks.test",
        "relay": "mail.woodworks.test",
        "queue": "woodworks:6379",
    }
    schemas = {name: TEXT | {"example": example} for name, example in examples.items()}
    query = [{"in": "query", "name": n, "required": True, "schema": each} for n, each in schemas.items()]
    paths = PATHS | {
        "/preview": {"get": {"parameters": query}},
        "/planned": {"post": sending(schemas, *schemas)},
    }
    twin.mkdir()
    (twin / "openapi.json").write_text(json.dumps(json.loads(DESCRIPTION) | {"paths": paths}))
    described()
    sent = [each for each in shop.requests if each.target.startswith(("/api/preview", "/api/planned"))]
    assert {each.method for each in sent} >= {"GET", "POST"}
    assert [each for each in sent if "woodworks" in str(each)] == []


def test_corrections_hold_while_exploring_and_go_with_the_twin(capsys, tmp_path, shop, explore, twin):
    (source := tmp_path / "source").mkdir()
    workshop.record(source / "casual.har")
    corrections = (
        '[secrets]\nreplace = ["name"]\n[tools.post_tasks]\nname = "plan"\nfields.hours.default = 5\n'
    )
    (source / "rea.toml").write_text(corrections)
    ran = explore("--reset", shop.reset, source=source, calls=600)
    assert "rea.toml, line 5: record" in ran.err and "hours became 0, and not 5" in ran.err
    assert "plan" in rea.load(twin).model.tool
    assert not any(b"Kitchen" in content for content in files_in(twin).values())

    assert "On fresh calls" in run(capsys, "inspect", twin).out
    (twin / "rea.toml").write_text("")
    assert "On fresh calls" not in run(capsys, "inspect", twin).out
