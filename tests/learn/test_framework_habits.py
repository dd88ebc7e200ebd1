"""Habits of common web frameworks, each in a small application that is held against its twin."""

from datetime import datetime, timedelta

import pytest

import rea
from tests.support.office import Office, Pair


def paired(build, record):
    app = build()
    record(app)
    return Pair(app, build())


def create(app, path, *bodies):
    """Each with its read-backs."""
    for body in bodies:
        app.record(f"POST {path}", body)
        app.read(f"{path}/{len(app.run(f'GET {path}')[1])}", path)


def notes(make=dict, show=dict, **members):
    app = Office()
    app.rows = app.table("/api/notes", make, show)
    app.seed("/api/notes", "North", "South", "East", **members)
    return app


def test_options_may_stand_beside_a_request_envelope():
    def build():
        app = notes()

        @app.on("POST /api/notes")
        def wrapped(body):
            id = app.next("/api/notes")
            app.rows[id] = {"id": id} | body["note"]
            return 201, app.rows[id]

        return app

    def record(app):
        app.read("/api/notes")
        create(app, "/api/notes", *({"note": {"name": name}, "notify": False} for name in ("Alpha", "Bravo")))

    pair = paired(build, record)
    pair.agree("POST /api/notes", {"note": {"name": "Other"}, "notify": False})
    pair.read("/api/notes")
    with pytest.raises(rea.Refusal, match="notify only for: false"):
        pair.twin.request("POST", "/api/notes", {"note": {"name": "Loud"}, "notify": True})


def test_an_action_takes_any_reason_but_only_its_recorded_modes():
    def build():
        app = notes(state="open")
        app.on("POST /api/notes/*/close")(lambda _, id: app.rows[id].update(state="closed") or app.rows[id])
        return app

    def record(app):
        app.read("/api/notes")
        for id, reason in ((1, "Done"), (2, "Stale")):
            app.record(f"POST /api/notes/{id}/close", {"reason": reason, "mode": "soft"})
            app.read(f"/api/notes/{id}")

    pair = paired(build, record)
    with pytest.raises(rea.Refusal, match="mode only for"):
        pair.twin.request("POST", "/api/notes/3/close", {"reason": "Done", "mode": "hard"})
    pair.agree("POST /api/notes/3/close", {"reason": "Nobody needs it", "mode": "soft"})


def test_a_local_time_a_duration_and_a_tax_are_worked_out():
    def stored(row):
        start = datetime.fromisoformat(row["start"]) - timedelta(hours=1)
        return row | {
            "start": f"{start.isoformat()}Z",
            "length": str(timedelta(seconds=row["length"])),
            "tax": round(row["price"] * 0.19, 2),
        }

    def body(day, length, price):
        return {"name": f"Visit {day}", "start": f"2025-01-{day} 09:30", "length": length, "price": price}

    def build():
        app = Office()
        app.table("/api/visits", stored)
        for sent in (body(11, 60, 10), body(12, 900, 25.7), body(13, 7000, 80)):
            app.run("POST /api/visits", sent)
        return app

    def record(app):
        app.read("/api/visits")
        create(app, "/api/visits", body(14, 1560, 300), body(15, 5400, 42))

    answer = paired(build, record).agree("POST /api/visits", body(20, 3725, 17.3))
    assert (answer["start"], answer["length"], answer["tax"]) == ("2025-01-20T08:30:00Z", "1:02:05", 3.29)


def test_a_new_card_goes_to_the_end_of_its_column():
    def build():
        app = Office()

        def placed(card):
            above = (one["position"] for one in cards.values() if one["column"] == card["column"])
            return card | {"position": max(above, default=0) + 1000}

        cards = app.table("/api/cards", placed)
        app.seed("/api/cards", "North", "South", column="todo")
        app.seed("/api/cards", "East", "West", "Up", column="done")
        return app

    def record(app):
        app.read("/api/cards")
        create(app, "/api/cards", {"name": "Alpha", "column": "todo"}, {"name": "Bravo", "column": "done"})

    pair = paired(build, record)
    columns = ("done", "done", "todo", "later")
    made = [pair.agree("POST /api/cards", {"name": f"Card {n}", "column": c}) for n, c in enumerate(columns)]
    assert [card["position"] for card in made] == [4000, 5000, 3000, 1000]


def test_null_clears_a_field_that_some_entity_has_blank():
    def build():
        app = notes(due="2025-04-01")
        app.seed("/api/notes", "West", due=None)
        return app

    def record(app):
        app.read("/api/notes")
        app.record("PATCH /api/notes/1", {"name": "Alpha", "due": "2025-05-01"})
        app.read("/api/notes/1")

    pair = paired(build, record)
    pair.agree("PATCH /api/notes/2", {"due": None})
    pair.read("/api/notes")
    with pytest.raises(rea.Refusal):
        pair.twin.request("PATCH", "/api/notes/2", {"name": None})


def shop(*, follows):
    app = Office()
    customers = app.table("/api/customers")

    def named(order):
        return order | {"customer_name": customers[order["customer"]]["name"]}

    app.table("/api/orders", *((dict, named) if follows else (named, dict)))
    app.seed("/api/customers", "Acme", "Birch", "Cobalt")
    for customer in (1, 2, 2):
        app.seed("/api/orders", f"For {customer}", customer=customer)
    return app


@pytest.mark.parametrize("follows", [True, False])
def test_a_repeated_name_follows_its_entity_unless_it_was_seen_to_stay(follows):
    def record(app):
        app.read("/api/customers", "/api/orders")
        app.record("PATCH /api/customers/1", {"name": "Apex"})
        app.read("/api/customers/1", *([] if follows else ["/api/orders"]))

    pair = paired(lambda: shop(follows=follows), record)
    pair.agree("PATCH /api/customers/2", {"name": "Beech"})
    assert pair.agree("GET /api/orders")[2]["customer_name"] == ("Beech" if follows else "Birch")


def test_prices_in_text_sort_and_compare_as_numbers():
    def build():
        app = Office()
        rows = app.table("/api/parts")
        for price in ("12.50", "8.00", "100.00", "9.75", "30.00"):
            app.seed("/api/parts", f"Part {price}", price=price)

        def by_price(_, way):
            return sorted(rows.values(), key=lambda row: float(row["price"]), reverse=way[0] == "-")

        app.on(r"GET /api/parts\?sort=*")(by_price)
        app.on(r"GET /api/parts\?min_price=*")(
            lambda _, least: [row for row in rows.values() if float(row["price"]) >= least]
        )
        return app

    pair = paired(
        build, lambda app: app.read(*(f"/api/parts{q}" for q in ("", "?sort=-price", "?min_price=20")))
    )
    pair.read("/api/parts?sort=price", "/api/parts?min_price=9")


def test_an_argument_named_order_may_choose_a_parent():
    def build():
        app = Office()
        app.table("/api/orders")
        lines = app.table("/api/lines")
        app.seed("/api/orders", "North", "South", "East")
        for order in (1, 1, 2, 3):
            app.seed("/api/lines", f"Line {len(lines)}", order=order)
        app.on(r"GET /api/lines\?order=*")(
            lambda _, id: [row for row in lines.values() if row["order"] == id]
        )
        return app

    def record(app):
        app.read("/api/orders", "/api/lines?order=1", "/api/lines?order=3")
        app.record("POST /api/lines", {"name": "Alpha", "order": 1})
        app.read("/api/lines?order=1")

    pair = paired(build, record)
    pair.agree("POST /api/lines", {"name": "Other", "order": 3})
    pair.read("/api/lines?order=1", "/api/lines?order=3")
    with pytest.raises(rea.Refusal, match="only by order"):
        pair.twin.request("GET", "/api/lines?order=2")


def test_a_pager_has_a_button_for_each_page():
    def build():
        app = notes()
        app.seed("/api/notes", "West", "Up", "Down", "Left")

        @app.on(r"GET /api/notes\?per_page=*&page=*")
        def page(_, size, number):
            last = -(-len(app.rows) // size)

            def button(label, to):
                url = f"https://app.test/api/notes?page={to}" if 1 <= to <= last else None
                return {"url": url, "label": label, "active": label == str(number)}

            numbered = [button(str(to), to) for to in range(1, last + 1)]
            return {
                "data": list(app.rows.values())[(number - 1) * size :][:size],
                "total": len(app.rows),
                "links": [button("Previous", number - 1), *numbered, button("Next", number + 1)],
            }

        return app

    pair = paired(build, lambda app: app.read("/api/notes?per_page=9&page=1", "/api/notes?per_page=4&page=2"))
    pair.read("/api/notes?per_page=2&page=3", "/api/notes?per_page=3&page=1")


def test_a_failure_may_come_with_200_and_a_new_id_as_the_data():
    def build():
        app = notes()

        def found(_, id):
            return {"code": 0, "data": app.rows[id]} if id in app.rows else {"code": 44, "msg": "not found"}

        @app.on("POST /api/notes")
        def add(body):
            if "name" not in body:
                return {"code": 40, "msg": "name is required"}
            id = app.next("/api/notes")
            app.rows[id] = {"id": id, "text": ""} | body
            return {"code": 0, "data": id}

        app.on("GET /api/notes")(lambda _: {"code": 0, "data": list(app.rows.values())})
        app.on("GET /api/notes/*")(found)
        return app

    def record(app):
        app.read("/api/notes", "/api/notes/1", "/api/notes/99")
        for id, name in ((4, "Alpha"), (5, "Bravo")):
            app.record("POST /api/notes", {"name": name, "text": name.lower()})
            app.record("POST /api/notes", {"text": "nameless"})
            app.read(f"/api/notes/{id}")

    pair = paired(build, record)
    assert pair.agree("POST /api/notes", {"text": "other"})["code"] == 40
    assert pair.agree("POST /api/notes", {"name": "Other", "text": "more"})["data"] == 4


def test_relationships_are_references():
    def resource(name, author, id=None):
        related = {"author": {"data": author and {"type": "people", "id": str(author)}}}
        own = {"type": "books", "attributes": {"name": name}, "relationships": related}
        return own | {"id": str(id)} if id else own

    def build():
        app, books = Office(), {n: resource(f"Book {n}", n % 3 or None, n) for n in (1, 2, 3)}
        people = [{"type": "people", "id": str(n), "attributes": {"name": f"Person {n}"}} for n in (1, 2, 3)]
        app.on("GET /api/people")(lambda _: {"data": people})
        app.on("GET /api/books")(lambda _: {"data": list(books.values())})
        app.on("GET /api/books/*")(lambda _, id: {"data": books[id]})

        @app.on("POST /api/books")
        def add(body):
            id = len(books) + 1
            books[id] = body["data"] | {"id": str(id)}
            return 201, {"data": books[id]}

        return app

    def record(app):
        app.read("/api/people", "/api/books")
        for id, author in ((4, 2), (5, 1)):
            app.record("POST /api/books", {"data": resource(f"Book {id}", author)})
            app.read(f"/api/books/{id}")

    pair = paired(build, record)
    pair.agree("POST /api/books", {"data": resource("Other", 3)})
    pair.read("/api/books")
    with pytest.raises(rea.Refusal, match="people"):
        pair.twin.request("POST", "/api/books", {"data": resource("Orphan", 77)})
    (tool,) = (tool for tool in pair.twin.tools if tool.name == "post_books")
    sent = tool.input_schema["properties"]["body"]["properties"]["data"]["properties"]
    assert "data" in sent["relationships"]["properties"]["author"]["properties"]


def test_a_code_is_stored_as_the_object_that_other_entities_show():
    def labelled(row):
        return row | {"state": {"value": row["state"], "label": row["state"].title()}}

    def build():
        app = notes(show=labelled, state="open")
        app.seed("/api/notes", "West", state="parked")
        return app

    def record(app):
        app.read("/api/notes")
        app.record("PATCH /api/notes/1", {"state": "closed"})
        app.read("/api/notes/1")

    paired(build, record).agree("PATCH /api/notes/2", {"state": "parked"})


def test_a_new_row_that_the_application_adds_is_known_in_part():
    def opened(row):
        return row | {"log": [{"text": row["name"], "kind": "opened", "size": len(row["name"]) ** 3}]}

    app = notes(opened)
    app.read("/api/notes")
    create(app, "/api/notes", {"name": "Alpha"}, {"name": "Charlie"})
    answer = app.tape.twin("all").request("POST", "/api/notes", {"name": "Another"})
    assert answer.body["log"] == [{"text": "Another", "kind": "opened"}]
    assert answer.state["unknown"] == ["/log/*/size"]


def test_a_tag_that_no_entity_had_is_accepted_if_one_was():
    def build():
        app = notes(tags=["red"])
        used = lambda: dict.fromkeys(tag for row in app.rows.values() for tag in row["tags"])  # noqa: E731
        app.on("GET /api/tags")(lambda _: [{"name": tag, "colour": "grey"} for tag in used()])
        return app

    def record(app):
        app.read("/api/notes", "/api/tags")
        create(app, "/api/notes", {"name": "Alpha", "tags": ["red", "blue"]})
        app.read("/api/tags")

    pair = paired(build, record)
    pair.agree("POST /api/notes", {"name": "Other", "tags": ["green"]})
    with pytest.raises(rea.Refusal):
        pair.twin.request("GET", "/api/tags")
