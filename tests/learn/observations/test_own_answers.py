"""Writes whose entities only their own answers show, and actions that answer with a new entity."""

import pytest

import rea
from tests.support.office import Office, Pair


def helpdesk():
    app, notes = Office(), {}
    app.table("/api/tickets")
    app.table("/api/webhooks", lambda hook: hook | {"active": True})
    app.on("POST /api/users")(lambda body: (201, {"username": body["username"], "email": body["email"]}))
    app.on("POST /api/render")(lambda body: {"name": body["name"], "html": f"<p>{body['name']}</p>"})

    @app.on("POST /api/tickets/*/notes")
    def add_note(body, ticket):
        id = app.next("notes") + 6
        notes[id] = {"id": id, "ticket": ticket} | body
        return 201, notes[id]

    @app.on("DELETE /api/tickets/*/notes/*")
    def delete_note(_, ticket, id):
        del notes[id]

    app.seed("/api/tickets", "North", "South", "East")
    return app


def work(call, name, ticket):
    call("POST /api/users", {"username": name.lower(), "email": f"{name.lower()}@example.test"})
    hook = call("POST /api/webhooks", {"name": name})
    call(f"PATCH /api/webhooks/{hook['id']}", {"name": f"{name} again"})
    call(f"DELETE /api/webhooks/{hook['id']}")
    note = call(f"POST /api/tickets/{ticket}/notes", {"text": f"{name} called"})
    call(f"GET /api/tickets/{ticket}")
    call(f"DELETE /api/tickets/{ticket}/notes/{note['id']}")


def recorded():
    app = helpdesk()
    app.read("/api/tickets", "/api/tickets/1")
    for ticket, name in enumerate(("Alpha", "Bravo"), 1):
        work(app.record, name, ticket)
        app.record("POST /api/render", {"name": name})
    return app


def test_a_type_with_no_read_is_created_updated_and_deleted():
    pair = Pair(recorded(), helpdesk())
    work(pair.agree, "Gamma", 3)
    entities = pair.twin.state()["rea_state"]["entities"]
    assert [e["id"] for e in entities if e["type"] == "/api/users"] == ["gamma"]
    assert {tool.name for tool in pair.twin.tools if tool.name.startswith("get")} == {
        "get_tickets",
        "get_tickets_by_id",
    }
    with pytest.raises(rea.Refusal):
        pair.twin.request("PATCH", "/api/webhooks/1", {"name": "Gone"})


def test_a_result_is_no_entity():
    assert not recorded().tape.model("all").plan["post_render"].served


def invoicing():
    app = Office()
    invoices = app.table("/api/invoices", lambda row: row | {"status": "draft"})
    quotes = app.table("/api/quotes")

    def copy_of(row):
        return app.run("POST /api/invoices", {name: row[name] for name in ("name", "amount", "notes")})

    app.on("POST /api/invoices/*/duplicate")(lambda _, id: copy_of(invoices[id]))
    app.on("POST /api/quotes/*/convert")(lambda _, id: copy_of(quotes[id]))
    for index, name in enumerate(("North", "South", "East")):
        app.seed("/api/invoices", f"{name} yard", amount=40 + index, notes="Urgent" * (index // 2))
        app.seed("/api/quotes", f"{name} gate", amount=90 + index, notes="Maybe" * (index // 2))
    invoices[3]["status"] = "paid"
    return app


@pytest.mark.parametrize("action", ["/api/invoices/{}/duplicate", "/api/quotes/{}/convert"])
def test_an_action_makes_a_copy_of_its_entity(action):
    app = invoicing()
    app.read("/api/invoices", "/api/quotes", "/api/invoices/1")
    for id in (1, 2):
        app.read(f"/api/invoices/{app.record('POST ' + action.format(id))['id']}")
    pair = Pair(app, invoicing())
    assert pair.agree("POST " + action.format(3))["notes"]
    pair.read("/api/invoices")
