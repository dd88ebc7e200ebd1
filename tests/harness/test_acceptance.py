import json

import pytest

from harness.__main__ import main
from harness.acceptance import pick, prove
from harness.agentenv import play
from harness.agentenv.bundle import export_bundle
from harness.containers import RUN_LABEL, docker_run
from harness.errors import HarnessError
from harness.images import Images
from harness.results import Result
from harness.showcases import every_showcase, named
from tests.support.commands import run


def test_a_seed_repeats_its_pick_and_the_seeds_reach_every_showcase_with_a_task():
    picks = [pick(every_showcase(), seed).name for seed in range(40)]
    assert picks == [pick(every_showcase(), seed).name for seed in range(40)]
    assert set(picks) == {showcase.name for showcase in every_showcase() if showcase.task_file.exists()}


def test_with_nothing_to_pick_it_fails():
    with pytest.raises(HarnessError, match="no showcase with a live container"):
        pick([named("mailpit")], seed=0)


@pytest.mark.parametrize("command", [["acceptance", "--app", "kinto", "--out", "."], ["record", "kinto"]])
def test_without_docker_it_says_so_and_fails(command, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/nothing")
    monkeypatch.chdir(tmp_path)
    assert main(command) == 2
    assert "this needs Docker" in capsys.readouterr().err


def withhold_deletes(file):
    """It stays the twin that the task was made for; the grader would refuse the state of another."""
    saved = json.loads(file.read_bytes())
    for plan in saved["writes"]:
        if plan["effect"] == "delete":
            plan["reason"] = "unconfirmed"
    file.write_text(json.dumps(saved))


@pytest.mark.docker
def test_a_twin_broken_on_purpose_fails_both_grades_and_the_comparison(tmp_path):
    showcase = named("syncthing")
    result = Result(showcase)
    with docker_run() as docker:
        images = Images(docker)
        bundle = export_bundle(images, showcase, tmp_path)
        withhold_deletes(bundle.folder / "envs/syncthing/model.json")
        prove(images, bundle, result, tmp_path)

    failures = {check.name: check.failure for check in result.failures}
    assert "agent scored 0, not 1" in failures["agentenv"]
    assert failures["sealed"] == "the sealed twin scored 0, not 1"
    assert "DELETE /rest/config/folders/music" in failures["live"]
    for kind in (docker.client.containers, docker.client.networks, docker.client.images):
        assert kind.list(filters={"label": f"{RUN_LABEL}={docker.id}"}) == []


@pytest.mark.docker
def test_agentenv_loads_a_world_and_grades_the_answer_to_a_question(tmp_path, capsys):
    showcase, tasks = named("kinto"), tmp_path / "hard"
    assert run(capsys, "tasks", showcase.capture, "--out", tasks, "--level=hard", "--count=2").status == 0
    with docker_run() as docker:
        bundle = export_bundle(Images(docker), showcase, tmp_path, tasks / "002-question.json")
        played = play.play(docker, bundle, ("agent", "idle"), tmp_path)
    assert {task: play.score(verdicts) for task, verdicts in played.items()} == {"agent": 1, "idle": 0}
