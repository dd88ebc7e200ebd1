"""The general rules lose nothing that the core rules serve."""

import json
import re

import pytest

from tests.support.collections import Collection, column, notes, read, row
from tests.support.notes import whole_life
from tests.support.tape import Tape

UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
CALLS = [
    ("POST", "/api/notes", {"title": "New", "tags": ["a"]}),
    ("GET", "/api/notes/3"),
    ("PATCH", "/api/notes/1", {"title": "Other"}),
    ("PATCH", "/api/notes/3", {"done": True}),
    ("DELETE", "/api/notes/2"),
    ("GET", "/api/notes/2"),
    ("GET", "/api/notes"),
]
SETTINGS = [("PATCH", "/api/settings", {"theme": "blue"}), ("GET", "/api/settings")]


def plain():
    app = notes(done=False, tags=[])
    app.create({"title": "Fourth", "tags": ["red"]}, row(4, "Fourth", done=False, tags=["red"]))
    app.update(4, {"title": "Renamed", "done": True})
    app.delete(4)
    return app.tape


@pytest.mark.parametrize(("recording", "calls"), [(plain, CALLS), (whole_life, CALLS + SETTINGS)])
def test_a_plain_recording_gives_the_same_answers_under_both_rules(recording, calls):
    def answers(rules):
        twin = recording().twin(rules, keep=["ref"])
        found = (twin.request(*call) for call in calls)
        return [
            (a.status, UUID.sub("", json.dumps(a.body, sort_keys=True)), a.state["source"]) for a in found
        ]

    assert answers("all") == answers("core")


@pytest.mark.parametrize(
    "values",
    [
        (1001, 1002, 1003, 1004),
        ("x8Kq2ZpL9wB4nT7c", "R5mV1dH6sY3jF0gA", "b7Nc4XeU2kP9aW5z", "T3hG8qM1vD6yJ4rE"),
        ("3f2a9c1e7b4d8a60", "a81c5e0f92d7b346", "0d94b7e2c6a1f358", "7e6b0a3d5c9f1284"),
        ("INV-0001", "INV-0002", "INV-0003", "INV-0004"),
        ("Call-the-Bank", "Water-plants", "Plan-the-trip", "fourth-one"),
    ],
)
def test_a_single_create_makes_up_whatever_it_does_under_the_core_rules(values):
    app = Collection(*(row(id, mark=value) for id, value in enumerate(values[:3], 1)))
    app.create({"title": "Fourth one"}, row(4, "Fourth one", mark=values[3]))

    def repeats(rules):
        twin = app.tape.twin(rules)
        first, second = (
            twin.request("POST", "/api/notes", {"title": t}).body.get("mark") for t in ("A a", "B b")
        )
        return first == second is not None

    assert repeats("all") <= repeats("core")


def test_a_changed_entity_moves_to_the_end_where_the_recording_shows_it():
    app = Collection(*(row(id) for id in (3, 1, 4, 2)))
    for id in (3, 4):
        app.rows[id] = app.rows.pop(id)
        app.update(id, {"title": f"Renamed {7 - id}"})
    twin = app.twin()
    twin.request("PATCH", "/api/notes/1", {"title": "Other"})
    assert column(twin, "/api/notes") == [3, 4, 2, 1]
    assert "recreated" not in twin.metadata()


def test_a_list_that_masks_a_field_masks_its_new_value():
    tape, rows = Tape(), {id: row(id, code=f"code of {id}") for id in (1, 2, 3)}

    def look(*ids):
        for id in ids:
            tape.get(f"/api/notes/{id}", rows[id])
        tape.get("/api/notes", [one | {"code": ""} for one in rows.values()])

    look(1, 2)
    rows[1] = row(1, code="another code")
    tape.patch("/api/notes/1", {"code": "another code"}, rows[1])
    look(1)
    twin = tape.twin("all")
    twin.request("PATCH", "/api/notes/2", {"code": "a third"})
    assert read(twin, "/api/notes/2")["code"] == "a third"
    assert column(twin, "/api/notes", "code") == ["", "", ""]


def test_a_field_may_be_a_part_of_an_address():
    def listed(id, address):
        return {"id": id, "address": address, "box": address.split("@")[0], "host": address.split("@")[1]}

    app = Collection(listed(1, "news@example.org"), listed(2, "board@example.com"))
    app.create({"address": "design@example.net"}, listed(3, "design@example.net"))
    assert app.twin().request("POST", "/api/notes", {"address": "jobs@a.test"}).body == listed(
        3, "jobs@a.test"
    )


def test_ids_of_two_types_have_no_rule():
    app = notes()
    app.create({"title": "Fourth"}, row(4, "Fourth") | {"id": "fourth"})
    app.create({"title": "Fifth"}, row(5, "Fifth"))
    assert app.tape.model("all").plan["post_notes"].reason == "unexplained-change"


def test_an_item_shows_the_blank_that_its_list_fills():
    tape = Tape()
    tape.get("/api/notes", [row(id, owner={"name": "Ada"}) for id in (1, 2, 3)])
    for id in (1, 2):
        tape.get(f"/api/notes/{id}", row(id, owner=None))
    twin = tape.twin("all")
    assert read(twin, "/api/notes/3")["owner"] is None
    assert column(twin, "/api/notes", "owner") == [{"name": "Ada"}] * 3


def test_a_field_that_only_one_kind_has_follows_the_kind():
    def made(id, kind):
        return row(id, kind=kind, **({"overlaps": False} if kind == "spans" else {}))

    app = Collection(made(1, "labels"), made(2, "spans"), made(3, "labels"))
    for id, kind in ((4, "spans"), (5, "labels")):
        app.create({"title": row(id)["title"], "kind": kind}, made(id, kind))
    twin = app.twin()
    assert twin.request("POST", "/api/notes", {"title": "A", "kind": "spans"}).body["overlaps"] is False
    assert "overlaps" not in twin.request("POST", "/api/notes", {"title": "B", "kind": "labels"}).body


def test_an_id_that_a_list_spells_as_text_still_loads_back():
    tape = Tape()
    tape.get("/api/notes", [row(id) | {"id": str(id)} for id in (1, 2, 3)])
    tape.get("/api/notes/1", row(1))
    twin = tape.twin("all")
    state = twin.state()
    twin.load_state(state)
    assert twin.state() == state


def test_a_list_confirms_a_delete_that_followed_an_unmodelled_write():
    tape = Tape()
    tape.get("/api/notes", [row(1), row(2), row(3)])
    tape.act("/api/notes/tidy")
    tape.delete("/api/notes/2")
    tape.get("/api/notes", [row(1), row(3)])
    twin = tape.twin("all")
    twin.request("DELETE", "/api/notes/3")
    assert read(twin, "/api/notes") == [row(1), row(2)]
