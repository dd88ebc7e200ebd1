import pytest

import rea
from tests.support.notes import CREATE, DELETE, LIST, whole_life
from tests.support.tape import Tape


@pytest.mark.parametrize(
    ("arguments", "ordinal", "exact"),
    [
        ({"day_id": 2, "a": 1}, 2, True),
        ({"day_id": 1, "a": 1, "b": 1}, 0, True),
        ({"day_id": 1, "a": 1}, 1, True),
        ({"day_id": 2}, 2, False),
        ({"day_id": 2, "a": 1, "b": 1}, 0, False),
        ({"day_id": 1}, 0, False),
        ({"day_id": 9}, 0, False),
    ],
)
def test_the_record_that_matches_most_answers_and_the_earliest_among_equals(arguments, ordinal, exact):
    tape = Tape()
    for target in ("1/load?a=1&b=1", "1/load?a=1", "2/load?a=1", "2/load?a=1"):
        tape.get(f"/api/days/{target}", {"n": len(tape.entries)})
    answer = tape.twin().call("get_days_load", arguments)
    assert (answer.body, answer.replay) == ({"n": ordinal}, {"exact_match": exact, "record_ordinal": ordinal})


def test_a_query_body_decides_between_equals():
    tape = Tape()
    for word in ("a", "b"):
        tape.post("/api/search", {"q": word}, [word], 200)
    assert tape.twin().call("post_search", {"body": {"q": "b"}}).body == ["b"]


def test_replay_alone_serves_every_tool_and_changes_nothing():
    twin = whole_life().twin(replay_only=True)
    listed = twin.call(LIST)
    for tool, arguments in (
        (CREATE, {"body": {}}),
        (DELETE, {"id": 1}),
        ("post_notes_share", {"note_id": 1}),
    ):
        state = twin.call(tool, arguments).state
        assert state["source"] == "recording"
        assert "changed nothing" in state["note"]
    assert twin.call(LIST) == listed
    with pytest.raises(rea.BadInput, match="no state"):
        twin.state()


@pytest.mark.parametrize(("name", "ordinal"), [("n 1", 1), ("n%201", 1), ("n-2", 3), ("%6e-2", 2)])
def test_a_path_value_matches_verbatim_or_else_decoded(name, ordinal):
    tape = Tape()
    for spelled in ("n-0", "n%201", "%6e-2", "n-2"):
        tape.get(f"/api/hosts/{spelled}/load", {"up": True})
    answer = tape.twin().call("get_hosts_load", {"host_id": name})
    assert answer.replay == {"exact_match": True, "record_ordinal": ordinal}


def test_a_tool_with_no_recorded_answer_is_refused():
    tape = whole_life()
    tape.act("/api/jobs", status=0)
    with pytest.raises(rea.Refusal, match="no answer"):
        tape.twin(replay_only=True).call("post_jobs")
