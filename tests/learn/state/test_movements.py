"""Amounts that move by what a call sends, whatever they started at."""

import rea
from tests.support.office import Office, Pair


def bank():
    app = Office()
    accounts = app.table("/api/accounts", lambda row: row | {"balance": f"{row['id'] * 100}.50"})

    def move(id, amount):
        accounts[id]["balance"] = f"{float(accounts[id]['balance']) + amount:.2f}"
        return accounts[id]

    app.table("/api/payments", lambda row: move(row["account_id"], -float(row["amount"])) and row)
    app.on("POST /api/accounts/*/deposit")(lambda body, id: move(id, body["amount"]))
    app.seed("/api/accounts", "North", "South", "East")
    app.seed("/api/payments", "Rent", account_id=1, amount="4.00")
    return app


def pay(call, account, amount):
    payment = call("POST /api/payments", {"name": f"Bill {amount}", "account_id": account, "amount": amount})
    call(f"GET /api/payments/{payment['id']}")
    call(f"GET /api/accounts/{account}")
    call(f"POST /api/accounts/{account}/deposit", {"amount": account * 7})
    call(f"GET /api/accounts/{account}")


def recorded():
    app = bank()
    app.read("/api/accounts", "/api/payments")
    pay(app.record, 1, "12.25")
    pay(app.record, 2, "30.00")
    return app


def test_a_balance_falls_by_each_payment_and_rises_by_each_deposit():
    pair = Pair(recorded(), bank())
    pay(pair.agree, 3, "99.95")
    assert pair.agree("GET /api/accounts/3")["balance"] == "221.55"


def test_the_grader_expects_the_balance_to_move():
    twin = recorded().tape.twin("all")
    tasks = rea.generate_tasks(twin, count=12, seed=0)
    paying = [task for task in tasks if any(step.tool == "post_payments" for step in task.reference)]
    assert paying
    for task in paying:
        episode = twin.fork()
        task.prepare(episode)
        for step in task.reference:
            episode.call(step.tool, step.arguments)
        assert rea.grade(task, episode).score == 1
