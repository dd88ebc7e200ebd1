"""Where a new entity is listed, and when the gate revises that."""

import pytest

from tests.support.notes import CREATE, LIST, NOTES, create, note, started
from tests.support.tape import Tape, ids


def notes(order):
    return [note(id) for id in order]


def by(field, order):
    return {"sorted_by": field, "order": order}


@pytest.mark.parametrize(
    ("initial", "later", "insert", "served"),
    [
        ([1, 2], [1, 2, 9], by("id", "ascending"), [1, 2, 3]),
        ([2, 1], [9, 2, 1], by("id", "descending"), [3, 2, 1]),
        ([1, 2], [9, 1, 2], "first", [3, 1, 2]),
        ([2, 1], [2, 1, 9], "last", [2, 1, 3]),
        ([1, 2], None, "last", [1, 2, 3]),
        ([1], None, "last", [1, 2]),
        ([2, 1], None, by("id", "descending"), [3, 2, 1]),
    ],
)
def test_the_first_rule_that_fits_the_initial_and_the_later_list(initial, later, insert, served):
    tape = started(*notes(initial))
    create(tape, {"title": "Note 9"}, note(9))
    if later:
        tape.get(NOTES, notes(later))
    assert tape.learned().writes[CREATE]["insert"] == insert
    twin = tape.twin()
    twin.request("POST", NOTES, {"title": "Mine"})
    assert ids(twin.call(LIST)) == served


def test_sorted_by_a_clock():
    held = [note(id, at=f"2024-01-0{day}T00:00:00Z") for id, day in ((1, 9), (3, 5), (2, 1))]
    tape = started(*held)
    made = note(4, at=tape.now())
    tape.post(NOTES, {"title": "Note 4"}, made)
    tape.get(NOTES, [made, *held])
    assert tape.learned().writes[CREATE]["insert"] == by("at", "descending")


def test_a_position_that_no_rule_gives_contradicts_the_create():
    tape = started()
    tape.post(NOTES, {"title": "Note 9"}, note(9))
    tape.get(NOTES, notes([1, 9, 2]))
    assert tape.learned().verdict(CREATE) == "contradicted"


def test_a_list_revises_a_rule_that_only_an_item_read_confirmed():
    tape = started(note(1))
    create(tape, {"title": "Note 8"}, note(8))
    tape.post(NOTES, {"title": "Note 5"}, note(5))
    tape.get(NOTES, notes([5, 8, 1]))
    learned = tape.learned()
    assert (learned.verdict(CREATE), learned.writes[CREATE]["insert"]) == ("served", "first")


def test_but_not_one_that_an_earlier_list_relied_on():
    tape = started(note(1))
    tape.post(NOTES, {"title": "Note 8"}, note(8))
    tape.get(NOTES, notes([8, 1]))
    tape.post(NOTES, {"title": "Note 5"}, note(5))
    tape.get(NOTES, notes([5, 8, 1]))
    assert tape.learned().verdict(CREATE) == "contradicted"


def test_only_the_whole_lists_of_its_own_type_have_a_say():
    tape = Tape()
    tape.get("/api/users", notes([5, 7, 6]))
    tape.get("/api/teams/1/notes", notes([2, 1]))
    tape.get("/api/teams/2/notes?tag=a", notes([3, 4]))
    tape.post("/api/teams/1/notes", {"title": "Note 9"}, note(9))
    tape.get("/api/teams/1/notes?sort=id", notes([1, 2, 9]))
    tape.get("/api/teams/1/notes", notes([9, 2, 1]))
    assert tape.learned().writes["post_teams_notes"]["insert"] == by("id", "descending")


def test_a_list_of_the_new_entity_alone_is_no_evidence():
    tape = Tape()
    tape.get("/api/teams/1/notes", notes([1]))
    tape.get("/api/teams/2/notes", [])
    tape.post("/api/teams/2/notes", {"title": "Note 9"}, note(9))
    tape.get("/api/teams/2/notes", notes([9]))
    assert tape.learned().writes["post_teams_notes"]["insert"] == "last"


def test_the_identity_is_tried_before_a_clock():
    held = [note(id, at=f"2024-01-0{id}T00:00:00Z") for id in (1, 2)]
    tape = started(*held)
    made = note(3, at=tape.now())
    tape.post(NOTES, {"title": "Note 3"}, made)
    tape.get(NOTES, [*held, made])
    assert tape.learned().writes[CREATE]["insert"] == by("id", "ascending")


def test_a_later_list_shows_the_position_though_the_gate_does_not_check_it():
    tape = started()
    create(tape, {"title": "Note 9"}, note(9))
    tape.put(NOTES, {"seen": True})
    tape.get(NOTES, notes([9, 1, 2]))
    assert tape.learned().writes[CREATE]["insert"] == "first"
