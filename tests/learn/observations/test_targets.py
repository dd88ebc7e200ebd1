"""Other ways to name an entity than a POST to its collection and an id in the path."""

import pytest

import rea
from tests.support.collections import Collection, column, is_convention, notes, read, refusal, row
from tests.support.tape import Tape


@pytest.mark.parametrize("method", ["PUT", "POST"])
def test_a_write_at_an_item_creates_it_or_updates_it(method):
    app = Collection({"id": "alpha", "size": 10}, {"id": "delta", "size": 25})
    app.create({"size": 70}, {"id": "gamma", "size": 70}, method, "/api/notes/gamma")
    app.update("gamma", {"size": 90}, method=method)
    twin = app.twin()
    assert twin.request(method, "/api/notes/omega", {"size": 3}).status == 201
    assert twin.request(method, "/api/notes/alpha", {"size": 4}).status == 200
    assert column(twin, "/api/notes") == ["alpha", "delta", "omega"]
    assert column(twin, "/api/notes", "size") == [4, 25, 3]


def test_a_put_that_only_ever_created_does_not_overwrite():
    app = Collection({"id": "alpha", "size": 10}, {"id": "delta", "size": 25})
    app.create({"size": 70}, {"id": "gamma", "size": 70}, "PUT", "/api/notes/gamma")
    assert refusal(app.twin(), "PUT", "/api/notes/alpha", {"size": 4}) == "conflict"


def test_an_entity_is_created_under_one_path_and_read_under_another():
    app = notes()
    app.create({"title": "Fourth"}, row(4, "Fourth"), at="/api/account/notes")
    twin = app.twin()
    twin.request("POST", "/api/account/notes", {"title": "Other"})
    assert read(twin, "/api/notes/4") == row(4, "Other")


def test_an_entity_answers_to_its_id_and_to_its_name():
    app = Collection(row(1, slug="first-one"), row(2, slug="second-one"), row(3, slug="third-one"))
    app.tape.get("/api/notes/by-slug/first-one", app.rows[1])
    app.tape.get("/api/notes/by-slug/second-one", app.rows[2])
    app.update(1, {"title": "Renamed"})
    twin = app.twin()
    twin.request("PATCH", "/api/notes/3", {"title": "Other"})
    assert read(twin, "/api/notes/by-slug/third-one") == row(3, "Other", slug="third-one")


def test_an_id_may_stand_in_the_query():
    tape = Tape()
    tape.get("/api/notes", [row(11), row(12), row(13)])
    tape.get("/api/notes/get?id=11", row(11))
    tape.delete("/api/notes?id=11")
    tape.get("/api/notes", [row(12), row(13)])
    twin = tape.twin("all")
    assert read(twin, "/api/notes/get?id=13") == row(13)
    twin.request("DELETE", "/api/notes?id=13")
    assert column(twin, "/api/notes") == [11, 12]


def test_an_id_may_stand_in_the_body():
    app = notes()
    app.tape.post("/api/notes/rename", {"note_id": 2, "title": "Renamed"}, {"ok": True}, 200)
    app.change(2, title="Renamed")
    app.look()
    twin = app.twin()
    twin.request("POST", "/api/notes/rename", {"note_id": 3, "title": "Other"})
    assert read(twin, "/api/notes") == [row(1), row(2), row(3, "Other")]


def test_a_bulk_write_changes_each_entity_that_it_names():
    app = notes(seen=False)
    app.tape.put("/api/notes", {"ids": [1, 2], "seen": True}, {"ok": True})
    app.change(1, seen=True)
    app.change(2, seen=True)
    app.look()
    twin = app.twin()
    assert not is_convention(twin.request("PUT", "/api/notes", {"ids": [3], "seen": True}))
    assert is_convention(twin.request("PUT", "/api/notes", {"ids": [1, 99], "seen": True}))
    assert column(twin, "/api/notes", "seen") == [True, False, True]


def test_a_bulk_reply_never_repeats_the_recorded_count():
    app = notes(seen=False)
    app.tape.put("/api/notes", {"ids": [1, 2], "seen": True}, {"updated": 2})
    app.change(1, seen=True)
    app.change(2, seen=True)
    app.look()
    assert app.twin().request("PUT", "/api/notes", {"ids": [3], "seen": True}).body == {"updated": 1}


def test_an_action_sets_its_state_and_its_clock():
    app = notes(state="open", closed_at=None)
    app.act(1, "close", state="closed", closed_at=app.tape.now())
    twin = app.twin()
    twin.request("POST", "/api/notes/3/close")
    assert column(twin, "/api/notes", "state") == ["open", "open", "closed"]
    assert read(twin, "/api/notes/3")["closed_at"].startswith("2025-03-01T12:")


def test_an_action_that_counts_adds_one():
    app = Collection(row(1, likes=0), row(2, likes=7), row(3, likes=30))
    app.act(1, "like", likes=1)
    assert app.twin().request("POST", "/api/notes/3/like").body["likes"] == 31


def test_an_action_that_went_both_ways_toggles():
    app = Collection(row(1, starred=False), row(2, starred=True), row(3, starred=True))
    app.act(1, "toggle", starred=True)
    app.act(2, "toggle", starred=False)
    twin = app.twin()
    assert [twin.request("POST", "/api/notes/3/toggle").body["starred"] for _ in range(2)] == [False, True]


def test_a_post_below_an_entity_adds_to_its_list():
    app = Collection(row(1, tags=["red"]), row(2, tags=["blue"]), row(3, tags=[]))
    app.update(1, {"tag": "amber"}, {"tags": ["red", "amber"]}, "POST", "/tags")
    assert app.twin().request("POST", "/api/notes/2/tags", {"tag": "teal"}).body["tags"] == ["blue", "teal"]


def test_a_field_that_became_a_list_is_not_taken_for_one_that_grew():
    app = notes(tags=7)
    app.update(1, {"tag": "amber"}, {"tags": ["red", "amber"]}, "POST", "/tags")
    assert refusal(app.twin(), "POST", "/api/notes/2/tags", {"tag": "teal"}) == "unrecorded_value"


def test_a_delete_by_search_takes_what_the_list_would_select():
    app = Collection(row(1, tag="red"), row(2, tag="blue"), row(3, tag="teal"), row(4, tag="blue"))
    app.tape.get("/api/notes?tag=red", [app.rows[1]])
    app.tape.get("/api/notes?tag=blue", [app.rows[2], app.rows[4]])
    app.tape.delete("/api/notes?tag=red")
    del app.rows[1]
    app.look()
    twin = app.twin()
    assert refusal(twin, "DELETE", "/api/notes") == "missing_argument"
    twin.request("DELETE", "/api/notes?tag=blue")
    assert column(twin, "/api/notes") == [1, 3]


def services():
    app = Collection(
        *({"id": id, "port": port} for id, port in (("web-1", 80), ("db-1", 5432))), path="/api/service"
    )
    for id, port in (("mail-1", 25), ("cache-1", 6379), ("mail-1", 587), ("web-1", 8080)):
        app.rows[id] = {"id": id, "port": port}
        app.tape.put("/api/service/register", app.rows[id], status=200)
        app.look()
    del app.rows["cache-1"]
    app.tape.call("PUT", "/api/service/deregister/cache-1")
    app.tape.gone("/api/service/cache-1")
    app.look()
    return app.twin()


def test_a_write_that_is_sent_its_id_creates_or_updates():
    twin = services()
    twin.request("PUT", "/api/service/register", {"id": "db-1", "port": 5433})
    twin.request("PUT", "/api/service/register", {"id": "dns-1", "port": 53})
    assert column(twin, "/api/service", "port") == [80, 5433, 53]


def test_an_id_may_follow_a_verb():
    twin = services()
    twin.request("PUT", "/api/service/deregister/db-1")
    assert column(twin, "/api/service") == ["web-1"]


def test_a_write_may_name_its_entity_under_another_root():
    app = notes()
    del app.rows[1]
    app.tape.delete("/api/admin/notes/1")
    app.look()
    twin = app.twin()
    twin.request("DELETE", "/api/admin/notes/3")
    assert column(twin, "/api/notes") == [1, 2]


def test_a_delete_may_only_take_the_entity_off_its_list():
    tape = Tape()
    tape.get("/api/notes", [row(1), row(2), row(3)])
    tape.get("/api/notes/1", row(1))
    tape.delete("/api/notes/1")
    tape.get("/api/notes/1", row(1))
    tape.get("/api/notes", [row(2), row(3)])
    twin = tape.twin("all")
    twin.request("DELETE", "/api/notes/3")
    assert read(twin, "/api/notes") == [row(1), row(2)]
    assert read(twin, "/api/notes/3") == row(3)


@pytest.mark.parametrize(("calls", "is_served"), [(1, False), (2, True)])
def test_the_read_that_proposes_a_rule_confirms_nothing_but_a_later_calls_does(calls, is_served):
    tape, rows = Tape(), [row(1), row(2)]
    tape.get("/api/notes", rows)
    for id in range(3, 3 + calls):
        rows = [*rows, row(id)]
        tape.post("/api/notes", {"title": rows[-1]["title"].upper()})
        tape.get("/api/notes", rows)
    assert tape.model("all").plan["post_notes"].served is is_served


def test_a_name_may_be_unique_only_within_the_parent_that_the_path_names():
    tape = Tape()
    seats = [
        {"id": id, "team_id": team, "login": login, "role": "member"}
        for id, team, login in ((11, 1, "ada"), (12, 2, "omar"), (13, 2, "ada"), (14, 1, "omar"))
    ]
    tape.get("/api/seats", seats)
    tape.get("/api/teams/1/seats/ada", seats[0])
    tape.get("/api/teams/2/seats/omar", seats[1])
    assert read(tape.twin("all"), "/api/teams/2/seats/ada") == seats[2]


def test_a_delete_by_a_search_that_no_rule_explains_is_withheld():
    tape = Tape()
    tape.get("/api/notes?q=milk", [row(1)])
    tape.delete("/api/notes?q=milk")
    tape.get("/api/notes?q=milk", [])
    assert refusal(tape.twin("all"), "DELETE", "/api/notes?q=milk") == "withheld"


def test_a_name_that_needs_a_version_is_no_identity():
    tape = Tape()
    for version in ("1", "2"):
        tape.get(f"/api/models/get?name=churn&version={version}", {"name": "churn", "version": version})
    twin = tape.twin("all")
    assert twin.request("GET", "/api/models/get?name=churn&version=1").body["version"] == "1"
    assert refusal(twin, "GET", "/api/models/get?name=churn&version=3") == "not_recorded"


def test_a_soft_delete_by_post_is_not_repeated():
    app = notes(stage="active")
    app.tape.post("/api/notes/delete", {"note_id": 1}, {}, 200)
    app.change(1, stage="deleted")
    app.look()
    twin = app.twin()
    twin.request("POST", "/api/notes/delete", {"note_id": 2})
    assert column(twin, "/api/notes", "stage") == ["active", "deleted", "active"]
    assert refusal(twin, "POST", "/api/notes/delete", {"note_id": 2}) == "unrecorded_value"


def test_a_word_that_is_put_below_an_item_joins_its_list():
    app = Collection(row(1, tags=[]), row(2, tags=[]), row(3, tags=["old"]))
    for id, tag in ((1, "desktop"), (2, "tools")):
        app.tape.call("PUT", f"/api/notes/{id}/tags/{tag}", status=204)
        app.change(id, tags=[tag])
        app.look()
    app.tape.delete("/api/notes/2/tags/tools")
    app.change(2, tags=[])
    app.look()
    twin = app.twin()
    twin.request("PUT", "/api/notes/3/tags/stable")
    assert read(twin, "/api/notes/3")["tags"] == ["old", "stable"]
    twin.request("DELETE", "/api/notes/3/tags/old")
    assert read(twin, "/api/notes/3")["tags"] == ["stable"]


def test_a_singular_path_reads_the_entities_of_a_plural_one():
    tape = Tape()
    tape.get("/api/tickets", [row(id, link=f"/t/{id}", rank=id, kind="brief") for id in (1, 2, 3)])
    tape.get("/api/ticket/1", row(1, owner="ada", queue="help", status="new", due=None))
    assert [found.collection_template for found in tape.model("all").types] == ["/api/tickets"]


def test_an_address_names_its_entity_under_any_path():
    ids = [f"{name}@example.test" for name in ("ada", "bob", "cy")]
    users = Collection(*({"id": id, "locked": False} for id in ids), path="/api/users")
    for id in ids[:2]:
        users.change(id, locked=True)
        users.tape.post(f"/api/lock/{id}", reply={}, status=200)
        users.look()
    twin = users.twin()
    twin.request("POST", f"/api/lock/{ids[2]}")
    assert read(twin, f"/api/users/{ids[2]}")["locked"] is True


def test_a_write_may_answer_with_its_list():
    app = notes()
    for id in (4, 5):
        app.rows[id] = row(id)
        app.tape.post("/api/notes", {"title": row(id)["title"]}, list(app.rows.values()), 200)
        app.look()
    del app.rows[4]
    app.tape.delete("/api/notes/4", list(app.rows.values()))
    app.look()
    twin = app.twin()
    assert twin.request("DELETE", "/api/notes/1").body == [row(2), row(3)]
    assert twin.request("POST", "/api/notes", {"title": "New"}).body == [row(2), row(3), row(4, "New")]


def test_a_write_may_name_its_entity_by_a_filter():
    tape = Tape()
    tape.get("/api/notes?select=*", [row(1), row(2), row(3)])
    tape.patch("/api/notes?id=eq.1&select=*", {"title": "Renamed"}, [row(1, "Renamed")])
    tape.get("/api/notes?select=*", [row(1, "Renamed"), row(2), row(3)])
    tape.delete("/api/notes?id=eq.2&select=*")
    tape.get("/api/notes?select=*", [row(1, "Renamed"), row(3)])
    twin = tape.twin("all")
    assert twin.request("PATCH", "/api/notes?id=eq.3&select=*", {"title": "Other"}).body == [row(3, "Other")]
    twin.request("DELETE", "/api/notes?id=eq.1&select=*")
    assert read(twin, "/api/notes?select=*") == [row(2), row(3, "Other")]
    assert refusal(twin, "DELETE", "/api/notes?id=gt.2&select=*") == "missing_argument"
    assert rea.generate_tasks(twin, count=1)[0].reference[0].arguments["id"].startswith("eq.")
