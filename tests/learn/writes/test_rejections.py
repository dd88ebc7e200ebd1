"""Where the recording shows how the application refuses, the twin refuses in its words."""

import pytest

from tests.support.collections import Collection, column, is_convention, notes, refusal, row


def outcome(answer):
    return answer.status, answer.body


def creating():
    app = notes()
    app.create({"title": "Fourth"}, row(4, "Fourth"))
    return app


def test_an_absence_names_the_id_that_was_asked_for():
    app = notes()
    app.tape.get("/api/notes/777", {"code": 404, "error": "No note 777 here", "id": 777}, 404)
    app.update(1, {"title": "Renamed"})
    twin, expected = app.twin(), (404, {"code": 404, "error": "No note 58 here", "id": 58})
    assert outcome(twin.request("GET", "/api/notes/58")) == expected
    assert outcome(twin.request("PATCH", "/api/notes/58", {"title": "Other"})) == expected


def test_an_id_that_equals_the_status_is_not_taken_for_it():
    app = notes()
    app.tape.get("/api/notes/404", {"code": 404}, 404)
    assert app.twin().request("GET", "/api/notes/58").body == {"code": 404}


def test_an_absence_that_was_never_recorded_is_not_made_up():
    assert refusal(notes().twin(), "GET", "/api/notes/58") == "entity_not_found"


def test_a_duplicate_is_judged_by_the_state():
    app = creating()
    app.tape.post("/api/notes", {"title": "Fourth"}, {"error": "'Fourth' already exists"}, 409)
    twin = app.twin()
    assert twin.request("POST", "/api/notes", {"title": "Fourth"}).status == 201
    answer = twin.request("POST", "/api/notes", {"title": "Water plants"})
    assert outcome(answer) == (409, {"error": "'Water plants' already exists"})
    assert column(twin, "/api/notes") == [1, 2, 3, 4]


@pytest.mark.parametrize("said", ["already exists", "cannot create it: it exists"])
def test_an_update_into_a_duplicate_gets_the_creates_words_unless_they_speak_of_creating(said):
    app = creating()
    app.tape.post("/api/notes", {"title": "Fourth"}, {"error": said}, 409)
    app.update(4, {"title": "Renamed"})
    twin, sent = app.twin(), {"title": "Water plants"}
    if "create" in said:
        assert refusal(twin, "PATCH", "/api/notes/1", sent) == "conflict"
    else:
        answer = twin.request("PATCH", "/api/notes/1", sent)
        assert (outcome(answer), is_convention(answer)) == ((409, {"error": said}), True)
    assert twin.request("PATCH", "/api/notes/2", sent).status == 200


def test_a_missing_member_gets_the_recorded_refusal():
    app = creating()
    app.tape.post("/api/notes", {}, {"errors": ["Title cannot be blank"]}, 422)
    app.update(4, {"title": "Renamed"})
    twin, expected = app.twin(), (422, {"errors": ["Title cannot be blank"]})
    assert outcome(twin.request("POST", "/api/notes", {})) == expected
    borrowed = twin.request("PATCH", "/api/notes/1", {"title": ""})
    assert (outcome(borrowed), is_convention(borrowed)) == (expected, True)


def test_a_repeated_delete_gets_its_own_recorded_refusal():
    app = notes()
    app.delete(3)
    app.tape.delete("/api/notes/3", {"error": "note 3 is gone"}, 410)
    twin = app.twin()
    assert twin.request("DELETE", "/api/notes/2").status == 204
    assert outcome(twin.request("DELETE", "/api/notes/2")) == (410, {"error": "note 2 is gone"})


def test_a_repeated_delete_succeeds_where_the_recording_did():
    app = notes()
    app.delete(3)
    app.tape.delete("/api/notes/3")
    app.look()
    twin = app.twin()
    assert [twin.request("DELETE", "/api/notes/2").status for _ in range(2)] == [204, 204]


def test_a_short_id_that_equals_an_error_code_is_not_taken_for_it():
    app = notes()
    app.tape.get("/api/notes/5", {"code": 5, "message": "Not Found"}, 404)
    assert app.twin().request("GET", "/api/notes/58").body == {"code": 5, "message": "Not Found"}


def test_a_duplicate_is_put_down_to_the_member_that_was_taken_at_the_time():
    app = Collection(row(1, email="ada@app.test"), row(2, email="bob@app.test"))
    app.tape.post("/api/notes", {"title": "Third", "email": "ada@app.test"}, {"error": "taken"}, 409)
    app.create({"title": "Third", "email": "cyd@app.test"}, row(3, "Third", email="cyd@app.test"))
    twin = app.twin()
    assert twin.request("POST", "/api/notes", {"title": "New", "email": "bob@app.test"}).status == 409
    assert twin.request("POST", "/api/notes", {"title": "Water plants", "email": "x@app.test"}).status == 201


def test_a_duplicate_that_was_also_accepted_is_one_only_beside_the_member_that_differed():
    app = notes(shelf="upper")
    app.tape.post("/api/notes", {"title": "Water plants", "shelf": "upper"}, {"error": "exists"}, 409)
    app.create({"title": "Water plants", "shelf": "lower"}, row(4, "Water plants", shelf="lower"))
    app.create({"title": "Fifth", "shelf": "upper"}, row(5, "Fifth", shelf="upper"))
    twin, sent = app.twin(), {"title": "Plan the trip", "shelf": "lower"}
    assert [twin.request("POST", "/api/notes", sent).status for _ in range(2)] == [201, 409]


def test_a_malformed_value_gets_the_recorded_refusal():
    app = Collection(row(1, code="AB-123"), row(2, code="CD-456"))
    app.create({"title": "Third", "code": "EF-789"}, row(3, "Third", code="EF-789"))
    app.tape.post("/api/notes", {"title": "Fourth", "code": "oops"}, {"error": "bad code: oops"}, 400)
    twin = app.twin()
    answer = twin.request("POST", "/api/notes", {"title": "New", "code": "X-1"})
    assert outcome(answer) == (400, {"error": "bad code: X-1"})
    assert twin.request("POST", "/api/notes", {"title": "New", "code": "XY-100"}).status == 201


def test_an_update_of_a_deleted_entity_is_not_answered_as_a_repeated_delete():
    app = notes()
    app.update(1, {"title": "Renamed"})
    app.delete(3)
    app.tape.delete("/api/notes/3")
    twin = app.twin()
    twin.request("DELETE", "/api/notes/2")
    assert twin.request("PATCH", "/api/notes/2", {"title": "Other"}).status == 404


def test_a_value_of_another_type_is_refused_as_recorded():
    app = notes(size=1)
    app.create({"title": "Fourth", "size": 40}, row(4, "Fourth", size=40))
    app.tape.post("/api/notes", {"title": "Fifth", "size": "huge"}, {"size": "'huge' is no number"}, 422)
    answer = app.twin().request("POST", "/api/notes", {"title": "Other", "size": "tiny"})
    assert (answer.status, answer.body) == (422, {"size": "'tiny' is no number"})


def test_an_unknown_reference_is_refused_as_recorded():
    boards = Collection({"id": 21, "name": "Garden"}, {"id": 22, "name": "Office"}, path="/api/boards")
    app = Collection(row(1, board=21), row(2, board=22), tape=boards.tape)
    app.create({"title": "Third", "board": 22}, row(3, "Third", board=22))
    app.tape.post("/api/notes", {"title": "Fourth", "board": 909}, {"board": "no such object: 909"}, 400)
    answer = app.twin().request("POST", "/api/notes", {"title": "Other", "board": 77})
    assert (answer.status, answer.body) == (400, {"board": "no such object: 77"})


def test_a_missing_member_is_refused_in_another_types_words_with_the_body_that_was_sent():
    boards = Collection({"id": 21, "name": "Garden", "size": 5}, path="/api/boards")
    boards.create({"name": "Office", "size": 7}, {"id": 22, "name": "Office", "size": 7})
    boards.tape.post("/api/boards", {"size": 9}, {"error": "Board {'size': 9} lacks 'name'"}, 400)
    app = Collection(row(1, size=1), row(2, size=2), tape=boards.tape)
    app.create({"title": "Third", "size": 30}, row(3, "Third", size=30))
    answer = app.twin().request("POST", "/api/notes", {"size": 4})
    assert answer.body == {"error": "Note {'size': 4} lacks 'title'"}
    assert is_convention(answer)


def test_a_write_that_answers_with_a_reads_absence_says_that_it_is_a_convention():
    app = notes()
    app.delete(1)
    assert is_convention(app.twin().request("DELETE", "/api/notes/77"))
    app.tape.delete("/api/notes/1", {"error": "gone"}, 404)
    assert not is_convention(app.twin().request("DELETE", "/api/notes/77"))


@pytest.mark.parametrize(
    ("other", "is_lent"), [({"error": "not found"}, True), ({"error": "no user"}, False)]
)
def test_an_absence_that_all_types_word_alike_is_lent_to_one_that_shows_none(other, is_lent):
    app = notes()
    app.tape.gone("/api/notes/99")
    Collection({"id": 1, "name": "Ada"}, path="/api/users", tape=app.tape)
    app.tape.get("/api/users/99", other, 404)
    app.tape.get("/api/tags", [{"id": 1, "label": "red"}, {"id": 2, "label": "blue"}])
    app.tape.delete("/api/tags/2")
    app.tape.get("/api/tags", [{"id": 1, "label": "red"}])
    twin = app.twin()
    if is_lent:
        answer = twin.request("DELETE", "/api/tags/7")
        assert (answer.status, answer.body, is_convention(answer)) == (404, other, True)
    else:
        assert refusal(twin, "DELETE", "/api/tags/7") == "entity_not_found"


def test_an_absence_may_spell_the_id_without_its_final_dot():
    app = Collection({"id": "alpha.example."}, {"id": "beta.example."}, path="/api/zones")
    app.tape.get("/api/zones/gone.example.", {"error": "no zone 'gone.example'"}, 404)
    assert app.twin().request("GET", "/api/zones/new.example.").body == {"error": "no zone 'new.example'"}


def test_a_delete_is_refused_while_others_name_the_entity():
    books = Collection(
        *({"id": id, "name": f"Book {'ABCD'[id - 1]}"} for id in (1, 2, 3, 4)), path="/api/books"
    )
    app = Collection(row(1, book_id=1), row(2, book_id=2), row(3, book_id=1), tape=books.tape)
    app.tape.delete("/api/books/1", {"error": "Book A still has notes"}, 409)
    books.delete(4)
    app.delete(3)
    twin = app.twin()
    assert outcome(twin.request("DELETE", "/api/books/2")) == (409, {"error": "Book B still has notes"})
    twin.request("DELETE", "/api/notes/2")
    assert twin.request("DELETE", "/api/books/2").status == 204
    assert column(twin, "/api/books") == [1, 3, 4]


def test_a_name_in_use_that_the_application_altered_is_refused_and_teaches_nothing():
    app = notes()
    app.create({"title": "Find keys"}, row(4, "Find keys"))
    app.create({"title": "Find keys"}, row(5, "Find keys (1)"))
    twin = app.twin()
    assert twin.request("POST", "/api/notes", {"title": "Other"}).body == row(4, "Other")
    assert refusal(twin, "POST", "/api/notes", {"title": "Other"}) == "conflict"


def test_a_password_that_every_create_sent_is_required():
    app = notes()
    app.create({"title": "Find keys", "password": "dummy-word"}, row(4, "Find keys"))
    assert refusal(app.twin(), "POST", "/api/notes", {"title": "Other"}) == "missing_member"
