"""An exported task, played by Harbor in Docker."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from harness.containers import docker_run
from harness.images import PYTHON_VERSION, Images
from rea.cli.app import main
from tests.support.world_tasks import harbor_task, write_world_tasks

LOOK_FOR_THE_DATA_PLANE = """python3 - <<'END'
import http.client, json
twin = http.client.HTTPConnection("twin", 18765)
twin.request("POST", "/agentenv", json.dumps({"jsonrpc": "2.0", "id": 1, "method": "data/get"}))
print("data plane:", twin.getresponse().status)
END
ls -d /app /data /tests 2>/dev/null | wc -l
"""


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    folder = tmp_path_factory.mktemp("harbor")
    model, tasks, _ = write_world_tasks(folder)
    with docker_run() as docker:
        images = Images(docker)
        base = f"rea-harness/python{PYTHON_VERSION}:{docker.id}"  # The name says which wheels to vendor.
        docker.client.images.get(images.for_this_run(images.base())).tag(base)
        options = ["--tasks", tasks, "--base-image", base, "--vendor-wheels"]
        assert main([*map(str, ["export", model, folder / "dataset", "--format", "harbor", *options])]) == 0
        yield folder / "dataset"


def trial(dataset, agent, jobs):
    """The folder and the rewards of a run of the task that needs its world, a change and an answer."""
    name = harbor_task(dataset, "both").name
    command = ["run", "--path", dataset, "--include-task-name", name, "--agent", agent, "--jobs-dir", jobs]
    environment = os.environ | {"HARBOR_TELEMETRY": "0"}
    subprocess.run(
        [Path(sys.executable).with_name("harbor"), *command], env=environment, check=True, timeout=900
    )
    [file] = jobs.glob("*/*/result.json")
    result = json.loads(file.read_bytes())
    assert result["exception_info"] is None
    return file.parent, result["verifier_result"]["rewards"]


def test_the_oracle_scores_1_and_sees_only_the_tools(dataset, tmp_path):
    script = harbor_task(dataset, "both") / "solution/solve.sh"
    script.write_text(script.read_text().replace("exec ", f"{LOOK_FOR_THE_DATA_PLANE}exec "))
    folder, rewards = trial(dataset, "oracle", tmp_path)
    assert rewards == {"reward": 1, "progress": 1}
    assert (folder / "agent/oracle.txt").read_text().startswith("data plane: 404\n0\n")


def test_the_idle_agent_scores_0(dataset, tmp_path):
    assert trial(dataset, "nop", tmp_path)[1] == {"reward": 0, "progress": 0}
