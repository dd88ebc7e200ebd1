"""The state as a document: reporting it, loading it, and its size limit."""

import math
import re

import pytest
from msgspec.structs import replace

import rea
from rea.engine.state_document import MAX_STATE_BYTES
from rea.values import exact, pointers
from rea.values.pointers import ABSENT
from tests.support.notes import CREATE, ITEM, LIST, NOTES, PATCH, note, whole_life
from tests.support.tape import Tape


@pytest.fixture
def twin():
    return whole_life().twin()


def test_written_entities_cite_no_record_and_load_back_unchanged(twin):
    twin.call(CREATE, {"body": {"title": "Mine", "tags": [2**70]}})
    twin.call(PATCH, {"id": 1, "body": {"done": True}})
    twin.call("patch_settings", {"body": {"theme": "blue"}})
    state, listed = twin.state(), twin.call(LIST)
    assert ["record_ordinals" in entity for entity in state["rea_state"]["entities"]] == [False, True, False]
    assert "record_ordinal" not in state["rea_state"]["documents"][0]
    twin.reset()
    twin.load_state(state)
    assert (twin.state(), twin.call(LIST)) == (state, listed)


def test_the_entities_of_the_state_view_can_be_loaded(twin):
    learned, initial = whole_life().learned(), twin.state()
    assert initial["rea_state"]["state_evidence_id"] == learned.evidence.evidence_id
    twin.load_state(
        {"rea_state": {"version": 1} | {n: learned.result[n] for n in ("types", "entities", "documents")}}
    )
    assert twin.state() == initial


def test_a_load_replaces_everything(twin):
    twin.load_state({"rea_state": {"version": 1, "entities": []}})
    assert (twin.call(LIST).body, twin.call(ITEM, {"id": 1}).status) == ([], 404)
    with pytest.raises(rea.Refusal, match="no document"):
        twin.call("get_settings")


FAULTS = [
    ("", []),
    ("/rea_state", ABSENT),
    ("/rea_state/version", 3),
    ("/rea_state/version", True),
    ("/rea_state/extra", 1),
    ("/rea_state/entities", ABSENT),
    ("/rea_state/types/0", {"collection_template": "/api/other"}),
    ("/rea_state/entities/1", "note"),
    ("/rea_state/entities/1/type", "/api/other"),
    ("/rea_state/entities/1/collection", "/api/other"),
    ("/rea_state/entities/1/id", 2),
    ("/rea_state/entities/1/fields/id", 7),
    ("/rea_state/entities/1/fields/id", ABSENT),
    ("/rea_state/entities/1/fields/id", {2}),
    ("/rea_state/entities/1/fields/title", math.nan),
    ("/rea_state/entities/1/fields/__proto__", 1),
    ("/rea_state/entities/1/view_fields", {"get_nothing": {}}),
    ("/rea_state/entities/1/record_ordinals", [True]),
    ("/rea_state/documents/0/path", "/api/other"),
    ("/rea_state/documents/0/tool", LIST),
    ("/rea_state/documents/0/value", ABSENT),
]


@pytest.mark.parametrize(("at", "value"), FAULTS, ids=str)
def test_a_fault_is_named_by_pointer_and_nothing_is_loaded(twin, at, value):
    document = pointers.put(twin.state(), at, value)
    twin.call(PATCH, {"id": 1, "body": {"done": True}})
    before = twin.state(), twin.started_from
    with pytest.raises(rea.BadInput, match="^" + re.escape(at or "/")):
        twin.load_state(document)
    assert (twin.state(), twin.started_from) == before


@pytest.mark.parametrize(("member", "place"), [("entities", "2/id"), ("documents", "1/path")])
def test_a_repeat_is_a_fault(twin, member, place):
    state = twin.state()
    state["rea_state"][member].append(state["rea_state"][member][0])
    with pytest.raises(rea.BadInput, match=f"^/rea_state/{member}/{place}: repeats"):
        twin.load_state(state)


def test_started_from_is_a_digest_of_the_installed_content_alone(twin):
    initial, state = twin.started_from, twin.state()
    twin.call(PATCH, {"id": 1, "body": {"done": True}})
    assert twin.started_from == initial
    twin.load_state(twin.state())
    assert twin.started_from != initial
    state["rea_state"]["entities"].reverse()
    del state["rea_state"]["entities"][0]["record_ordinals"]
    twin.load_state(state)
    assert twin.started_from == initial


def test_a_document_is_measured_as_it_would_be_reported(twin):
    def document(size):
        entity = {"collection": NOTES, "id": "1", "fields": note(1, "x" * size)}
        return {"rea_state": {"version": 1, "entities": [entity]}}

    twin.load_state(document(1))
    most = 1 + MAX_STATE_BYTES - len(exact.encode(twin.state()))
    twin.load_state(document(most))
    assert len(exact.encode(document(most + 1))) < MAX_STATE_BYTES
    with pytest.raises(rea.OverLimit, match="32 MiB"):
        twin.load_state(document(most + 1))


def test_a_learned_state_past_the_limit_is_unavailable_and_replay_stands_in(twin):
    huge = replace(twin.model.entities[0], fields=note(1, "x" * MAX_STATE_BYTES))
    standing_in = rea.Environment(replace(twin.model, entities=(huge,)))
    assert standing_in.mode == "unavailable"
    assert standing_in.tools == rea.Environment(twin.model, replay_only=True).tools
    assert standing_in.call(ITEM, {"id": 1}).state == {"source": "recording"}
    with pytest.raises(rea.BadInput, match="unavailable"):
        standing_in.state()


def test_what_one_view_shows_differently_loads_back():
    tape = Tape()
    tape.get(NOTES, [note(1, "The…")])
    tape.get(f"{NOTES}/1", note(1, "The whole title"))
    twin = tape.twin()
    twin.load_state(twin.state())
    assert twin.call(LIST).body == [note(1, "The…")]
