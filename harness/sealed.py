"""The twin's image with no network, no capabilities and nothing writable, driven from a sidecar."""

import json
from pathlib import Path
from typing import Any

from docker.models.containers import Container

from harness import programs
from harness.agentenv.bundle import Bundle, agent_base
from harness.containers import last_words
from harness.errors import HarnessError
from harness.images import GUEST, Images
from harness.results import require

TWIN_URL = "http://127.0.0.1:18765"
SIDECAR_SECONDS = 300
CONFINED: dict[str, Any] = {"read_only": True, "cap_drop": ["ALL"], "security_opt": ["no-new-privileges"]}
SEALED = {
    "interfaces": ["lo"],
    "routes_out": [],
    "has_capabilities": False,
    "is_root": False,
    "is_writable": False,
}


def sealed_score(images: Images, image: str, bundle: Bundle, scratch: Path) -> float:
    """The grade of the state that the scripted calls leave in the sealed twin."""
    drive = ["python", "-c", _source("agent.py"), TWIN_URL, bundle.calls]
    with images.docker.container(image, network_mode="none", **CONFINED) as twin:
        require_sealed(twin)
        beside = f"container:{twin.id}"
        with images.docker.container(agent_base(images), drive, network_mode=beside, **CONFINED) as sidecar:
            status = sidecar.wait(timeout=SIDECAR_SECONDS)["StatusCode"]
            require(status == 0, f"the sidecar failed:\n{last_words(sidecar)}\nThe twin:\n{last_words(twin)}")
            state = scratch / "sealed-state.json"
            state.write_bytes(sidecar.logs(stderr=False))
    return float(programs.rea_json("grade", bundle.task_file, state)["score"])


def require_sealed(container: Container) -> None:
    """Judge by the container's own interfaces and routes, not by calling an outside address."""
    status, printed = container.exec_run(["python3", "-c", _source("seal.py")])
    if status != 0 or not isinstance(printed, bytes):
        raise HarnessError(f"could not inspect the container: {printed!r}")
    found = json.loads(printed)
    require(found == SEALED, f"the container is not sealed: {found}")


def _source(program: str) -> str:
    return (GUEST / program).read_text(encoding="utf-8")
