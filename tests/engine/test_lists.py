"""Which calls a list answers from the state."""

import pytest

from tests.support.notes import CREATE, LIST, NOTES, create, note, update
from tests.support.tape import Tape, ids


def grown(lines):
    """A twin that recorded these lists, after it has created a third note."""
    tape = Tape()
    for query, listed in lines.items():
        tape.get(f"{NOTES}?{query}", [note(id) for id in listed])
    tape.get(f"{NOTES}/1", note(1))
    create(tape, {"title": "Note 3"}, note(3))
    update(tape, {"title": "A"}, note(3, "A"))
    twin = tape.twin()
    twin.call(CREATE, {"body": {"title": "Mine"}})
    return twin


@pytest.mark.parametrize(
    ("line", "arguments", "listed", "source", "exact"),
    [
        ("limit=9", {"limit": 9}, [1, 2, 3], "state", True),
        ("limit=9", {}, [1, 2, 3], "state", False),
        ("limit=2", {}, [1, 2, 3], "state", False),
        ("limit=9", {"limit": 1}, [1, 2], "recording", False),
        ("limit=2", {"limit": 2}, [1, 2], "recording", True),
        ("limit=0", {"limit": 0}, [1, 2, 3], "state", True),
        ("tag=a", {"tag": "a"}, [1, 2], "state", True),
        ("tag=a", {}, [1, 2], "recording", False),
    ],
)
def test_a_call_on_or_near_a_recorded_line(line, arguments, listed, source, exact):
    answer = grown({line: [1, 2]}).call(LIST, arguments)
    assert (ids(answer), answer.state["source"], answer.replay["exact_match"]) == (listed, source, exact)


def test_a_filter_keeps_its_members_and_shows_their_current_values():
    twin = grown({"tag=a": [2], "sort=-id": [2, 1], "": [1, 2]})
    twin.request("PATCH", f"{NOTES}/2", {"title": "Changed"})
    assert twin.call(LIST, {"tag": "a"}).body == [note(2, "Changed")]
    assert (ids(twin.call(LIST)), ids(twin.call(LIST, {"sort": "-id"}))) == ([1, 2, 3], [2, 1])


def test_counters_follow_the_members():
    tape = Tape()
    envelope = {"meta": {"total": "1", "total_pages": 1}, "count": 1}
    tape.get(NOTES, {"items": [note(1)]} | envelope, headers={"X-Total-Count": "1"})
    tape.get(f"{NOTES}/1", note(1))
    create(tape, {"title": "Note 2"}, note(2))
    twin = tape.twin()
    twin.call(CREATE, {"body": {"title": "Note 2"}})
    answer = twin.call(LIST)
    assert answer.body == {"items": [note(1), note(2)], "meta": {"total": "2", "total_pages": 1}, "count": 2}
    assert answer.headers == {"x-total-count": "2"}


def test_a_collection_with_no_whole_line_answers_from_the_recording():
    tape = Tape()
    tape.get("/api/teams/1/notes?limit=9", [note(1)])
    tape.get("/api/teams/2/notes?tag=a", [note(2)])
    answers = [tape.twin().call("get_teams_notes", {"team_id": team}) for team in (1, 2)]
    assert [(ids(answer), answer.state["source"]) for answer in answers] == [
        ([1], "state"),
        ([2], "recording"),
    ]
