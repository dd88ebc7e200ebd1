"""Recordings with many writes in quick succession, as exploring makes them."""

import pytest

import rea
from tests.support.collections import Collection, column, notes, read, refusal, row, unknown
from tests.support.tape import Tape


def club(inactive=None):
    """Members, and bills that each name the one who paid, in words that the path runs together."""
    members = Collection(
        *({"id": id, "name": f"Member {id}", "active": id != inactive} for id in range(1, 7)),
        path="/api/clubmembers",
    )
    bills = (row(id, club_member=member) for id, member in ((1, 2), (2, 1), (3, 1)))
    Collection(*bills, path="/api/bills", tape=members.tape).delete(3)
    return members


def test_a_delete_that_spares_an_entity_in_use_is_served_for_the_others():
    members = club()
    members.delete(6)
    members.tape.delete("/api/clubmembers/1")
    members.change(1, active=False)
    members.look()
    twin = members.twin()
    assert twin.request("DELETE", "/api/clubmembers/3").status == 204
    assert column(twin, "/api/clubmembers") == [1, 2, 4, 5, 6]
    assert refusal(twin, "DELETE", "/api/clubmembers/2") == "conflict"


def test_a_delete_that_crashes_for_an_entity_in_use_does_so_for_each_that_is():
    members = club()
    members.delete(6)
    members.tape.delete("/api/clubmembers/1", {"error": "Server error"}, 500)
    assert refusal(members.twin(), "DELETE", "/api/clubmembers/2") == "conflict"  # One may be chance.
    members.tape.delete("/api/clubmembers/2", {"error": "Server error"}, 500)
    twin = members.twin()
    assert twin.request("DELETE", "/api/clubmembers/3").status == 204
    assert twin.request("DELETE", "/api/clubmembers/2").status == 500
    twin.request("DELETE", "/api/bills/1")
    assert twin.request("DELETE", "/api/clubmembers/2").status == 204


def test_a_member_is_stored_as_sent_though_nothing_explains_its_field_in_other_calls():
    app = notes(shelf="A")
    app.update(1, {"title": "Tea", "shelf": "B"}, method="PUT")
    app.update(2, {"title": "Jam", "shelf": "C"}, method="PUT")
    app.update(3, {"title": "Oil"}, {"title": "Oil", "shelf": "Q7"}, method="PUT")
    twin = app.twin()
    assert twin.request("PUT", "/api/notes/1", {"title": "Rye", "shelf": "D"}).body["shelf"] == "D"
    assert unknown(twin.request("PUT", "/api/notes/1", {"title": "Rye"})) == ["/shelf"]


def test_an_id_that_is_given_again_under_another_parent_names_the_newer_entity():
    tape, cards = Tape(), [row(id, f"Card {id}") for id in range(11, 16)]
    Collection(row(1), row(2), path="/api/boards", tape=tape)
    tape.get("/api/boards/1/cards", cards)
    tape.get("/api/boards/2/cards", [])
    for card in cards:
        tape.get(f"/api/cards/{card['id']}", card)
    for board, title, is_listed in ((1, "Tea", False), (2, "Jam", True)):
        tape.post(f"/api/boards/{board}/cards", {"title": title}, row(16, title))
        tape.get("/api/cards/16", row(16, title))
        if is_listed:
            tape.get(f"/api/boards/{board}/cards", [row(16, title)])
        tape.delete("/api/cards/16")
        tape.gone("/api/cards/16")
    twin = tape.twin("all")
    twin.request("POST", "/api/boards/1/cards", {"title": "Oil"})
    assert read(twin, "/api/cards/16") == row(16, "Oil")


def test_the_one_list_that_differs_is_learned_from_among_many_repeats(tmp_path):
    rows, recordings = [row(1, "Apples"), row(2, "Bread"), row(3, "Cheese")], []
    for turn in range(4):
        tape = Tape()
        for _ in range(20):
            tape.get("/api/notes", rows)
        if turn == 1:
            tape.post("/api/notes", {"title": "Beans"}, row(4, "Beans"))
            tape.get("/api/notes", [rows[0], row(4, "Beans"), *rows[1:]])
        recordings.append(tmp_path / f"{turn}.har")
        recordings[-1].write_bytes(tape.har())
    twin = rea.load(recordings)
    twin.request("POST", "/api/notes", {"title": "Butter"})
    assert column(twin, "/api/notes", "title") == ["Apples", "Bread", "Butter", "Cheese"]


def test_a_write_is_blamed_until_it_is_cleared_though_another_is_known_to_change_the_same():
    tape = Tape()
    Collection(row(1, balance=10), row(2, balance=3), path="/api/trips", tape=tape)
    bills = Collection(row(5), row(6), row(7), path="/api/trips/1/bills", tape=tape)
    bills.delete(7)
    tape.get("/api/trips/1", row(1, balance=47))
    bills.create({"title": "Tea"}, row(8, "Tea"))
    bills.delete(6)
    tape.get("/api/trips/2", row(2, balance=3))
    tape.get("/api/trips/1", row(1, balance=81))
    twin = bills.twin()
    twin.request("POST", bills.path, {"title": "Jam"})
    assert unknown(twin.request("GET", "/api/trips/1")) == ["/balance"]


def test_deleting_a_parent_leaves_the_entities_that_name_a_namesake_of_its_child():
    tape, lanes = Tape(), [{"name": "todo", "color": "red"}, {"name": "done", "color": "blue"}]
    boards = Collection(row(1), row(2), row(3), path="/api/boards", tape=tape)
    for board in boards.rows:
        tape.get(f"/api/boards/{board}/lanes", lanes)
    tape.get("/api/boards/1/lanes/todo", lanes[0])
    cards = Collection(
        row(11, "Tea", board_id=1, lane="todo"),
        row(12, "Jam", board_id=2, lane="done"),
        path="/api/cards",
        tape=tape,
    )
    boards.delete(3)
    cards.look()
    twin = boards.twin()
    twin.request("DELETE", "/api/boards/3")
    assert column(twin, "/api/cards") == [11, 12]


def test_a_flag_that_a_write_clears_is_learned_though_a_later_read_sets_it_again():
    tape, rows = Tape(), [{"id": id, "subject": f"Letter {id}", "seen": id == 1} for id in (1, 2, 3)]

    def look(*opened):
        tape.get("/api/letters", rows)
        for id in opened:
            tape.get(f"/api/letters/{id}", {"id": id, "subject": f"Letter {id}"})
            rows[id - 1] = rows[id - 1] | {"seen": True}
            tape.get("/api/search?q=Letter", rows)

    look(2)
    for id, seen in ((1, False), (3, True), (2, False)):
        tape.patch(f"/api/letters/{id}", {"seen": seen})
        rows[id - 1] = rows[id - 1] | {"seen": seen}
        look(id)
    twin = tape.twin("all")
    twin.request("PATCH", "/api/letters/1", {"seen": False})
    assert [row.get("seen") for row in twin.request("GET", "/api/letters").body] == [False] * 3


def test_a_value_that_lacks_the_usual_separator_is_malformed_and_not_unheard_of():
    app = Collection(*(row(id, tag=("team=mail", "site=bern")[id % 2]) for id in range(1, 6)))
    app.create({"title": "Tea", "tag": "team=mail"}, row(6, "Tea", tag="team=mail"))
    app.tape.post(app.path, {"title": "Jam", "tag": "urgent"}, {"tag": "It has no delimiter."}, 400)
    twin = app.twin()
    assert twin.request("POST", app.path, {"title": "Oil", "tag": "host=db1"}).status == 201
    assert twin.request("POST", app.path, {"title": "Rye", "tag": "later"}).status == 400


def test_a_name_that_is_refused_for_another_reason_need_not_have_the_usual_separator():
    app = Collection(*(row(id, name) for id, name in enumerate(("a.txt", "plan.md", "logo.png"), 1)))
    app.create({"title": "todo.txt"}, row(4, "todo.txt"))
    app.tape.post(app.path, {"title": "CON"}, {"title": ["This name is reserved."]}, 400)
    assert app.twin().request("POST", app.path, {"title": "Makefile"}).status == 201


def test_a_delete_that_removes_only_what_is_already_in_the_bin_is_not_served_as_a_removal():
    members = club(inactive=6)
    members.delete(6)
    members.tape.delete("/api/clubmembers/1")
    members.change(1, active=False)
    members.look()
    assert refusal(members.twin(), "DELETE", "/api/clubmembers/3") == "withheld"


@pytest.mark.parametrize(("error", "status"), [("Note does not exist", 400), ("Bad checksum", 204)])
def test_a_missing_entity_is_deleted_as_a_deleted_one_was_unless_an_error_says_otherwise(error, status):
    app = notes()
    app.delete(3)
    app.tape.delete("/api/notes/3")
    app.tape.delete("/api/notes/999", {"error": error}, 400)
    assert app.twin().request("DELETE", "/api/notes/777").status == status


def test_a_choice_of_fields_is_learned_though_one_call_asked_for_a_field_that_there_is_not():
    app = notes(shelf="A", pages=7)
    app.tape.get(
        "/api/notes?fields=title", [{"id": id, "title": one["title"]} for id, one in app.rows.items()]
    )
    app.tape.get("/api/notes?fields=all", [{"id": id} for id in app.rows])
    assert read(app.twin(), "/api/notes?fields=pages") == [{"id": id, "pages": 7} for id in app.rows]
