"""One collection under several spellings."""

import pytest

from tests.support.notes import create, note
from tests.support.tape import Tape

TYPE = "/api/orgs/{org_id}/notes"
PLAIN, ESCAPED, ESCAPED_TOO = "acme1", "%61cme1", "a%63me1"


def path(spelling):
    return f"/api/orgs/{spelling}/notes"


def twin_holding(held, read=()):
    tape = Tape()
    tape.get("/api/orgs", [{"name": PLAIN}, {"name": "home"}])
    tape.get(path("home"), [note(1, org="home")])
    tape.get(f"{path('home')}/1", note(1, org="home"))
    for spelling, ids in held.items():
        tape.get(path(spelling), [note(id, org=PLAIN) for id in ids])
    for spelling in read:
        tape.get(f"{path(spelling)}/4", note(4, org=PLAIN))
    create(tape, {"title": "Note 9"}, note(9, org="home"), path("home"))
    tape.delete(f"{path('home')}/9")
    tape.gone(f"{path('home')}/9")
    return tape.twin()


def created_in(twin, spelling):
    answer = twin.call("post_orgs_notes", {"org_id": spelling, "body": {"title": "Mine"}})
    assert answer.body["org"] == PLAIN
    return answer.state["collection"]


def load(twin, spelling):
    entities = [{"type": TYPE, "collection": path(spelling), "id": "5", "fields": note(5)}]
    twin.load_state({"rea_state": {"version": 1, "entities": entities}})


@pytest.mark.parametrize("spelling", [PLAIN, ESCAPED])
def test_a_create_goes_to_the_verbatim_spelling(spelling):
    assert created_in(twin_holding({ESCAPED: [2], PLAIN: [3]}), spelling) == path(spelling)


@pytest.mark.parametrize("full", [ESCAPED, ESCAPED_TOO])
def test_of_two_that_fit_equally_the_one_with_entities_wins(full):
    assert created_in(twin_holding({ESCAPED: [], ESCAPED_TOO: []} | {full: [2]}), PLAIN) == path(full)


def test_a_spelling_outlives_its_last_entity():
    twin = twin_holding({})
    load(twin, ESCAPED)
    twin.call("delete_orgs_notes_by_id", {"org_id": PLAIN, "id": 5})
    assert created_in(twin, PLAIN) == path(ESCAPED)


@pytest.mark.parametrize("ids", [[], [2]], ids=["listed empty", "held"])
def test_a_load_keeps_the_recordings_spellings(ids):
    twin = twin_holding({ESCAPED: ids})
    load(twin, "home")
    assert created_in(twin, PLAIN) == path(ESCAPED)


@pytest.mark.parametrize("restart", ["reset", "load"])
def test_but_not_those_of_the_state_that_it_replaced(restart):
    twin = twin_holding({})
    load(twin, ESCAPED)
    twin.reset() if restart == "reset" else load(twin, "home")
    assert created_in(twin, PLAIN) == path(PLAIN)


def test_a_collection_that_was_listed_empty_keeps_its_spelling():
    assert created_in(twin_holding({ESCAPED: []}), PLAIN) == path(ESCAPED)


def test_a_load_keeps_a_spelling_that_only_an_item_read_showed():
    twin = twin_holding({}, read=[ESCAPED])
    load(twin, "home")
    assert created_in(twin, PLAIN) == path(ESCAPED)


@pytest.mark.parametrize(("id", "spelling"), [(2, PLAIN), (3, ESCAPED)])
def test_an_item_is_sought_under_the_verbatim_spelling_and_then_the_others(id, spelling):
    twin = twin_holding({ESCAPED: [2, 3], PLAIN: [2]})
    assert twin.call("get_orgs_notes_by_id", {"org_id": PLAIN, "id": id}).state["collection"] == path(
        spelling
    )


@pytest.mark.parametrize(("first", "second"), [(ESCAPED, ESCAPED_TOO), (ESCAPED_TOO, ESCAPED)])
def test_of_two_lists_that_fit_equally_the_first_recorded_answers(first, second):
    twin = twin_holding({first: [2], second: [3]})
    assert twin.call("get_orgs_notes", {"org_id": PLAIN}).state["collection"] == path(first)
