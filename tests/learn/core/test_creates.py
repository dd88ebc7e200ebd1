"""The field rules of a create, in their order, and the members that it accepts."""

import re

import pytest

import rea
from tests.support.notes import CREATE, NOTES, create, note, started
from tests.support.tape import START, Tape, refused

UUID = "7d444840-9dc0-41d1-b245-5ffdce74fad2"
OTHER_UUID = "00000000-0000-4000-8000-000000000001"
AT_THE_CALL = int(START.timestamp()) + 20
TEAM, TEAM_CREATE = "/api/teams/7/notes", "post_teams_notes"


def recorded(sent, value, held=None, path=NOTES):
    """A create whose entity has the value in its field `x`, where the first note has `held`."""
    tape = started(note(1, x=held), path=path)
    create(tape, {"title": "New"} | sent, note(2, "New", x=value), path)
    return tape


@pytest.mark.parametrize(
    ("sent", "value", "held", "rule"),
    [
        ({"x": [1, {"a": None}]}, [1, {"a": None}], None, "echo"),
        ({"x": 1}, True, None, "constant"),
        ({"meta": {"tags": ["Abcdefgh"]}}, "Abcdefgh", None, "copy"),
        ({"meta": "Abcdefg"}, "Abcdefg", None, "constant"),
        ({"name": " Hello, Big World! "}, "hello-big-world", None, "slug"),
        ({}, "2025-03-01T12:10:20Z", None, "clock"),
        ({}, "2025-03-01T11:50:20Z", None, "clock"),
        ({}, "2025-03-01T12:10:21Z", None, "constant"),
        ({}, AT_THE_CALL * 1000, None, "clock"),
        ({}, 6, 5, "sequence"),
        ({}, 7, 5, "constant"),
        ({}, 1, None, "constant"),
        ({}, UUID, OTHER_UUID, "unique"),
        ({}, UUID, UUID, "constant"),
        ({}, "https://app.test/notes/2", None, "template"),
        ({}, "room 22", None, "constant"),
        # Where two rules fit, the earlier one stands.
        ({"x": "abcdefgh", "y": "abcdefgh"}, "abcdefgh", None, "echo"),
        ({"y": "abcdefgh"}, "abcdefgh", None, "copy"),
        ({"y": "2025-03-01T12:00:20Z"}, "2025-03-01T12:00:20Z", None, "copy"),
        ({"x": 6}, 6, 5, "echo"),
        ({}, AT_THE_CALL, AT_THE_CALL - 1, "clock"),
        ({"y": UUID}, UUID, None, "copy"),
        ({"y": "Note 2"}, "note-2", None, "slug"),
    ],
    ids=str,
)
def test_each_field_gets_the_first_rule_that_explains_it(sent, value, held, rule):
    learned = recorded(sent, value, held).learned()
    assert learned.rules(CREATE) == {"id": "identity", "title": "echo", "x": rule}
    assert learned.verdict(CREATE) == "served"


@pytest.mark.parametrize(
    ("sent", "value", "again", "served"),
    [
        ({"a": {"b": "Abcdefgh"}, "c": "Abcdefgh"}, "Abcdefgh", {"c": "Mine"}, "Mine"),
        ({"name": "A b"}, "a-b", {"name": "Mine & Yours"}, "mine-yours"),
        ({}, "2025-03-01 14:00:20.123456+02:00", {}, "2025-03-01 14:00:33.000000+02:00"),
        ({}, AT_THE_CALL, {}, AT_THE_CALL + 13),
        ({}, AT_THE_CALL * 1000 + 5, {}, (AT_THE_CALL + 13) * 1000),
        ({}, 6, {}, 7),
        ({}, "http://10.0.2.2/v2/notes/2?view=full", {}, "http://10.0.2.2/v2/notes/3?view=full"),
        ({}, {"kept": [1]}, {}, {"kept": [1]}),
    ],
    ids=["shallowest copy", "slug", "iso", "seconds", "milliseconds", "sequence", "template", "constant"],
)
def test_what_each_rule_gives_the_second_new_entity(sent, value, again, served):
    twin = recorded(sent, value, 5).twin()
    twin.request("POST", NOTES, {"title": "First"} | again)
    assert twin.request("POST", NOTES, {"title": "Mine"} | again).body == note(3, "Mine", x=served)


@pytest.mark.parametrize(
    ("held", "made", "form"),
    [
        (41, 90, "42"),
        ("41", "90", "'42'"),
        (OTHER_UUID, UUID, r"'[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}'"),
        ("nt_4Fq8x2Zk1", "nt_9Ab3c7Xy5", r"'[a-z]{2}_\d[A-Z][a-z]\d[a-z]\d[A-Z][a-z]\d'"),
        ("507f1f77bcf86cd799439011", "507f191e810c19729de860ea", "'[0-9a-f]{24}'"),
    ],
)
def test_an_identity_keeps_its_form(held, made, form):
    tape = started(note(held))
    create(tape, {"title": "New"}, note(made, "New"))
    id = tape.twin().request("POST", NOTES, {"title": "Mine"}).body["id"]
    assert re.fullmatch(form, repr(id))
    assert id not in (held, made)


@pytest.mark.parametrize(
    ("sent", "made", "again", "id"),
    [
        ({"id": 2}, 2, {"id": 50}, 50),
        ({"id": "2"}, 2, {"id": "50"}, 50),
        ({"code": "AB"}, "AB", {"code": "XY"}, "XY"),
    ],
)
def test_an_identity_that_the_client_sends_is_the_clients(sent, made, again, id):
    tape = started(note(type(made)(1), url="/n/1"))
    create(tape, {"title": "New"} | sent, note(made, "New", url=f"/n/{made}"))
    twin = tape.twin()
    assert twin.request("POST", NOTES, {"title": "Mine"} | again).body == note(id, "Mine", url=f"/n/{id}")
    assert refused(twin, CREATE, body={"title": "Twice"} | again).code == "conflict"


def test_a_uuid_that_a_later_create_repeats_is_a_constant():
    tape = recorded({}, UUID)
    create(tape, {"title": "Next"}, note(3, "Next", x=UUID))
    twin = tape.twin()
    first, second = (twin.request("POST", NOTES, {"title": title}).body["x"] for title in ("Mine", "Yours"))
    assert first == second
    assert len(first) == len(UUID)  # It is the UUID's placeholder.


def test_a_uuid_that_repeats_the_identity_follows_it():
    tape = started({"uuid": OTHER_UUID} | note(OTHER_UUID))
    create(tape, {"title": "New"}, {"uuid": UUID} | note(UUID, "New"))
    made = tape.twin().request("POST", NOTES, {"title": "Mine"}).body
    assert made["uuid"] == made["id"] != UUID


@pytest.mark.parametrize(("held", "served"), [(7, 8), ("7", "8")])
def test_a_path_value_follows_the_collection(held, served):
    tape = recorded({}, held, path=TEAM)
    assert tape.learned().rules(TEAM_CREATE)["x"] == "path"
    assert tape.twin().call(TEAM_CREATE, {"team_id": 8, "body": {"title": "Mine"}}).body["x"] == served


def test_an_id_that_happens_to_equal_a_path_number_is_still_generated():
    tape = started(note(6), path=TEAM)
    create(tape, {"title": "New"}, note(7, "New"), TEAM)
    assert tape.learned().rules(TEAM_CREATE)["id"] == "identity"


@pytest.mark.parametrize(("number", "served"), [(3, [3, 21]), (21, [21, 22])], ids=["collection", "type"])
def test_a_sequence_counts_in_the_collection_or_else_in_the_type(number, served):
    tape = Tape()
    tape.get("/api/teams/7/notes", [note(50, x=2)])
    tape.get("/api/teams/8/notes", [note(51, x=20)])
    tape.post(TEAM, {"title": "New"}, note(52, "New", x=number))
    tape.get(TEAM, [note(50, x=2), note(52, "New", x=number)])
    twin = tape.twin()
    made = [twin.call(TEAM_CREATE, {"team_id": team, "body": {"title": "Mine"}}).body for team in (7, 8)]
    assert [(entity["id"], entity["x"]) for entity in made] == list(zip((52, 53), served, strict=True))


@pytest.mark.parametrize(
    ("value", "tied"),
    [
        ("/teams/7", True),
        ("/teams/7/notes/2", True),
        ({"team": 7}, True),
        ("https://7.app.test", True),
        ("77", False),
    ],
    ids=str,
)
def test_a_create_that_keeps_a_path_value_is_tied_to_its_collection(value, tied):
    twin = recorded({}, value, path=TEAM).twin()
    assert twin.call(TEAM_CREATE, {"team_id": 7, "body": {"title": "Mine"}}).status == 201
    if tied:
        assert TEAM in refused(twin, TEAM_CREATE, team_id=8, body={"title": "Mine"}).message
    else:
        assert twin.call(TEAM_CREATE, {"team_id": 8, "body": {"title": "Mine"}}).status == 201


@pytest.mark.parametrize("member", ["x", "notify"], ids=["transformed", "not shown"])
def test_a_member_that_was_not_stored_as_sent_is_not_accepted(member):
    tape = recorded({"x": " padded ", "notify": True}, "PADDED")
    plan = tape.learned().writes[CREATE]
    assert plan["accepted_members"] == plan["required_members"] == ["title"]
    twin = tape.twin()
    assert "It accepts: title" in refused(twin, CREATE, body={"title": "Mine", member: True}).message
    assert twin.request("POST", NOTES, {"title": "Mine"}).body["x"] == "PADDED"


def test_a_later_call_may_store_another_value_for_a_transformed_member():
    tape = recorded({"x": " one "}, "ONE")
    again = create(tape, {"title": "Next", "x": " two "}, note(3, "Next", x="TWO"))
    assert again in tape.learned().checks(CREATE)


@pytest.mark.parametrize(
    ("first", "held", "second"),
    [(6, 5, 9), (UUID, None, "none"), ("2025-03-01T12:00:20Z", None, "2025-03-01 12:00:40")],
    ids=["sequence", "unique", "clock"],
)
def test_a_later_create_whose_generated_value_has_another_form(first, held, second):
    tape = recorded({}, first, held)
    create(tape, {"title": "Next"}, note(3, "Next", x=second))
    assert tape.learned().verdict(CREATE) == "unexplained-change"


def test_integer_identities_may_skip():
    tape = recorded({}, None)
    create(tape, {"title": "Next"}, note(90, "Next", x=None))
    assert tape.learned().verdict(CREATE) == "served"


def test_a_later_outcome_that_the_plan_misses_counts_once_a_read_repeats_it():
    tape = recorded({}, "red")
    tape.post(NOTES, {"title": "Next"}, note(3, "Next", x="blue"))
    assert tape.learned().verdict(CREATE) == "served"
    tape.get(f"{NOTES}/3", note(3, "Next", x="blue"))
    assert tape.learned().verdict(CREATE) == "contradicted"


def test_or_at_once_when_a_read_is_all_that_shows_it():
    tape = recorded({}, "red")
    tape.post(NOTES, {"title": "Next"}, {"id": 3})
    tape.get(f"{NOTES}/3", note(3, "Next", x="blue"))
    assert tape.learned().verdict(CREATE) == "unexplained-change"


@pytest.mark.parametrize("inner", [{}, {"name": 5}], ids=["missing", "of another type"])
def test_a_copy_needs_a_string_at_its_pointer(inner):
    tape = started(note(1, x="a"))
    tape.post(NOTES, {"title": "New", "about": {"name": "Long enough"}}, {"id": 2})
    for _ in range(2):
        tape.get(f"{NOTES}/2", note(2, "New", x="Long enough"))
    assert refused(tape.twin(), CREATE, body={"title": "Mine", "about": inner}).malformed


def test_a_transformed_member_is_not_accepted_though_a_rule_reads_it():
    tape = started(note(1, x="a", slug="a"))
    create(tape, {"title": "New", "x": " B c "}, note(2, "New", x="B c", slug="b-c"))
    assert tape.learned().writes[CREATE]["accepted_members"] == ["title"]
    assert tape.twin().request("POST", NOTES, {"title": "Mine"}).body["slug"] == "b-c"


def test_an_id_that_the_application_ignores_is_not_accepted():
    tape = started()
    create(tape, {"title": "New", "id": "0"}, note(3, "New"))
    learned = tape.learned()
    assert (learned.rules(CREATE)["id"], learned.writes[CREATE]["accepted_members"]) == (
        "identity",
        ["title"],
    )


def test_a_later_call_that_stores_a_member_which_the_plan_refuses_tests_nothing():
    tape = recorded({}, "red")
    create(tape, {"title": "Next", "x": "blue"}, note(3, "Next", x="blue"))
    learned = tape.learned()
    assert (learned.verdict(CREATE), learned.checks(CREATE)) == ("served", [3])


def test_a_later_call_that_does_not_echo_an_accepted_member_is_contradicted():
    tape = recorded({"x": "red"}, "red")
    create(tape, {"title": "Next", "x": "blue"}, note(3, "Next", x="BLUE"))
    assert tape.learned().verdict(CREATE) == "contradicted"


def test_an_id_that_only_happens_to_equal_an_echoed_member_is_generated():
    tape = started(note("A1"))
    create(tape, {"title": "B2"}, note("B2", "B2"))
    assert tape.learned().rules(CREATE)["id"] == "identity"


def test_an_id_that_is_a_name_in_the_path_is_a_path_value():
    tape = started(note("t-0"), path="/api/teams/uid/t-1/notes")
    create(tape, {"title": "New"}, note("t-1", "New"), "/api/teams/uid/t-1/notes")
    assert tape.learned().rules("post_teams_uid_notes")["id"] == "path"


@pytest.mark.parametrize("number", [5, 6], ids=["taken again", "passed over"])
def test_a_sequence_is_found_after_its_largest_value_was_deleted(number):
    tape = started(note(1, x=4), note(2, x=5))
    tape.delete(f"{NOTES}/2")
    create(tape, {"title": "New"}, note(3, "New", x=number))
    assert tape.learned().rules(CREATE)["x"] == "sequence"
    assert tape.twin().request("POST", NOTES, {"title": "Mine"}).body["x"] == 6


SPACED, SPACED_CREATE = "/api/teams/uid/Team%20seven/notes", "post_teams_uid_notes"


def test_a_path_value_is_percent_decoded():
    twin = recorded({}, "Team seven", path=SPACED).twin()
    assert twin.request("POST", "/api/teams/uid/a%2Bb/notes", {"title": "Mine"}).body["x"] == "a+b"


def test_a_constant_that_holds_a_decoded_path_value_ties_the_create():
    twin = recorded({}, "Owned by Team seven", path=SPACED).twin()
    with pytest.raises(rea.Refusal, match="served only for"):
        twin.request("POST", "/api/teams/uid/other/notes", {"title": "Mine"})


@pytest.mark.parametrize(("name", "rule"), [("team-seven", "copy"), ("Team Seven", "path")])
def test_a_path_value_ranks_between_a_copy_and_a_slug(name, rule):
    tape = recorded({"name": name}, "team-seven", path="/api/teams/uid/team-seven/notes")
    assert tape.learned().rules(SPACED_CREATE)["x"] == rule


def test_an_identity_may_count_within_its_collection():
    tape = Tape()
    tape.get("/api/teams/8/notes", [note(20)])
    tape.get(TEAM, [note(2)])
    tape.post(TEAM, {"title": "Note 3"}, note(3))
    tape.get(TEAM, [note(2), note(3)])
    assert tape.twin().request("POST", TEAM, {"title": "Mine"}).body["id"] == 3


def test_a_template_is_built_around_any_generated_value():
    tape = started(note(1, ref=None, link=None))
    create(tape, {"title": "New"}, note(2, "New", ref=UUID, link=f"/share/{UUID}"))
    made = tape.twin().request("POST", NOTES, {"title": "Mine"}).body
    assert made["link"] == f"/share/{made['ref']}" != f"/share/{UUID}"
