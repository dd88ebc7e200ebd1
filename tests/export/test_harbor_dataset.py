"""The programs of a Harbor task, run from the exported files without Harbor or Docker."""

import json
import re
import socket
import subprocess
import sys
import tomllib
from contextlib import contextmanager

import httpx
import pytest

from harness.guest.steps import wait_until_listening
from tests.support.commands import cards_har, files_in, refusal, run, write_har
from tests.support.world_tasks import harbor_task, write_world_tasks

BARE_PYTHON = (sys.executable, "-E", "-S")  # as in the base image, with no package installed


@pytest.fixture
def dataset(tmp_path, capsys):
    model, tasks, _ = write_world_tasks(tmp_path)
    ran = run(capsys, "export", model, tmp_path / "dataset", "--format", "harbor", "--tasks", tasks)
    assert (ran.status, "3 Harbor tasks" in ran.out) == (0, True), ran.err
    return tmp_path / "dataset"


@contextmanager
def sidecar(task, logs):
    """Yields the twin's URL, and afterwards collects its state as Harbor would."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    arguments = ["model.json", "start.json", logs / "pipe", "127.0.0.1", str(port)]
    command = [sys.executable, "-B", "-E", "-m", "rea.export.harbor.sidecar", *arguments]
    with subprocess.Popen(command, cwd=task / "environment/twin") as process:
        try:
            wait_until_listening(port, 60)
            yield f"http://127.0.0.1:{port}"
            (logs / "state.json").write_bytes((logs / "pipe").read_bytes())
        finally:
            process.terminate()


def rewards(task, logs):
    files = [logs / name for name in ("state.json", "answer.txt", "trajectory.json", "reward.json")]
    done = subprocess.run([*BARE_PYTHON, task / "tests/verifier.py", *files], capture_output=True)
    return None if done.returncode else json.loads(files[-1].read_bytes())


def test_the_solution_scores_1_by_its_changes_and_its_final_message(dataset, tmp_path):
    task, trajectory = harbor_task(dataset, "both"), tmp_path / "trajectory.json"
    with sidecar(task, tmp_path) as url:
        subprocess.run([*BARE_PYTHON, task / "solution/oracle.py", f"{url}/mcp", trajectory], check=True)
    assert rewards(task, tmp_path) == {"reward": 1, "progress": 1}

    [right] = json.loads(trajectory.read_bytes())["steps"]
    in_parts = right | {"message": [{"type": "image"}, {"type": "text", "text": right["message"]}]}
    wrong = right | {"message": "ANSWER: 999"}
    for steps, progress in [
        ([wrong, in_parts], 1),
        ([right, wrong], 0.5),
        ([right | {"source": "user"}], 0.5),
    ]:
        trajectory.write_text(json.dumps({"steps": steps}))
        assert rewards(task, tmp_path) == {"reward": int(progress), "progress": progress}
    for spoiled in ("[", "[" * 200_000):
        trajectory.write_text(spoiled)
        assert rewards(task, tmp_path) == {"reward": 0, "progress": 0.5}
    (tmp_path / "answer.txt").write_text(f"\ufeff{right['message']}\r\n", encoding="utf-8")
    assert rewards(task, tmp_path) == {"reward": 1, "progress": 1}
    assert "answer.txt" in (harbor_task(dataset, "change") / "instruction.md").read_text()


def test_only_the_tools_are_served_and_an_idle_agent_scores_0(dataset, tmp_path):
    task, get = harbor_task(dataset, "change"), {"jsonrpc": "2.0", "id": 1, "method": "data/get"}
    with sidecar(task, tmp_path) as url:
        for path in ("/agentenv", "/agentenv/", "/episodes", "/episodes/1/agentenv"):
            assert httpx.post(url + path, json=get, trust_env=False).status_code == 404
    assert rewards(task, tmp_path) == {"reward": 0, "progress": 0}


def test_a_state_that_was_not_collected_is_an_error_and_no_score(dataset, tmp_path):
    assert rewards(harbor_task(dataset, "change"), tmp_path) is None


def test_a_world_is_on_disk_once_and_only_the_verifier_and_the_solution_know_the_answer(dataset):
    for name in ("environment/twin/start.json", "environment/twin/model.json", "tests/start.json"):
        assert (harbor_task(dataset, "change") / name).samefile(harbor_task(dataset, "question") / name)
    same = (
        files_in(harbor_task(dataset, "change")).items() & files_in(harbor_task(dataset, "question")).items()
    )
    own = files_in(harbor_task(dataset, "question")).keys() - dict(same)
    assert own == {"instruction.md", "task.toml", "tests/key.json", "solution/solution.json"}


def test_no_name_that_harbor_shows_an_agent_says_what_the_task_is(dataset):
    for task in dataset.iterdir():
        assert re.fullmatch(r"task-[0-9a-f]{12}", task.name)
        assert tomllib.loads((task / "task.toml").read_text())["task"] == {"name": f"twin/{task.name}"}


def test_generated_tasks_start_from_the_learned_state(tmp_path, capsys):
    har = cards_har(tmp_path / "cards.har")
    assert run(capsys, "export", har, tmp_path / "dataset", "--format", "harbor").status == 0
    task = min((tmp_path / "dataset").iterdir())
    with sidecar(task, tmp_path) as url:
        oracle = [task / "solution/oracle.py", f"{url}/mcp", tmp_path / "trajectory.json"]
        subprocess.run([*BARE_PYTHON, *oracle], check=True)
    assert rewards(task, tmp_path) == {"reward": 1, "progress": 1}


def test_a_twin_that_yields_no_task_is_refused(tmp_path, capsys):
    har = write_har(tmp_path / "reads.har", [("GET", "/api/cards", None, 200, [{"id": 1}])])
    assert "write" in refusal(capsys, "export", har, tmp_path / "dataset", "--format", "harbor")
    assert not (tmp_path / "dataset").exists()
