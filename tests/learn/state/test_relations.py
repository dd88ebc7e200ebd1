"""What a write does to other entities."""

import pytest
from msgspec.structs import replace

import rea
from rea.model.state import Link
from tests.support.collections import Collection, column, is_convention, notes, read, refusal, row
from tests.support.tape import Tape

OLD = "2024-01-01T00:00:00Z"


def boards_with_notes(first, second):
    """Board 21 has two notes, and board 22 has one."""
    boards = Collection(
        {"id": 21, "name": "Garden"} | first, {"id": 22, "name": "Office"} | second, path="/api/boards"
    )
    rows = row(1, board_id=21), row(2, board_id=21), row(3, board_id=22)
    return boards, Collection(*rows, tape=boards.tape)


def test_a_counter_follows_creates_moves_and_deletes():
    boards, app = boards_with_notes({"note_count": 2}, {"note_count": 1})
    app.create({"title": "Fourth", "board_id": 21}, row(4, "Fourth", board_id=21))
    boards.change(21, note_count=3)
    boards.look()
    app.update(4, {"title": "Renamed"})
    app.delete(4)
    boards.change(21, note_count=2)
    boards.look()
    twin = app.twin()
    twin.request("POST", "/api/notes", {"title": "New", "board_id": 22})
    assert column(twin, "/api/boards", "note_count") == [2, 2]
    twin.request("PATCH", "/api/notes/1", {"board_id": 22})
    assert column(twin, "/api/boards", "note_count") == [1, 3]
    twin.request("DELETE", "/api/notes/2")
    assert column(twin, "/api/boards", "note_count") == [0, 3]


def test_a_number_that_only_equals_a_count_is_no_counter():
    boards, app = boards_with_notes({"floor": 2}, {"floor": 1})
    app.create({"title": "Fourth", "board_id": 21}, row(4, "Fourth", board_id=21))
    twin = boards.twin()
    twin.request("POST", "/api/notes", {"title": "New", "board_id": 22})
    assert column(twin, "/api/boards", "floor") == [2, 1]


def test_a_parents_clock_moves_with_a_write_to_its_child():
    boards, app = boards_with_notes({"updated_at": OLD}, {"updated_at": OLD})
    boards.change(21, updated_at=app.tape.now())
    app.create({"title": "Fourth", "board_id": 21}, row(4, "Fourth", board_id=21))
    boards.look()
    twin = app.twin()
    twin.request("POST", "/api/notes", {"title": "New", "board_id": 22})
    assert [moment[:7] for moment in column(twin, "/api/boards", "updated_at")] == ["2024-01", "2025-03"]


def test_an_inverse_list_follows_its_holders():
    boards, app = boards_with_notes({"notes": [1, 2]}, {"notes": [3]})
    app.create({"title": "Fourth", "board_id": 21}, row(4, "Fourth", board_id=21))
    boards.change(21, notes=[1, 2, 4])
    boards.look()
    twin = app.twin()
    twin.request("POST", "/api/notes", {"title": "New", "board_id": 22})
    assert column(twin, "/api/boards", "notes") == [[1, 2], [3, 4]]


def test_a_delete_takes_the_entities_below_it():
    boards = Collection({"id": 21, "name": "Garden"}, {"id": 22, "name": "Office"}, path="/api/boards")
    Collection(row(1), row(2), path="/api/boards/21/notes", tape=boards.tape)
    Collection(row(3), path="/api/boards/22/notes", tape=boards.tape)
    boards.delete(21)
    twin = boards.twin()
    assert is_convention(twin.request("DELETE", "/api/boards/22"))
    assert twin.request("GET", "/api/boards/22/notes/3").status == 404
    assert [entity["id"] for entity in twin.state()["rea_state"]["entities"]] == ["21", "1", "2"]


def test_a_delete_takes_the_entities_that_refer_to_it_where_the_recording_did():
    boards, app = boards_with_notes({}, {})
    boards.delete(22)
    del app.rows[3]
    app.look()
    twin = app.twin()
    twin.request("DELETE", "/api/boards/21")
    assert column(twin, "/api/notes") == [3]


def test_a_soft_delete_keeps_the_entity():
    app = notes(status="live")
    app.tape.delete("/api/notes/1", app.change(1, status="trash"))
    app.look()
    twin = app.twin()
    twin.request("DELETE", "/api/notes/2")
    assert read(twin, "/api/notes/2") == row(2, status="trash")


def test_two_types_draw_from_one_sequence():
    pages = Collection({"id": 2, "name": "About"}, {"id": 9, "name": "Contact"}, path="/api/pages")
    app = Collection(row(1), row(3), tape=pages.tape)
    app.create({"title": "Tenth"}, row(10, "Tenth"))
    pages.create({"name": "Imprint"}, {"id": 11, "name": "Imprint"})
    twin = app.twin()
    calls = [("/api/pages", {"name": "A"}), ("/api/notes", {"title": "B"}), ("/api/pages", {"name": "C"})]
    assert [twin.request("POST", *call).body["id"] for call in calls] == [10, 11, 12]


def test_a_copy_that_was_seen_to_keep_its_values_does_not_follow():
    ada, bob = {"id": 21, "name": "Ada Byron"}, {"id": 22, "name": "Bob Stone"}
    users = Collection(ada, bob, path="/api/users")
    app = Collection(row(1, user=ada), row(2, user=bob), tape=users.tape)
    users.update(21, {"name": "Ada King"})
    app.look()
    twin = app.twin()
    twin.request("PATCH", "/api/users/22", {"name": "Bob Hill"})
    assert column(twin, "/api/notes", "user") == [ada, bob]


def test_a_count_that_was_seen_to_stand_still_is_no_counter():
    boards, app = boards_with_notes({"max_notes": 2}, {"max_notes": 1})
    app.create({"title": "Fourth", "board_id": 21}, row(4, "Fourth", board_id=21))
    boards.look()
    twin = app.twin()
    twin.request("POST", "/api/notes", {"title": "New", "board_id": 22})
    assert column(twin, "/api/boards", "max_notes") == [2, 1]


def test_entities_that_were_seen_to_outlive_their_parent_stay():
    boards = Collection({"id": 21, "name": "Garden"}, {"id": 22, "name": "Office"}, path="/api/boards")
    below = Collection(row(1), row(2), path="/api/boards/21/notes", tape=boards.tape)
    Collection(row(3), path="/api/boards/22/notes", tape=boards.tape)
    boards.delete(21)
    below.look()
    assert refusal(boards.twin(), "DELETE", "/api/boards/22") == "withheld"


def test_entities_that_always_name_a_parent_are_assumed_to_go_with_it():
    boards, app = boards_with_notes({}, {})
    boards.create({"name": "Attic"}, {"id": 23, "name": "Attic"})
    boards.delete(23)
    twin = app.twin()
    twin.request("POST", "/api/boards", {"name": "Cellar"})
    assert not is_convention(twin.request("DELETE", "/api/boards/23"))
    assert is_convention(twin.request("DELETE", "/api/boards/22"))
    assert column(twin, "/api/notes", "board_id") == [21, 21]


@pytest.mark.parametrize(("other", "left"), [(None, {"category_id": None}), (21, {})])
def test_a_reference_to_a_deleted_category_is_cleared_if_it_may_be_blank_and_otherwise_unknown(other, left):
    kinds = Collection(*({"id": id, "name": f"Kind {id}"} for id in (21, 22, 23)), path="/api/categories")
    app = Collection(row(1, category_id=22), row(2, category_id=other), tape=kinds.tape)
    kinds.delete(23)
    twin = app.twin()
    twin.request("DELETE", "/api/categories/22")
    answer = twin.request("GET", "/api/notes/1")
    assert answer.body == row(1, **left)
    assert answer.state["assumed" if left else "unknown"] == ["/category_id"]


def test_a_sum_follows_the_amounts():
    boards = Collection({"id": 21, "total_cost": 12.5}, {"id": 22, "total_cost": 0.1}, path="/api/boards")
    rows = row(1, board_id=21, cost=10), row(2, board_id=21, cost=2.5), row(3, board_id=22, cost=0.1)
    app = Collection(*rows, tape=boards.tape)
    app.update(1, {"cost": 20})
    boards.change(21, total_cost=22.5)
    boards.look()
    twin = app.twin()
    twin.request("PATCH", "/api/notes/3", {"cost": 0.3})
    assert column(twin, "/api/boards", "total_cost") == [12.5, 0.3]


def test_a_field_is_no_reference_to_a_type_that_is_named_for_another():
    tape = Tape()
    tape.get("/api/ticket_statuses", [{"id": 1, "name": "New"}, {"id": 2, "name": "Done"}])
    tape.get("/api/tickets", [{"id": 7, "status": 1}, {"id": 8, "status": 2}])
    tape.get("/api/teams", [{"id": 3, "status": 1}, {"id": 4, "status": 1}])
    assert [(link.holder, link.field) for link in tape.model("all").links] == [("/api/tickets", "status")]


def test_a_parent_embeds_its_new_child():
    tape = Tape()
    items = {id: row(id, basket_id=basket) for id, basket in ((11, 1), (12, 2), (13, 1))}

    def basket(id):
        held = [{"id": one["id"], "title": one["title"]} for one in items.values() if one["basket_id"] == id]
        return {"id": id, "name": f"Basket {id}", "items": held}

    def look():
        tape.get("/api/baskets", [basket(1), basket(2)])
        tape.get("/api/items", list(items.values()))

    look()
    for id, at in ((14, 1), (15, 2)):
        items[id] = row(id, basket_id=at)
        tape.post("/api/items", {"title": items[id]["title"], "basket_id": at}, items[id])
        look()
    twin = tape.twin("all")
    twin.request("POST", "/api/items", {"title": "Other", "basket_id": 2})
    assert read(twin, "/api/baskets")[1]["items"] == [row(12), row(14, "Other")]


def test_a_copy_that_holds_itself_is_not_followed_for_ever():
    def person(id, name, partner):
        return {"id": id, "name": name, "partner": partner}

    ada, omar = person(1, "Ada Byron", None), person(2, "Omar Haddad", None)
    app = Collection(ada | {"partner": omar}, omar | {"partner": ada}, person(3, "Kenji Sato", None))
    app.update(3, {"name": "Kenji Ito"})
    model = app.tape.model("all")
    links = (Link("/api/notes", "/api/notes", "id", "partner", member="id", copied=("name", "partner")),)
    twin = rea.Environment(replace(model, links=links))
    twin.request("PATCH", "/api/notes/1", {"name": "Ada King"})
    assert read(twin, "/api/notes/2")["partner"]["name"] == "Ada King"


def test_a_count_may_be_named_after_the_flag_that_it_counts():
    books = Collection(*({"id": id, "ship_it_count": n} for id, n in ((1, 2), (2, 1))), path="/api/books")
    flags = ((1, 1, True), (2, 1, True), (3, 1, False), (4, 2, True))
    app = Collection(*(row(id, book_id=book, ship_it=flag) for id, book, flag in flags), tape=books.tape)
    app.delete(1)
    books.change(1, ship_it_count=1)
    books.look()
    twin = app.twin()
    twin.request("DELETE", "/api/notes/4")
    assert read(twin, "/api/books/2")["ship_it_count"] == 0
