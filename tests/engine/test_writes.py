"""Served writes: their effect, their refusals and their generated values."""

import math
import string

import pytest

import rea
from rea.engine.state_document import MAX_STATE_BYTES
from rea.values import exact
from tests.support.notes import (
    CREATE,
    DELETE,
    ITEM,
    LIST,
    NOTES,
    PATCH,
    create,
    note,
    started,
    update,
    whole_life,
)
from tests.support.tape import Tape, ids, refused

NEW = {"title": "Mine", "tags": []}


@pytest.fixture
def twin():
    return whole_life().twin()


def with_fields(twin, index, **fields):
    state = twin.state()
    state["rea_state"]["entities"][index]["fields"] |= fields
    twin.load_state(state)


def nested(depth):
    return [nested(depth - 1)] if depth > 1 else []


def test_reads_and_the_state_show_a_write_and_a_reset_undoes_it(twin):
    initial = twin.state()
    made = twin.call(CREATE, {"body": NEW}).body
    twin.call(PATCH, {"id": 1, "body": {"done": True}})
    twin.call(DELETE, {"id": 2})
    assert twin.call(ITEM, {"id": 3}).body == made
    assert [(found["id"], found["done"]) for found in twin.call(LIST).body] == [(1, True), (3, False)]
    assert [entity["fields"] for entity in twin.state()["rea_state"]["entities"]] == twin.call(LIST).body
    twin.reset()
    assert twin.state() == initial


def test_answers_say_where_they_came_from(twin):
    answers = [twin.call(CREATE, {"body": NEW}), twin.call(PATCH, {"id": 3, "body": {"done": True}})]
    answers.append(twin.call(DELETE, {"id": 3}))
    assert [answer.state for answer in answers] == [
        {"source": "state", "view": view, "type": NOTES, "collection": NOTES, "id": "3"}
        for view in ("create", "update", "delete")
    ]


REFUSED = [
    (CREATE, {"body": [NEW]}, "invalid_body"),
    (CREATE, {"body": None}, "invalid_body"),
    (CREATE, {"body": {"title": "Mine"}}, "missing_member"),
    (CREATE, {}, "missing_member"),
    (CREATE, {"body": NEW | {"done": True}}, "member_not_accepted"),
    (CREATE, {"body": NEW | {"title": 5}}, "wrong_type"),
    (CREATE, {"body": NEW | {"title": None}}, "wrong_type"),
    (CREATE, {"body": NEW | {"tags": [math.inf]}}, "inexact_json"),
    (CREATE, {"body": NEW | {"tags": [{"__proto__": 1}]}}, "inexact_json"),
    (CREATE, {"body": NEW | {"tags": nested(64)}}, "resource_constraint"),
    (CREATE, {"body": NEW, "dry_run": True}, "unknown_argument"),
    (PATCH, {"id": 1, "body": "done"}, "invalid_body"),
    (PATCH, {"id": 1, "body": {"title": "Mine", "done": 1}}, "wrong_type"),
    (PATCH, {"body": {"done": True}}, "missing_argument"),
    (DELETE, {"id": 1, "body": {"a": 1}}, "unknown_argument"),
    (DELETE, {"id": [1]}, "wrong_type"),
    ("patch_settings", {"body": {"theme": 1}}, "wrong_type"),
    ("patch_settings", {"body": {"size": 1}}, "member_not_accepted"),
    ("patch_settings", {"body": []}, "invalid_body"),
    ("post_notes_share", {"note_id": 1, "body": {}}, "withheld"),
    ("post_nothing", {}, "unknown_tool"),
]


@pytest.mark.parametrize(("tool", "arguments", "code"), REFUSED, ids=[f"{t} {c}" for t, _, c in REFUSED])
def test_a_refusal_changes_neither_the_state_nor_the_generators(twin, tool, arguments, code):
    untouched = twin.fork()
    assert refused(twin, tool, **arguments).code == code
    assert twin.call(CREATE, {"body": NEW}) == untouched.call(CREATE, {"body": NEW})


def test_the_deepest_value_that_a_write_takes_loads_back(twin):
    twin.call(CREATE, {"body": NEW | {"tags": nested(63)}})
    state = twin.state()
    twin.load_state(state)
    assert twin.state() == state


def test_a_document_member_counts_its_depth_from_the_document():
    tape = Tape()
    tape.get("/api/settings", {"ui": {"pins": []}})
    tape.patch("/api/settings", {"pins": [1]})
    tape.get("/api/settings", {"ui": {"pins": [1]}})
    assert refused(tape.twin(), "patch_settings", body={"pins": nested(63)}).code == "resource_constraint"


@pytest.mark.parametrize("version", [1e16, "one", 2**14_000 - 1], ids=["inexact", "no number", "too long"])
def test_an_increment_that_the_state_could_not_hold_is_refused(twin, version):
    with_fields(twin, 0, version=version)
    refused(twin, PATCH, id=1, body={"done": True})


def test_a_response_that_would_lack_a_recorded_field_is_refused():
    tape = Tape()
    tape.get(NOTES, [note(1), note(2)])
    tape.get(f"{NOTES}/1", note(1, body="a"))
    update(tape, {"title": "A"}, note(1, "A", body="a"))
    assert refused(tape.twin(), PATCH, id=2, body={"title": "Mine"}).code == "missing_field"


def test_no_write_takes_the_state_past_what_can_be_loaded(twin):
    twin.call(PATCH, {"id": 1, "body": {"title": ""}})
    twin.call("patch_settings", {"body": {"theme": ""}})
    room = MAX_STATE_BYTES - len(exact.encode(twin.state()))
    twin.call("patch_settings", {"body": {"theme": "x" * room}})
    for tool, arguments in (
        (CREATE, {"body": NEW}),
        (PATCH, {"id": 1, "body": {"title": "x"}}),
        ("patch_settings", {"body": {"theme": "x" * (room + 1)}}),
    ):
        assert refused(twin, tool, **arguments).code == "resource_constraint"
    twin.fork().load_state(twin.state())
    twin.call(DELETE, {"id": 2})
    assert twin.call(PATCH, {"id": 1, "body": {"title": "x"}}).status == 200


def test_a_query_is_served_only_as_recorded():
    tape = started()
    tape.delete(f"{NOTES}/1?force=true")
    tape.gone(f"{NOTES}/1")
    twin = tape.twin()
    assert refused(twin, DELETE, id=2).code == "missing_argument"
    assert refused(twin, DELETE, id=2, force=False).code == "unrecorded_value"
    assert twin.call(DELETE, {"id": 2, "force": True}).status == 204


def test_the_clock_advances_one_second_before_each_write(twin):
    assert whole_life().learned().result["write_clock"] == "2025-03-01T12:02:01.000Z"
    assert twin.call(CREATE, {"body": NEW}).body["updated"] == "2025-03-01T12:02:02Z"
    twin.call(DELETE, {"id": 1})
    twin.call(DELETE, {"id": 1})
    assert twin.call(CREATE, {"body": NEW}).body["updated"] == "2025-03-01T12:02:04Z"


def test_a_sequence_never_gives_a_value_twice(twin):
    twin.call(DELETE, {"id": 2})
    for expected in (3, 4):
        assert twin.call(CREATE, {"body": NEW}).body["id"] == expected
        twin.call(DELETE, {"id": expected})


def test_a_sequence_passes_a_value_that_an_update_stored():
    tape = started(note(1, rank=5))
    create(tape, {"title": "Note 2"}, note(2, rank=6))
    update(tape, {"rank": 9}, note(2, rank=9))
    twin = tape.twin()
    twin.call(PATCH, {"id": 1, "body": {"rank": 40}})
    assert twin.call(CREATE, {"body": {"title": "Mine"}}).body["rank"] == 41


@pytest.mark.parametrize("id", [70, 70.0])
def test_a_sequence_follows_a_loaded_state(twin, id):
    state = twin.state()
    state["rea_state"]["entities"] = [{"collection": NOTES, "id": "70", "fields": {"id": id}}]
    twin.load_state(state)
    assert twin.call(CREATE, {"body": NEW}).body["id"] == 71


@pytest.mark.parametrize("restart", ["reset", "load"])
def test_a_reset_or_a_load_restarts_the_generators(twin, restart):
    initial = twin.state()
    first = [twin.call(CREATE, {"body": NEW}).body for _ in range(3)]
    assert len({made["ref"] for made in first}) == 3
    twin.reset() if restart == "reset" else twin.load_state(initial)
    assert [twin.call(CREATE, {"body": NEW}).body for _ in range(3)] == first


def test_a_uuid_skips_a_value_that_is_held(twin):
    next_ref = twin.fork().call(CREATE, {"body": NEW}).body["ref"]
    with_fields(twin, 0, ref=next_ref)
    assert twin.call(CREATE, {"body": NEW}).body["ref"] != next_ref


def test_uuids_depend_on_the_recording(twin):
    other = whole_life()
    other.get("/api/health", {"ok": True})
    assert (
        other.twin().call(CREATE, {"body": NEW}).body["ref"] != twin.call(CREATE, {"body": NEW}).body["ref"]
    )


def test_neither_arguments_nor_answers_alias_the_state(twin):
    tags = ["a"]
    twin.call(CREATE, {"body": NEW | {"tags": tags}}).body["tags"].append("from the answer")
    tags.append("from the arguments")
    assert twin.call(ITEM, {"id": 3}).body["tags"] == ["a"]


def test_order_holds_over_many_writes_and_forks():
    tape = started(note(2), note(1))
    tape.post(NOTES, {"title": "Note 3"}, note(3))
    tape.get(NOTES, [note(3), note(2), note(1)])
    twin = tape.twin()
    for _ in range(100):
        earlier = twin.fork()
        twin.call(CREATE, {"body": {"title": "Mine"}})
    assert ids(twin.call(LIST)) == list(range(102, 0, -1))
    assert ids(earlier.call(LIST)) == list(range(101, 0, -1))


def test_a_withheld_write_is_refused_even_for_an_entity_that_is_missing():
    tape = started()
    tape.gone(f"{NOTES}/9")
    tape.delete(f"{NOTES}/1")
    assert refused(tape.twin(), DELETE, id=8).code == "withheld"


def test_a_delete_by_route_takes_no_body(twin):
    with pytest.raises(rea.Refusal, match="takes no body"):
        twin.request("DELETE", f"{NOTES}/1", {"why": "old"})
    assert ids(twin.call(LIST)) == [1, 2]


def test_a_body_must_be_exact_even_where_nothing_of_it_is_stored():
    tape = started(note(1, x="a"))
    create(tape, {"title": "New", "about": {"name": "Long enough"}}, note(2, "New", x="Long enough"))
    body = {"title": "Mine", "about": {"name": "Fine", "__proto__": 1}}
    assert refused(tape.twin(), CREATE, body=body).code == "inexact_json"


def ranked():
    """A twin whose create counts `rank` within each team, where both teams' largest is 5."""
    tape = Tape()
    tape.get("/api/teams/7/notes", [note(1, rank=5)])
    tape.get("/api/teams/8/notes", [note(2, rank=5)])
    tape.get("/api/teams/7/notes/1", note(1, rank=5))
    create(tape, {"title": "Note 3"}, note(3, rank=6), "/api/teams/7/notes")
    tape.patch("/api/teams/7/notes/3", {"rank": 9}, note(3, rank=9))
    tape.get("/api/teams/7/notes/3", note(3, rank=9))
    tape.delete("/api/teams/7/notes/3")
    tape.gone("/api/teams/7/notes/3")
    return tape.twin()


def made_in(twin, team):
    return twin.request("POST", f"/api/teams/{team}/notes", {"title": "Mine"}).body


def test_a_stored_value_moves_a_sequence_only_in_its_collection_and_while_it_stands():
    twin = ranked()
    twin.request("PATCH", "/api/teams/7/notes/1", {"rank": 40})
    assert made_in(twin, 8)["rank"] == 6
    twin.request("DELETE", "/api/teams/7/notes/1")
    assert made_in(twin, 7)["rank"] == 6


def test_a_collections_own_sequence_gives_no_value_twice_either():
    twin = ranked()
    twin.request("DELETE", f"/api/teams/7/notes/{made_in(twin, 7)['id']}")
    assert made_in(twin, 7)["rank"] == 7


def test_a_sequence_value_that_the_state_could_not_hold_is_refused():
    twin = ranked()
    twin.request("PATCH", "/api/teams/7/notes/1", {"rank": 2**14_000 - 1})
    assert refused(twin, "post_teams_notes", team_id=7, body={"title": "Mine"}).code == "inexact_json"


def test_a_collection_that_a_create_began_is_found_again():
    twin = ranked()
    made = made_in(twin, 9)
    assert twin.request("GET", f"/api/teams/9/notes/{made['id']}").body == made


def test_the_room_to_grow_is_that_of_the_state_last_installed(twin):
    with_fields(twin, 0, title="x" * (MAX_STATE_BYTES - len(exact.encode(twin.state()))))
    assert refused(twin, CREATE, body=NEW).code == "resource_constraint"
    twin.reset()
    assert twin.call(CREATE, {"body": NEW}).status == 201


def test_uuids_depend_on_the_tool_and_the_field():
    tape, paths = Tape(), (NOTES, "/api/memos")
    for path in paths:
        tape.get(f"{path}/1", note(1, a=None, b=None))
    for path in paths:
        drawn = {name: f"{name}0000000-0000-4000-8000-000000000000" for name in "ab"}
        create(tape, {"title": "Note 2"}, note(2, **drawn), path)
    made = [tape.twin().request("POST", path, {"title": "Mine"}).body for path in paths]
    assert len({entity[name] for entity in made for name in "ab"}) == 4


def test_uuids_depend_on_the_number_of_earlier_writes(twin):
    at_once = twin.fork().call(CREATE, {"body": NEW}).body["ref"]
    twin.call(PATCH, {"id": 1, "body": {"done": True}})
    assert twin.call(CREATE, {"body": NEW}).body["ref"] != at_once


def test_a_token_skips_those_that_earlier_creates_drew():
    tape = Tape()
    tape.get(NOTES, [note("a")])
    tape.post(NOTES, {"title": "New"}, note("b", "New"))
    tape.get(NOTES, [note("a"), note("b", "New")])
    twin = tape.twin()
    for _ in range(25):
        twin.call(CREATE, {"body": {"title": "Mine"}})
    assert "".join(ids(twin.call(LIST))) == string.ascii_lowercase
