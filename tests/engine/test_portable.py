"""Catalogs as model APIs take them, and calls that follow such a catalog."""

import gzip
import json
from pathlib import Path

import jsonschema
import pytest

import rea
from harness.showcases import every_showcase
from tests.support.model_apis import assert_accepted
from tests.support.notes import CREATE, LIST, NOTES, create, note, started
from tests.support.showcases import twin_of
from tests.support.tape import Tape, refused


def accepted(twin):
    for tool in twin.tools:
        assert_accepted(tool.name, tool.description, tool.input_schema)
    return {tool.name: tool.input_schema["properties"] for tool in twin.tools}


@pytest.mark.parametrize("showcase", every_showcase(), ids=lambda showcase: showcase.name)
def test_every_recorded_catalog_is_accepted(showcase):
    twin = twin_of(showcase.name)
    accepted(twin)  # It has no tools where every call is a write that is withheld.
    assert accepted(rea.Environment(twin.model, replay_only=True))


OFFERED = {
    "page": "page",
    "page_limit": "page_limit",
    "page[limit]": "page_limit_2",
    "@fields": "fields",
    "$top": "top",
    "q.op": "q_op",
    "id>": "id_gt",
    "2fa": "arg_2fa",
    "名前": "arg",
    "body": "query_body",
    "n" * 70 + "a": "n" * 64,
    "n" * 70 + "b": "n" * 62 + "_2",
}


@pytest.fixture(scope="module")
def oddly_named():
    tape = Tape()
    for name in OFFERED:
        tape.get(f"{NOTES}?{name}=x", {"sent": name})
    return tape.twin("all")


def test_only_the_names_that_an_api_rejects_are_changed(oddly_named):
    offered = accepted(oddly_named)[LIST]
    assert offered.keys() == {*OFFERED.values()}
    assert offered["fields"]["description"].startswith('Sent as "@fields".')
    for name, argument in OFFERED.items():
        assert oddly_named.call(LIST, {argument: "x"}).body == {"sent": name}


def test_the_applications_own_name_is_taken_too_but_not_both(oddly_named):
    assert oddly_named.call(LIST, {"@fields": "x"}).body == {"sent": "@fields"}
    assert refused(oddly_named, LIST, **{"@fields": "x", "fields": "x"}).code == "invalid_arguments"


def test_an_unknown_argument_is_refused_with_the_names_in_the_catalog(oddly_named):
    refusal = refused(oddly_named, LIST, colour="red")
    assert refusal.code == "unknown_argument"
    assert "q_op" in refusal.message and "q.op" not in refusal.message


@pytest.fixture(scope="module")
def hyphenated():
    sent = {"title": "Note 2", "due-on": "Monday", "extra": {"due_on": 1}, "parts": [], "owner": None}
    tape = started(note(1, **sent | {"title": "Note 1", "due-on": "Sunday"}))
    create(tape, sent, note(2, **sent))
    return tape.twin()


def test_body_members_are_renamed_but_free_form_values_are_left_alone(hyphenated):
    assert "due_on" in accepted(hyphenated)[CREATE]["body"]["properties"]
    body = {"title": "T", "due_on": "Friday", "extra": {"due_on": 2}, "parts": [], "owner": None}
    made = hyphenated.fork().call(CREATE, {"body": body}).body
    assert (made["due-on"], made["extra"], "due_on" in made) == ("Friday", {"due_on": 2}, False)
    assert refused(hyphenated, CREATE, body=body | {"colour": "red"}).code == "member_not_accepted"


def test_generated_references_follow_the_catalog():
    twin = twin_of("tiled")
    schemas = {tool.name: tool.input_schema for tool in twin.tools}
    steps = [step for task in rea.generate_tasks(twin, count=4) for step in task.reference]
    assert steps
    for step in steps:
        jsonschema.validate(step.arguments, schemas[step.tool])


def test_long_names_lose_the_start_of_their_path_and_stay_distinct():
    tape, rest = Tape(), "configuration/notifications/subscriptions/channels"
    paths = [f"/api/people/{rest}", f"/api/squads/{rest}", f"/api/{'x' * 70}", f"/api/{'x' * 71}"]
    for path in paths:
        tape.get(path, {"at": path})
    twin = tape.twin("all")
    names = accepted(twin).keys()
    assert "get_configuration_notifications_subscriptions_channel" in names
    assert sorted(twin.call(name).body["at"] for name in names) == sorted(paths)


def test_a_stored_task_that_names_a_tool_in_full_plays_on_a_twin_learned_today():
    stored = Path(__file__).parents[1] / "released/1/chroma.task.json.gz"
    twin = twin_of("chroma")
    task = rea.load_task(json.loads(gzip.decompress(stored.read_bytes())), twin)
    assert {step.tool for step in task.reference} - {tool.name for tool in twin.tools}
    for step in task.reference:
        twin.call(step.tool, step.arguments)
    assert rea.grade(task, twin).score == 1
