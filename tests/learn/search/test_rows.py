"""Lists inside an entity: rows that are sent with it, and copies of other entities that join and leave."""

import uuid

import pytest

import rea
from tests.support.office import Office, Pair


def line(text, quantity, price):
    return {"text": text, "quantity": quantity, "price": price}


def invoicing(line_id=lambda app: app.next("lines")):
    app = Office()

    def priced(invoice):
        lines = [
            {"id": line_id(app), "invoice": invoice["id"]} | row | {"amount": row["quantity"] * row["price"]}
            for row in invoice["lines"]
        ]
        return invoice | {"lines": lines, "total": sum(row["amount"] for row in lines)}

    invoices = app.table("/api/invoices", priced)

    @app.on("PUT /api/invoices/*")
    def replace(body, id):
        invoices[id] = priced(invoices[id] | body)
        return invoices[id]

    app.seed("/api/invoices", "North", "South", "East", lines=[line("Bolts", 2, 7), line("Nuts", 4, 3)])
    return app


def record_invoices(app):
    app.read("/api/invoices", "/api/invoices/1")
    for name, lines in (("Alpha", [line("Rope", 3, 5)]), ("Bravo", [line("Tar", 4, 8), line("Oak", 6, 9)])):
        path = f"/api/invoices/{app.record('POST /api/invoices', {'name': name, 'lines': lines})['id']}"
        app.read(path)
        app.record(f"PUT {path}", {"name": name, "lines": [line("Glue", 7, 2), *lines]})
        app.read(path)
    return app


def test_rows_get_their_ids_and_amounts_and_their_entity_its_total():
    pair = Pair(record_invoices(invoicing()), invoicing())
    lines = [line("Ink", 11, 13), line("Wax", 2, 17), line("Pins", 5, 19)]
    assert pair.agree("POST /api/invoices", {"name": "Other", "lines": lines})["total"] == 272
    pair.agree("PUT /api/invoices/2", {"name": "South", "lines": lines[1:]})
    pair.read("/api/invoices")


def test_each_row_gets_a_random_id_of_its_own():
    app = invoicing(lambda app: str(uuid.uuid5(uuid.NAMESPACE_URL, str(app.next("lines")))))
    body = {"name": "Other", "lines": [line("Ink", 1, 2)] * 3}
    rows = record_invoices(app).tape.twin("all").request("POST", "/api/invoices", body).body["lines"]
    assert len({row["id"] for row in rows}) == 3


def test_a_row_with_a_member_that_was_never_sent_is_refused_and_one_left_out_is_unknown():
    twin = record_invoices(invoicing()).tape.twin("all")
    with pytest.raises(rea.Refusal):
        twin.request("POST", "/api/invoices", {"name": "X", "lines": [line("Ink", 1, 2) | {"discount": 5}]})
    answer = twin.request("POST", "/api/invoices", {"name": "X", "lines": [{"quantity": 2, "price": 3}]})
    assert [at.rpartition("/")[2] for at in answer.state["unknown"]] == ["text"]


def tracker():
    app = Office()
    users = app.table("/api/users", lambda user: user | {"active": True})

    def show(task):
        return task | {"assignees": [{"id": id, "name": users[id]["name"]} for id in task["assignees"]]}

    tasks = app.table("/api/tasks", lambda task: task | {"assignees": []}, show)
    app.on("PUT /api/tasks/*/assignees/*")(lambda _, id, user: tasks[id]["assignees"].append(user))
    app.on("DELETE /api/tasks/*/assignees/*")(lambda _, id, user: tasks[id]["assignees"].remove(user))
    app.on("POST /api/tasks/*/assign")(lambda body, id: tasks[id]["assignees"].append(body["user_id"]))
    app.on("POST /api/tasks/*/unassign")(lambda body, id: tasks[id]["assignees"].remove(body["user_id"]))
    app.seed("/api/users", "ada", "bob", "cyd", "dee")
    app.seed("/api/tasks", "North", "South", "East")
    return app


def by_path(task, user, *, joins):
    return (f"{'PUT' if joins else 'DELETE'} /api/tasks/{task}/assignees/{user}",)


def by_action(task, user, *, joins):
    return f"POST /api/tasks/{task}/{'assign' if joins else 'unassign'}", {"user_id": user}


@pytest.mark.parametrize("call", [by_path, by_action])
def test_copies_of_other_entities_join_and_leave_a_list_that_was_empty(call):
    app = tracker()
    app.read("/api/users", "/api/tasks", "/api/tasks/1")
    for joins in (True, False):
        for task, user in ((1, 2), (2, 3)):
            app.record(*call(task, user, joins=joins))
            app.read(f"/api/tasks/{task}")
    pair = Pair(app, tracker())
    for user, joins in ((1, True), (4, True), (1, False)):
        pair.agree(*call(3, user, joins=joins))
        pair.read("/api/tasks/3")


def shop():
    app = Office()
    products = app.table("/api/products")

    def show(cart):
        return cart | {"total": f"{sum(row['quantity'] * float(row['price']) for row in cart['items']):.2f}"}

    carts = app.table("/api/carts", lambda cart: cart | {"items": []}, show)

    @app.on("POST /api/carts/*/items")
    def add(body, id):
        price = products[body["product_id"]]["price"]
        carts[id]["items"].append({"id": app.next("items")} | body | {"price": price})
        return show(carts[id])

    @app.on("PATCH /api/carts/*/items/*")
    def change(body, id, item):
        {row["id"]: row for row in carts[id]["items"]}[item].update(body)
        return show(carts[id])

    @app.on("DELETE /api/carts/*/items/*")
    def remove(_, id, item):
        carts[id]["items"] = [row for row in carts[id]["items"] if row["id"] != item]
        return show(carts[id])

    for name, price in (("Rope", "5.50"), ("Tar", "8.00"), ("Oak", "11.25"), ("Ink", "14.75")):
        app.seed("/api/products", name, price=price)
    app.seed("/api/carts", "North", "South", "East")
    for cart, product in ((1, 1), (1, 2), (2, 2), (3, 3)):
        app.run(f"POST /api/carts/{cart}/items", {"product_id": product, "quantity": cart + product})
    return app


def go_shopping(call, cart, product, quantity):
    path = f"/api/carts/{cart}"
    item = call(f"POST {path}/items", {"product_id": product, "quantity": quantity})["items"][-1]["id"]
    call(f"GET {path}")
    call(f"PATCH {path}/items/{item}", {"quantity": quantity + 5})
    call(f"GET {path}")
    call(f"DELETE {path}/items/{item}")
    call(f"GET {path}")


def test_writes_to_a_row_answer_with_its_parent_whose_total_follows():
    app = shop()
    app.read("/api/products", "/api/carts", "/api/carts/1")
    go_shopping(app.record, 1, 3, 7)
    go_shopping(app.record, 2, 1, 9)
    go_shopping(Pair(app, shop()).agree, 3, 4, 13)
