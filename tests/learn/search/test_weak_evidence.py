"""Recordings that fit one of the general rules, and do not prove it."""

import pytest

from tests.support.collections import Collection, is_convention, notes, read, refusal, row, unknown
from tests.support.tape import Tape


def test_one_types_set_does_not_sort_anothers_list():
    tape = Tape()
    tape.get("/api/groups", [{"id": 1, "name": "Ops", "args": ["b", "a"]}])
    tape.get("/api/groups/1", {"id": 1, "name": "Ops", "args": ["a", "b"]})
    jobs = Collection(row(1, args=["rm", "-rf", "build"]), row(2, args=["make"]), path="/api/jobs", tape=tape)
    assert read(jobs.twin(), "/api/jobs/1")["args"] == ["rm", "-rf", "build"]


def refusing_a_project(error):
    projects = Collection(
        *({"id": id, "name": f"Plan {'ABCD'[id - 1]}"} for id in (1, 2, 3, 4)), path="/api/projects"
    )
    Collection(row(11, project_id=1), row(12, project_id=2), row(13, project_id=2), tape=projects.tape)
    projects.tape.delete("/api/projects/1", {"error": error}, 400)
    projects.delete(4)
    return projects.twin()


def test_a_delete_refused_for_another_reason_says_nothing_of_references():
    twin = refusing_a_project("The default project cannot be deleted")
    assert twin.request("DELETE", "/api/projects/2").status == 204


def test_a_refusal_that_names_the_holders_is_not_repeated_for_others():
    twin = refusing_a_project("It still has notes: Book Hall")
    assert refusal(twin, "DELETE", "/api/projects/2") == "conflict"


def test_the_core_rules_withhold_a_create_that_answers_with_its_list():
    tape, rows = Tape(), [row(1), row(2), row(3)]
    tape.get("/api/notes", rows)
    for id in (4, 5):
        rows = [*rows, row(id)]
        tape.post("/api/notes", {"title": row(id)["title"]}, rows)
        tape.get("/api/notes", rows)
    assert refusal(tape.twin("core"), "POST", "/api/notes", {"title": "New"}) == "withheld"


@pytest.mark.parametrize("left", [[], [4]])
def test_a_list_that_an_unmodelled_write_thinned_confirms_no_delete(left):
    tape = Tape()
    tape.get("/api/notes", [row(id) for id in (1, 2, 3, 4)])
    tape.act("/api/notes/purge")
    tape.delete("/api/notes/1")
    tape.get("/api/notes", [row(id) for id in left])
    assert refusal(tape.twin("all"), "DELETE", "/api/notes/3") == "withheld"


def test_a_list_of_one_state_cannot_tell_a_delete_from_archiving():
    tape, rows = Tape(), [row(id, archived=id == 5) for id in range(1, 6)]
    tape.get("/api/notes", rows)
    tape.get("/api/notes?archived=true", rows[4:])
    tape.get("/api/notes?archived=false", rows[:4])
    tape.delete("/api/notes/1")
    tape.get("/api/notes?archived=false", rows[1:4])
    assert refusal(tape.twin("all"), "DELETE", "/api/notes/2") == "withheld"


def test_a_list_that_a_write_reordered_still_has_an_order():
    app = Collection(*(row(id, moved=False) for id in (1, 2, 3, 4)))
    app.rows = {id: app.rows[id] for id in (2, 1, 3, 4)}
    app.tape.act("/api/shuffle")
    app.look()
    for id in (3, 4):
        app.rows = {id: app.rows[id]} | app.rows
        app.act(id, "top", moved=True)
    twin = app.twin()
    twin.request("POST", "/api/notes/3/top")
    assert refusal(twin, "GET", "/api/notes") == "unknown_value"


def test_one_types_array_of_one_is_not_anothers_field():
    tape = Tape()
    tape.get("/api/notes/1", {"items": [row(1)]})
    orders = Collection(row(1, items=[{"sku": "a"}]), row(2, items=[]), path="/api/orders", tape=tape)
    for id, sku in ((3, "d"), (4, "e")):
        orders.create({"title": row(id)["title"], "items": [{"sku": sku}]}, row(id, items=[{"sku": sku}]))
    sent = {"title": "Two things", "items": [{"sku": "q"}, {"sku": "r"}]}
    assert orders.twin().request("POST", "/api/orders", sent).body == {"id": 3, **sent}


def test_a_handle_is_a_name_though_it_starts_with_a_sign():
    tape = Tape()
    for handle in ("@james", "@bob"):
        tape.get(f"/api/users/{handle}/stats", {"posts": len(handle)})
    assert [tool.path_template for tool in tape.model().tools] == ["/api/users/{user_id}/stats"]


def test_a_member_that_was_never_sent_with_its_kind_is_refused():
    app = notes(settings={})
    for id, kind, added in ((4, "text", {"rows": 41}), (5, "stars", {"most": 97})):
        sent = {"title": row(id)["title"], "settings": {"type": kind}}
        app.create(sent, row(id, settings={"type": kind} | added))
    sent = {"title": "New", "settings": {"type": "text", "rows": 5}}
    assert refusal(app.twin(), "POST", "/api/notes", sent) == "unrecorded_value"


def test_an_option_that_was_sent_once_chooses_by_convention():
    app = Collection(row(1, worker="north"), row(2, worker="south"), row(3, worker="north"))
    for id, reason, worker in ((4, "test", "south"), (5, "demo", "north")):
        app.create({"title": row(id)["title"], "reason": reason}, row(id, worker=worker))
    assert is_convention(app.twin().request("POST", "/api/notes", {"title": "New", "reason": "demo"}))


def test_a_suffix_that_is_no_number_is_not_a_way_around_a_duplicate():
    app = Collection(row(1, host="web"), row(2, host="db"))
    for id, sent, stored in ((3, "a.lan", "a.lan"), (4, "b.lan", "b.lan"), (5, "web", "web.lan")):
        app.create({"title": row(id)["title"], "host": sent}, row(id, host=stored))
    assert unknown(app.twin().request("POST", "/api/notes", {"title": "New", "host": "mail"})) == ["/host"]


def test_an_empty_answer_that_met_an_empty_list_is_not_the_list():
    tape = Tape()
    tape.get("/api/notes", {"data": [row(1)]})
    tape.delete("/api/notes/1", {"data": []})
    tape.get("/api/notes", {"data": []})
    for id in (2, 3):
        tape.post("/api/notes", {"title": row(id)["title"]}, {"data": row(id)})
        tape.get(f"/api/notes/{id}", {"data": row(id)})
    twin = tape.twin("all")
    twin.request("POST", "/api/notes", {"title": "New"})
    assert twin.request("DELETE", "/api/notes/1").body == {"data": []}
