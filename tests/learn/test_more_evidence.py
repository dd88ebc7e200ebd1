"""Calls that an exploration adds to a recording, and that must not make its twin worse."""

from tests.support.collections import Collection, column, read, refusal, row, unknown

LABELS = {1: "urgent", 2: "bug", 3: "docs", 4: "art"}


def labels(*ids):
    return sorted(({"id": id, "name": LABELS[id]} for id in ids), key=lambda label: label["name"])


def test_adding_an_element_that_is_there_already_hides_no_addition_to_a_list_sorted_by_name():
    known = Collection(*labels(*LABELS), path="/api/labels")
    app = Collection(row(1, labels=labels(1)), row(2, labels=labels(2)), row(3, labels=[]), tape=known.tape)
    for id, sent, held in (1, [2, 3], (1, 2, 3)), (2, [2, 4], (2, 4)), (3, [1], (1,)):
        app.update(id, {"labels": sent}, {"labels": labels(*held)}, "POST", "/labels")
    twin = app.twin()
    twin.request("POST", "/api/notes/1/labels", {"labels": [4]})
    assert read(twin, "/api/notes/1")["labels"] == labels(1, 4)


def test_a_new_entity_may_hold_its_copies_in_the_order_of_their_names():
    known = Collection(*labels(*LABELS), path="/api/labels")
    app = Collection(row(1, labels=labels(1)), row(2, labels=labels(2)), tape=known.tape)
    for id, sent in (3, [1, 2]), (4, [2, 3]):
        app.create({"title": f"Note {id}", "labels": sent}, row(id, f"Note {id}", labels=labels(*sent)))
    made = app.twin().request("POST", "/api/notes", {"title": "New", "labels": [3, 4]})
    assert made.body["labels"] == labels(3, 4)


def test_a_second_sort_key_may_put_nulls_last():
    class Agenda(Collection):
        def look(self):
            rows = sorted(self.rows.values(), key=lambda one: (one["done"], one["due"] is None, one["due"]))
            self.tape.get(self.path, rows)

    dues = {1: "2027-01-12", 2: "2027-01-08", 3: "2026-12-18", 4: None, 5: "2027-01-05"}
    app = Agenda(*(row(id, done=id == 3, due=due) for id, due in dues.items()))
    for id, due in (6, "2027-01-10"), (7, "2027-01-01"):
        app.create({"title": f"Note {id}", "due": due}, row(id, f"Note {id}", done=False, due=due))
    twin = app.twin()
    twin.request("POST", "/api/notes", {"title": "Soon", "due": "2027-01-09"})
    assert column(twin, "/api/notes", "due")[:4] == ["2027-01-05", "2027-01-08", "2027-01-09", "2027-01-12"]


def test_a_list_that_shows_the_same_entities_does_not_take_their_name():
    stages = [{"id": id, "name": name} for id, name in enumerate(("Lead", "Offer", "Closed"), 1)]
    tape = Collection().tape
    tape.get("/api/board", [stage | {"wide": True} for stage in stages])
    tape.get("/api/stages", stages)
    app = Collection(row(1, stage_id=1), row(2, stage_id=3), path="/api/deals", tape=tape)
    for id, stage in (3, stages[1]), (4, stages[0]):
        app.create(
            {"title": f"Deal {id}", "stage": stage["name"]}, row(id, f"Deal {id}", stage_id=stage["id"])
        )
    assert app.twin().request("POST", "/api/deals", {"title": "New", "stage": "Closed"}).body["stage_id"] == 3


def test_a_difference_that_one_write_is_known_to_cause_is_not_put_down_to_a_harmless_one():
    app = Collection(*(row(id, heat=heat, pinned=False) for id, heat in ((1, 17), (2, 40), (3, 23))))
    app.update(3, {"title": "Harmless"})
    app.change(2, heat=71)
    app.act(1, "pin", pinned=True)
    app.change(1, heat=58)
    app.tape.post("/api/notes/3/pin", reply=app.change(3, pinned=True), status=200)
    app.tape.patch("/api/notes/2", {"title": "Renamed"}, app.change(2, title="Renamed"))
    app.look()
    twin = app.twin()
    twin.request("PATCH", "/api/notes/2", {"title": "Again"})
    assert unknown(twin.request("GET", "/api/notes")) == []
    twin.request("POST", "/api/notes/2/pin")
    assert unknown(twin.request("GET", "/api/notes/1")) == ["/heat"]


def test_what_one_member_unsettles_stays_known_after_another():
    app = Collection(*(row(id, heat=heat, state="open") for id, heat in ((1, 17), (2, 40), (3, 23))))
    app.change(2, heat=71)
    app.update(1, {"state": "done"})
    app.update(3, {"title": "Renamed"})
    twin = app.twin()
    twin.request("PATCH", "/api/notes/2", {"title": "Again"})
    assert unknown(twin.request("GET", "/api/notes/1")) == []
    twin.request("PATCH", "/api/notes/2", {"state": "done"})
    assert unknown(twin.request("GET", "/api/notes/1")) == ["/heat"]


def test_a_field_that_an_update_may_clear_stays_known_where_it_is_blank():
    app = Collection(row(1, plan=["Monday"]), row(2, plan=[]), row(3, plan=[]), row(4, plan=["Friday"]))
    app.update(4, {"title": "Kept"})
    app.update(1, {"title": "Cleared"}, {"title": "Cleared", "plan": []})
    for id in 2, 3:
        app.update(id, {"title": f"Blank {id}"})
    twin = app.twin()
    assert twin.request("PATCH", "/api/notes/2", {"title": "Again"}).body["plan"] == []
    assert unknown(twin.request("PATCH", "/api/notes/1", {"title": "Again"})) == ["/plan"]


def test_an_assignee_is_any_of_the_users():
    users = Collection(
        *({"id": id, "name": name} for id, name in enumerate(("Ada", "Bo", "Cy"), 7)), path="/api/users"
    )
    app = Collection(*(row(id, assignee_id=7 + id % 2) for id in (1, 2, 3, 4)), tape=users.tape)
    app.update(1, {"assignee_id": 7})
    twin = app.twin()
    assert twin.request("PATCH", "/api/notes/2", {"assignee_id": 9}).body["assignee_id"] == 9
    assert refusal(twin, "PATCH", "/api/notes/2", {"assignee_id": 55}) == "unknown_reference"


def test_the_rows_that_a_new_parent_comes_with_leave_other_parents_alone():
    app = Collection(row(1), row(2), path="/api/boards")
    for board in 1, 2:
        app.tape.get(f"/api/boards/{board}/columns", [row(10 * board), row(10 * board + 1)])
    app.create({"title": "Third"}, row(3, "Third"))
    app.tape.get("/api/boards/3/columns", [row(30), row(31)])
    twin = app.twin()
    made = twin.request("POST", "/api/boards", {"title": "New"}).body["id"]
    twin.load_state(twin.state())
    assert column(twin, "/api/boards/2/columns") == [20, 21]
    assert refusal(twin, "GET", f"/api/boards/{made}/columns") == "unknown_value"


def test_a_slug_that_was_lengthened_for_a_duplicate_spoils_no_rule():
    app = Collection(row("milk", "Milk"), row("rye-bread", "Rye bread"))
    for title, id in ("Crème pie", "crème-pie"), ("Plum jam", "plum-jam"), ("Plum jam", "plum-jam-kwqf"):
        app.create({"title": title}, row(id, title))
    twin = app.twin()
    assert twin.request("POST", "/api/notes", {"title": "Naïve art"}).body["id"] == "naïve-art"
    assert refusal(twin, "POST", "/api/notes", {"title": "Milk"}) == "conflict"


def test_the_answer_for_a_missing_parent_is_not_taken_for_that_of_a_missing_entity():
    app = Collection(row("alpha", "Alpha"), row("beta", "Beta"), path="/api/boards")
    for board in app.rows:
        Collection(row(1), row(2), path=f"/api/boards/{board}/cards", tape=app.tape)
    for card in 404, 505:
        app.tape.get(f"/api/boards/alpha/cards/{card}", {"missing": "card", "id": str(card)}, 404)
    app.tape.get("/api/boards/gamma/cards/60606", {"missing": "board", "id": "gamma"}, 404)
    assert app.twin().request("GET", "/api/boards/beta/cards/707").body == {"missing": "card", "id": "707"}
