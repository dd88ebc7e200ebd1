"""Reads of entities that the recording showed only in part, or not at all."""

import pytest

from tests.support.collections import is_convention, notes, read, refusal, row
from tests.support.tape import Tape

ADA, BOB = ({"id": id, "name": name} for id, name in ((11, "Ada"), (12, "Bob")))


def only_listed(answer, query=""):
    """Three notes are listed, and the first is read."""
    tape = Tape()
    tape.get("/api/notes", [row(id) for id in (1, 2, 3)])
    tape.get(f"/api/notes/1{query}", answer)
    return tape


def test_a_link_that_one_item_showed_is_assumed_for_the_others():
    answer = only_listed(row(1, url="/notes/1/edit", remark="")).twin("all").request("GET", "/api/notes/3")
    assert answer.body == row(3, url="/notes/3/edit")
    assert (answer.state["assumed"], answer.state["unknown"]) == (["/url"], ["/remark"])


def test_what_stood_beside_one_entity_is_not_shown_beside_another():
    beside = {"comments": [{"id": 5, "text": "Soon"}], "files": [], "views": 12, "author": ADA}
    twin = only_listed({"note": row(1), "ok": True, "code": 200} | beside).twin("all")
    assert read(twin, "/api/notes/1") == {"note": row(1), "ok": True, "code": 200} | beside
    answer = twin.request("GET", "/api/notes/2")
    assert answer.body == {"note": row(2), "ok": True, "code": 200, "author": {}}
    assert answer.state["unknown"] == ["/author/id", "/author/name", "/comments", "/files", "/views"]


def test_what_a_query_adds_is_unknown_for_an_entity_that_was_not_read_so():
    recorded = notes(size=4)
    recorded.tape.get("/api/notes/1?include=history", row(1, size=4, history=[{"size": 3}]))
    recorded.tape.get("/api/notes/1?short=true", row(1))
    recorded.tape.get("/api/notes/1?version=1", row(1, "An older title", size=4))
    twin = recorded.twin()
    assert twin.request("GET", "/api/notes/1?include=history").body["history"] == [{"size": 3}]
    answer = twin.request("GET", "/api/notes/2?include=history")
    assert (answer.body, answer.state["unknown"]) == (row(2, size=4), ["/history"])
    assert read(twin, "/api/notes/2?short=true") == row(2)
    both = twin.request("GET", "/api/notes/2?short=true&include=history")
    assert both.body == row(2) and is_convention(both)
    assert refusal(twin, "GET", "/api/notes/2?include=owner") == "not_recorded"
    assert refusal(twin, "GET", "/api/notes/2?version=1") == "not_recorded"


def test_an_item_that_was_only_read_as_json_is_read_without_saying_so():
    answer = only_listed(row(1), "?format=json").twin("all").request("GET", "/api/notes/2")
    assert answer.body == row(2) and is_convention(answer)


def test_an_entity_is_known_from_the_copies_that_others_hold():
    tape = Tape()
    tape.get("/api/notes", [row(1, author=ADA), row(2, author=BOB)])
    tape.get("/api/people/11", ADA | {"email": "ada@example.org"})
    answer = tape.twin("all").request("GET", "/api/people/12")
    assert (answer.body, answer.state["unknown"]) == (BOB, ["/email"])


@pytest.mark.parametrize(
    ("known", "could_exist", "made_up"),
    [
        (7, "12", "9999"),
        (
            "7d444840-9dc0-41d1-b245-5ffdce74fad2",
            "0b1e8f6c-3a52-4c7d-9e10-6f2a4b8c0d13",
            "a" * 8 + "12345678",
        ),
    ],
)
def test_an_entity_that_no_list_ruled_out_is_not_absent(known, could_exist, made_up):
    tape = Tape()
    tape.get(f"/api/notes/{known}", {"id": known, "next_id": could_exist})
    tape.gone("/api/notes/3")
    twin = tape.twin("all")
    assert refusal(twin, "GET", f"/api/notes/{could_exist}") == "not_recorded"
    assert [twin.request("GET", f"/api/notes/{id}").status for id in (3, made_up)] == [404, 404]


@pytest.mark.parametrize(
    ("message", "body"),
    [("Not found.", {"code": 404, "message": "Not found."}), ("No such label.", {"code": 404})],
)
def test_an_absence_is_answered_as_another_types_was_less_the_words_about_that_type(message, body):
    tape = only_listed(row(1))
    tape.get("/api/labels/1", {"id": 1, "name": "urgent"})
    tape.get("/api/labels/99", {"code": 404, "message": message}, 404)
    answer = tape.twin("all").request("GET", "/api/notes/77")
    assert (answer.status, answer.body) == (404, body) and is_convention(answer)
