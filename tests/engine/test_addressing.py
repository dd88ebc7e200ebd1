"""One collection under several spellings."""

import pytest

from tests.support.notes import create, note
from tests.support.tape import Tape

TYPE = "/api/orgs/{org_id}/notes"
PLAIN, ESCAPED, ESCAPED_TOO = "acme1", "%61cme1", "a%63me1"


def path(spelling):
    return f"/api/orgs/{spelling}/notes"


def twin_holding(held):
    tape = Tape()
    tape.get("/api/orgs", [{"name": PLAIN}, {"name": "home"}])
    tape.get(path("home"), [note(1, org="home")])
    tape.get(f"{path('home')}/1", note(1, org="home"))
    for spelling, ids in held.items():
        tape.get(path(spelling), [note(id, org=PLAIN) for id in ids])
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
