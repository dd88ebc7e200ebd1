"""An argument that changes how entities are shown is never answered as if it had not been sent."""

import pytest

from tests.support.collections import Collection, read, refusal, row
from tests.support.tape import Tape

STYLES = {
    "expand=author": lambda note: note | {"author": {"id": note["author"], "name": "Ada"}},
    "format=html": lambda note: note | {"text": f"<p>{note['text']}</p>"},
    "content=0": lambda note: note | {"text": None},
    "brief=1": lambda note: {name: value for name, value in note.items() if name != "text"},
}


def written_notes():
    return Collection(*(row(id, author=50 + id, text=f"Text {id}") for id in (1, 2, 3)))


@pytest.mark.parametrize("query", STYLES)
@pytest.mark.parametrize("path", ["/api/notes", "/api/notes/1"])
def test_a_restyled_read_is_replayed_until_a_write(path, query):
    app, style = written_notes(), STYLES[query]
    styled = style(app.rows[1]) if path.endswith("1") else list(map(style, app.rows.values()))
    app.tape.get(f"{path}?{query}", styled)
    app.update(1, {"title": "Renamed"})
    twin = app.twin()
    answer = twin.request("GET", f"{path}?{query}")
    assert (answer.body, answer.state["source"]) == (styled, "recording")
    assert read(twin, "/api/notes/1") == row(1, author=51, text="Text 1")
    twin.request("PATCH", "/api/notes/1", {"title": "Other"})
    if path == "/api/notes":
        answer = twin.request("GET", f"{path}?{query}")
        assert answer.body[0]["title"] == "Other"
        assert answer.state["unknown"] == ["/*/author" if "author" in query else "/*/text"]
    elif query in ("expand=author", "format=html"):
        restyled = "/author" if query == "expand=author" else "/text"
        answer = twin.request("GET", f"{path}?{query}")
        assert (answer.body["title"], answer.state["unknown"]) == ("Other", [restyled])
    else:
        assert refusal(twin, "GET", f"{path}?{query}")


def test_an_expanded_read_after_a_write_does_not_contradict_it():
    app = written_notes()
    app.tape.patch("/api/notes/2", {"title": "Renamed"}, app.change(2, title="Renamed"))
    app.tape.get("/api/notes/2?expand=author", STYLES["expand=author"](app.rows[2]))
    app.update(2, {"title": "Renamed again"})
    twin = app.twin()
    assert twin.request("PATCH", "/api/notes/3", {"title": "Other"}).body["author"] == 53
    assert twin.request("GET", "/api/notes/3?expand=author").state["unknown"] == ["/author"]


def test_a_number_that_moved_by_itself_does_not_cost_a_filter():
    app = Collection(*(row(id, done=id == 2, visits=5) for id in (1, 2, 3)))
    app.tape.get("/api/notes?done=true", [app.rows[2] | {"visits": 6}])
    assert [note["id"] for note in read(app.twin(), "/api/notes?done=false")] == [1, 3]


def test_an_item_that_was_only_ever_read_expanded_is_not_served_plain():
    tape, rows = Tape(), [row(id, author=50 + id) for id in (1, 2)]
    tape.get("/api/notes", rows)
    tape.get("/api/notes/1?expand=author", STYLES["expand=author"](rows[0]))
    tape.post("/api/notes", {"title": "Third", "author": 51}, row(3, "Third", author=51))
    tape.get("/api/notes", [*rows, row(3, "Third", author=51)])
    twin = tape.twin("all")
    twin.request("POST", "/api/notes", {"title": "New", "author": 52})
    assert refusal(twin, "GET", "/api/notes/3?expand=author")


def test_a_reply_may_give_the_id_of_what_the_list_shows_whole():
    tape, rows = Tape(), [row(id, author=50 + id) for id in (1, 2)]
    tape.get("/api/notes?expand=author", list(map(STYLES["expand=author"], rows)))
    rows[0] |= {"title": "Renamed"}
    tape.patch("/api/notes/1", {"title": "Renamed"}, rows[0])
    tape.get("/api/notes?expand=author", list(map(STYLES["expand=author"], rows)))
    assert tape.twin("all").request("PATCH", "/api/notes/2", {"title": "Other"}).body == row(
        2, "Other", author=52
    )
