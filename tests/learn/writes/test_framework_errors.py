"""One recorded error tells the framework, and so the words for faults that were never recorded."""

import pytest

from tests.support.collections import Collection, is_convention, refusal, row

SOUND = {"title": "New", "board_id": 22, "page_count": 7, "contact": "eve@app.test"}


def twin_that_said(error, sent=None, status=422):
    """By default, of a create that lacked its title."""
    boards = Collection({"id": 21, "name": "Garden"}, {"id": 22, "name": "Office"}, path="/api/boards")
    boards.create({"name": "Attic"}, {"id": 23, "name": "Attic"})
    rows = (row(id, board_id=20 + id, page_count=10 * id, contact=f"p{id}@app.test") for id in (1, 2))
    app = Collection(*rows, tape=boards.tape)
    made = {"title": "Third", "board_id": 22, "page_count": 35, "contact": "cyd@app.test"}
    app.create(made, {"id": 3} | made)
    app.update(3, {"title": "Renamed"})
    app.tape.post("/api/notes", sent or without("title"), error, status)
    return app.twin()


def without(name, **changes):
    return {key: value for key, value in (SOUND | changes).items() if key != name}


def said(twin, sent, method="POST", target="/api/notes"):
    answer = twin.request(method, target, sent)
    assert (answer.status >= 400, is_convention(answer)) == (True, True)
    return answer.body


def test_django_rest():
    twin = twin_that_said({"title": ["This field is required."]})
    assert said(twin, {"title": "", "board_id": 99, "page_count": "many", "contact": "eve"}) == {
        "title": ["This field may not be blank."],
        "board_id": ['Invalid pk "99" - object does not exist.'],
        "page_count": ["A valid integer is required."],
        "contact": ["Enter a valid email address."],
    }
    assert said(twin, {"title": None}, "PATCH", "/api/notes/1") == {"title": ["This field may not be null."]}
    assert said(twin, {}, target="/api/boards") == {"name": ["This field is required."]}
    assert not is_convention(twin.request("POST", "/api/notes", without("title")))
    assert twin.request("POST", "/api/notes", SOUND).status == 201


def test_pydantic():
    def missing(sent):
        return {"type": "missing", "loc": ["body", "title"], "msg": "Field required", "input": sent}

    twin, sent = twin_that_said({"detail": [missing(without("title"))]}), without("title", page_count="many")
    mistyped = {
        "type": "int_parsing",
        "loc": ["body", "page_count"],
        "msg": "Input should be a valid integer, unable to parse string as an integer",
        "input": "many",
    }
    assert said(twin, sent) == {"detail": [missing(sent), mistyped]}
    assert refusal(twin, "POST", "/api/notes", SOUND | {"board_id": 99}) == "unknown_reference"


def test_laravel_counts_the_faults_after_the_first():
    title = "The title field is required."
    twin = twin_that_said({"message": title, "errors": {"title": [title]}})
    assert said(twin, without("title", board_id=99, page_count="many")) == {
        "message": f"{title} (and 2 more errors)",
        "errors": {
            "title": [title],
            "board_id": ["The selected board id is invalid."],
            "page_count": ["The page count field must be an integer."],
        },
    }


@pytest.mark.parametrize(
    ("recorded", "expected"),
    [
        ({"title": ["can't be blank"]}, {"title": ["can't be blank"], "board": ["must exist"]}),
        ({"errors": ["Title can't be blank"]}, {"errors": ["Title can't be blank", "Board must exist"]}),
    ],
)
def test_rails_names_the_relation(recorded, expected):
    sent = SOUND | {"title": "", "board_id": 99}
    twin = twin_that_said(recorded)
    answer = said(twin, sent)
    assert answer.keys() == expected.keys()
    assert sorted(map(str, answer.values())) == sorted(map(str, expected.values()))
    assert refusal(twin, "POST", "/api/notes", SOUND | {"page_count": "many"}) == "wrong_type"


def test_zod():
    def issue(name, expected, received, message):
        return {
            "code": "invalid_type",
            "expected": expected,
            "received": received,
            "path": [name],
            "message": message,
        }

    twin = twin_that_said({"issues": [issue("title", "string", "undefined", "Required")]})
    assert said(twin, without("board_id")) == {
        "issues": [issue("board_id", "number", "undefined", "Required")]
    }
    assert said(twin, SOUND | {"page_count": "many"}) == {
        "issues": [issue("page_count", "number", "string", "Expected number, received string")]
    }


def test_spring_repeats_the_path():
    def error(path, field, message):
        return {"status": 400, "path": path, "errors": [{"field": field, "defaultMessage": message}]}

    twin = twin_that_said(error("/api/notes", "title", "must not be blank"), status=400)
    assert said(twin, without("board_id")) == error("/api/notes", "board_id", "must not be null")
    assert said(twin, {"title": ""}, "PATCH", "/api/notes/2") == error(
        "/api/notes/2", "title", "must not be blank"
    )


def test_an_error_that_lists_several_faults_is_taken_apart():
    error = {"errors": {"title": "is needed", "board_id": "is unknown"}}
    twin = twin_that_said(error, without("title", board_id=99))
    assert twin.request("POST", "/api/notes", SOUND | {"board_id": 77}).body == {
        "errors": {"board_id": "is unknown"}
    }
    assert twin.request("POST", "/api/notes", without("title")).body == {"errors": {"title": "is needed"}}


def test_a_member_that_a_list_of_faults_passed_over_is_not_taken_for_required():
    twin = twin_that_said({"page_count": ["A valid integer is required."]}, without("title", page_count="x"))
    assert refusal(twin, "POST", "/api/notes", without("title")) == "missing_member"


def test_braces_in_an_error_stay_text():
    error = {"{id}": "{member} {0} {", "title": ["{value} is needed }"]}
    assert twin_that_said(error).request("POST", "/api/notes", without("title", page_count=9)).body == error
