import pytest

from rea.errors import Refusal
from tests.support.collections import read, refusal, row
from tests.support.lists import ALL, BOOKS, ask, call, learn, listed, sample
from tests.support.tape import Tape

LIVE = [1, 2, 4, 6, 7]


def having(member, usual, other, ids=(3, 5)):
    return [{**row, member: other if row["id"] in ids else usual} for row in BOOKS]


def test_closed_rows_drop_out_until_the_state_is_asked_for():
    rows = having("state", "open", "closed")
    plan = learn(
        sample("", LIVE, rows=rows),
        sample("state=all", ALL, rows=rows),
        sample("genre=scifi", [1, 4], rows=rows),
    )
    later = having("state", "open", "closed", ids=(1,))
    assert listed(plan, "genre=scifi", later) == [4, 5]
    assert listed(plan, "state=closed", later) == [1]


def test_asking_for_all_states_implies_that_only_open_rows_show_unasked():
    rows = having("state", "open", "open")
    plan = learn(sample("", ALL, rows=rows), sample("state=all", ALL, rows=rows))
    page = ask(plan, "", having("state", "open", "closed"))
    assert [row["id"] for row in page.rows] == LIVE
    assert page.by_convention


def test_a_word_names_a_class_of_states_beside_their_ids():
    new, done = {"id": 1, "name": "New", "is_closed": False}, {"id": 5, "name": "Closed", "is_closed": True}
    rows = having("status", new, done)
    plan = learn(sample("", LIVE, rows=rows), sample("status_id=closed", [3, 5], rows=rows))
    later = [{**rows[0], "status": {"id": 6, "name": "Rejected", "is_closed": True}}, *rows[1:]]
    assert listed(plan, "status_id=closed", later) == [1, 3, 5]
    assert listed(plan, "status_id=open", later) == [2, 4, 6, 7]
    assert listed(plan, "status_id=5", later) == [3, 5]


def test_a_switch_lifts_the_default_only_when_on():
    rows = having("archived_at", None, "2024-02-01T00:00:00Z")
    plan = learn(sample("", LIVE, rows=rows), sample("include_archived=true", ALL, rows=rows))
    assert listed(plan, "include_archived=true", rows) == ALL
    assert listed(plan, "include_archived=false", rows) == LIVE


def test_a_state_never_seen_is_not_hidden_with_the_trash():
    rows = having("status", "todo", "trash")
    plan = learn(sample("", LIVE, rows=rows))
    assert listed(plan, "", having("status", "doing", "trash")) == LIVE


def test_no_plan_fits_rows_that_are_left_out_for_no_visible_reason():
    assert learn(sample("", [1, 2, 6])) is None


def test_one_answer_that_the_rows_do_not_explain_leaves_the_plan_standing():
    assert listed(learn(sample("", ALL), sample("", ALL), sample("", [1, 2, 6])), "") == ALL


def test_select_ignores_paging_and_never_takes_an_empty_search_for_all_rows():
    plan = learn(sample("q=ocean", [1, 2, 7]), sample("q=ocean&limit=1", [1]))
    assert [row["id"] for row in plan.select(call("q=the&limit=1"), BOOKS)] == [2, 4, 6]
    for request in ("", "q=", "q=+"):
        with pytest.raises(Refusal, match="`q` is required"):
            plan.select(call(request), BOOKS)


def test_a_projection_may_add_to_the_usual_members():
    tape, rows = Tape(), [row(id, size=id) for id in (1, 2, 3)]
    tape.get("/api/notes", [{"id": one["id"]} for one in rows])
    tape.get("/api/notes?fields=title,size", rows)
    twin = tape.twin("all")
    assert read(twin, "/api/notes") == [{"id": 1}, {"id": 2}, {"id": 3}]
    assert read(twin, "/api/notes?fields=size") == [{"id": id, "size": id} for id in (1, 2, 3)]
    assert refusal(twin, "GET", "/api/notes?fields=colour") == "unsupported_query"
