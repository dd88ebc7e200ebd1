"""What answers for an entity that the state does not hold."""

import pytest

from tests.support.notes import DELETE, ITEM, NOTES, PATCH, note, started, update
from tests.support.tape import refused


def recorded(*absences):
    """Each absence is a method, a status and a body."""
    tape = started()
    update(tape, {"title": "A"}, note(1, "A"))
    tape.delete(f"{NOTES}/2")
    tape.get(NOTES, [note(1, "A")])
    for method, status, reply in absences:
        tape.call(method, f"{NOTES}/9", reply=reply, status=status)
    return tape.twin()


@pytest.mark.parametrize(
    ("status", "reply"), [(400, {"e": 1}), (404, {"e": 1}), (410, {"e": 1}), (200, None)]
)
def test_a_read_answers_with_the_latest_recorded_absence(status, reply):
    twin = recorded(("GET", 404, {"e": 0}), ("GET", status, reply), ("GET", 403, {"e": 2}))
    twin.call(DELETE, {"id": 1})
    answer = twin.call(ITEM, {"id": 1})
    assert (answer.status, answer.body, answer.state["view"]) == (status, reply, "missing")


def test_with_none_recorded_each_call_is_refused():
    twin = recorded(("GET", 403, {}))
    for tool, more in ((ITEM, {}), (DELETE, {}), (PATCH, {"body": {"title": "B"}})):
        assert refused(twin, tool, id=8, **more).code == "entity_not_found"


def test_a_write_answers_with_its_own_absence_or_else_an_item_reads():
    twin = recorded(("DELETE", 404, "old"), ("DELETE", 410, "own"), ("GET", 404, "read"), ("GET", 200, None))
    before = twin.state()
    answers = twin.call(DELETE, {"id": 8}), twin.call(PATCH, {"id": 8, "body": {"title": "B"}})
    assert [(answer.status, answer.body) for answer in answers] == [(410, "own"), (404, "read")]
    assert twin.state() == before


def test_a_recorded_view_lends_no_absence():
    tape = started()
    del tape.entries[1]
    tape.delete(f"{NOTES}/2")
    tape.get(NOTES, [note(1)])
    tape.gone(f"{NOTES}/2")
    assert refused(tape.twin(), DELETE, id=8).code == "entity_not_found"


def test_nor_does_another_type():
    tape = started()
    tape.get("/api/users/1", {"id": 1})
    tape.gone("/api/users/2")
    tape.delete(f"{NOTES}/2")
    tape.get(NOTES, [note(1)])
    assert refused(tape.twin(), DELETE, id=8).code == "entity_not_found"
