"""One entity from many reads."""

import pytest

from tests.support.notes import ITEM, LIST, NOTES, create, note, started, update
from tests.support.tape import Tape

OLD = "2024-01-01T10:00:00Z"


def test_item_values_win_and_a_differing_view_keeps_its_own():
    tape = Tape()
    tape.get(f"{NOTES}/1", note(1, "The whole title", body="text"))
    tape.get(NOTES, [note(1, "The…", rank=3)])
    assert tape.learned().result["entities"] == [
        {
            "type": NOTES,
            "collection": NOTES,
            "id": "1",
            "fields": note(1, "The whole title", body="text", rank=3),
            "view_fields": {LIST: {"title": "The…"}},
            "record_ordinals": [0, 1],
        }
    ]
    twin = tape.twin()
    assert twin.call(LIST).body == [note(1, "The…", rank=3)]
    assert twin.call(ITEM, {"id": 1}).body == note(1, "The whole title", body="text")


def test_one_id_in_two_collections_is_two_entities():
    tape = Tape()
    tape.get("/api/teams/1/notes", [note(1, "Ours")])
    tape.get("/api/teams/2/notes", [note(1, "Theirs")])
    titles = {place: entity["fields"]["title"] for place, entity in tape.learned().entities.items()}
    assert titles == {"/api/teams/1/notes/1": "Ours", "/api/teams/2/notes/1": "Theirs"}


def test_a_written_value_replaces_what_a_view_kept():
    tape = Tape()
    tape.get(NOTES, [note(1, "The…")])
    tape.get(f"{NOTES}/1", note(1, "The whole title"))
    update(tape, {"title": "Short"}, note(1, "Short"))
    twin = tape.twin()
    twin.request("PATCH", f"{NOTES}/1", {"title": "New"})
    assert twin.call(LIST).body == [note(1, "New")]


def list_formats(*pairs):
    """From pairs of what the item read and the list showed."""
    tape = Tape()
    tape.get(NOTES, [note(id, at=listed) for id, (_, listed) in enumerate(pairs, 1)])
    for id, (stored, _) in enumerate(pairs, 1):
        tape.get(f"{NOTES}/{id}", note(id, at=stored))
    learned = tape.learned()
    assert learned.views[ITEM]["clock_formats"] == {}
    return learned.views[LIST]["clock_formats"]


@pytest.mark.parametrize("listed", ["2024-01-01T10:00:00+00:00", "2024-01-01 10:00:00.000Z", 1704103200])
def test_a_view_names_its_own_spelling_of_a_clock(listed):
    assert list_formats((OLD, listed), (None, None)).keys() == {"at"}


@pytest.mark.parametrize(
    "second",
    [OLD, "2024-01-01 10:00:00Z", "2020-05-05 10:00:00Z"],
    ids=["stored", "two ways", "another instant"],
)
def test_a_view_that_is_not_consistent_names_no_spelling(second):
    assert list_formats((OLD, "2024-01-01T10:00:00+00:00"), (OLD, second)) == {}


def test_a_value_that_the_view_never_recorded_takes_its_spelling():
    tape = Tape()
    tape.get(NOTES, [note(1, at="2024-01-01 12:00:00.000+02:00")])
    tape.get(f"{NOTES}/1", note(1, at=OLD))
    create(tape, {"title": "New"}, note(2, "New", at=tape.now()))
    twin = tape.twin()
    assert twin.request("POST", NOTES, {"title": "Mine"}).body["at"] == "2025-03-01T12:00:32Z"
    assert twin.call(LIST).body[1]["at"] == "2025-03-01 14:00:32.000+02:00"
    state = twin.state()
    state["rea_state"]["entities"][1]["fields"]["at"] = "2025-01-01T23:30:00.123456Z"
    twin.load_state(state)
    assert twin.call(LIST).body[1]["at"] == "2025-01-02 01:30:00.123456+02:00"


def test_the_latest_recording_of_a_line_is_the_one_kept():
    tape = started()
    tape.get(NOTES, [note(1), note(3)])
    assert tape.twin().call(LIST).body == [note(1), note(3)]


@pytest.mark.parametrize("query", ["sort=-id", "orderBy=title"])
def test_a_sorted_list_does_not_set_the_order(query):
    tape = Tape()
    tape.get(f"{NOTES}?limit=9", [note(1), note(2)])
    tape.get(f"{NOTES}?{query}", [note(2), note(1)])
    assert tape.twin().call(LIST).state["membership"] == "all"


def test_an_entity_that_was_last_seen_absent_is_not_held():
    tape = started()
    tape.gone(f"{NOTES}/2")
    learned = tape.learned()
    assert (list(learned.entities), learned.shape(LIST)) == ([f"{NOTES}/1"], "list-differs")


def test_a_line_that_omits_a_field_does_not_erase_what_another_showed():
    tape = started(note(1, rank=3))
    tape.get(f"{NOTES}/1", note(1))
    tape.get(f"{NOTES}?brief=1", [note(1)])
    assert tape.learned().entities[f"{NOTES}/1"]["fields"] == note(1, rank=3)


def test_a_view_that_only_shows_another_instant_names_no_spelling():
    assert list_formats((OLD, "2020-05-05 10:00:00Z")) == {}
