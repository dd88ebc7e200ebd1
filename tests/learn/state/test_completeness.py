"""Lists that were never read without an argument."""

import pytest

from tests.support.collections import Collection, column, is_convention, read, refusal, row, unknown
from tests.support.tape import Tape


@pytest.fixture
def by_project():
    """Notes are listed only by project, and the third project's never."""
    tape = Tape()
    projects = Collection(
        *({"id": id, "name": f"Project {id}"} for id in (1, 2, 3)), path="/api/projects", tape=tape
    )
    rows = [row(11, project=1), row(12, project=2), row(13, project=1)]
    tape.get("/api/notes?project=1", [rows[0], rows[2]])
    tape.get("/api/notes?project=2", [rows[1]])
    for id, project in ((14, 1), (15, 2)):
        rows.append(row(id, project=project))
        tape.post("/api/notes", {"title": rows[-1]["title"], "project": project}, rows[-1])
        tape.get(f"/api/notes?project={project}", [one for one in rows if one["project"] == project])
    projects.create({"name": "Fourth"}, {"id": 4, "name": "Fourth"})
    return tape.twin("all")


def test_a_part_that_was_listed_shows_writes(by_project):
    by_project.request("POST", "/api/notes", {"title": "Other", "project": 2})
    assert column(by_project, "/api/notes?project=2") == [12, 14]


def test_a_new_parent_has_a_known_part(by_project):
    id = by_project.request("POST", "/api/projects", {"name": "New"}).body["id"]
    answer = by_project.request("GET", f"/api/notes?project={id}")
    assert answer.body == []
    assert is_convention(answer)


@pytest.mark.parametrize("target", ["/api/notes?project=3", "/api/notes"])
def test_any_other_part_is_refused(by_project, target):
    assert refusal(by_project, "GET", target) == "not_recorded"


def test_an_argument_that_every_read_sent_alike_is_needed_and_hides_nothing():
    tape = Tape()
    tape.get("/api/notes?format=json", [row(1), row(2), row(3)])
    tape.delete("/api/notes/1")
    tape.get("/api/notes?format=json", [row(2), row(3)])
    twin = tape.twin("all")
    twin.request("DELETE", "/api/notes/3")
    assert read(twin, "/api/notes?format=json") == [row(1), row(2)]
    assert refusal(twin, "GET", "/api/notes") == "unsupported_query"


def test_an_absence_is_a_convention_where_no_list_was_read():
    tape = Tape()
    tape.get("/api/notes/1", row(1))
    tape.gone("/api/notes/9")
    assert is_convention(tape.twin("all").request("GET", "/api/notes/200"))
    tape.get("/api/notes", [row(1)])
    assert not is_convention(tape.twin("all").request("GET", "/api/notes/200"))


def test_a_filter_may_name_the_entity_that_a_row_refers_to():
    tape = Tape()
    projects = Collection(
        {"id": 21, "name": "garden"}, {"id": 22, "name": "office"}, path="/api/projects", tape=tape
    )
    rows = [row(1, project_id=21), row(2, project_id=22), row(3, project_id=21)]
    tape.get("/api/notes", rows)
    tape.get("/api/notes?project=garden", [rows[0], rows[2]])
    projects.update(21, {"name": "yard"})
    twin = tape.twin("all")
    twin.request("PATCH", "/api/projects/22", {"name": "study"})
    assert read(twin, "/api/notes?project=study") == [rows[1]]
    assert read(twin, "/api/notes?project=office") == []


def test_an_id_that_only_a_list_of_ids_showed_is_never_said_to_be_absent():
    tape = Tape()
    tape.get("/api/policies", {"keys": ["admin", "default", "reader"]})
    for name in ("reader", "admin"):
        tape.get(f"/api/policies/{name}", {"name": name, "rules": name[::-1]})
    tape.gone("/api/policies/nobody")
    twin = tape.twin("all")
    assert read(twin, "/api/policies") == {"keys": ["admin", "default", "reader"]}
    assert unknown(twin.request("GET", "/api/policies/default")) == ["/rules"]


def test_a_list_of_tags_that_the_state_does_not_give_is_replayed():
    app = Collection(row(1, tags=["red"]), row(2, tags=["blue"]))
    app.tape.get("/api/tags", ["red"])
    answer = app.twin().request("GET", "/api/tags")
    assert (answer.body, answer.state["source"]) == (["red"], "recording")


def test_a_steady_argument_may_say_what_kind_of_parent_a_part_has():
    tape, rows = Tape(), [row(id, parentId=70 + id % 2, parentKind="book") for id in (1, 2, 3, 4)]
    for parent in (70, 71):
        listed = [one for one in rows if one["parentId"] == parent]
        tape.get(f"/api/notes?parentType=book&parentId={parent}", listed)
    tape.delete("/api/notes/1")
    tape.get("/api/notes?parentType=book&parentId=71", [rows[2]])
    twin = tape.twin("all")
    twin.request("DELETE", "/api/notes/2")
    assert column(twin, "/api/notes?parentType=book&parentId=70") == [4]


def test_a_filter_on_a_field_that_some_rows_never_showed_is_refused():
    tape = Tape()
    tape.get("/api/notes", [row(id) for id in (1, 2, 3)])
    for id, shelf in ((1, "top"), (2, "low")):
        tape.get(f"/api/notes/{id}", row(id, shelf=shelf))
    tape.get("/api/notes?shelf=top", [row(1)])
    assert refusal(tape.twin("all"), "GET", "/api/notes?shelf=low") == "not_recorded"
