"""What an update accepts, what it changes unasked, and every way to `unexplained-change`."""

import pytest

from tests.support.notes import ITEM, NOTES, PATCH, PUT, note, started, update
from tests.support.tape import Tape, refused

HELD = {"slug": "note-1", "state": "open", "version": 4, "updated": "2024-01-01T00:00:00Z"}


def recorded(*calls, method="PATCH"):
    """Updates of the first note: what each sent, and which other values it left."""
    stored = note(1, **HELD)
    tape = started(stored, note(2, **HELD))
    for sent, changes in calls:
        stored = stored | {name: value for name, value in sent.items() if name in stored} | changes
        update(tape, sent, stored, method)
    return tape


def patched(twin, **body):
    return twin.call(PATCH, {"id": 2, "body": body}).body


def test_an_update_changes_only_what_is_sent_and_derived():
    derived = {"slug": "new-name", "version": 5, "updated": "2025-03-01T12:00:20Z"}
    tape = recorded(({"title": "New name", "state": "shut"}, derived))
    assert tape.learned().rules(PATCH) == {
        "title": "echo",
        "state": "echo",
        "slug": "slug",
        "version": "increment",
        "updated": "clock",
    }
    twin = tape.twin()
    assert patched(twin, state="done") == note(
        2, slug="note-1", state="done", version=5, updated="2025-03-01T12:00:32Z"
    )
    assert patched(twin, title="My note") == note(
        2, "My note", slug="my-note", state="done", version=6, updated="2025-03-01T12:00:33Z"
    )


def test_the_members_of_all_calls_are_accepted_and_one_is_needed():
    twin = recorded(({"title": "A", "notify": True}, {}), ({"state": "shut"}, {})).twin()
    assert patched(twin, state="done")["state"] == "done"
    assert refused(twin, PATCH, id=2, body={}).code == "missing_member"
    assert "It accepts: title, state" in refused(twin, PATCH, id=2, body={"notify": True}).message


def test_a_put_requires_every_member_of_the_exemplar():
    twin = recorded(({"title": "A", "state": "shut"}, {}), method="PUT").twin()
    assert "state" in refused(twin, PUT, id=2, body={"title": "Mine"}).message
    assert twin.call(PUT, {"id": 2, "body": {"title": "Mine", "state": "x"}}).body["version"] == 4


def test_a_member_has_the_type_that_it_was_first_sent_with():
    twin = recorded(({"state": "shut"}, {}), ({"state": None}, {})).twin()
    assert refused(twin, PATCH, id=2, body={"state": None}).code == "wrong_type"


def test_a_member_stored_differently_is_accepted_with_its_recorded_value_alone():
    tape = recorded(({"state": "close"}, {"state": "closed"}))
    assert tape.learned().rules(PATCH) == {"state": "constant"}
    twin = tape.twin()
    assert refused(twin, PATCH, id=2, body={"state": "reopen"}).code == "unrecorded_value"
    assert patched(twin, state="close")["state"] == "closed"


@pytest.mark.parametrize(("sent", "taken", "other"), [(1, 2, 1), (0, 0, 2)], ids=["the identity", "ignored"])
def test_the_identity_field_takes_no_rule(sent, taken, other):
    tape = recorded(({"id": sent, "title": "A"}, {"id": 1}))
    assert tape.learned().rules(PATCH) == {"title": "echo"}
    twin = tape.twin()
    refused(twin, PATCH, id=2, body={"id": other, "title": "Mine"})
    assert patched(twin, id=taken, title="Mine") == note(2, "Mine", **HELD)


UNEXPLAINED = {
    "an unsent change": [({"title": "A"}, {"state": "edited"})],
    "an increment by two": [({"title": "A"}, {"version": 6})],
    "a clock far from the call": [({"title": "A"}, {"updated": "2025-03-01T13:00:00Z"})],
    "a slug of a member that is not echoed": [({"title": "A", "name": "B c"}, {"slug": "b-c"})],
    "a changed id": [({"id": 9, "title": "A"}, {})],
    "an id sent both ways": [({"id": 1, "title": "A"}, {}), ({"id": 0, "title": "B"}, {"id": 1})],
    "an id fixed at two values": [({"id": 8, "title": "A"}, {"id": 1}), ({"id": 9, "title": "B"}, {"id": 1})],
    "a member fixed at two values": [({"state": "a"}, {"state": "A"}), ({"state": "b"}, {"state": "B"})],
    "one value stored two ways": [({"state": "a"}, {"state": "A"}), ({"state": "a"}, {"state": "B"})],
    "echoed, then not": [({"state": "a"}, {}), ({"state": "b"}, {"state": "B"})],
    "an increment, then none": [({"title": "A"}, {"version": 5}), ({"title": "B"}, {})],
    "no increment, then one": [({"title": "A"}, {}), ({"title": "B"}, {"version": 5})],
    "a slug, then none": [({"title": "A"}, {"slug": "a"}), ({"title": "B"}, {})],
    "derived, then sent": [({"title": "A"}, {"slug": "a"}), ({"slug": "mine"}, {})],
    "a later unsent change": [({"title": "A"}, {}), ({"title": "B"}, {"state": "edited"})],
    "a field that appears": [({"title": "A"}, {"edited": True})],
}


@pytest.mark.parametrize("calls", UNEXPLAINED.values(), ids=UNEXPLAINED)
def test_unexplained_changes(calls):
    tape = recorded(*calls)
    for entry in tape.entries:
        entry["request"]["url"] = entry["request"]["url"].replace("/notes/9", "/notes/1")
    assert tape.learned().verdict(PATCH) == "unexplained-change"


@pytest.mark.parametrize("answers", [True, False])
def test_a_later_read_shows_that_a_field_was_dropped(answers):
    tape = started(note(1, body="text"))
    tape.put(f"{NOTES}/1", {"title": "A"}, *[note(1, "A")] * answers)
    tape.get(f"{NOTES}/1", note(1, "A"))
    assert tape.learned().verdict(PUT) == "unexplained-change"


@pytest.mark.parametrize("sent", [{"slug": "mine"}, {"action": "close"}], ids=["shown", "not shown"])
def test_an_unexplained_call_with_a_member_of_its_own_is_only_refused(sent):
    tape = recorded(({"title": "A"}, {}), (sent, {"state": "closed"}), ({"title": "B"}, {}))
    assert tape.learned().checks(PATCH) == [3, 7]
    twin = tape.twin()
    assert refused(twin, PATCH, id=2, body=sent).code == "member_not_accepted"
    assert patched(twin, title="Mine")["state"] == "open"


def test_a_volatile_field_needs_no_rule():
    tape = started(note(1, views=1))
    tape.get(f"{NOTES}/1", note(1, views=5))
    tape.patch(f"{NOTES}/1", {"title": "A"}, note(1, "A", views=9))
    tape.get(f"{NOTES}/1", note(1, "A", views=14))
    twin = tape.twin()
    twin.call(PATCH, {"id": 1, "body": {"title": "Mine"}})
    assert twin.call(ITEM, {"id": 1}).body == note(1, "Mine", views=5)


def test_a_member_without_effect_does_not_keep_a_call_from_being_checked():
    assert recorded(({"title": "A", "notify": True}, {})).learned().checks(PATCH) == [3]


@pytest.mark.parametrize(
    ("inner", "verdict"), [({"id": 70, "state": "queued"}, "served"), (note(70, "A"), "unexplained-change")]
)
def test_another_id_in_a_member_of_the_response_is_a_change_only_beside_what_was_sent(inner, verdict):
    tape = started()
    tape.patch(f"{NOTES}/1", {"title": "A"}, {"result": inner})
    tape.get(f"{NOTES}/1", note(1, "A"))
    tape.get(NOTES, [note(1, "A"), note(2)])
    assert tape.learned().verdict(PATCH) == verdict


def test_a_field_that_a_later_write_dropped_is_not_held_against_an_earlier_one():
    tape = started(note(1, body="text"), note(2, body="text"))
    update(tape, {"title": "A"}, note(2, "A", body="text"))
    tape.patch(f"{NOTES}/1", {"title": "B"}, note(1, "B", body="text"))
    tape.act(f"{NOTES}/1/clear")
    tape.get(f"{NOTES}/1", note(1, "B"))
    assert tape.learned().verdict(PATCH) == "served"


def test_a_later_response_may_leave_a_derived_field_out():
    tape = recorded(({"title": "A"}, {"version": 5}))
    tape.patch(f"{NOTES}/1", {"title": "B"}, note(1, "B"))
    assert tape.learned().verdict(PATCH) == "served"


def test_a_slug_says_nothing_of_a_call_that_did_not_send_its_member():
    tape = recorded(({"title": "A"}, {"slug": "a"}), ({"state": "shut"}, {}))
    assert tape.learned().verdict(PATCH) == "served"


def test_a_clock_that_only_the_response_shows_is_set_by_the_update():
    tape = started()
    tape.patch(f"{NOTES}/1", {"title": "A"}, note(1, "A", saved=tape.now()))
    tape.get(f"{NOTES}/1", note(1, "A"))
    learned = tape.learned()
    assert (learned.rules(PATCH)["saved"], learned.verdict(PATCH)) == ("clock", "incomplete-entities")


def test_a_clock_that_the_response_spells_otherwise_has_not_changed():
    tape = started(note(1, made="2024-01-01T00:00:00Z"))
    tape.patch(f"{NOTES}/1", {"title": "A"}, note(1, "A", made="2024-01-01T00:00:00+00:00"))
    tape.get(f"{NOTES}/1", note(1, "A", made="2024-01-01T00:00:00Z"))
    answer = tape.twin().call(PATCH, {"id": 1, "body": {"title": "Mine"}})
    assert answer.body == note(1, "Mine", made="2024-01-01T00:00:00+00:00")


def test_a_recent_time_that_no_read_had_shown_is_not_taken_for_a_change():
    tape = started()
    tape.patch(f"{NOTES}/1", {"title": "A"}, note(1, "A", made=tape.now(plus=-60)))
    assert tape.learned().rules(PATCH) == {"title": "echo"}


def test_a_clock_need_not_move_in_every_call():
    tape = recorded(({"title": "A"}, {"updated": "2025-03-01T12:00:20Z"}))
    update(tape, {"title": "Note 2"}, note(2, **HELD))
    assert tape.learned().verdict(PATCH) == "served"
    assert patched(tape.twin(), title="Mine")["updated"] == "2025-03-01T12:00:52Z"


def test_a_list_can_show_that_a_field_was_dropped():
    tape = started(note(1, body="text"))
    tape.put(f"{NOTES}/1", {"title": "A"}, note(1, "A"))
    tape.get(NOTES, [note(1, "A")])
    assert tape.learned().verdict(PUT) == "unexplained-change"


def test_a_list_that_never_showed_a_field_does_not():
    tape = Tape()
    tape.get(NOTES, [note(1)])
    tape.get(f"{NOTES}/1", note(1, body="text"))
    tape.put(f"{NOTES}/1", {"title": "A"}, note(1, "A"))
    tape.get(NOTES, [note(1, "A")])
    assert tape.learned().verdict(PUT) == "served"


def test_an_id_that_is_stored_as_the_text_that_was_sent_has_changed():
    tape = recorded(({"id": "1", "title": "A"}, {}))
    assert tape.learned().verdict(PATCH) == "unexplained-change"


def test_a_put_does_not_require_what_only_a_later_call_sent():
    tape = recorded(({"title": "A"}, {}), ({"title": "B", "state": "shut"}, {}), method="PUT")
    plan = tape.learned().writes[PUT]
    assert (plan["required_members"], plan["accepted_members"]) == (["title"], ["title", "state"])


def test_a_post_needs_any_one_member():
    twin = recorded(({"title": "A", "state": "shut"}, {}), method="POST").twin()
    assert twin.request("POST", f"{NOTES}/2", {"state": "done"}).body["state"] == "done"
    assert refused(twin, "post_notes_by_id", id=2, body={}).code == "missing_member"
