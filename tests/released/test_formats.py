"""Files that a release wrote. They are never made again: each later release must open them as they are."""

import gzip
import json
from pathlib import Path

import pytest

import rea
from rea.model import storage

HERE = Path(__file__).parent
TWINS = sorted(
    str(path.relative_to(HERE)).removesuffix(".model.json.gz") for path in HERE.glob("*/*.model.json.gz")
)


@pytest.fixture
def stored(tmp_path):
    def unpack(name):
        path = tmp_path / Path(name).name
        path.write_bytes(gzip.decompress((HERE / f"{name}.gz").read_bytes()))
        return path

    return unpack


@pytest.mark.parametrize("name", TWINS)
def test_a_stored_task_on_a_stored_model_reaches_the_stored_state(name, stored):
    twin, task = rea.load(stored(f"{name}.model.json")), rea.load_task(stored(f"{name}.task.json"))
    task.prepare(twin)
    assert rea.grade(task, twin).score == 0
    for step in task.reference:
        twin.call(step.tool, step.arguments)
    assert rea.grade(task, twin).score == 1
    assert twin.state() == json.loads(stored(f"{name}.state.json").read_bytes())


@pytest.mark.parametrize("name", TWINS)
def test_a_stored_state_loads_whole(name, stored):
    twin, state = (
        rea.load(stored(f"{name}.model.json")),
        json.loads(stored(f"{name}.state.json").read_bytes()),
    )
    twin.load_state(state)
    assert twin.state() == state


@pytest.mark.parametrize("name", TWINS)
def test_a_stored_model_is_saved_again_in_todays_version(name, stored):
    model = rea.load(stored(f"{name}.model.json")).model
    saved = storage.dump(model)
    assert json.loads(saved)["rea_model"] == 2
    assert storage.load(saved) == model


def test_a_stored_task_about_the_read_flag_lets_the_agent_open_every_message(stored):
    twin = rea.load(stored("1/mailpit.model.json"))
    task = rea.load_task(stored("1/mailpit-read.task.json"))
    for message in twin.request("GET", "/api/v1/messages").body["messages"]:
        twin.request("GET", f"/api/v1/message/{message['ID']}")
    assert rea.grade(task, twin).score == 0
    for step in task.reference:
        twin.call(step.tool, step.arguments)
    assert rea.grade(task, twin).score == 1


def test_stored_evidence_is_learned_from(stored):
    twin = rea.load(stored("1/kinto.evidence.json"))
    assert twin.request("GET", "/v1/buckets/library/groups/staff").body["data"]["id"] == "staff"
