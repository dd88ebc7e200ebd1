"""One call that writes several entities."""

import pytest

import rea
from tests.support.office import Office, Pair


def chores():
    app = Office()
    rows = app.table("/api/chores", lambda chore: chore | {"done": False})
    app.on("POST /api/chores/bulk")(lambda body: (201, [app.run("POST /api/chores", one)[1] for one in body]))
    app.on("POST /api/chores/bulk-delete")(lambda body: {"deleted": len([rows.pop(i) for i in body["ids"]])})
    app.seed("/api/chores", "Sweep", "Dust", "Iron", "Weed")
    return app


def recorded():
    app = chores()
    app.read("/api/chores", "/api/chores/1")
    for names, gone in ((("Mop", "Rake"), [1, 5]), (("Mow", "Cook", "Shop"), [2, 3, 7])):
        app.record("POST /api/chores/bulk", [{"name": name} for name in names])
        app.read("/api/chores")
        app.record("POST /api/chores/bulk-delete", {"ids": gone})
        app.read("/api/chores")
    return app


def test_each_element_is_created_and_each_id_deleted():
    pair = Pair(recorded(), chores())
    pair.agree("POST /api/chores/bulk", [{"name": name} for name in ("Wash", "Dry", "Fold", "Stack")])
    pair.agree("POST /api/chores/bulk-delete", {"ids": [4, 6]})
    pair.read("/api/chores")
    answer = pair.twin.call("post_chores_bulk", {"body": [{"name": "Bake"}, {"name": "Boil"}]})
    assert [row["id"] for row in answer.body] == [9, 10]


def test_a_batch_with_one_bad_element_writes_nothing():
    twin = recorded().tape.twin("all")
    before = twin.state()
    with pytest.raises(rea.Refusal):
        twin.request("POST", "/api/chores/bulk", [{"name": "Wash"}, {"colour": "red"}])
    assert twin.state() == before
