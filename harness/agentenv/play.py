"""Play a bundle's tasks in the framework, in a process of its own, and read the verdicts."""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from harness import programs
from harness.agentenv.bundle import Bundle
from harness.containers import RUN_LABEL, DockerRun
from harness.errors import HarnessError
from harness.images import fetch_conda
from harness.showcases import REPOSITORY

DATA_PLANE = ("data/get", "data/add", "data/reset")
CONFIG = """\
[sandbox.providers]
internal = "harness.agentenv.framework:InternalSandboxProvider"

# No agent deploys without a model endpoint. The scripted one never calls it.
[model]
base_url = "http://127.0.0.1:9"
api_key = "unused"
"""

Verdicts = dict[str, Any]


def play(docker: DockerRun, bundle: Bundle, tasks: Sequence[str], scratch: Path) -> dict[str, Verdicts]:
    """Each task's verifications. The framework exits 0 whatever they say."""
    config, out = scratch / "config.toml", scratch / "outcomes.json"
    config.write_text(CONFIG, encoding="utf-8")
    env = {
        **os.environ,
        **_buildx(scratch),
        "AGENT_ENV_CONFIG": str(config),
        "AGENT_ENV_LOCAL_SANDBOX_DIR": str(scratch / "sandboxes"),
        "XDG_STATE_HOME": str(scratch / "state"),
        "HARNESS_NETWORK": str(docker.internal_network().name),
        "PYTHONPATH": str(REPOSITORY),
    }
    programs.run(sys.executable, "-m", "harness.agentenv.framework", bundle.folder, out, *tasks, env=env)
    outcomes = json.loads(out.read_bytes())
    if errors := [f"{task}: {outcome['error']}" for task, outcome in outcomes.items() if outcome["error"]]:
        raise HarnessError("AgentEnv could not play " + "\n".join(errors))
    return {task: outcome["verifications"] for task, outcome in outcomes.items()}


def score(verdicts: Verdicts) -> float:
    return float(verdicts["grade"]["score"])


def conformance_faults(verdicts: Verdicts) -> Iterator[str]:
    """The framework's checks only record what they find."""
    card = verdicts["environment_card"]["validated_environment_card"]
    if not card["accessible"] or not all(field["present"] for field in card["required_fields"].values()):
        yield f"the card is missing or incomplete: {card}"
    for method in DATA_PLANE:
        if verdicts["env_core_protocol"][method]["supported"] is not True:
            yield f"the data plane lacks {method}"
    if not verdicts["mcp_tool_schema"]["passed"]:
        yield f"the tool schemas fail: {verdicts['mcp_tool_schema']}"
    if score(verdicts) != 1:
        yield "after load_artifact, data/get does not show the state that was loaded"


def built_image(docker: DockerRun, bundle: Bundle) -> str:
    """The image that the framework built for the bundle's environment."""
    for image in docker.client.images.list(filters={"label": f"{RUN_LABEL}={docker.id}"}):
        if f"ENVIRONMENT_NAME={bundle.name}" in image.attrs["Config"]["Env"]:
            return str(image.id)
    raise HarnessError(f"AgentEnv built no image for {bundle.name}")


def _buildx(scratch: Path) -> dict[str, str]:
    """The framework demands Docker's Buildx plugin. Where it is missing, lend it one for this run."""
    if programs.run("docker", "buildx", "version", allowed=(0, 1)):
        return {}
    plugin = scratch / "docker" / "cli-plugins" / "docker-buildx"
    fetch_conda(["docker-buildx=0.34.1"], scratch / "buildx")
    plugin.parent.mkdir(parents=True)
    plugin.symlink_to(scratch / "buildx" / "bin" / "docker-buildx")
    return {"DOCKER_CONFIG": str(scratch / "docker")}
