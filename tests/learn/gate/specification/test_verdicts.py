"""Each verdict, and which one stands when several apply."""

import pytest

from tests.support.notes import CREATE, DELETE, NOTES, PATCH, create, note, started, update
from tests.support.tape import Tape


def test_a_served_plan_lists_the_reads_that_confirm_it():
    tape = started()
    item = create(tape, {"title": "Note 3"}, note(3))
    listed = tape.get(NOTES, [note(1), note(2), note(3)])
    tape.get(f"{NOTES}/3", note(3))
    plan = tape.learned().writes[CREATE]
    assert (plan["served"], plan["checked_record_ordinals"], plan["contradicted_by"]) == (
        True,
        [item, listed],
        None,
    )


def test_a_write_that_no_read_follows_is_unconfirmed():
    tape = started()
    tape.post(NOTES, {"title": "Note 3"}, note(3))
    tape.get(f"{NOTES}/2", note(2))
    assert tape.learned().verdict(CREATE) == "unconfirmed"


def test_one_contradiction_outweighs_any_confirmation_and_the_first_is_named():
    tape = started()
    create(tape, {"title": "Note 3"}, note(3))
    first = tape.get(NOTES, [note(1), note(2)])
    tape.post(NOTES, {"title": "Note 4"}, note(4))
    tape.gone(f"{NOTES}/4")
    plan = tape.learned().writes[CREATE]
    assert (plan["reason"], plan["contradicted_by"]) == ("contradicted", first)


def with_a_comment_that_changes():
    tape = started()
    tape.get(f"{NOTES}/1/comments", [{"id": 5, "about": "Note 1"}])
    tape.patch(f"{NOTES}/1", {"title": "New"}, note(1, "New"))
    tape.get(f"{NOTES}/1/comments", [{"id": 5, "about": "New"}])
    return tape


@pytest.mark.parametrize(
    ("shown", "verdict"), [(None, "side-effect"), ("New", "side-effect"), ("Old", "contradicted")]
)
def test_a_side_effect_ranks_between_a_contradiction_and_no_confirmation(shown, verdict):
    tape = with_a_comment_that_changes()
    if shown:
        tape.get(f"{NOTES}/1", note(1, shown))
    assert tape.learned().verdict(PATCH) == verdict


def test_a_build_reason_comes_first():
    tape = started(note(1, rank=1))
    tape.post(NOTES, {"title": "Note 2"}, note(2, rank=2))
    tape.gone(f"{NOTES}/2")
    tape.post(NOTES, {"title": "Note 3"}, note(3, rank=9))
    assert tape.learned().verdict(CREATE) == "unexplained-change"


@pytest.mark.parametrize(("read", "verdict"), [(True, "incomplete-entities"), (False, "unconfirmed")])
def test_an_answer_with_fields_that_no_initial_entity_holds(read, verdict):
    tape = started()
    tape.delete(f"{NOTES}/1", note(1, draft="raw"))
    if read:
        tape.gone(f"{NOTES}/1")
    assert tape.learned().verdict(DELETE) == verdict


def test_an_update_can_be_incomplete_too():
    tape = started()
    tape.patch(f"{NOTES}/1", {"title": "New"}, note(1, "New", draft="raw"))
    tape.get(f"{NOTES}/1", note(1, "New"))
    assert tape.learned().verdict(PATCH) == "incomplete-entities"


def test_one_complete_entity_is_enough():
    tape = Tape()
    tape.get(NOTES, [note(1), note(2)])
    tape.get(f"{NOTES}/1", note(1, body="a"))
    update(tape, {"title": "New"}, note(1, "New", body="a"))
    assert tape.learned().verdict(PATCH) == "served"


def test_a_recording_without_times_is_judged_in_record_order():
    tape = started(timed=False)
    create(tape, {"title": "Note 3"}, note(3))
    assert tape.twin().request("POST", NOTES, {"title": "Mine"}).body == note(3, "Mine")
