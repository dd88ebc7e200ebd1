"""Applications that do not answer 404 for an entity that is not there."""

import pytest

from tests.support.collections import notes, read, row


@pytest.mark.parametrize("status", [200, 401, 403, 500])
def test_a_message_for_an_unknown_id_is_the_answer_for_any_other(status):
    recorded = notes()
    recorded.tape.get("/api/notes/999", {"status": "error", "message": "No note 999"}, status)
    twin = recorded.twin()
    answer = twin.request("GET", "/api/notes/77")
    assert (answer.status, answer.body) == (status, {"status": "error", "message": "No note 77"})
    assert read(twin, "/api/notes/2") == row(2)


def test_a_fault_in_reading_a_known_entity_is_no_absence():
    recorded = notes()
    recorded.tape.get("/api/notes/2", {"message": "Try again"}, 500)
    assert read(recorded.twin(), "/api/notes/2") == row(2)
