"""Lists of which only the first page was read, as in most browser sessions."""

import hashlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rea
from tests.support.collections import column, read, refusal, row, unknown
from tests.support.tape import Tape

ENVELOPES = {
    "count and link": lambda rows: {
        "count": len(rows),
        "next": "https://app.test/api/notes?page=2",
        "previous": None,
        "items": rows[:10],
    },
    "total and size": lambda rows: {"items": rows[:10], "total": len(rows), "page": 1, "per_page": 10},
}


def note(id, title=None):
    return {"id": id, "title": title or f"Note {id * 7919 % 101}", "pinned": False}


def session(
    envelope=ENVELOPES["total and size"],
    *,
    newest_first=False,
    target="/api/notes",
    on_the_page=None,
    on_delete=lambda rows: None,
):
    tape, rows = Tape(), {id: note(id) for id in range(1, 36)}

    def look(id):
        tape.get(f"/api/notes/{id}", rows[id]) if id in rows else tape.gone(f"/api/notes/{id}")
        tape.get(target, envelope([rows[id] for id in sorted(rows, reverse=newest_first)]))

    on_the_page = on_the_page or (33 if newest_first else 3)
    look(on_the_page)
    for id, title in ((36, "Buy milk"), (37, "Call the bank")):
        rows[id] = note(id, title)
        tape.post("/api/notes", {"title": title}, rows[id])
        look(id)
        rows[id] = note(id, title.upper())
        tape.patch(f"/api/notes/{id}", {"title": title.upper()}, rows[id])
        look(id)
    for id in (36, 37, on_the_page):
        del rows[id]
        if id == on_the_page:
            on_delete(rows)
        tape.delete(f"/api/notes/{id}")
        look(id)
    return tape.twin("all")


@pytest.mark.parametrize("newest_first", [False, True])
@pytest.mark.parametrize("envelope", ENVELOPES)
def test_writes_are_served_and_the_first_page_follows_them(envelope, newest_first):
    twin = session(ENVELOPES[envelope], newest_first=newest_first)
    rows = [note(id) for id in sorted(range(1, 36), reverse=newest_first)]
    rows[9] = twin.request("PATCH", f"/api/notes/{rows[9]['id']}", {"title": "Changed"}).body
    made = twin.request("POST", "/api/notes", {"title": "New"}).body
    assert read(twin, "/api/notes") == ENVELOPES[envelope]([made, *rows] if newest_first else [*rows, made])
    twin.request("DELETE", f"/api/notes/{made['id']}")
    assert read(twin, "/api/notes") == ENVELOPES[envelope](rows)


def test_a_page_into_which_an_unknown_row_would_move_is_refused():
    twin = session()
    assert refusal(twin, "GET", "/api/notes?page=2") == "unsupported_query"
    twin.request("POST", "/api/notes", {"title": "New"})
    twin.request("DELETE", "/api/notes/5")
    assert refusal(twin, "GET", "/api/notes") == "unsupported_query"


def test_such_a_page_still_shows_a_side_effect():
    twin = session(on_delete=lambda rows: rows.update({5: note(5) | {"pinned": True}}))
    twin.request("DELETE", "/api/notes/5")
    assert unknown(twin.request("GET", "/api/notes/4")) == ["/pinned"]


def test_an_entity_that_may_be_on_a_later_page_is_not_said_to_be_missing():
    twin = session()
    assert refusal(twin, "GET", "/api/notes/20") == "not_recorded"
    assert twin.fork().request("POST", "/api/notes", {"title": "New"}).body["id"] == 36
    assert refusal(twin, "PATCH", "/api/notes/20", {"title": "Changed"}) == "not_recorded"
    for id in (5, twin.request("POST", "/api/notes", {"title": "New"}).body["id"]):
        twin.request("DELETE", f"/api/notes/{id}")
        assert twin.request("GET", f"/api/notes/{id}").status == 404


def test_a_sort_that_every_call_sent_is_part_of_the_plain_list():
    target = "/api/notes?page=1&limit=10&sort=-id"
    twin = session(lambda rows: {"items": rows[:10], "total": len(rows)}, newest_first=True, target=target)
    made = twin.request("POST", "/api/notes", {"title": "New"}).body
    assert read(twin, target) == {"items": [made, *map(note, range(35, 26, -1))], "total": 36}
    assert refusal(twin, "GET", target.replace("-id", "id")) == "unsupported_query"


@pytest.mark.parametrize("onward", ["{}", "https://app.test/api/notes?cursor={}"])
def test_a_page_token_that_changed_with_a_write_contradicts_nothing(onward):
    def envelope(rows):
        token = hashlib.sha256(str(rows[9]["id"]).encode()).hexdigest()[:20]
        return {"items": rows[:10], "next" if "?" in onward else "next_cursor": onward.format(token)}

    twin = session(envelope, newest_first=True)
    made = twin.request("POST", "/api/notes", {"title": "New"}).body
    assert read(twin, "/api/notes")["items"][0] == made


def test_a_figure_about_unread_rows_contradicts_no_write():
    twin = session(lambda rows: {"items": rows[:10], "total": len(rows), "weight": len(rows) ** 2})
    twin.request("POST", "/api/notes", {"title": "New"})
    answer = twin.request("GET", "/api/notes")
    assert (answer.body["total"], answer.state["unknown"]) == (36, ["/weight"])


@pytest.mark.parametrize("query", ["", "skip=0&limit=10", "limit=10&include=author", "limit=10&workspace=7"])
def test_a_bare_page_is_unfinished_too_whatever_else_every_call_sent(query):
    target = f"/api/notes?{query}"
    twin = session(lambda rows: rows[:10], newest_first=True, target=target)
    made = twin.request("POST", "/api/notes", {"title": "New"}).body
    assert read(twin, target) == [made, *map(note, range(35, 26, -1))]
    for id in (34, 35):
        twin.request("DELETE", f"/api/notes/{id}")
    assert refusal(twin, "GET", target) == "unsupported_query"


def test_a_last_page_says_nothing_of_those_that_were_skipped():
    tape = Tape()
    onward = {"Link": '<https://app.test/api/notes?page=2&per_page=10>; rel="next"'}
    tape.get("/api/notes?page=1&per_page=10", [note(id) for id in range(1, 11)], headers=onward)
    tape.get("/api/notes?page=3&per_page=10", [note(id) for id in range(21, 26)])
    assert refusal(tape.twin("all"), "GET", "/api/notes?page=2&per_page=10") == "unsupported_query"


@pytest.mark.parametrize("query", ["workspace=7", "start_date=2024-01-01"])
def test_a_list_that_was_read_only_with_one_filter_is_served_with_that_one_alone(query):
    tape = Tape()
    tape.get(f"/api/notes?{query}", [note(1), note(2)])
    tape.post("/api/notes", {"title": "Buy milk"}, note(3, "Buy milk"))
    tape.get(f"/api/notes?{query}", [note(1), note(2), note(3, "Buy milk")])
    twin = tape.twin("all")
    twin.request("POST", "/api/notes", {"title": "New"})
    assert column(twin, f"/api/notes?{query}", "title")[-1] == "New"
    assert refusal(twin, "GET", "/api/notes")


def test_a_window_from_start_to_end_is_no_filter():
    tape = Tape()
    tape.get("/api/notes?_start=0&_end=10", [row(1), row(2), row(3)], headers={"X-Total-Count": "3"})
    assert column(tape.twin("all"), "/api/notes?_start=1&_end=2") == [2]


def test_of_two_parents_long_lists_the_one_read_most_follows_writes():
    def page(ids):
        return {"items": [note(id) for id in ids[:10]], "total": len(ids), "per_page": 10}

    tape, ours, theirs = Tape(), list(range(25, 0, -1)), list(range(90, 60, -1))
    tape.get("/api/teams/1/notes", page(ours))
    tape.get("/api/teams/2/notes", page(theirs))
    tape.post("/api/teams/1/notes", {"title": note(91)["title"]}, note(91))
    tape.get("/api/teams/1/notes", page([91, *ours]))
    twin = tape.twin("all")
    assert twin.request("GET", "/api/teams/2/notes").body == page(theirs)
    twin.request("POST", "/api/teams/1/notes", {"title": note(91)["title"]})
    assert read(twin, "/api/teams/1/notes") == page([91, *ours])
    assert refusal(twin, "GET", "/api/teams/2/notes") == "not_recorded"


def by_title(rows):
    ordered = sorted(rows, key=lambda row: (row["title"], row["id"]))
    return {"items": ordered[:10], "total": len(rows), "per_page": 10}


@pytest.fixture(scope="module")
def alphabetical():
    return session(by_title, on_the_page=by_title(list(map(note, range(1, 36))))["items"][2]["id"])


TITLES = st.sampled_from(["Apples", "Note 15a", "Note 3a", "Zebra"])
WRITES = st.tuples(st.sampled_from(["POST", "PATCH", "DELETE"]), st.integers(0, 9), TITLES)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(WRITES, min_size=1, max_size=6))
def test_after_any_writes_the_page_is_right_or_refused(alphabetical, writes):
    twin, rows = alphabetical.fork(), {id: note(id) for id in range(1, 36)}
    page = read(twin, "/api/notes")["items"]
    for method, place, title in writes:
        id = page[place]["id"]
        if method == "POST":
            made = twin.request(method, "/api/notes", {"title": f"{title} {len(rows)} {place}"}).body
            rows[made["id"]] = made
        elif method == "PATCH":
            rows[id] = twin.request(method, f"/api/notes/{id}", {"title": f"{title} {id}"}).body
        else:
            twin.request(method, f"/api/notes/{rows.pop(id)['id']}")
        try:
            answer = read(twin, "/api/notes")
        except rea.Refusal:
            assert method != "POST"
            return
        assert answer == by_title(list(rows.values()))
        page = answer["items"]
