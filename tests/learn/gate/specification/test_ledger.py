"""Attribution: which writes a read confirms or contradicts."""

import pytest

from tests.support.notes import CREATE, DELETE, NOTES, PATCH, PUT, note, started, update
from tests.support.tape import Tape

ONE = f"{NOTES}/1"


def verdicts(tape, *tools):
    learned = tape.learned()
    return [learned.verdict(tool) for tool in tools]


@pytest.mark.parametrize(("shown", "verdict"), [("B", "served"), ("Wrong", "contradicted")])
def test_one_read_speaks_of_every_write_since_the_last_check(shown, verdict):
    tape = started()
    tape.post(NOTES, {"title": "A"}, note(3, "A"))
    tape.patch(f"{NOTES}/3", {"title": "B"}, note(3, "B"))
    tape.get(f"{NOTES}/3", note(3, shown))
    assert verdicts(tape, CREATE, PATCH) == [verdict, verdict]


def test_and_of_none_before_it():
    tape = started()
    update(tape, {"title": "A"}, note(1, "A"))
    tape.delete(ONE)
    tape.get(ONE, note(1, "A"))
    assert verdicts(tape, PATCH, DELETE) == ["served", "contradicted"]


@pytest.mark.parametrize(("shown", "verdict"), [("B", "served"), ("Wrong", "contradicted")])
@pytest.mark.parametrize("listed", [False, True])
def test_an_overwritten_update_is_neither_confirmed_nor_blamed(shown, verdict, listed):
    tape = started(note(1))
    tape.patch(ONE, {"title": "A"}, note(1, "A"))
    tape.put(ONE, {"title": "B"}, note(1, "B"))
    tape.get(NOTES, [note(1, shown)]) if listed else tape.get(ONE, note(1, shown))
    assert verdicts(tape, PATCH, PUT) == ["unconfirmed", verdict]


def test_an_increment_adds_to_its_field_and_erases_nothing():
    tape = started(note(1, version=1))
    tape.patch(ONE, {"title": "A"}, note(1, "A", version=2))
    tape.put(ONE, {"title": "B"}, note(1, "B", version=3))
    tape.get(ONE, note(1, "B", version=3))
    assert verdicts(tape, PATCH, PUT) == ["served", "served"]


def test_fields_match_by_whole_name():
    tape = started(note(1, **{"a": 1, "a/b": 1}))
    tape.patch(ONE, {"a/b": 5}, note(1, **{"a": 1, "a/b": 5}))
    update(tape, {"a": 5}, note(1, **{"a": 5, "a/b": 5}), "PUT")
    assert verdicts(tape, PATCH, PUT) == ["served", "served"]


def test_a_delete_erases_the_whole_entity():
    tape = started()
    tape.post(NOTES, {"title": "A"}, note(3, "A"))
    tape.patch(f"{NOTES}/3", {"title": "B"}, note(3, "B"))
    tape.delete(f"{NOTES}/3")
    tape.get(NOTES, [note(1), note(2)])
    assert verdicts(tape, CREATE, PATCH, DELETE) == ["unconfirmed", "unconfirmed", "served"]


def test_a_create_erases_a_delete():
    tape = started()
    tape.delete(ONE)
    tape.post(NOTES, note(1, "Back"), note(1, "Back"))
    tape.get(ONE, note(1, "Back"))
    assert verdicts(tape, CREATE, DELETE) == ["served", "unconfirmed"]


def test_a_call_that_the_plan_does_not_explain_leaves_its_outcome_and_erases_the_rest():
    tape = started(note(1, state="open"))
    tape.put(ONE, {"state": "shut"}, note(1, state="shut"))
    tape.patch(f"{NOTES}/2", {"title": "A"}, note(2, "A", state="open"))
    tape.patch(ONE, {"title": 5}, note(1, 5, state="shut"))
    tape.get(ONE, note(1, 5, state="shut"))
    assert verdicts(tape, PUT, PATCH) == ["unconfirmed", "unconfirmed"]


def test_a_read_that_shows_none_of_an_update_leaves_it_for_a_later_one():
    tape = Tape()
    tape.get(NOTES, [note(1)])
    tape.get(ONE, note(1, body="a"))
    tape.patch(ONE, {"body": "b"}, note(1, body="b"))
    tape.get(NOTES, [note(1)])
    assert verdicts(tape, PATCH) == ["unconfirmed"]
    later = tape.get(ONE, note(1, body="b"))
    assert tape.learned().checks(PATCH) == [later]


def test_an_update_that_changed_nothing_or_only_a_volatile_field_is_not_confirmed():
    tape = started(note(1, views=1))
    tape.get(ONE, note(1, views=2))
    update(tape, {"title": "Note 1", "views": 0}, note(1, views=0))
    assert verdicts(tape, PATCH) == ["unconfirmed"]


def test_the_read_that_a_write_was_learned_from_still_contradicts_the_others():
    tape = started(note(1, state="open"))
    tape.put(ONE, {"state": "shut"}, note(1, state="shut"))
    tape.post(NOTES, {"title": "Note 2"})
    listed = tape.get(NOTES, [note(1, state="open"), note(2, state="open")])
    learned = tape.learned()
    assert (learned.writes[PUT]["contradicted_by"], learned.verdict(CREATE)) == (listed, "unconfirmed")


def test_a_side_effect_falls_on_writes_to_related_paths_only():
    tape = started(note(1, comments=0), note(2, comments=0))
    tape.get(f"{ONE}/comments", [{"id": 5, "text": "a"}])
    tape.post(f"{ONE}/comments", {"text": "b"}, {"id": 6, "text": "b"})
    tape.get(f"{ONE}/comments", [{"id": 5, "text": "a"}, {"id": 6, "text": "b"}])
    update(tape, {"title": "A"}, note(2, "A", comments=0))
    tape.get(ONE, note(1, comments=1))
    assert verdicts(tape, "post_notes_comments", PATCH) == ["side-effect", "served"]


def test_and_only_on_writes_since_the_last_check():
    tape = started()
    tape.post(NOTES, {"title": "Note 3"}, note(3))
    tape.get(f"{NOTES}/3", note(3))
    tape.get(ONE, note(1))
    tape.get(ONE, note(1, "Changed by someone else"))
    assert verdicts(tape, CREATE) == ["served"]


def test_after_a_failed_item_check_the_copy_takes_what_was_read():
    tape = started(note(1, state="open"), note(2, state="open"))
    tape.put(ONE, {"state": "shut"}, note(1, state="shut"))
    tape.get(ONE, note(1, state="locked"))
    tape.put(f"{NOTES}/2", {"state": "shut"}, note(2, state="shut"))
    tape.gone(f"{NOTES}/2")
    tape.post(NOTES, {"title": "Note 3"}, note(3, state="open"))
    tape.get(NOTES, [note(1, state="locked"), note(3, state="open")])
    assert verdicts(tape, PUT, CREATE) == ["contradicted", "served"]


def test_a_list_that_failed_is_not_checked_again():
    tape = started()
    tape.delete(ONE)
    tape.get(NOTES, [note(1), note(2)])
    tape.post(NOTES, {"title": "Note 3"}, note(3))
    tape.get(NOTES, [note(1), note(2), note(3)])
    assert verdicts(tape, DELETE, CREATE) == ["contradicted", "unconfirmed"]


def test_the_copy_loses_the_fields_that_a_read_shows_to_be_gone():
    tape = started(note(1, body="a"))
    tape.act(f"{ONE}/clear")
    tape.get(ONE, note(1))
    tape.patch(ONE, {"title": "A"}, note(1, "A"))
    tape.get(NOTES, [note(1, "A")])
    assert verdicts(tape, PATCH) == ["served"]


def test_later_reads_are_compared_with_the_outcome_of_such_a_call():
    tape = started(note(1, state="open"), note(2, state="open"))
    tape.patch(f"{NOTES}/2", {"title": "A"}, note(2, "A", state="open"))
    tape.patch(ONE, {"title": 5}, note(1, 5, state="open"))
    update(tape, {"state": "shut"}, note(1, 5, state="shut"), "PUT")
    assert verdicts(tape, PUT) == ["served"]


def test_a_field_that_was_sent_unchanged_is_part_of_the_effect():
    tape = started()
    tape.patch(ONE, {"title": "Note 1"}, note(1))
    tape.get(ONE, note(1, "Other"))
    assert verdicts(tape, PATCH) == ["contradicted"]


def test_an_update_of_an_entity_that_was_then_deleted_is_not_blamed():
    tape = started()
    tape.patch(ONE, {"title": "A"}, note(1, "A"))
    tape.delete(ONE)
    tape.get(ONE, note(1, "A"))
    assert verdicts(tape, PATCH, DELETE) == ["unconfirmed", "contradicted"]


def test_a_list_that_shows_none_of_an_update_leaves_it_for_a_later_list():
    tape = started()
    tape.get(f"{NOTES}?tag=a", [note(2)])
    tape.patch(ONE, {"title": "A"}, note(1, "A"))
    tape.get(f"{NOTES}?tag=a", [note(2)])
    later = tape.get(NOTES, [note(1, "A"), note(2)])
    assert tape.learned().checks(PATCH) == [later]
