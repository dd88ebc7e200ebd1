"""Which item reads are checked, and how they are compared."""

import pytest

from tests.support.notes import CREATE, DELETE, NOTES, PATCH, note, started
from tests.support.tape import NOT_FOUND, Raw, Tape

ONE = f"{NOTES}/1"


@pytest.mark.parametrize(
    ("reply", "status", "verdict"),
    [
        (NOT_FOUND, 400, "served"),
        (NOT_FOUND, 404, "served"),
        (Raw("<h1>Gone</h1>", "text/html"), 410, "served"),
        (None, 200, "served"),
        (NOT_FOUND, 403, "unconfirmed"),
        (NOT_FOUND, 500, "unconfirmed"),
        (Raw(None), 200, "unconfirmed"),
        (note(1), 200, "contradicted"),
        ({}, 200, "contradicted"),
    ],
)
def test_what_counts_as_absent(reply, status, verdict):
    tape = started()
    tape.delete(ONE)
    tape.get(ONE, reply, status)
    assert tape.learned().verdict(DELETE) == verdict


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ({"n": 1, "data": {"title": "A", "id": 1}}, "served"),
        ({"data": note(1, "A"), "n": 2}, "contradicted"),
        ({"data": note(1, "A"), "n": True}, "contradicted"),
        ({"n": 1}, "contradicted"),
    ],
)
def test_the_whole_response_is_compared(reply, verdict):
    tape = Tape()
    tape.get(ONE, {"data": note(1), "n": 1})
    tape.patch(ONE, {"title": "A"}, note(1, "A"))
    tape.get(ONE, reply)
    assert tape.learned().verdict(PATCH) == verdict


def test_a_read_that_serving_would_refuse_fails():
    tape = started(note(1, body="a"))
    tape.post(NOTES, {"title": "Note 2"}, note(2))
    tape.get(f"{NOTES}/2", note(2, body=""))
    assert tape.learned().verdict(CREATE) == "contradicted"


@pytest.mark.parametrize(
    ("held", "spelled", "named"),
    [
        (["n%201", "n 1"], "n%201", "n 1"),
        (["n%201", "n 1"], "n%25201", "n%201"),
        (["n%201"], "n%201", "n%201"),
    ],
)
def test_an_id_is_percent_decoded_once_and_then_taken_as_written(held, spelled, named):
    tape = started(note("n-0"), *map(note, held))
    tape.patch(f"{NOTES}/{spelled}", {"title": "A"}, note(named, "A"))
    tape.get(f"{NOTES}/{spelled}", note(named, "A"))
    assert tape.learned().verdict(PATCH) == "served"
    assert tape.twin().request("GET", f"{NOTES}/{spelled}").body == note(named)


def test_a_collection_is_found_under_another_spelling():
    tape = started(path="/api/orgs/%61cme1/notes")
    tape.get("/api/orgs", [{"name": "acme1"}])
    tape.delete("/api/orgs/acme1/notes/1")
    tape.gone("/api/orgs/acme1/notes/1")
    assert tape.learned().verdict("delete_orgs_notes_by_id") == "served"


@pytest.mark.parametrize("path", [ONE, NOTES])
@pytest.mark.parametrize(("starts", "lasts", "title"), [(22, 1, "Note 1"), (22, 1, "A"), (15, 10, "A")])
def test_a_read_that_overlaps_a_write_checks_nothing(path, starts, lasts, title):
    tape = started(note(1))
    tape.put(ONE, {"title": "B"}, note(1, "B"), at=12)
    tape.patch(ONE, {"title": "A"}, note(1, "A"), at=20, lasts=5)
    tape.get(path, note(1, title) if path == ONE else [note(1, title)], at=starts, lasts=lasts)
    learned = tape.learned()
    assert (learned.verdict(PATCH), learned.verdict("put_notes_by_id")) == ("unconfirmed", "unconfirmed")


def test_a_write_to_another_entity_does_not_hide_an_item_read():
    tape = started()
    tape.patch(ONE, {"title": "A"}, note(1, "A"))
    tape.delete(f"{NOTES}/2", lasts=60)
    tape.get(ONE, note(1, "A"))
    assert tape.learned().verdict(PATCH) == "served"


def test_an_overlap_is_found_under_any_spelling_of_the_id():
    tape = started(note("n-0"), note("n%201"))
    tape.patch(f"{NOTES}/n%25201", {"title": "A"}, note("n%201", "A"), lasts=15)
    tape.get(f"{NOTES}/n%201", note("n%201"))
    assert tape.learned().verdict(PATCH) == "unconfirmed"


def test_a_projected_read_is_checked_if_it_shows_every_required_field_or_an_absence():
    tape = started()
    tape.patch(ONE, {"title": "A"}, note(1, "A"))
    tape.get(f"{ONE}?fields=id,title", note(1, "A"))
    tape.delete(ONE)
    tape.gone(f"{ONE}?fields=id")
    learned = tape.learned()
    assert (learned.verdict(PATCH), learned.verdict(DELETE)) == ("served", "served")


def test_a_volatile_field_excuses_no_member_of_the_envelope():
    tape = Tape()
    for views in (1, 2):
        tape.get(ONE, {"data": note(1, views=views), "meta": {"views": 0}})
    tape.patch(ONE, {"title": "A"}, note(1, "A"))
    tape.get(ONE, {"data": note(1, "A", views=3), "meta": {"views": 1}})
    assert tape.learned().verdict(PATCH) == "contradicted"
