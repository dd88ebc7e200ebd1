"""What a write that is not modelled takes out of the gate's sight."""

import pytest

from tests.support.notes import CREATE, DELETE, NOTES, PATCH, create, note, started, update
from tests.support.tape import Tape

ONE = f"{NOTES}/1"
TEAM = "/api/teams/7/notes"


def plain(id, title=None):
    return note(id, title, starred=False)


def starred(id, title=None):
    return note(id, title, starred=True)


def patch_then(path, shown, status=200):
    tape = started(plain(1), plain(2))
    tape.patch(ONE, {"title": "A"}, plain(1, "A"))
    tape.act(path, status)
    tape.get(ONE, shown)
    return tape.learned().verdict(PATCH)


@pytest.mark.parametrize("path", [f"{ONE}/star", f"{NOTES}/99/star"], ids=["named", "none held"])
def test_below_an_item_an_earlier_write_is_checked_only_on_what_it_sent(path):
    assert patch_then(path, starred(1, "A")) == "served"
    assert patch_then(path, starred(1, "Wrong")) == "contradicted"


@pytest.mark.parametrize("path", [f"{NOTES}/2/star", "/api/jobs"])
def test_a_write_elsewhere_excuses_nothing(path):
    assert patch_then(path, starred(1, "A")) == "contradicted"


@pytest.mark.parametrize(
    ("status", "verdict"), [(303, "served"), (0, "served"), (500, "served"), (403, "contradicted")]
)
def test_any_write_but_a_refused_one_may_have_changed_the_state(status, verdict):
    assert patch_then(f"{ONE}/star", starred(1, "A"), status) == verdict


def test_a_redirected_call_of_a_modelled_tool_is_not_modelled():
    tape = started()
    tape.patch(ONE, {"title": "A"}, status=303)
    tape.get(ONE, note(1, "Whatever"))
    later = update(tape, {"title": "B"}, note(1, "B"))
    learned = tape.learned()
    assert (learned.verdict(PATCH), learned.checks(PATCH)) == ("served", [later])


@pytest.mark.parametrize(("shown", "verdict"), [(starred(1, "A"), "served"), (plain(1, "A"), "contradicted")])
def test_a_read_shows_an_unknown_entity_again(shown, verdict):
    tape = started(plain(1))
    tape.act(f"{ONE}/star")
    tape.get(ONE, starred(1))
    tape.patch(ONE, {"title": "A"}, starred(1, "A"))
    tape.get(ONE, shown)
    assert tape.learned().verdict(PATCH) == verdict


@pytest.mark.parametrize("overlapped", ["PATCH", "the action"])
def test_a_read_that_overlaps_a_write_does_not(overlapped):
    tape = started(plain(1))
    tape.act(f"{ONE}/star", lasts=15 if overlapped == "the action" else 1)
    if overlapped == "PATCH":
        tape.patch(ONE, {"title": "A"}, plain(1, "A"), lasts=15)
    tape.get(ONE, plain(1))
    tape.put(ONE, {"title": "B"}, note(1, "B"))
    tape.get(ONE, starred(1, "B"))
    assert tape.learned().verdict("put_notes_by_id") == "served"


@pytest.mark.parametrize(("status", "verdict"), [(404, "served"), (200, "contradicted")])
def test_a_delete_that_follows_an_unmodelled_write_is_checked(status, verdict):
    tape = started(plain(1))
    tape.act(f"{ONE}/star")
    tape.delete(ONE)
    tape.get(ONE, starred(1), status)
    assert tape.learned().verdict(DELETE) == verdict


def test_so_is_a_create_in_a_collection_of_unknown_entities():
    tape = started(plain(1))
    tape.act(f"{NOTES}/99/star")
    tape.post(NOTES, {"title": "A"}, plain(2, "A"))
    tape.get(f"{NOTES}/2", starred(2, "A"))
    assert tape.learned().verdict(CREATE) == "contradicted"


@pytest.mark.parametrize(("title", "verdict"), [("A", "served"), ("Wrong", "contradicted")])
def test_a_list_checks_what_a_later_write_sent_to_an_unknown_entity(title, verdict):
    tape = started(plain(1))
    tape.act(f"{ONE}/star")
    tape.patch(ONE, {"title": "A"}, starred(1, "A"))
    tape.get(NOTES, [starred(1, title)])
    assert tape.learned().verdict(PATCH) == verdict


def test_a_list_blames_only_the_writes_that_no_unmodelled_one_followed():
    tape = started(plain(1), plain(2))
    tape.patch(ONE, {"title": "A"}, plain(1, "A"))
    tape.act(f"{ONE}/star")
    tape.delete(f"{NOTES}/2")
    tape.get(NOTES, [starred(1, "Other"), plain(2)])
    learned = tape.learned()
    assert (learned.verdict(PATCH), learned.verdict(DELETE)) == ("unconfirmed", "contradicted")


def test_a_list_with_a_write_that_an_unmodelled_one_followed_is_not_checked_again():
    tape = started(plain(1))
    tape.patch(ONE, {"title": "A"}, plain(1, "A"))
    tape.act(f"{ONE}/star")
    tape.get(NOTES, [starred(1, "A")])
    tape.post(NOTES, {"title": "B"}, plain(2, "B"))
    tape.get(NOTES, [starred(1, "A"), plain(2, "B")])
    assert tape.learned().verdict(CREATE) == "unconfirmed"


@pytest.mark.parametrize(
    ("path", "verdict"),
    [
        (TEAM, "unconfirmed"),
        ("/api/teams/7", "unconfirmed"),
        ("/api/teams", "unconfirmed"),
        ("/api/teams/8/notes", "served"),
        ("/api/teams/8", "served"),
        ("/api/teams/7/members", "served"),
    ],
)
def test_at_or_above_a_collection_nothing_under_the_path_is_checked_again(path, verdict):
    tape = started(path=TEAM)
    tape.put(path, {"reset": True})
    create(tape, {"title": "Note 3"}, note(3), TEAM)
    tape.get(TEAM, [note(1), note(2), note(3)])
    assert tape.learned().verdict("post_teams_notes") == verdict


def test_an_unmodelled_write_may_explain_a_document():
    tape = Tape()
    tape.get("/api/settings", {"a": 1, "b": 1})
    tape.patch("/api/settings", {"a": 2})
    tape.act("/api/settings/reset")
    tape.get("/api/settings", {"a": 0, "b": 0})
    assert tape.learned().verdict("patch_settings") == "unconfirmed"
    tape.patch("/api/settings", {"a": 3})
    tape.get("/api/settings", {"a": 3, "b": 0})
    assert tape.learned().verdict("patch_settings") == "served"


def test_but_not_what_a_later_write_set_in_it():
    tape = Tape()
    tape.get("/api/settings", {"a": 1, "b": 1})
    tape.act("/api/settings/reset")
    tape.patch("/api/settings", {"a": 2})
    tape.get("/api/settings", {"a": 0, "b": 0})
    assert tape.learned().verdict("patch_settings") == "contradicted"


def test_a_write_below_another_types_item_excuses_nothing():
    assert patch_then("/api/users/1/star", starred(1, "A")) == "contradicted"


def test_a_sent_clock_may_be_shown_in_another_spelling_after_an_unmodelled_write():
    tape = started(note(1, due="2030-01-01T00:00:00Z"))
    tape.patch(ONE, {"due": "2031-01-01T00:00:00Z"}, note(1, due="2031-01-01T00:00:00Z"))
    tape.act(f"{ONE}/star")
    tape.get(ONE, note(1, due="2031-01-01T00:00:00+00:00"))
    assert tape.learned().verdict(PATCH) == "served"


@pytest.mark.parametrize("overwritten", [True, False])
def test_an_unknown_entity_confirms_no_write_that_left_nothing_to_see(overwritten):
    tape = started(plain(1))
    tape.patch(ONE, {"title": "A" if overwritten else "Note 1"}, plain(1, "A" if overwritten else None))
    if overwritten:
        tape.put(ONE, {"title": "B"}, plain(1, "B"))
    tape.act(f"{ONE}/star")
    tape.get(ONE, starred(1, "B" if overwritten else None))
    assert tape.learned().verdict(PATCH) == "unconfirmed"


@pytest.mark.parametrize(("listed", "verdict"), [([1, 50], "served"), ([1, 2, 50], "contradicted")])
def test_a_collection_of_unknown_entities_may_gain_one_but_not_keep_a_deleted_one(listed, verdict):
    tape = started()
    tape.act(f"{NOTES}/99/copy")
    tape.delete(f"{NOTES}/2")
    tape.get(NOTES, [note(id) for id in listed])
    assert tape.learned().verdict(DELETE) == verdict


def test_the_read_that_a_write_to_an_unknown_entity_was_learned_from_does_not_confirm_it():
    tape = started(plain(1))
    tape.act(f"{ONE}/star")
    tape.patch(ONE, {"title": "A"})
    tape.get(ONE, starred(1, "A"))
    assert tape.learned().verdict(PATCH) == "unconfirmed"


def test_a_list_blames_a_tool_by_its_latest_call():
    tape = started(plain(1), plain(2))
    tape.patch(ONE, {"title": "A"}, plain(1, "A"))
    tape.act(f"{ONE}/star")
    tape.patch(f"{NOTES}/2", {"title": "B"}, plain(2, "B"))
    tape.get(NOTES, [starred(1, "A"), plain(2, "Wrong")])
    assert tape.learned().verdict(PATCH) == "contradicted"
