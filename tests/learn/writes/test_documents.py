"""Reads that are no entity, and reads that change one."""

import pytest

from tests.support.collections import Collection, column, is_convention, notes, read, row, unknown
from tests.support.tape import Tape


def test_each_path_has_a_document_of_its_own():
    app = notes()
    app.tape.get("/api/notes/1/settings", {"theme": "dark", "size": 12})
    app.tape.get("/api/notes/2/settings", {"theme": "blue", "size": 20})
    app.tape.patch("/api/notes/1/settings", {"theme": "light"}, {"theme": "light", "size": 12})
    app.tape.get("/api/notes/1/settings", {"theme": "light", "size": 12})
    twin = app.twin()
    assert twin.request("PATCH", "/api/notes/2/settings", {"theme": "red"}).body == {
        "theme": "red",
        "size": 20,
    }
    assert read(twin, "/api/notes/2/settings") == {"theme": "red", "size": 20}
    assert read(twin, "/api/notes/1/settings") == {"theme": "dark", "size": 12}


def test_a_document_merges_deeply_and_counts_its_revisions():
    tape = Tape()
    tape.get("/api/settings", {"version": 4, "name": "Home", "mail": {"host": "a.test", "port": 25}})
    tape.patch("/api/settings", {"name": "Work", "mail": {"port": 587}})
    tape.get("/api/settings", {"version": 5, "name": "Work", "mail": {"host": "a.test", "port": 587}})
    twin = tape.twin("all")
    twin.request("PATCH", "/api/settings", {"mail": {"host": "b.test"}})
    assert read(twin, "/api/settings") == {
        "version": 5,
        "name": "Home",
        "mail": {"host": "b.test", "port": 25},
    }


def test_what_only_a_merge_would_keep_of_a_documents_object_is_unknown():
    tape = Tape()
    tape.get("/api/settings", {"name": "Home", "mail": {"host": "a.test", "port": 25}})
    sent = {"name": "Work", "mail": {"host": "b.test", "port": 587}}
    tape.patch("/api/settings", sent)
    tape.get("/api/settings", sent)
    twin = tape.twin("all")
    for body, marks in ((sent, []), ({"mail": {"port": 1}}, ["/mail/host"])):
        twin.request("PATCH", "/api/settings", body)
        assert unknown(twin.request("GET", "/api/settings")) == marks


def test_a_value_minted_per_response_does_not_contradict_a_write():
    tape = Tape()

    def look(title):
        request_id = f"7d444840-9dc0-41d1-b245-5ffdce74fa{len(tape.entries):02}"
        tape.get("/api/notes/1", {"request_id": request_id, "data": row(1, title)})

    look("First")
    look("First")
    tape.patch("/api/notes/1", {"title": "Renamed"})
    look("Renamed")
    look("Renamed")
    twin = tape.twin("all")
    twin.request("PATCH", "/api/notes/1", {"title": "Other"})
    assert read(twin, "/api/notes/1")["data"] == row(1, "Other")


def test_a_list_of_the_values_in_use_follows_the_entities():
    app = Collection(row(1, tags=["red"]), row(2, tags=["blue", "red"]), row(3, tags=[]))
    app.tape.get("/api/tags", ["blue", "red"])
    app.update(3, {"tags": ["amber"]})
    app.tape.get("/api/tags", ["amber", "blue", "red"])
    twin = app.twin()
    twin.request("PATCH", "/api/notes/2", {"tags": ["teal"]})
    assert read(twin, "/api/tags") == ["red", "teal"]


def test_a_read_marks_its_entity_where_the_recording_did():
    tape = Tape()
    tape.get("/api/notes", [row(1, seen=False), row(2, seen=False)])
    tape.get("/api/notes/1", row(1))
    tape.get("/api/notes", [row(1, seen=True), row(2, seen=False)])
    twin = tape.twin("all")
    read(twin, "/api/notes/2")
    assert column(twin, "/api/notes", "seen") == [False, True]


def test_each_reply_to_a_write_mints_a_value_of_its_own():
    app = notes()
    for id, title in ((1, "Renamed"), (2, "Changed")):
        reply = {
            "request_id": f"7d444840-9dc0-41d1-b245-5ffdce74fa0{id}",
            "data": app.change(id, title=title),
        }
        app.tape.patch(f"/api/notes/{id}", {"title": title}, reply)
        app.look()
    twin = app.twin()
    first, second = (twin.request("PATCH", "/api/notes/3", {"title": "Other"}).body for _ in range(2))
    assert first["data"] == second["data"] == row(3, "Other")
    assert first["request_id"] != second["request_id"]


def test_a_list_of_ids_follows_the_entities():
    tape = Tape()
    tape.get("/api/notes", ["alpha", "delta"])
    for id in ("alpha", "delta"):
        tape.get(f"/api/notes/{id}", {"id": id, "size": len(id)})
    tape.delete("/api/notes/alpha")
    tape.gone("/api/notes/alpha")
    twin = tape.twin("all")
    twin.request("DELETE", "/api/notes/delta")
    assert read(twin, "/api/notes") == ["alpha"]


def test_a_write_fills_a_wrapper_that_was_empty():
    tape = Tape()
    tape.get("/api/site/metadata", {"metadata": {}})
    for owner in ("legal", "sales"):
        tape.put("/api/site/metadata", {"metadata": {"owner": owner}})
        tape.get("/api/site/metadata", {"metadata": {"owner": owner}})
    twin = tape.twin("all")
    twin.request("PUT", "/api/site/metadata", {"metadata": {"owner": "shop"}})
    assert read(twin, "/api/site/metadata") == {"metadata": {"owner": "shop"}}


def test_an_object_that_only_a_later_call_sends_may_merge():
    tape, held = Tape(), {"theme": "light", "editor": {"numbers": False, "tab": 4}}
    tape.get("/api/config", held)
    tape.patch("/api/config", {"theme": "dark"})
    tape.get("/api/config", held | {"theme": "dark"})
    tape.patch("/api/config", {"editor": {"numbers": True}})
    tape.get("/api/config", {"theme": "dark", "editor": {"numbers": True, "tab": 4}})
    twin = tape.twin("all")
    twin.request("PATCH", "/api/config", {"editor": {"tab": 2}})
    assert read(twin, "/api/config")["editor"] == {"numbers": False, "tab": 2}


def test_a_member_that_a_write_adds_is_no_wrapper():
    tape = Tape()
    tape.get("/api/site/settings", {"theme": "dark"})
    tape.patch("/api/site/settings", {"interface": {"language": "de"}})
    tape.get("/api/site/settings", {"theme": "dark", "interface": {"language": "de"}})
    twin = tape.twin("all")
    twin.request("PATCH", "/api/site/settings", {"interface": {"language": "fr"}})
    assert read(twin, "/api/site/settings") == {"theme": "dark", "interface": {"language": "fr"}}


@pytest.mark.parametrize("is_read_again", [False, True])
def test_that_writes_leave_a_document_alone_is_a_convention_unless_a_read_showed_it(is_read_again):
    app = notes()
    app.tape.get("/api/quota", {"used": 3, "limit": 50})
    app.update(1, {"title": "Renamed"})
    if is_read_again:
        app.tape.get("/api/quota", {"used": 3, "limit": 50})
    twin = app.twin()
    assert not is_convention(twin.request("GET", "/api/quota"))
    twin.request("PATCH", "/api/notes/2", {"title": "Other"})
    assert is_convention(twin.request("GET", "/api/quota")) is not is_read_again
