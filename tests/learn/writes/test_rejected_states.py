"""Calls that the application rejects for what the entity is, and for one that is not there."""

import pytest

import rea
from tests.support.collections import Collection, column, is_convention, notes, refusal, row


def outcome(answer):
    return answer.status, answer.body


def test_a_flag_that_may_have_protected_one_entity_puts_the_others_that_have_it_in_doubt():
    app = Collection(*(row(id, system=id < 3, shared=False) for id in (1, 2, 3, 4)))
    app.tape.delete("/api/notes/1", {"error": "not this one"}, 403)
    app.delete(4)
    twin = app.twin()
    assert outcome(twin.request("DELETE", "/api/notes/1")) == (403, {"error": "not this one"})
    assert refusal(twin, "DELETE", "/api/notes/2") == "conflict"
    assert twin.request("DELETE", "/api/notes/3").status == 204
    assert column(twin, "/api/notes") == [1, 2, 4]


def test_no_task_asks_for_a_delete_that_was_refused():
    app = Collection(*(row(id, system=id == 1) for id in (1, 2, 3)))
    app.tape.delete("/api/notes/1", {"error": "not this one"}, 403)
    app.delete(3)
    tasks = rea.generate_tasks(app.twin(), count=10, seed=0)
    deleted = {
        str(call.arguments["id"]) for task in tasks for call in task.reference if "delete" in call.tool
    }
    assert deleted == {"2", "3"}


@pytest.mark.parametrize(
    ("said", "is_about_sent_notes"),
    [("A paid note cannot change", False), ("Only a draft can change", True)],
)
def test_a_state_that_the_error_names_holds_for_every_entity(said, is_about_sent_notes):
    app = Collection(*(row(id, status=one) for id, one in enumerate(("draft", "paid", "paid", "sent"), 1)))
    app.update(1, {"title": "Renamed"})
    app.tape.patch("/api/notes/2", {"title": "Too late"}, {"error": said}, 400)
    twin = app.twin()
    assert twin.request("PATCH", "/api/notes/1", {"title": "Other"}).status == 200
    for id in (2, 3, 4) if is_about_sent_notes else (2, 3):
        assert outcome(twin.request("PATCH", f"/api/notes/{id}", {"title": "Other"})) == (
            400,
            {"error": said},
        )
    if not is_about_sent_notes:
        assert refusal(twin, "PATCH", "/api/notes/4", {"title": "Other"}) == "conflict"


def test_an_action_that_cannot_be_repeated_follows_the_state():
    app = notes(archived=False)
    app.act(1, "archive", archived=True)
    app.tape.post("/api/notes/1/archive", reply={"error": "Note 1 is archived"}, status=409)
    twin = app.twin()
    assert twin.request("POST", "/api/notes/3/archive").status == 200
    assert outcome(twin.request("POST", "/api/notes/3/archive")) == (409, {"error": "Note 3 is archived"})


def test_an_error_that_counts_what_uses_the_entity_counts_anew():
    books = Collection(*({"id": id, "name": f"Book {id}"} for id in (21, 22, 23)), path="/api/books")
    app = Collection(row(1, book_id=21), row(2, book_id=22), row(3, book_id=22), tape=books.tape)
    app.tape.delete("/api/books/21", {"error": "It has 1 linked note."}, 403)
    books.delete(23)
    assert outcome(app.twin().request("DELETE", "/api/books/22")) == (
        403,
        {"error": "It has 2 linked notes."},
    )


def test_a_method_that_is_not_allowed_is_so_for_every_entity():
    app = notes()
    app.tape.put("/api/notes/1", {"title": "Other"}, status=405)
    assert outcome(app.twin().request("PUT", "/api/notes/3", {"title": "Else"})) == (405, None)


def test_a_withheld_write_gives_the_errors_that_are_known_and_refuses_the_rest():
    app = notes()
    app.tape.gone("/api/notes/99")
    app.tape.delete("/api/notes/3")
    twin = app.twin()
    assert refusal(twin, "DELETE", "/api/notes/2") == "withheld"
    assert outcome(twin.request("DELETE", "/api/notes/58")) == (404, {"error": "not found"})


def test_a_write_may_have_a_status_of_its_own_for_a_missing_entity():
    app = notes()
    app.delete(3)
    app.tape.delete("/api/notes/707", {"error": "cannot find 707"}, 500)
    assert outcome(app.twin().request("DELETE", "/api/notes/58")) == (500, {"error": "cannot find 58"})


def test_an_absence_that_types_word_alike_but_for_their_names_is_said_of_a_third():
    app = notes()
    for name in ("users", "tags"):
        Collection({"id": 1, f"{name}_count": len(name)}, path=f"/api/{name}", tape=app.tape)
        app.tape.get(f"/api/{name}/99", {"detail": f"No {name[:-1].title()} matches."}, 404)
    answer = app.twin().request("GET", "/api/notes/58")
    assert (outcome(answer), is_convention(answer)) == ((404, {"detail": "No Note matches."}), True)


def test_a_create_under_a_missing_parent_gets_its_own_recorded_words():
    app = notes()
    app.tape.gone("/api/notes/99")
    pins = Collection({"id": 71, "name": "Red"}, path="/api/notes/1/pins", tape=app.tape)
    pins.create({"name": "Blue"}, {"id": 72, "name": "Blue"})
    app.tape.post("/api/notes/707/pins", {"name": "Lost"}, {"error": "no note 707 to pin"}, 404)
    answer = app.twin().request("POST", "/api/notes/58/pins", {"name": "Green"})
    assert outcome(answer) == (404, {"error": "no note 58 to pin"})
