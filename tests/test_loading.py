import json
import subprocess
import sys

import pytest

import rea
from tests.support.commands import cards_har, run


@pytest.fixture
def har(tmp_path):
    return cards_har(tmp_path / "cards.har")


@pytest.fixture
def bundle(har, tmp_path, capsys):
    assert run(capsys, "export", har, tmp_path / "bundle").status == 0
    return tmp_path / "bundle"


def test_a_loaded_twin_takes_writes_forks_and_resets(har):
    twin = rea.load(str(har))
    before = twin.fork()
    assert twin.request("PATCH", "/api/cards/2", json={"title": "Done"}).status == 200
    assert twin.call("get_cards_by_id", {"id": 2}).body == {"id": 2, "title": "Done"}
    assert before.call("get_cards_by_id", {"id": 2}).body["title"] == "Call the bank"
    with pytest.raises(rea.Refusal, match="contradicted"):
        twin.request("DELETE", "/api/cards/2")
    twin.reset()
    assert twin.state() == before.state()


def test_every_kind_of_source_gives_the_same_twin(har, bundle, tmp_path, capsys):
    evidence = tmp_path / "evidence.json"
    evidence.write_text(run(capsys, "view", "capture", har).out)
    learned = rea.load(har)
    for source in (evidence, bundle, bundle / "envs/twin", bundle / "envs/twin/model.json"):
        twin = rea.load(source)
        assert (twin.tools, twin.state()) == (learned.tools, learned.state())


def test_a_recording_can_come_through_a_pipe(har):
    command = [sys.executable, "-m", "rea", "inspect", "/dev/stdin", "--json"]
    done = subprocess.run(command, input=har.read_bytes(), capture_output=True, check=True)
    assert json.loads(done.stdout)["entities"] == 2


def test_replay_only_holds_for_recordings_and_models(har, bundle):
    assert [rea.load(source, replay_only=True).mode for source in (har, bundle)] == ["replay", "replay"]


@pytest.mark.parametrize(
    "option", [{"secrets": ["Buy milk"]}, {"rules": "core"}, {"origin": "http://a"}, {"template_rules": []}]
)
def test_learning_options_are_not_silently_ignored_for_a_model(bundle, option):
    with pytest.raises(rea.BadInput, match="already learned"):
        rea.load(bundle, **option)


def test_one_string_is_not_taken_for_a_list_of_secrets(har):
    with pytest.raises(rea.BadInput, match="list of strings"):
        rea.load(har, secrets="hunter2-hunter2")


def test_a_newer_model_is_refused_by_name(bundle):
    model = bundle / "envs/twin/model.json"
    model.write_text(json.dumps(json.loads(model.read_text()) | {"rea_model": 99}))
    with pytest.raises(rea.BadInput, match=r"model\.json: .*version 99.*upgrade"):
        rea.load(bundle)


def test_a_folder_of_several_models_is_ambiguous(bundle):
    (bundle / "envs/other").mkdir()
    (bundle / "envs/other/model.json").write_text("{}")
    with pytest.raises(rea.BadInput, match="several models"):
        rea.load(bundle)


def test_going_over_the_budget_keeps_its_error_type(har):
    with pytest.raises(rea.OverLimit) as raised:
        rea.load(har, budget_mib=0.0001)
    assert raised.value.code == "resource_constraint"
