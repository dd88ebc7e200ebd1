"""Values that look like something which they are not."""

import pytest

from tests.support.collections import Collection, is_convention, row
from tests.support.tape import Tape


@pytest.mark.parametrize("status", [200, 201])
def test_an_envelope_that_says_201_tells_of_no_failure(status):
    tape, rows = Tape(), [row(id) for id in (1, 2, 3)]

    def look():
        tape.get("/api/notes", {"status": 200, "data": list(rows)})
        for one in rows:
            tape.get(f"/api/notes/{one['id']}", {"status": 200, "data": one})

    look()
    for made in (row(4), row(5)):
        rows.append(made)
        tape.post("/api/notes", {"title": made["title"]}, {"status": 201, "data": made}, status)
        look()
    twin = tape.twin("all")
    twin.request("POST", "/api/notes", {"title": "New"})
    assert twin.request("GET", "/api/notes").body["data"] == [*rows[:3], {"id": 4, "title": "New"}]


@pytest.mark.parametrize(
    ("held", "found"),
    [(("3.1", "3.10", "3.9", "2.7", "3.9"), [1]), (("0", "3.10", "3.90", "2.70", "3.90"), [2])],
)
def test_amounts_are_equal_by_value_and_versions_by_text(held, found):
    rows = [row(id, mark=text) for id, text in enumerate(held, 1)]
    app = Collection(*rows)
    for text in held[2:4]:
        app.tape.get(f"/api/notes?mark={text}", [one for one in rows if one["mark"] == text])
    assert [one["id"] for one in app.twin().request("GET", "/api/notes?mark=3.1").body] == found


def test_numbers_of_one_length_may_sort_as_text():
    app = Collection(*(row(id, code=code) for id, code in enumerate(("300", "100", "400", "200"), 1)))
    app.tape.get("/api/notes?sort=code", sorted(app.rows.values(), key=lambda one: one["code"]))
    for id, code in ((5, "250"), (6, "150")):
        app.create({"title": row(id)["title"], "code": code}, row(id, code=code))
    twin = app.twin()
    assert not is_convention(twin.request("GET", "/api/notes?sort=code"))
    twin.request("POST", "/api/notes", {"title": "Petty cash", "code": "1000"})
    answer = twin.request("GET", "/api/notes?sort=code")
    assert (answer.body[-1]["code"], is_convention(answer)) == ("1000", True)


def test_a_members_own_name_does_not_make_its_error_one_about_choices():
    app = Collection(*(row(id, uses_allowed=uses) for id, uses in enumerate((5, 12, 30), 1)))
    for id, uses in ((1, 7), (2, 20)):
        app.update(id, {"uses_allowed": uses})
    error = {"error": "uses_allowed must be a non-negative integer"}
    app.tape.patch("/api/notes/3", {"uses_allowed": -4}, error, 400)
    twin = app.twin()
    statuses = [twin.request("PATCH", "/api/notes/3", {"uses_allowed": uses}).status for uses in (90, 0, -1)]
    assert statuses == [200, 200, 400]
