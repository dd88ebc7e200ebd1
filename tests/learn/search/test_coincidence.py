"""What must not become a rule, and values that must not be served."""

import pytest

from tests.support.collections import Collection, assumed, notes, refusal, row, unknown

MOODS = (48213, 90377)
WRITES = {
    "create": ("POST", "/api/notes", {"title": "New", "board_id": 22}),
    "update": ("PATCH", "/api/notes/3", {"title": "New"}),
    "action": ("POST", "/api/notes/3/close", None),
    "delete": ("DELETE", "/api/notes/3", None),
}
PLACES = ["entity", "sibling", "parent"]


def recording(write, calls, place, *, writes_the_document=False):
    """Each call of the write changes a mood in the place, unpredictably, and reads show it."""
    boards = Collection(
        *({"id": id, "name": f"Board {id}", "mood": 7} for id in (21, 22)), path="/api/boards"
    )
    tape, fields = boards.tape, {"board_id": 21, "state": "open", "mood": 7}
    app = Collection(*(row(id, **fields) for id in (1, 2, 3, 4)), tape=tape)
    if writes_the_document:
        tape.get("/api/settings", {"theme": "light", "mood": 7})
        tape.patch("/api/settings", {"theme": "dark"}, {"ok": True})
    tape.get("/api/settings", {"theme": "dark", "mood": 7})
    for id, mood in enumerate(MOODS[:calls], 1):
        own, title = {"mood": mood} if place == "entity" else {}, f"Written {'ab'[id - 1]}"
        if place == "sibling":
            app.change(4, mood=mood)
        if write == "create":
            app.create({"title": title, "board_id": 21}, row(4 + id, title, **fields | own))
        elif write == "update":
            app.update(id, {"title": title}, {"title": title} | own)
        elif write == "action":
            app.act(id, "close", state="closed", **own)
        else:
            app.delete(id)
        if place == "parent":
            boards.change(21, mood=mood)
        boards.look()
        tape.get("/api/settings", {"theme": "dark", "mood": mood if place == "document" else 7})
    return app


@pytest.mark.parametrize("calls", [1, 2])
@pytest.mark.parametrize("write", WRITES)
def test_a_write_without_a_hidden_effect_is_served(write, calls):
    assert recording(write, calls, None).twin().request(*WRITES[write]).status < 300


@pytest.mark.parametrize(
    ("write", "calls", "place"),
    [
        (write, calls, place)
        for write in WRITES
        for calls in (1, 2)
        for place in PLACES
        # A deleted entity shows nothing, and a single create cannot tell a mood from a default.
        if place != "entity" or (write != "delete" and (write, calls) != ("create", 1))
    ],
)
def test_a_hidden_effect_that_a_read_shows_makes_its_value_unknown(write, calls, place):
    twin = recording(write, calls, place).twin()
    written = twin.request(*WRITES[write]).state["id"]
    board = 22 if write == "create" else 21
    paths = {"entity": f"/api/notes/{written}", "sibling": "/api/notes/4", "parent": f"/api/boards/{board}"}
    assert unknown(twin.request("GET", paths[place])) == ["/mood"]
    assert not unknown(twin.request("GET", paths["sibling" if place == "parent" else "parent"]))


@pytest.mark.parametrize("calls", [1, 2])
@pytest.mark.parametrize("write", WRITES)
def test_a_hidden_effect_on_a_writable_document_makes_its_value_unknown(write, calls):
    app = recording(write, calls, "document", writes_the_document=True)
    twin = app.twin()
    twin.request(*WRITES[write])
    settings = twin.request("GET", "/api/settings")
    assert (settings.body.keys(), unknown(settings)) == ({"theme"}, ["/mood"])


@pytest.mark.parametrize("calls", [1, 2])
@pytest.mark.parametrize("write", WRITES)
def test_a_read_only_document_that_followed_a_write_is_refused_once_it_is_stale(write, calls):
    twin = recording(write, calls, "document").twin()
    assert twin.request("GET", "/api/settings").state["source"] == "recording"
    twin.request(*WRITES[write])
    assert refusal(twin, "GET", "/api/settings") == "not_recorded"


@pytest.mark.parametrize(
    ("method", "target", "sent", "reply"),
    [
        ("POST", "/api/notes", {"title": "Fourth"}, row(4, "Fourth", state="open")),
        ("PUT", "/api/notes/9", {"title": "Ninth"}, row(9, "Ninth", state="open")),
        ("PATCH", "/api/notes/1", {"title": "Renamed"}, row(1, "Renamed", state="open")),
        ("POST", "/api/notes/1/close", {}, row(1, state="closed")),
        ("PUT", "/api/notes", {"ids": [1, 2], "state": "closed"}, {"ok": True}),
        ("DELETE", "/api/notes/1", {}, {"ok": True}),
        ("PATCH", "/api/settings", {"theme": "light"}, {"theme": "light"}),
    ],
)
def test_a_write_that_no_read_confirms_is_withheld(method, target, sent, reply):
    app = notes(state="open")
    app.tape.get("/api/settings", {"theme": "dark"})
    app.tape.call(method, target, sent, reply)
    app.tape.get("/api/notes/3", app.rows[3])
    assert refusal(app.twin(), method, target, sent) == "withheld"


@pytest.mark.parametrize(
    ("member", "recorded", "other", "field", "default"),
    [
        ("size", 1, 50, "revision", 1),
        ("size", 4, 50, "columns", 4),
        ("pinned", True, False, "visible", True),
        ("pinned", True, False, "locked", False),
        ("tags", ["red"], ["a", "b"], "revision", 1),
        ("memo", "open", "Other", "state", "open"),
    ],
)
def test_a_default_that_once_equals_an_input_stays_a_default(member, recorded, other, field, default):
    app = notes(**{member: other, field: default})
    app.create({"title": "Fourth", member: recorded}, row(4, "Fourth", **{member: recorded, field: default}))
    twin = app.twin()
    twin.request("POST", "/api/notes", {"title": "First", member: recorded})
    answer = twin.request("POST", "/api/notes", {"title": "New", member: other})
    assert answer.body == row(5, "New", **{member: other, field: default})


def test_an_id_that_once_equals_an_input_is_still_counted():
    app = notes(size=9)
    app.create({"title": "Fourth", "size": 4}, row(4, "Fourth", size=4))
    assert app.twin().request("POST", "/api/notes", {"title": "New", "size": 50}).body["id"] == 4


def test_a_number_that_once_equals_an_unrelated_input_does_not_follow_it():
    app = Collection(row(1, size=9, rank=3), row(2, size=8, rank=12), row(3, size=7, rank=30))
    app.update(1, {"size": 5}, {"size": 5, "rank": 5})
    assert unknown(app.twin().request("PATCH", "/api/notes/2", {"size": 70})) == ["/rank"]


def test_small_ids_do_not_make_a_reference():
    app = Collection(row(1, tracker_id=1), row(2, tracker_id=2), row(3, tracker_id=1))
    app.create({"title": "Fourth", "tracker_id": 2}, row(4, "Fourth", tracker_id=2))
    twin = app.twin()
    assert twin.model.links == ()
    assert twin.request("POST", "/api/notes", {"title": "New", "tracker_id": 8}).body["tracker_id"] == 8


def test_an_action_does_not_give_every_entity_the_recorded_ones_title():
    app = notes(state="draft", heading=None)
    app.act(2, "publish", state="live", heading="Water plants")
    assert app.twin().request("POST", "/api/notes/3/publish").body["heading"] == "Plan the trip"


def test_an_action_does_not_give_every_entity_the_recorded_ones_single_word():
    app = Collection(*(row(id, title, heading=None) for id, title in enumerate(["Milk", "Bank", "Trip"], 1)))
    app.act(2, "publish", heading="Bank")
    assert app.twin().request("POST", "/api/notes/3/publish").body["heading"] == "Trip"


def test_a_deletes_reply_is_about_the_entity_that_was_deleted():
    app = notes()
    for id in (1, 2):
        app.tape.delete(f"/api/notes/{id}", {"message": f"Deleted {app.rows.pop(id)['title']}", "id": id})
        app.look()
    assert app.twin().request("DELETE", "/api/notes/3").body == {"message": "Deleted Plan the trip", "id": 3}


def test_a_total_that_one_update_changed_is_not_served_as_a_constant():
    app = Collection(row(1, amount=2, total=20), row(2, amount=3, total=30), row(3, amount=2, total=20))
    app.update(1, {"amount": 5}, {"amount": 5, "total": 50})
    twin = app.twin()
    assert unknown(twin.request("PATCH", "/api/notes/2", {"amount": 7})) == ["/total"]


def test_a_number_of_one_created_entity_that_no_other_has_is_unknown():
    app = Collection(row(1, letters=13), row(2, letters=12), row(3, letters=14))
    app.create({"title": "Fourth"}, row(4, "Fourth", letters=6))
    assert unknown(app.twin().request("POST", "/api/notes", {"title": "A longer title"})) == ["/letters"]


@pytest.mark.parametrize("views", [(0, 0, 0, 0), (31, 5, 17, 0), (3, 3, 8, 3), (4, 2, 9, 1)])
def test_a_usual_or_starting_number_of_a_created_entity_is_assumed_unless_all_have_it(views):
    app = Collection(*(row(id, views=count) for id, count in enumerate(views[:3], 1)))
    app.create({"title": "Fourth"}, row(4, "Fourth", views=views[3]))
    answer = app.twin().request("POST", "/api/notes", {"title": "New"})
    assert (answer.body["views"], assumed(answer)) == (views[3], ["/views"] * any(views))
