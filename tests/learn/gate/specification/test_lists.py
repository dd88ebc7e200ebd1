"""Which list reads are checked, and against which line."""

import pytest

from tests.support.notes import CREATE, DELETE, NOTES, PATCH, note
from tests.support.tape import Raw, Tape

TWO = [note(1), note(2)]
THREE = [*TWO, note(3)]


def create_between(first, second, listed=THREE, held=TWO):
    tape = Tape()
    tape.get(f"{NOTES}?{first}", held)
    tape.post(NOTES, {"title": "Note 3"}, note(3))
    tape.get(f"{NOTES}?{second}", listed)
    return tape.learned().verdict(CREATE)


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        ("limit=9&page=1", "page=1&limit=9", "served"),
        ("limit=9", "limit=%39", "served"),
        ("limit=9", "", "served"),
        ("limit=2", "", "served"),
        ("limit=9&limit=9", "limit=9", "served"),
        ("limit=9&limit=8", "limit=9&limit=8", "unconfirmed"),
        ("limit=9", "limit=8", "unconfirmed"),
        ("", "tag=a", "unconfirmed"),
        ("tag=a", "", "unconfirmed"),
        ("tag=a", "tag=a", "contradicted"),
    ],
)
def test_a_read_is_checked_on_the_line_that_serving_would_choose(first, second, verdict):
    assert create_between(first, second) == verdict


@pytest.mark.parametrize(
    ("query", "verdict"),
    [
        ("limit=2", "unconfirmed"),
        ("_start=0&_end=2", "unconfirmed"),
        ("limit=0&size=2", "unconfirmed"),
        ("limit=9&size=2", "unconfirmed"),
        ("limit=0&_end=2", "unconfirmed"),
        ("limit=3", "contradicted"),
        ("limit=0", "contradicted"),
    ],
)
def test_a_page_checks_nothing_once_the_collection_outgrows_it(query, verdict):
    assert create_between(query, query, TWO) == verdict


def test_a_size_of_zero_that_listed_nothing_is_a_bound():
    tape = Tape()
    tape.get("/api/teams/1/notes", TWO)
    tape.get("/api/teams/2/notes?limit=0", [])
    tape.post("/api/teams/2/notes", {"title": "Note 3"}, note(3))
    tape.get("/api/teams/2/notes?limit=0", [])
    assert tape.learned().verdict("post_teams_notes") == "unconfirmed"


@pytest.mark.parametrize(
    ("later", "verdict"),
    [
        ({"items": THREE, "total": 3, "v": 1}, "served"),
        ({"items": THREE, "total": 2, "v": 1}, "contradicted"),
        ({"items": THREE, "total": 3, "v": 2}, "contradicted"),
        ({"error": "busy"}, "contradicted"),
    ],
)
def test_the_whole_response_is_compared(later, verdict):
    assert create_between("", "", later, {"items": TWO, "total": 2, "v": 1}) == verdict


def test_a_filtered_list_checks_its_recorded_members():
    tape = Tape()
    tape.get(f"{NOTES}?tag=a", TWO)
    tape.patch(f"{NOTES}/1", {"title": "A"}, note(1, "A"))
    tape.get(f"{NOTES}?tag=a", [note(1, "A"), note(2)])
    tape.delete(f"{NOTES}/1")
    tape.get(f"{NOTES}?tag=a", [note(2)])
    learned = tape.learned()
    assert (learned.verdict(PATCH), learned.verdict(DELETE)) == ("served", "contradicted")


def test_a_projected_list_that_leaves_out_a_required_field_checks_nothing():
    tape = Tape()
    tape.get(f"{NOTES}?fields=all", TWO)
    tape.patch(f"{NOTES}/1", {"title": "A"}, note(1, "A"))
    tape.get(f"{NOTES}?fields=all", [{"id": 1}, {"id": 2}])
    assert tape.learned().verdict(PATCH) == "unconfirmed"


@pytest.mark.parametrize("spelling", ["acme1", "%61cme1"])
def test_the_verbatim_spelling_of_a_path_is_preferred(spelling):
    held = {"%61cme1": [note(1)], "acme1": [note(2)]}
    tape = Tape()
    tape.get("/api/orgs", [{"name": "acme1"}])
    for name, notes in held.items():
        tape.get(f"/api/orgs/{name}/notes", notes)
    tape.post(f"/api/orgs/{spelling}/notes", {"title": "Note 3"}, note(3))
    tape.get(f"/api/orgs/{spelling}/notes", [*held[spelling], note(3)])
    assert tape.learned().verdict("post_orgs_notes") == "served"


@pytest.mark.parametrize(("reply", "status"), [({"error": "busy"}, 503), (Raw(None), 200)])
def test_a_read_that_failed_or_was_not_kept_checks_nothing(reply, status):
    tape = Tape()
    tape.get(NOTES, TWO)
    tape.delete(f"{NOTES}/1")
    tape.get(NOTES, reply, status)
    assert tape.learned().verdict(DELETE) == "unconfirmed"


def test_a_projected_list_that_shows_every_required_field_is_checked():
    tape = Tape()
    tape.get(f"{NOTES}?fields=all", TWO)
    tape.patch(f"{NOTES}/1", {"title": "A"}, note(1, "A"))
    tape.get(f"{NOTES}?fields=all", [note(1, "A"), note(2)])
    assert tape.learned().verdict(PATCH) == "served"


def test_lists_of_other_lengths_are_reported_by_their_lengths():
    tape = Tape()
    tape.get(NOTES, TWO)
    tape.delete(f"{NOTES}/1")
    tape.get(NOTES, TWO)
    [difference] = tape.model().plan[DELETE].contradiction.differences
    assert (difference.recorded, difference.served) == ("2 items", "1 item")


def test_a_list_confirms_no_update_of_an_entity_that_it_leaves_out():
    tape = Tape()
    tape.get(NOTES, TWO)
    tape.get(f"{NOTES}?tag=a", [note(2)])
    tape.patch(f"{NOTES}/1", {"title": "A"}, note(1, "A"))
    tape.get(f"{NOTES}?tag=a", [note(2)])
    assert tape.learned().verdict(PATCH) == "unconfirmed"


def test_a_listed_entity_that_is_not_held_does_not_relax():
    tape = Tape()
    tape.get(NOTES, [note(1, tags=["a"])])
    tape.delete(f"{NOTES}/1")
    tape.get(NOTES, [note(40)])
    assert "tags" in tape.learned().views["get_notes"]["required_fields"]


def test_a_volatile_field_of_a_listed_entity_is_not_compared():
    tape = Tape()
    for views in (1, 2):
        tape.get(NOTES, [note(1, views=views), note(2, views=0)])
    tape.delete(f"{NOTES}/2")
    tape.get(NOTES, [note(1, views=3)])
    assert tape.learned().verdict(DELETE) == "served"


def test_an_overlap_is_found_under_any_spelling_of_the_collection():
    tape = Tape()
    tape.get("/api/orgs/uid/%61cme1/notes", TWO)
    tape.delete("/api/orgs/uid/%2561cme1/notes/1", lasts=15)
    tape.get("/api/orgs/uid/%61cme1/notes", TWO)
    assert tape.learned().verdict("delete_orgs_uid_notes_by_id") == "unconfirmed"
