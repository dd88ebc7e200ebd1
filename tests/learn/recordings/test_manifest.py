import re

import pytest

from rea.errors import BadInput
from tests.support.notes import NOTES, note, started
from tests.support.tape import ORIGIN, Raw, Tape


def test_one_tool_for_each_method_and_template():
    tape = Tape()
    tape.get("/api/v2/notes.json?tag=a", [])
    tape.get("/api/v2/notes/1/comments/4", {})
    tape.gone("/api/v2/notes/2/comments/5?full=1")
    tape.post("/api/v2/notes.json", {}, {})
    tools = {tool["name"]: tool for tool in tape.manifest()["tools"]}
    assert tools.keys() == {"get_notes", "post_notes", "get_notes_comments_by_id"}
    assert tools["get_notes_comments_by_id"] == {
        "name": "get_notes_comments_by_id",
        "method": "GET",
        "path_template": "/api/v2/notes/{note_id}/comments/{id}",
        "params": ["note_id", "id"],
        "query_parameter_names": ["full"],
        "statuses": [200, 404],
        "record_ordinals": [1, 2],
        "changes_state": False,
    }


def test_names_are_unique_plain_and_short():
    tape = Tape()
    for path in ("/api/v1/a-b", "/api/v2/a-b", "/api/a_b", "/api/É", "/", f"/{'x' * 70}/a", f"/{'x' * 70}/b"):
        tape.get(path, {})
    names = [tool["name"] for tool in tape.manifest()["tools"]]
    assert len(set(names)) == 7
    assert all(re.fullmatch(r"[a-z0-9_]{1,60}", name) for name in names)


@pytest.mark.parametrize("word", ["search", "query", "filter", "list", "find", "count", "stats"])
def test_a_post_that_names_a_query_is_no_write(word):
    tape = started()
    tape.post(f"{NOTES}/{word}", {"q": "a"}, [note(1)], 200)
    tape.get(f"{NOTES}/2", note(2, "Read after the query"))
    learned = tape.learned()
    assert learned.writes == {}
    assert learned.shape(f"post_notes_{word}") == "query-body"
    assert learned.entities[f"{NOTES}/2"]["fields"]["title"] == "Read after the query"


def busy_page():
    tape = Tape()
    for _ in range(5):
        tape.post("https://stats.test/collect", {}, {"ok": True}, 200)
    tape.get("/", Raw("<html>", "text/html"))
    tape.get("/app.js", Raw("1", "text/javascript"))
    tape.get("/api/export", Raw("a,b", "text/csv"))
    tape.get(NOTES, [note(1)])
    tape.get(f"{NOTES}/1", note(1))
    return tape


def test_the_origin_with_most_json_routes_is_primary_and_the_rest_is_excluded():
    manifest = busy_page().manifest()
    assert manifest["origin"] == ORIGIN
    assert {group["path_template"]: group["reason"] for group in manifest["excluded"]} == {
        "/collect": "other-origin",
        "/": "ui-page-or-asset",
        "/app.js": "ui-page-or-asset",
        "/api/export": "non-json",
    }


def test_the_origin_can_be_chosen():
    assert [tool["name"] for tool in busy_page().manifest(origin="https://stats.test")["tools"]] == [
        "post_collect"
    ]
    with pytest.raises(BadInput, match=r"no request to other\.test"):
        busy_page().manifest(origin="other.test")


@pytest.mark.parametrize("rules", [(), ("observed-identity",)])
def test_the_state_view_has_the_tools_of_the_manifest(rules):
    tape = started(note("blue"))
    tape.delete(f"{NOTES}/blue")
    learned = tape.learned(template_rules=rules)
    names = {tool["name"] for tool in tape.manifest(template_rules=rules)["tools"]}
    assert names == learned.views.keys() | learned.writes.keys()
    assert ("get_notes_blue" in names) is (rules == ())


def test_a_query_that_belongs_to_no_tool_is_no_write_either():
    tape = Tape()
    tape.post(f"{NOTES}/search", Raw("q=a", "application/x-www-form-urlencoded"), status=303)
    tape.get(NOTES, [note(1)])
    learned = tape.learned()
    assert (list(learned.views), learned.shape("get_notes")) == (["get_notes"], "list")
