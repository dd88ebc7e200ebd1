"""A list under an entity, which the recording only ever showed empty."""

import pytest

from tests.support.notes import CREATE, NOTES, create, note, started
from tests.support.tape import refused

HOOKS = "get_notes_hooks"


def recording(shown):
    tape = started()
    for id in 3, 4:
        create(tape, {"title": f"Note {id}"}, note(id))
        tape.get(f"{NOTES}/{id}/hooks", shown(id))
    return tape


def new_note(twin):
    return [twin.call(CREATE, {"body": {"title": "New"}}).body["id"] for _ in range(3)][-1]


def test_it_is_assumed_empty_for_a_new_entity_and_for_no_other():
    twin = recording(lambda _: {"hooks": [], "total": 0}).twin("all")
    answer = twin.call(HOOKS, {"note_id": new_note(twin)})
    assert (answer.body, answer.state["assumed"]) == ({"hooks": [], "total": 0}, [""])
    assert refused(twin, HOOKS, note_id=2).code == "not_recorded"


@pytest.mark.parametrize(
    "shown",
    [lambda id: {"hooks": [], "self": f"{NOTES}/{id}/hooks"}, lambda id: [{"on": "save"}] if id == 4 else []],
    ids=["it names its entity", "it once had a row"],
)
def test_an_answer_that_may_be_particular_to_an_entity_is_not_lent(shown):
    twin = recording(shown).twin("all")
    assert refused(twin, HOOKS, note_id=new_note(twin)).code == "not_recorded"
