from functools import cache

import pytest

import rea
from tests.support.commands import ROOT
from tests.support.notes import note
from tests.support.tape import Tape


@cache
def catalog(name, rules="all"):
    twin = rea.load(ROOT / "showcase" / name / "capture.har.gz", rules=rules)
    return {
        f"{twin.model.tool[t.name].method} {twin.model.tool[t.name].path_template}": t for t in twin.tools
    }


ISSUES = "/api/v1/repos/demo/{demo_id}/issues"


@pytest.mark.parametrize(
    ("name", "route", "purpose"),
    [
        ("gitea", f"POST {ISSUES}/{{issue_id}}/labels", "Add labels to an issue, keeping those it has."),
        ("gitea", f"GET {ISSUES}", "List the issues of a repo."),
        ("gitea", f"GET {ISSUES}/{{id}}", "Get an issue of a repo by its number."),
        ("gitea", f"POST {ISSUES}/{{issue_id}}/comments", "Create a comment for an issue."),
        ("gitea", "GET /api/v1/repos/search", "Search repos."),
        ("gitea", "PATCH /api/v1/user/settings", "Update the user settings. Send only the members that"),
        ("mailpit", "PUT /api/v1/tags", "Replace the tags of the messages named in `IDs`."),
        ("mailpit", "DELETE /api/v1/tags/{id}", "Remove a tag from every message that has it."),
        (
            "mailpit",
            "DELETE /api/v1/search",
            "Delete every message that a search with these arguments finds.",
        ),
        ("keystone", "PUT /v3/groups/{group_id}/users/{id}", "Add a user to a group."),
        ("syncthing", "POST /rest/system/pause", "Pause a device. This sets `paused` to true."),
    ],
)
def test_a_tool_is_described_in_the_applications_words(name, route, purpose):
    said = catalog(name)[route].description
    assert said.startswith(purpose) and f"Calls {route}." in said


def test_an_argument_says_what_it_names_and_has_its_type():
    arguments = catalog("gitea")[f"GET {ISSUES}/{{issue_id}}/comments"].input_schema["properties"]
    said = {
        name: (one["type"], one["description"].partition(" For ex")[0]) for name, one in arguments.items()
    }
    assert said["demo_id"] == ("string", "The name of the repo, not percent-encoded.")
    assert said["issue_id"] == ("integer", "The number of the issue.")
    assert said["page"] == ("integer", "The page to list, counted from 1.")
    body = catalog("gitea")[f"POST {ISSUES}"].input_schema["properties"]["body"]
    assert body["properties"]["labels"]["description"].startswith("The ids of labels.")


def test_a_flag_is_a_boolean_and_may_be_sent_as_one():
    rows, tape = [note(1, done=True), note(2, done=False), note(3, done=True)], Tape()
    tape.get("/api/notes", rows)
    tape.get("/api/notes?done=true", rows[::2])
    twin = tape.twin("all")
    assert twin.tools[0].input_schema["properties"]["done"]["type"] == "boolean"
    assert twin.call("get_notes", {"done": False}).body == [rows[1]]


def test_the_core_rules_keep_the_specifications_words_and_types():
    tool = catalog("gitea", "core")[f"GET {ISSUES}"]
    assert tool.description.startswith(f"GET {ISSUES}: Lists entities of {ISSUES} from the served state.")
    assert tool.input_schema["properties"]["page"]["type"] == "string"
