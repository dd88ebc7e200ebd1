"""Recordings that resemble one of the general patterns, and are something else."""

import pytest

import rea
from tests.support.collections import Collection, is_convention, notes, read, row, unknown
from tests.support.tape import Tape


def attempt(twin, method, target, sent=None):
    """The answer, or None for a refusal."""
    try:
        return twin.request(method, target, sent)
    except rea.Refusal:
        return None


def projects(tape, count=3):
    Collection(
        *({"id": i, "name": f"Project {i}"} for i in range(1, count + 1)), path="/api/projects", tape=tape
    )


def test_a_nested_route_to_the_same_notes_is_no_membership():
    tape, rows = Tape(), {i: row(i) for i in (11, 12, 13, 14)}
    projects(tape, 2)
    tape.get("/api/notes", list(rows.values()))
    tape.get("/api/notes/11", rows[11])
    tape.get("/api/projects/1/notes", [rows[11], rows[12]])
    tape.get("/api/projects/2/notes", [rows[13], rows[14]])
    tape.get("/api/projects/1/notes/11", rows[11])
    for id, title in ((11, "Renamed"), (12, "Another")):
        rows[id] = row(id, title)
        tape.patch(f"/api/projects/1/notes/{id}", {"title": title}, rows[id])
        tape.get(f"/api/projects/1/notes/{id}", rows[id])
    tape.delete("/api/projects/1/notes/11")
    tape.gone("/api/projects/1/notes/11")
    tape.get("/api/projects/1/notes", [rows[12]])
    twin = tape.twin("all")
    twin.request("PATCH", "/api/projects/2/notes/14", {"title": "Other"})
    twin.request("DELETE", "/api/projects/2/notes/13")
    assert read(twin, "/api/notes") == [row(11), row(12), row(14, "Other")]


def first_part(tape):
    projects(tape)
    tape.get("/api/notes?project=1", [row(11, project=1), row(13, project=1)])
    tape.get("/api/notes/11", row(11, project=1))


def test_a_part_first_listed_after_a_write_is_not_replayed_before_it():
    tape = Tape()
    first_part(tape)
    tape.patch("/api/notes/11", {"title": "Renamed"}, row(11, "Renamed", project=1))
    tape.get("/api/notes?project=1", [row(11, "Renamed", project=1), row(13, project=1)])
    tape.patch("/api/notes/12", {"title": "Another"}, row(12, "Another", project=2))
    tape.get("/api/notes?project=2", [row(10, project=2), row(12, "Another", project=2)])
    assert attempt(tape.twin("all"), "GET", "/api/notes?project=2") is None


def test_a_part_first_listed_after_an_unmodelled_write_is_refused_and_not_empty():
    tape = Tape()
    first_part(tape)
    tape.post("/api/notes", {"title": row(14)["title"], "project": 1}, row(14, project=1))
    tape.get("/api/notes?project=1", [row(id, project=1) for id in (11, 13, 14)])
    tape.act("/api/notes/reindex")
    tape.get("/api/notes?project=2", [row(10, project=2), row(12, project=2)])
    assert attempt(tape.twin("all"), "GET", "/api/notes?project=2") is None


def test_a_second_filter_with_the_parts_value_is_still_a_filter():
    tape = Tape()
    projects(tape)
    rows = [row(11, project=1, priority=1), row(12, project=2, priority=1), row(13, project=2, priority=2)]
    tape.get("/api/notes?project=2", rows[1:])
    tape.get("/api/notes?project=2&priority=1", rows[1:2])
    tape.get("/api/notes?project=1&priority=1", rows[:1])
    assert attempt(tape.twin("all"), "GET", "/api/notes?project=1") is None


@pytest.mark.parametrize(
    ("name", "old", "sent", "shown"),
    [("version", 12, 16, 14), ("commit_sha", "9fceb02", "1a2b3c4", "77aa0cd")],
)
def test_a_read_that_differs_from_what_was_sent_contradicts(name, old, sent, shown):
    tape = Tape()
    tape.get("/api/cluster", {"name": "main", name: old})
    tape.patch("/api/cluster", {name: sent})
    tape.get("/api/cluster", {"name": "main", name: shown})
    assert not tape.model("all").plan["patch_cluster"].served


def test_a_constant_sha_beside_a_list_stays():
    tape, rows, sha = Tape(), [row(1), row(2), row(3)], "9fceb02d0ae598e95dc970b74767f19372d61af8"
    tape.get("/api/notes", {"items": rows, "build_sha": sha})
    tape.delete("/api/notes/1")
    tape.get("/api/notes", {"items": rows[1:], "build_sha": sha})
    twin = tape.twin("all")
    twin.request("DELETE", "/api/notes/2")
    assert read(twin, "/api/notes")["build_sha"] == sha


def test_a_short_etag_is_unknown_for_a_list_that_was_never_recorded():
    tape, rows = Tape(), [row(1), row(2), row(3)]
    tape.get("/api/notes", {"items": rows, "etag": 'W/"41"'})
    tape.delete("/api/notes/1")
    tape.get("/api/notes", {"items": rows[1:], "etag": 'W/"42"'})
    twin = tape.twin("all")
    twin.request("DELETE", "/api/notes/2")
    assert twin.request("GET", "/api/notes").state["unknown"] == ["/etag"]


def test_put_actions_stay_tools_of_their_own():
    app = Collection(
        *(
            {"id": i, "name": f"host {i}", "status": s}
            for i, s in enumerate(("stopped", "running", "stopped"), 1)
        ),
        path="/api/servers",
    )
    for id, action, status in (
        (1, "start", "running"),
        (2, "stop", "stopped"),
        (2, "start", "running"),
        (1, "stop", "stopped"),
    ):
        app.tape.call("PUT", f"/api/servers/{id}/actions/{action}", status=204)
        app.change(id, status=status)
        app.look()
    twin = app.twin()
    twin.request("PUT", "/api/servers/3/actions/start")
    assert read(twin, "/api/servers/3")["status"] == "running"


def test_empty_lists_beside_a_404_stay_literal_under_core():
    tape = Tape()
    for word in ("tokens", "sessions", "webhooks"):
        tape.get(f"/api/account/{word}", [])
    tape.gone("/api/account/avatar")
    assert "/api/account/webhooks" in [tool["path_template"] for tool in tape.manifest()["tools"]]
    assert attempt(tape.twin("core"), "GET", "/api/account/billing") is None


def test_a_view_argument_may_be_a_filter():
    tape = Tape()
    tape.get("/api/notes?view=starred", [row(1), row(3)])
    tape.get("/api/notes/1", row(1))
    tape.post("/api/notes", {"title": row(4)["title"]}, row(4))
    tape.get("/api/notes/4", row(4))
    twin = tape.twin("all")
    twin.request("POST", "/api/notes", {"title": "Other"})
    assert len(read(twin, "/api/notes?view=starred")) == 2


def test_a_hidden_note_leaves_its_other_lists():
    tape, rows = Tape(), [row(11), row(12), row(13)]
    tape.get("/api/notes/search", rows)
    tape.get("/api/notes", rows)
    tape.get("/api/notes/11", rows[0])
    tape.delete("/api/notes/11")
    tape.get("/api/notes/11", rows[0])
    tape.get("/api/notes", rows[1:])
    twin = tape.twin("all")
    twin.request("DELETE", "/api/notes/13")
    answer = twin.request("GET", "/api/notes/search")
    assert (answer.body, is_convention(answer)) == (rows[:2], True)


def test_a_hidden_note_leaves_its_counter():
    tape = Tape()
    rows = [row(id, project_id=project) for id, project in ((11, 1), (12, 1), (13, 2), (14, 1))]
    tape.get(
        "/api/projects",
        [{"id": 1, "name": "Garden", "note_count": 3}, {"id": 2, "name": "Office", "note_count": 1}],
    )
    tape.get("/api/notes", rows)
    tape.get("/api/notes/11", rows[0])
    tape.delete("/api/notes/11")
    tape.get("/api/notes/11", rows[0])
    tape.get("/api/notes", rows[1:])
    twin = tape.twin("all")
    twin.request("DELETE", "/api/notes/13")
    assert read(twin, "/api/projects")[1]["note_count"] == 0


def test_null_is_not_answered_with_the_error_for_a_number():
    app = notes(due="2025-04-01")
    app.update(1, {"due": "2025-05-01"})
    app.update(2, {"due": "2025-06-01"})
    app.tape.patch("/api/notes/1", {"due": 5}, {"error": "due must be a string or null"}, 422)
    assert attempt(app.twin(), "PATCH", "/api/notes/3", {"due": None}) is None


def test_an_outer_field_is_not_moved_into_the_nest():
    def made(id, name, updated="2025-01-01T00:00:00Z", **more):
        return {"id": id, "name": name, "meta": {"updated": updated}} | more

    tape, rows = Tape(), [made(1, "Alpha"), made(2, "Beta", colour="red"), made(3, "Gamma", colour="teal")]
    for name in (None, "Renamed", "Other"):
        if name:
            rows[0] = made(1, name, tape.now())
            tape.patch("/api/notes/1", {"name": name}, rows[0])
        tape.get("/api/notes", rows)
        tape.get("/api/notes/1", rows[0])
    answer = tape.twin("all").request("PATCH", "/api/notes/3", {"name": "Third"})
    assert (answer.body["colour"], list(answer.body["meta"])) == ("teal", ["updated"])


def test_free_form_properties_stay_one_member():
    def event(id, type, **properties):
        return {"id": id, "type": type, "properties": properties, "source": "api"}

    app = Collection(event(1, "click", button="buy"), event(2, "view", page="home"), path="/api/events")
    for made in (event(3, "click", button="cancel"), event(4, "view", page="cart")):
        app.create({"type": made["type"], "properties": made["properties"]}, made)
    sent = {"type": "view", "properties": {"referrer": "mail"}}
    assert app.twin().request("POST", "/api/events", sent).body["properties"] == {"referrer": "mail"}


def test_a_document_with_a_keyed_member_is_still_written():
    tape = Tape()
    settings = {
        "features": {"beta": {"name": "beta", "on": False}, "dark": {"name": "dark", "on": True}},
        "theme": "light",
    }
    tape.get("/api/settings", settings)
    tape.put("/api/settings", settings | {"theme": "dark"}, settings | {"theme": "dark"})
    tape.get("/api/settings", settings | {"theme": "dark"})
    assert tape.model("all").plan["put_settings"].served


def test_one_call_that_stored_the_id_1_is_no_setting():
    app = Collection(row(11, assignee=None), row(12, assignee=None), row(13, assignee=5))
    app.act(11, "autoassign", assignee=1)
    assert unknown(app.twin().request("POST", "/api/notes/12/autoassign")) == ["/assignee"]


def test_a_title_that_ends_in_ago_is_no_stamp():
    app = Collection(row(1, "Moved two years ago"), row(2), row(3))
    app.update(2, {"title": "Renamed"})
    app.update(3, {"title": "Another"})
    assert app.twin().request("PATCH", "/api/notes/3", {"title": "Other"}).body["title"] == "Other"


def test_a_field_that_an_argument_adds_stays_out_of_the_plain_list():
    app = notes()
    app.tape.get("/api/notes?expand=author", [row(id, expand={"author": "Ada"}) for id in (1, 2, 3)])
    app.delete(3)
    twin = app.twin()
    twin.request("DELETE", "/api/notes/2")
    assert read(twin, "/api/notes") == [row(1), row(3)]


def test_a_bulk_update_is_no_create_of_a_type_that_shares_only_the_base():
    app = notes(status="unread")
    for id in (1, 2):
        app.tape.put("/api/notes", {"note_ids": [id], "status": "read"})
        app.change(id, status="read")
        app.look()
    app.tape.get("/api/users", [{"id": 2, "name": "Bob", "opens": "read"}])
    twin = app.twin()
    twin.request("PUT", "/api/notes", {"note_ids": [3], "status": "read"})
    assert read(twin, "/api/notes/3")["status"] == "read"


def test_a_member_that_no_copy_fills_in_does_not_follow_the_original():
    feeds = Collection(*({"id": id, "name": f"Feed {id}", "rank": 3} for id in (1, 2)), path="/api/feeds")

    def entries():
        copies = [{"id": 10 + id, "feed": feed | {"rank": 0}} for id, feed in feeds.rows.items()]
        feeds.tape.get("/api/entries", copies)

    entries()
    feeds.update(1, {"name": "Renamed"})
    entries()
    twin = feeds.twin()
    twin.request("PATCH", "/api/feeds/2", {"name": "Other"})
    assert read(twin, "/api/entries")[1]["feed"] == {"id": 2, "name": "Other", "rank": 0}


def test_an_answer_that_left_out_one_optional_field_leaves_out_the_others():
    app = Collection(row(1, pinned=True), row(2, pinned=True), row(3, colour="red"))
    for id, title in ((1, "First text"), (2, "Other text")):
        app.change(id, title=title)
        app.tape.patch(f"/api/notes/{id}", {"title": title}, row(id, title))
        app.look()
    assert app.twin().request("PATCH", "/api/notes/3", {"title": "New"}).body == row(3, "New")


def test_a_summary_that_blanks_a_field_does_not_blank_it_in_the_state():
    tape, whole = Tape(), [row(id, data={"nodes": [id]}, size=id, rank=1, kind="flow") for id in (1, 2)]
    tape.get("/api/notes", whole)
    tape.get("/api/notes?headers=true", [row(id, data=None) for id in (1, 2)])
    assert read(tape.twin("all"), "/api/notes") == whole


def test_an_argument_that_changes_an_items_envelope_does_not_cost_the_item():
    app = notes()
    app.tape.get("/api/notes/1?page=1", {"note": row(1), "comments": {"items": [], "total": 0}})
    app.delete(3)
    assert read(app.twin(), "/api/notes/2") == row(2)


def test_a_field_that_echoes_the_query_keeps_its_plain_value():
    tape = Tape()
    for target in ("/api/notes", "/api/notes?limit=5"):
        tape.get(target, [row(id, seen_at=target) for id in (1, 2)])
    assert read(tape.twin("all"), "/api/notes")[0]["seen_at"] == "/api/notes"


def test_a_word_behind_a_sign_is_a_route_and_no_name():
    tape = Tape()
    for name in ("news", "guides"):
        tape.get(f"/api/site/{name}", {"id": name, "link": f"/site/{name}"})
    for route in ("@users", "@groups"):
        tape.get(f"/api/site/{route}", {"link": f"/site/{route}", "items": []})
    templates = {tool.path_template for tool in tape.model("all").tools}
    assert templates == {"/api/site/{id}", "/api/site/@users", "/api/site/@groups"}


def test_an_unexplained_change_is_put_down_to_the_calls_that_named_the_entity():
    rooms = [f"{digit * 8}-aaaa-4bbb-8ccc-{digit * 12}" for digit in "12"]
    app = Collection(
        *({"id": id, "name": f"Room {id[0]}", "mood": "calm"} for id in rooms), path="/api/rooms"
    )
    guests = Collection(row(1, about=f"in {rooms[0]}"), path="/api/guests", tape=app.tape)
    app.tape.patch(f"/api/rooms/{rooms[0]}", {"name": "Hall"}, app.change(rooms[0], name="Hall"))
    app.tape.get(f"/api/rooms/{rooms[0]}", app.rows[rooms[0]])
    guests.create({"title": "Ada", "about": f"in {rooms[1]}"}, row(2, "Ada", about=f"in {rooms[1]}"))
    app.tape.get(f"/api/rooms/{rooms[1]}", app.change(rooms[1], mood="busy"))
    twin = app.twin()
    assert twin.request("PATCH", f"/api/rooms/{rooms[1]}", {"name": "Attic"}).body["name"] == "Attic"
    assert not unknown(twin.request("GET", f"/api/rooms/{rooms[1]}"))
    twin.request("POST", "/api/guests", {"title": "Bo", "about": f"in {rooms[1]}"})
    assert unknown(twin.request("GET", f"/api/rooms/{rooms[1]}")) == ["/mood"]


def test_a_link_that_is_only_spelled_otherwise_contradicts_no_write():
    tape, rows = Tape(), [row(id, size=id % 2) for id in (1, 2, 3)]
    tape.get("/api/notes", {"items": rows, "self": "/api/notes"})
    tape.get("/api/notes?size=1&limit=9", {"items": rows[::2], "self": "/api/notes?size=1&limit=9"})
    tape.delete("/api/notes/3")
    tape.get("/api/notes", {"items": rows[:2], "self": "/api/notes"})
    tape.delete("/api/notes/2")
    tape.get("/api/notes?size=1&limit=9", {"items": rows[:1], "self": "/api/notes?limit=9&size=1"})
    assert tape.twin("all").request("DELETE", "/api/notes/1").status == 204


def test_a_profile_that_holds_a_list_is_no_list():
    tape = Tape()
    profile = {"login": "ada", "email": "ada@example.org", "city": "Bern", "language": "de"}
    tape.get("/api/profile", {"data": profile | {"records": [{"id": 1, "value": 5}, {"id": 2, "value": 7}]}})
    assert [view.shape for view in tape.model("all").views] == ["document"]
