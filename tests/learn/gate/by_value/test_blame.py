"""Which write a difference is put down to, and what is unknown after that write."""

import pytest

import rea
from tests.support.collections import Collection, notes, read, refusal, row, unknown
from tests.support.tape import Tape

NOTES = "/api/notes"


def unknown_at(twin, target):
    return unknown(twin.request("GET", target))


def boards_and_notes():
    boards = Collection(
        *({"id": id, "name": f"Board {id}", "heat": 7} for id in (21, 22)), path="/api/boards"
    )
    return boards, Collection(*(row(id, board_id=21) for id in (1, 2, 3)), tape=boards.tape)


def test_a_change_to_an_entity_that_the_call_named_is_unknown_for_the_one_that_a_call_names():
    boards, app = boards_and_notes()
    app.create({"title": "Fourth", "board_id": 21}, row(4, "Fourth", board_id=21))
    boards.change(21, heat=9041)
    boards.look()
    twin = app.twin()
    assert not unknown_at(twin, "/api/boards")
    twin.request("POST", NOTES, {"title": "New", "board_id": 22})
    assert unknown_at(twin, "/api/boards") == ["/1/heat"]
    twin.reset()
    assert not unknown_at(twin, "/api/boards")


def test_a_change_to_an_entity_that_the_call_did_not_name_is_unknown_for_all():
    boards, app = boards_and_notes()
    app.update(1, {"title": "Renamed"})
    boards.change(22, heat=9041)
    boards.look()
    twin = app.twin()
    twin.request("PATCH", f"{NOTES}/2", {"title": "New"})
    assert unknown_at(twin, "/api/boards") == ["/*/heat"]


@pytest.mark.parametrize("is_cleared", [True, False])
def test_a_suspect_that_did_the_same_alone_excuses_another_that_was_seen_not_to(is_cleared):
    boards, app = boards_and_notes()
    if is_cleared:
        app.update(3, {"title": "Harmless"})
        boards.look()
    app.create({"title": "Fourth", "board_id": 21}, row(4, "Fourth", board_id=21))
    boards.change(21, heat=9041)
    boards.look()
    app.create({"title": "Fifth", "board_id": 21}, row(5, "Fifth", board_id=21))
    app.update(1, {"title": "Renamed"})
    boards.change(21, heat=377)
    boards.look()
    twin = app.twin()
    twin.request("PATCH", f"{NOTES}/2", {"title": "New"})
    assert unknown_at(twin, "/api/boards") == ([] if is_cleared else ["/0/heat"])


def test_a_change_after_an_unmodelled_write_is_put_down_to_that():
    boards, app = boards_and_notes()
    app.update(1, {"title": "Renamed"})
    app.tape.act("/api/recalculate")
    boards.change(21, heat=9041)
    boards.look()
    twin = app.twin()
    twin.request("PATCH", f"{NOTES}/2", {"title": "New"})
    assert not unknown_at(twin, "/api/boards")


def test_only_the_nested_member_that_changed_is_unknown():
    app = notes(stats={"words": 10, "lang": "en", "pages": 1})
    for id, words in ((1, 4113), (2, 977)):
        app.update(
            id,
            {"title": f"New {'ab'[id - 1]}"},
            {"title": f"New {'ab'[id - 1]}", "stats": {"words": words, "lang": "en", "pages": 1}},
        )
    answer = app.twin().request("PATCH", f"{NOTES}/3", {"title": "Other"})
    assert (answer.body["stats"], unknown(answer)) == ({"lang": "en", "pages": 1}, ["/stats/words"])


def summarised():
    tape = Tape()
    tape.get(NOTES, [row(1, "The wh~"), row(2, "Anothe~")])
    tape.get(f"{NOTES}/1", row(1, "The whole title"))
    tape.get(f"{NOTES}/2", row(2, "Another title"))
    tape.patch(f"{NOTES}/1", {"title": "Quite a new one"}, row(1, "Quite a new one"))
    tape.get(f"{NOTES}/1", row(1, "Quite a new one"))
    tape.get(NOTES, [row(1, "Quite ~"), row(2, "Anothe~")])
    return tape.twin("all")


def test_a_form_that_only_the_list_has_is_unknown_only_there_and_in_a_loaded_state():
    twin = summarised()
    twin.request("PATCH", f"{NOTES}/2", {"title": "Something else"})
    twin.load_state(twin.state())
    assert read(twin, f"{NOTES}/2") == row(2, "Something else")
    assert (read(twin, NOTES), unknown_at(twin, NOTES)) == ([row(1, "The wh~"), {"id": 2}], ["/1/title"])


def with_a_log():
    """Each update adds an entry to another collection."""
    app = notes()
    log = Collection({"id": 51, "text": "began"}, path="/api/events", tape=app.tape)
    app.update(1, {"title": "Renamed"})
    log.rows[52] = {"id": 52, "text": "renamed"}
    log.look()
    return app.twin()


def test_a_list_that_a_write_adds_to_is_refused_after_it_and_so_is_an_id_that_may_be_new():
    twin = with_a_log()
    assert read(twin, "/api/events")[0]["id"] == 51
    twin.request("PATCH", f"{NOTES}/2", {"title": "New"})
    assert refusal(twin, "GET", "/api/events") == refusal(twin, "GET", "/api/events/77") == "unknown_value"
    assert read(twin, "/api/events/51")["text"] == "began"


def test_the_state_document_and_forks_keep_which_answers_are_unknown():
    twin = with_a_log()
    twin.request("PATCH", f"{NOTES}/2", {"title": "New"})
    loaded = rea.Environment(twin.model)
    loaded.load_state(twin.state())
    assert loaded.state()["rea_state"]["unknown"] == {"get_events": [""]}
    assert refusal(loaded, "GET", "/api/events") == refusal(twin.fork(), "GET", "/api/events")


def test_a_count_of_a_list_is_no_missing_row():
    app = notes()
    app.tape.get(f"{NOTES}/count", 3)
    app.create({"title": "Fourth"}, row(4, "Fourth"))
    app.tape.get(f"{NOTES}/count", 4)
    twin = app.twin()
    twin.request("POST", NOTES, {"title": "New"})
    assert read(twin, f"{NOTES}/count") == 4


def test_a_time_in_words_is_unknown_from_the_start():
    app = Collection(row(1, edited="5 minutes ago"), row(2, edited="2 days ago"))
    app.create({"title": "Third"}, row(3, "Third", edited="0 seconds ago"))
    twin = app.twin()
    twin.request("POST", NOTES, {"title": "New"})
    assert unknown_at(twin, NOTES) == ["/*/edited"]
