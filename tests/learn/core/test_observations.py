"""Where a written entity is seen, and how the write answers."""

import pytest

from tests.support.notes import CREATE, DELETE, NOTES, PATCH, note, started
from tests.support.tape import NOTHING, Raw

MADE = note(3, "New")


@pytest.mark.parametrize(
    ("shape", "kind"),
    [
        (lambda n: n, "entity"),
        (lambda n: {"note": n, "ok": True}, "entity"),
        (lambda n: [n], "entity"),
        (lambda n: n["id"], "identity"),
        (lambda n: {"id": n["id"], "message": "created"}, "identity"),
        (lambda n: {"noteId": n["id"]}, "identity"),
        (lambda n: {"noteId": str(n["id"])}, "identity"),
        (lambda n: {"status": "created"}, "recorded"),
        (lambda n: NOTHING, "empty"),
    ],
)
def test_a_create_answers_in_the_recorded_shape(shape, kind):
    tape = started()
    tape.post(NOTES, {"title": "New"}, shape(MADE), 202, headers={"Location": f"{NOTES}/3"})
    tape.get(NOTES, [note(1), note(2), MADE])
    tape.get(f"{NOTES}/3", MADE)
    assert tape.learned().writes[CREATE]["response"] == kind
    twin = tape.twin()
    twin.request("POST", NOTES, {"title": "Third"})
    answer = twin.request("POST", NOTES, {"title": "Fourth"})
    expected = ("", None) if kind == "empty" else ("application/json", shape(note(4, "Fourth")))
    assert (answer.status, answer.content_type, answer.body) == (202, *expected)
    assert answer.headers == {"location": f"{NOTES}/4"}


def test_a_response_shows_only_its_recorded_fields():
    tape = started(note(1, body="a"), note(2, body="b"))
    tape.patch(f"{NOTES}/1", {"title": "New"}, note(1, "New"))
    tape.get(f"{NOTES}/1", note(1, "New", body="a"))
    assert tape.twin().request("PATCH", f"{NOTES}/2", {"title": "Mine"}).body == note(2, "Mine")


def test_a_response_that_is_not_json_is_repeated_as_it_was():
    tape = started()
    tape.delete(f"{NOTES}/1", Raw("Deleted", "text/plain"))
    tape.gone(f"{NOTES}/1")
    answer = tape.twin().call(DELETE, {"id": 2})
    assert (answer.content_type, answer.body) == ("text/plain", "Deleted")


def test_a_delete_renders_the_entity_that_it_removed():
    tape = started()
    tape.delete(f"{NOTES}/1", {"deleted": note(1)})
    tape.gone(f"{NOTES}/1")
    assert tape.twin().call(DELETE, {"id": 2}).body == {"deleted": note(2)}


@pytest.mark.parametrize(
    ("reply", "listed"),
    [
        (NOTHING, None),
        (NOTHING, [note(1), note(2)]),
        (NOTHING, [note(1), note(2), MADE, note(4)]),
        ({"id": 7}, [note(1), note(2), MADE]),
        ({"noteId": 7}, [note(1), note(2), MADE]),
        (7, [note(1), note(2), MADE]),
    ],
)
def test_a_create_that_nothing_shows(reply, listed):
    tape = started()
    tape.post(NOTES, {"title": "New"}, reply)
    if listed:
        tape.get(NOTES, listed)
    assert tape.learned().verdict(CREATE) == "no-observation"


def test_an_update_is_observed_in_an_item_read_only():
    tape = started()
    tape.patch(f"{NOTES}/1", {"title": "New"})
    tape.get(NOTES, [note(1, "New"), note(2)])
    assert tape.learned().verdict(PATCH) == "no-observation"
    tape.get(f"{NOTES}/1", note(1, "New"))
    assert tape.learned().verdict(PATCH) == "served"


@pytest.mark.parametrize(
    ("method", "path", "tool"), [("POST", NOTES, CREATE), ("PATCH", f"{NOTES}/2", PATCH)]
)
def test_the_read_that_a_write_was_learned_from_does_not_confirm_it(method, path, tool):
    tape, stored = started(), note(3 if tool == CREATE else 2, "New")
    tape.call(method, path, {"title": "New"}, {"id": 3} if tool == CREATE else NOTHING)
    tape.get(f"{NOTES}/{stored['id']}", stored)
    assert tape.learned().verdict(tool) == "unconfirmed"
    again = tape.get(f"{NOTES}/{stored['id']}", stored)
    assert tape.learned().checks(tool) == [again]


def test_a_read_that_began_before_the_write_ended_is_no_observation():
    tape = started()
    tape.patch(f"{NOTES}/1", {"title": "New"}, lasts=15)
    tape.get(f"{NOTES}/1", note(1))
    assert tape.learned().verdict(PATCH) == "no-observation"


@pytest.mark.parametrize("text", [None, '{"id": 1, "title": "New", "x": 0.12345678901234567890}'])
def test_a_response_that_cannot_be_rebuilt(text):
    tape = started()
    tape.patch(f"{NOTES}/1", {"title": "New"}, Raw(text))
    tape.get(f"{NOTES}/1", note(1, "New"))
    tape.get(NOTES, [note(1, "New"), note(2)])
    assert tape.learned().verdict(PATCH) == "body-unusable"


@pytest.mark.parametrize(
    ("ref", "verdict"), [("fixed", "served"), ("7d444840-9dc0-41d1-b245-5ffdce74fad2", "unconfirmed")]
)
def test_a_later_create_that_only_names_its_id_is_replayed_unless_it_has_random_fields(ref, verdict):
    tape = started(note(1, ref=None))
    tape.post(NOTES, {"title": "New"}, {"id": 2})
    tape.get(f"{NOTES}/2", note(2, "New", ref=ref))
    tape.post(NOTES, {"title": "Unseen"}, {"id": 8})
    tape.delete(f"{NOTES}/8")
    tape.gone(f"{NOTES}/8")
    assert tape.learned().verdict(DELETE) == verdict


def test_a_create_with_the_clients_id_is_observed_through_a_read_of_that_id():
    tape = started()
    tape.post(NOTES, MADE)
    tape.get(f"{NOTES}/3", MADE)
    tape.get(f"{NOTES}/3", MADE)
    assert tape.learned().verdict(CREATE) == "served"


def test_a_list_that_ran_during_a_create_does_not_say_what_it_made():
    tape = started()
    tape.post(NOTES, {"title": "New"}, lasts=15)
    tape.get(NOTES, [note(1), note(2), MADE])
    tape.get(f"{NOTES}/3", MADE)
    assert tape.learned().verdict(CREATE) == "no-observation"


def test_a_read_after_the_next_write_to_the_entity_is_none_either():
    tape = started()
    tape.patch(f"{NOTES}/1", {"title": "A"})
    tape.put(f"{NOTES}/1", {"title": "B"})
    tape.get(f"{NOTES}/1", note(1, "B"))
    assert tape.learned().verdict(PATCH) == "no-observation"


def test_a_number_in_the_response_that_names_an_old_entity_is_not_the_new_id():
    tape = started()
    tape.post(NOTES, {"title": "New"}, {"affected": 1, "ok": True})
    tape.get(NOTES, [note(1), note(2), MADE])
    tape.get(f"{NOTES}/3", MADE)
    assert tape.twin().request("POST", NOTES, {"title": "Mine"}).body == {"affected": 1, "ok": True}


def test_a_list_after_two_blind_creates_is_not_taken_for_the_first_ones():
    tape = started()
    tape.post(NOTES, {"title": "Dropped"})
    tape.post(NOTES, {"title": "New"})
    tape.get(NOTES, [note(1), note(2), MADE])
    assert tape.learned().verdict(CREATE) == "no-observation"


def test_an_array_of_several_does_not_carry_the_entity():
    tape = started()
    tape.patch(f"{NOTES}/1", {"title": "New"}, [note(1, "New"), note(2)])
    assert tape.learned().verdict(PATCH) == "no-observation"
