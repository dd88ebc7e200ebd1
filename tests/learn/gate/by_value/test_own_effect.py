"""What confirms a write under the default rules, and what contradicts it."""

import pytest

from tests.support.collections import Collection, notes, read, refusal, row, unknown
from tests.support.notes import CREATE, DELETE, NOTES, PATCH, create, note, started, update


def verdict(tape, tool):
    return tape.model("all").plan[tool].reason or "served"


def test_each_tools_first_sight_of_an_effect_confirms_it():
    tape = started()
    item = create(tape, {"title": "Note 3"}, note(3))
    listed = tape.get(NOTES, [note(1), note(2), note(3)])
    tape.get(f"{NOTES}/3", note(3))
    assert tape.model("all").plan[CREATE].checked_record_ordinals == (item, listed)


def test_a_write_that_no_read_shows_is_unconfirmed():
    tape = started()
    tape.post(NOTES, {"title": "Third"}, note(3, "Third"))
    tape.patch(f"{NOTES}/1", {"title": "New"}, note(1, "New"))
    tape.get(f"{NOTES}/2", note(2))
    assert (verdict(tape, CREATE), verdict(tape, PATCH)) == ("unconfirmed", "unconfirmed")


def test_an_update_that_changed_nothing_is_not_confirmed():
    tape = started()
    update(tape, {"title": "Note 1"}, note(1))
    assert verdict(tape, PATCH) == "unconfirmed"


def test_a_value_that_a_later_write_replaced_confirms_only_that_write():
    tape = started()
    tape.patch(f"{NOTES}/1", {"title": "First try"}, note(1, "First try"))
    update(tape, {"title": "Second try"}, note(1, "Second try"), "PUT")
    assert (verdict(tape, PATCH), verdict(tape, "put_notes_by_id")) == ("unconfirmed", "served")


@pytest.mark.parametrize(("stored", "expected"), [("New", "served"), ("NEW", "unconfirmed")])
def test_the_read_that_a_rule_was_fitted_to_confirms_only_what_was_stored_as_sent(stored, expected):
    tape = started()
    tape.patch(f"{NOTES}/1", {"title": "New"})
    tape.get(f"{NOTES}/1", note(1, stored))
    assert verdict(tape, PATCH) == expected


def test_a_read_that_shows_quite_another_value_than_the_answer_contradicts():
    tape = started()
    tape.post(NOTES, {"title": "Gamma note"}, note(3, "Gamma note"))
    shown = tape.get(f"{NOTES}/3", note(3, "Other"))
    plan = tape.model("all").plan[CREATE]
    assert (plan.reason, plan.contradiction.record_ordinal) == ("contradicted", shown)
    assert [difference.pointer for difference in plan.contradiction.differences] == ["/title"]


def test_a_member_that_is_stored_in_an_unexplained_form_is_unknown():
    tape = started(note(1, body="a"), note(2, body="b"))
    for id, mark in ((3, "<!-- k7 -->"), (4, "<!-- rev 12 -->")):
        sent = {"title": f"Note {id}", "body": f"Some text {id}"}
        tape.post(NOTES, sent, {"id": id} | sent)
        tape.get(f"{NOTES}/{id}", note(id, body=sent["body"] + mark))
    twin = tape.twin("all")
    twin.request("POST", NOTES, {"title": "New", "body": "More"})
    assert unknown(twin.request("GET", f"{NOTES}/3")) == ["/body"]


def test_an_update_that_a_later_read_shows_undone_is_contradicted():
    tape = started()
    update(tape, {"title": "New"}, note(1, "New"))
    tape.patch(f"{NOTES}/2", {"title": "Lost"}, note(2, "Lost"))
    tape.get(f"{NOTES}/2", note(2))
    assert verdict(tape, PATCH) == "contradicted"


def test_a_created_entity_that_cannot_be_read_contradicts_the_create():
    tape = started()
    tape.post(NOTES, {"title": "Third"}, note(3, "Third"))
    tape.gone(f"{NOTES}/3")
    assert verdict(tape, CREATE) == "contradicted"


@pytest.mark.parametrize("left", [[note(2)], None])
def test_a_delete_is_confirmed_by_its_list_or_by_its_item(left):
    tape = started()
    tape.delete(f"{NOTES}/1")
    tape.get(NOTES, left) if left else tape.gone(f"{NOTES}/1")
    assert verdict(tape, DELETE) == "served"


def test_a_deleted_entity_that_is_still_listed_contradicts_the_delete():
    tape = started()
    tape.delete(f"{NOTES}/1")
    tape.gone(f"{NOTES}/1")
    tape.get(NOTES, [note(2)])
    tape.delete(f"{NOTES}/2")
    tape.get(NOTES, [note(2)])
    assert not tape.model("all").plan[DELETE].served


def test_a_delete_that_never_did_anything_is_contradicted():
    tape = started()
    tape.delete(f"{NOTES}/1")
    tape.get(NOTES, [note(1), note(2)])
    assert verdict(tape, DELETE) == "contradicted"


def test_a_read_that_overlaps_the_write_says_nothing():
    tape = started()
    tape.post(NOTES, {"title": "Third"}, note(3, "Third"), at=100, lasts=5)
    tape.gone(f"{NOTES}/3", at=101)
    tape.get(f"{NOTES}/3", note(3, "Third"), at=110)
    assert verdict(tape, CREATE) == "served"


def test_a_withheld_create_contradicts_neither_the_update_nor_the_delete():
    app = notes()
    app.rows[4] = row(4)
    app.tape.post(NOTES, ["not an object"], row(4))
    app.look()
    app.update(4, {"title": "Renamed"})
    app.delete(4)
    assert [verdict(app.tape, tool) for tool in (PATCH, DELETE)] == ["served", "served"]


def test_an_unmodelled_write_may_have_undone_what_a_read_does_not_show():
    tape = started()
    create(tape, {"title": "Third"}, note(3, "Third"))
    tape.post(NOTES, {"title": "Fourth"}, note(4, "Fourth"))
    tape.act("/api/cleanup")
    tape.gone(f"{NOTES}/4")
    assert verdict(tape, CREATE) == "served"


def odd_create(sent, usual_calls):
    app = notes()
    for id in range(4, 4 + usual_calls):
        app.create({"title": f"Usual {'abcde'[id - 4]}"}, row(id, f"Usual {'abcde'[id - 4]}"))
    app.tape.post(NOTES, sent, row(4 + usual_calls, sent["title"]))
    app.tape.gone(f"{NOTES}/{4 + usual_calls}")
    return app.twin()


def test_one_odd_call_among_many_is_set_aside_by_the_member_that_only_it_sent():
    twin = odd_create({"title": "Trial", "dry_run": True}, usual_calls=3)
    assert twin.request("POST", NOTES, {"title": "Trial"}).status == 201
    assert refusal(twin, "POST", NOTES, {"title": "Other", "dry_run": True}) == "member_not_accepted"


def test_one_odd_call_among_many_is_set_aside_by_its_value():
    twin = odd_create({"title": "spam"}, usual_calls=3)
    assert twin.request("POST", NOTES, {"title": "Other"}).status == 201
    assert refusal(twin, "POST", NOTES, {"title": "spam"}) == "unrecorded_value"


def test_one_odd_call_among_few_withholds_the_write():
    assert refusal(odd_create({"title": "spam"}, usual_calls=2), "POST", NOTES, {"title": "a"}) == "withheld"


def test_a_document_write_is_confirmed_by_its_members_and_its_other_changes_are_unknown():
    app = Collection(row(1))
    app.tape.get("/api/settings", {"theme": "dark", "css": "black", "size": 1})
    app.tape.patch("/api/settings", {"theme": "light"})
    app.tape.get("/api/settings", {"theme": "light", "css": "white", "size": 1})
    twin = app.twin()
    twin.request("PATCH", "/api/settings", {"theme": "sepia"})
    assert read(twin, "/api/settings") == {"theme": "sepia", "size": 1}


def test_a_document_that_stays_as_it_was_contradicts_its_write():
    app = Collection(row(1))
    app.tape.get("/api/settings", {"theme": "dark"})
    app.tape.patch("/api/settings", {"theme": "light"})
    app.tape.get("/api/settings", {"theme": "dark"})
    assert verdict(app.tape, "patch_settings") == "contradicted"
