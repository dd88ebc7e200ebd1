"""Which effect a write tool has, and the reasons for which it gets no plan."""

import pytest

from tests.support.notes import CREATE, DELETE, NOTES, PATCH, create, note, started, update
from tests.support.tape import NOTHING, Raw


@pytest.mark.parametrize(
    ("method", "path", "effect"),
    [
        ("POST", NOTES, "create"),
        ("PUT", f"{NOTES}/1", "update"),
        ("PATCH", f"{NOTES}/1", "update"),
        ("POST", f"{NOTES}/1", "update"),
        ("DELETE", f"{NOTES}/1", "delete"),
        ("PUT", "/api/settings", "document"),
        ("PATCH", "/api/settings", "document"),
        ("POST", "/api/settings", "document"),
        ("PUT", NOTES, "none"),
        ("DELETE", NOTES, "none"),
        ("POST", f"{NOTES}/1/share", "none"),
        ("DELETE", "/api/settings", "none"),
        ("POST", "/api/unread", "none"),
    ],
)
def test_effects(method, path, effect):
    tape = started()
    tape.get("/api/settings", {"title": "a"})
    tape.call(method, path, {"title": "b"}, status=204)
    [plan] = tape.learned().writes.values()
    assert plan["effect"] == effect
    assert (plan["reason"] == "no-state-target") is (effect == "none")


def test_a_post_to_a_collection_that_is_also_an_item_path_is_a_create():
    tape = started()
    tape.get("/api/feeds", [{"id": 1}])
    tape.get("/api/feeds/1", [note(5), note(6)])
    tape.post("/api/feeds/1", {"title": "New"}, note(7, "New"))
    assert tape.learned().writes["post_feeds_by_id"]["effect"] == "create"


def test_a_tool_with_no_successful_call():
    tape = started()
    tape.post(NOTES, {}, {"error": "title?"}, 422)
    assert tape.learned().verdict(CREATE) == "no-call"


def test_the_exemplar_is_the_first_successful_call():
    tape = started()
    tape.post(NOTES, {"name": "x"}, {"error": "title?"}, 422)
    create(tape, {"title": "First"}, note(3, "First"))
    create(tape, {"title": "Second", "pinned": True}, note(4, "Second", pinned=True))
    learned = tape.learned()
    assert (learned.verdict(CREATE), learned.writes[CREATE]["accepted_members"]) == ("served", ["title"])


UNUSABLE = {
    "none": NOTHING,
    "an array": [{"title": "New"}],
    "not kept": Raw(None),
    "a form": Raw("title=New", "application/x-www-form-urlencoded"),
    "not labelled JSON": Raw('{"title": "New"}', "text/plain"),
    "cut short": Raw('{"title": "Ne'),
    "inexact": Raw('{"title": "New", "x": 0.12345678901234567890}'),
    "__proto__": Raw('{"title": "New", "x": {"__proto__": 1}}'),
    "too large": Raw('{"title": "New"}'.ljust(256 * 1024 + 1)),
}


@pytest.mark.parametrize("sent", UNUSABLE.values(), ids=UNUSABLE)
def test_a_body_that_could_not_enter_the_state(sent):
    tape = started()
    tape.get("/api/settings", {"title": "a"})
    create(tape, sent, note(3, "New"))
    update(tape, sent, note(1, "New"))
    tape.patch("/api/settings", sent)
    learned = tape.learned()
    assert {learned.verdict(tool) for tool in (CREATE, PATCH, "patch_settings")} == {"body-unusable"}


def test_the_body_of_a_delete_is_not_looked_at():
    tape = started()
    tape.call("DELETE", f"{NOTES}/1", Raw("why", "text/plain"), status=204)
    tape.gone(f"{NOTES}/1")
    assert tape.learned().verdict(DELETE) == "served"


def test_a_path_beside_an_item_or_a_document_has_no_target():
    tape = started()
    tape.get("/api/settings", {"a": 1})
    tape.put("/api/settings", {"a": 2})
    tape.act(f"{NOTES}/archive")
    tape.act("/api/restart")
    learned = tape.learned()
    assert {learned.verdict(tool) for tool in ("post_notes_archive", "post_restart")} == {"no-state-target"}


def test_deleting_a_document_is_no_document_write():
    tape = started()
    tape.get("/api/settings", {"a": 1})
    tape.put("/api/settings", {"a": 2})
    tape.delete("/api/settings")
    assert tape.learned().writes["delete_settings"]["effect"] == "none"


def test_an_update_and_a_delete_answer_as_their_first_calls_did():
    tape = started()
    for id, status in ((1, 200), (2, 202)):
        tape.patch(f"{NOTES}/{id}", {"title": "A"}, note(id, "A"), status)
        tape.get(f"{NOTES}/{id}", note(id, "A"))
        tape.delete(f"{NOTES}/{id}", status=status)
        tape.gone(f"{NOTES}/{id}")
    twin = tape.twin()
    assert twin.call(PATCH, {"id": 2, "body": {"title": "Mine"}}).status == 200
    assert twin.call(DELETE, {"id": 2}).status == 200
