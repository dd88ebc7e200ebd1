"""A recorded call from before any write is never answered otherwise than it was recorded."""

from tests.support.collections import Collection, read, refusal, row


def test_an_entity_that_no_list_places_is_replayed_and_not_said_to_be_missing():
    boards = Collection({"id": 21, "name": "Garden"}, {"id": 22, "name": "Office"}, path="/api/boards")
    tape = boards.tape
    tape.get("/api/boards/21/notes", [row(1), row(2)])
    for id in (1, 2, 3):
        tape.get(f"/api/notes/{id}", row(id))
    tape.gone("/api/notes/9")
    tape.patch("/api/notes/1", {"title": "Renamed"}, row(1, "Renamed"))
    tape.get("/api/notes/1", row(1, "Renamed"))
    twin = tape.twin("all")
    answer = twin.request("GET", "/api/notes/3")
    assert (answer.body, answer.state["source"]) == (row(3), "recording")
    twin.request("PATCH", "/api/notes/2", {"title": "Other"})
    assert read(twin, "/api/notes/2") == row(2, "Other")
    assert refusal(twin, "GET", "/api/notes/3") == "not_recorded"


def test_a_list_whose_argument_drops_nested_members_is_replayed():
    rows = [row(id, parts=[{"name": f"Part {id}"}], a=1, b=2, c=3) for id in (1, 2)]
    app = Collection(*rows)
    shallow = [{name: value for name, value in one.items() if name != "parts"} for one in rows]
    app.tape.get("/api/notes?limit=5", shallow)
    twin = app.twin()
    assert twin.request("GET", "/api/notes?limit=5").body == shallow
    assert read(twin, "/api/notes") == rows
