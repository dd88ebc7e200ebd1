"""A recorded error about one value says which other values the application rejects, and which it might."""

import pytest

import rea
from rea.capture.evidence import admit
from rea.capture.sources import parse_capture
from rea.learn.options import Options
from rea.learn.pipeline import learn_model
from rea.values.budget import Budget
from tests.support.collections import Collection, column, is_convention, refusal, row


def rejecting(name, held, value, error, status=422):
    """Notes with the held values, the last of them created; and a create that failed for another value."""
    *first, last = held
    app = Collection(*(row(id, **{name: one}) for id, one in enumerate(first, 1)))
    app.create({"title": "Made", name: last}, row(len(held), "Made", **{name: last}))
    app.tape.post("/api/notes", {"title": "Lost", name: value}, error, status)
    return app


def verdict(twin, **sent):
    """The error's body, `made`, or `refused`."""
    try:
        answer = twin.fork().request("POST", "/api/notes", {"title": "New", **sent})
    except rea.Refusal:
        refusal(twin, "POST", "/api/notes", {"title": "New", **sent})
        return "refused"
    return "made" if answer.status == 201 else answer.body


def test_choices_that_the_error_lists_are_all_there_are():
    said = "'{}' is not one of 'cat', 'dog' or 'yak'"
    twin = rejecting("pet", ["cat", "dog", "cat"], "eel", {"error": said.format("eel")}).twin()
    assert [verdict(twin, pet=pet) for pet in ("yak", "owl")] == ["made", {"error": said.format("owl")}]


def test_a_choice_that_was_never_seen_is_rejected_unless_it_is_a_usual_one():
    twin = rejecting("urgency", ["low", "high", "low", "high"], "asap", {"error": "Bad urgency: asap"}).twin()
    verdicts = [verdict(twin, urgency=one) for one in ("low", "medium", "someday")]
    assert verdicts == ["made", "refused", {"error": "Bad urgency: someday"}]


@pytest.mark.parametrize(
    ("said", "verdicts"),
    [
        ("stars must be at most 50", {40: "made", 50: "made", 51: "error"}),
        ("stars must be less than 50", {40: "made", 50: "refused", 51: "error"}),
        ("stars is too high", {30: "made", 40: "refused", 95: "error"}),
        ("only 35 stars are left", {30: "made", 95: "refused"}),
    ],
)
def test_a_bound_is_as_tight_as_the_error_says(said, verdicts):
    twin = rejecting("stars", [10, 20, 30], 90, {"error": said}).twin()
    for stars, expected in verdicts.items():
        assert verdict(twin, stars=stars) == ({"error": said} if expected == "error" else expected)
    assert verdict(twin, title="Lost", stars=90) == {"error": said}


def test_a_length_is_bounded_too():
    error = {"motto": ["Ensure this field has no more than 12 characters."]}
    twin = rejecting("motto", ["Be kind", "Go far", "Sit still"], "x" * 30, error).twin()
    assert [verdict(twin, motto="y" * length) for length in (12, 13)] == ["made", error]


def test_a_pattern_that_the_error_quotes_is_applied():
    error = {"error": "room should match '^[A-Z]+[0-9]+$'"}
    twin = rejecting("room", ["A1", "BC22", "D345"], "attic", error).twin()
    assert [verdict(twin, room=room) for room in ("XYZ9", "9X")] == ["made", error]


def test_a_mark_that_no_entity_has_is_blamed_and_other_marks_are_doubted():
    error = {"error": "handle is not acceptable"}
    twin = rejecting("handle", ["ada-l", "bob", "cyd-77"], "no good", error).twin()
    assert [verdict(twin, handle=one) for one in ("dee-2", "a b", "a/b")] == ["made", error, "refused"]


def test_an_end_before_its_start_is_rejected():
    app = Collection(row(1, opens="2025-01-01", closes="2025-01-09"))
    span = {"opens": "2025-02-01", "closes": "2025-02-03"}
    app.create({"title": "Made", **span}, row(2, "Made", **span))
    error = {"error": "closes must follow opens"}
    app.tape.post("/api/notes", {"title": "Lost", "opens": "2025-03-05", "closes": "2025-03-01"}, error, 400)
    twin = app.twin()
    assert verdict(twin, opens="2026-07-07", closes="2026-07-06") == error
    assert verdict(twin, opens="2026-07-07", closes="2026-07-08") == "made"


def test_a_name_may_be_taken_only_under_one_parent_so_another_parent_is_doubted():
    boards = Collection({"id": 21, "name": "Garden"}, {"id": 22, "name": "Office"}, path="/api/boards")
    app = Collection(row(1, "Weed", board_id=21), row(2, "File", board_id=22), tape=boards.tape)
    app.create({"title": "Dig", "board_id": 21}, row(3, "Dig", board_id=21))
    app.tape.post("/api/notes", {"title": "Weed", "board_id": 21}, {"error": "taken"}, 409)
    twin = app.twin()
    assert [verdict(twin, title="File", board_id=id) for id in (22, 21)] == [{"error": "taken"}, "refused"]


def test_what_no_predicate_explains_is_still_answered_for_that_very_call():
    app = rejecting("size", [10, 30, 50], 20, {"error": "Computer says no"}, 400)
    twin = app.twin()
    answer = twin.request("POST", "/api/notes", {"size": 20, "title": "Lost"})
    assert (answer.status, answer.body, is_convention(answer)) == (400, {"error": "Computer says no"}, False)
    assert column(twin, "/api/notes") == [1, 2]
    assert verdict(twin, size=20) == "made"


@pytest.mark.parametrize("status", [403, 429, 500])
def test_a_call_that_failed_and_then_succeeded_teaches_nothing(status):
    app = rejecting("size", [10, 30, 50], 20, {"error": "Try again"}, status)
    app.create({"title": "Lost", "size": 20}, row(4, "Lost", size=20))
    assert verdict(app.twin(), title="Lost", size=20) == "made"


@pytest.mark.parametrize("sent", [{"email": "nobody"}, {"quantity": 0}, {"title": "x" * 300}])
def test_a_value_that_most_applications_reject_is_refused_though_no_error_was_recorded(sent):
    app = Collection(row(1, email="ada@app.test", quantity=1))
    usual = {"email": "bob@app.test", "quantity": 4}
    app.create({"title": "Made", **usual}, row(2, "Made", **usual))
    assert [verdict(app.twin(), **one) for one in (usual, usual | sent)] == ["made", "refused"]


def test_the_rivals_of_a_rejection_are_among_the_findings():
    app = rejecting("urgency", ["low", "high", "low", "high"], "asap", {"error": "Bad urgency: asap"})
    findings = learn_model([admit(parse_capture(app.tape.har()))], Options(), Budget()).findings
    (finding,) = (one for one in findings if one.subject.kind == "rejection")
    assert (finding.subject.tool, finding.subject.name) == ("post_notes", "urgency")
    assert finding.survivors[-1].rule.in_words() == 'urgency is "asap"' != finding.best.in_words()


def test_a_fault_in_a_row_of_an_array_puts_such_rows_in_doubt():
    def lines(*discounts, quantity=2):
        return [{"discount": discount, "quantity": quantity} for discount in discounts]

    error = {"lines": [{"discount": ["must be at most 50"]}]}
    twin = rejecting("lines", [lines(5), lines(10, 20)], lines(80), error).twin()
    assert verdict(twin, title="Lost", lines=lines(80)) == error
    sent = lines(15, 45), lines(15, 70), lines(15, quantity=0)
    assert [verdict(twin, lines=one) for one in sent] == ["made", "refused", "refused"]
