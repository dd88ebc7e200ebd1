"""A bundle from `rea export`, with a scripted agent and the harness's own tasks laid beside its own."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

import rea
from harness import programs
from harness.images import GUEST, Images
from harness.showcases import Packages, Showcase

AGENT = "scripted"
AGENT_REQUIREMENTS = Path(__file__).with_name("agent-requirements.txt")
CONFORMANCE_STEPS = ("verify_env_card", "verify_env_core_protocol", "verify_mcp_tool_schema")

Steps = list[dict[str, Any]]


@dataclass(frozen=True)
class Bundle:
    folder: Path
    name: str
    task_file: Path
    """The showcase's task, with all that `rea grade` needs."""
    calls: str
    """The calls that solve it, as the scripted agent takes them."""


def export_bundle(images: Images, showcase: Showcase, scratch: Path, task_file: Path | None = None) -> Bundle:
    """The bundle gains the tasks `agent`, `idle` and `conformance`. The task is the showcase's by default."""
    twin = rea.load(showcase.capture)
    task_file = task_file or showcase.task_file
    task = rea.load_task(task_file, twin)
    answer = [{"say": task.reference_answer}] if task.reference_answer else []
    bundle = Bundle(
        folder=scratch / "bundle",
        name=showcase.name,
        task_file=scratch / "tasks" / f"{task.name}.json",
        calls=msgspec.json.encode([*task.reference, *answer]).decode(),
    )
    _write(bundle.task_file, task.to_json().decode())
    if task.world:
        _write(
            bundle.task_file.parent / task.world.file, (task_file.parent / task.world.file).read_text("utf-8")
        )
        task.prepare(twin)
    base = images.for_this_run(images.base())
    options = f"--name={bundle.name}", f"--tasks={bundle.task_file.parent}", f"--base-image={base}"
    programs.run(*programs.REA, "export", showcase.capture, bundle.folder, *options, "--vendor-wheels")

    exported: Steps = json.loads((bundle.folder / "tasks" / bundle.task_file.name).read_bytes())
    _add_agent(bundle, images.for_this_run(agent_base(images)))
    _add_task(bundle, "agent", _scripted(exported, bundle.calls))
    _add_task(bundle, "idle", _scripted(exported, "[]"))
    for call in task.reference:
        twin.call(call.tool, call.arguments)
    _add_conformance(bundle, twin.state())
    return bundle


def agent_base(images: Images) -> str:
    return images.with_packages("agent", Packages(), AGENT_REQUIREMENTS)


def _scripted(steps: Steps, calls: str) -> Steps:
    changes = {"deploy_agent": {"a2a_agent_id": AGENT}, "prompt_agent": {"prompt": calls}}
    return [step | changes.get(step["type"], {}) for step in steps]


def _add_agent(bundle: Bundle, base: str) -> None:
    folder = bundle.folder / "agents" / AGENT
    _write(folder / "Dockerfile", f'FROM {base}\nCOPY agent.py /\nCMD ["python", "/agent.py"]\n')
    _write(folder / "agent.toml", "[metadata]\ntakes_credentials = false\n")
    shutil.copy(GUEST / "agent.py", folder)


def _add_conformance(bundle: Bundle, seed: dict[str, Any]) -> None:
    """The framework's own checks, then a state that is not the learned one, loaded and read back."""
    artifacts = bundle.folder / "artifacts"
    _write(artifacts / "seed/artifact.toml", f'type = "environment"\nenvironment_name = "{bundle.name}"\n')
    _write(artifacts / "seed/state.json", json.dumps(seed))
    verifier = (GUEST / "seed_verifier.py").read_text(encoding="utf-8")
    _write(
        artifacts / "seed-check/verify.py", verifier.replace('SEED = "{}"', f"SEED = {json.dumps(seed)!a}")
    )
    steps = [
        {"type": "deploy_env"},
        *({"type": kind} for kind in CONFORMANCE_STEPS),
        {"type": "load_artifact", "artifact_id": "seed"},
        {"type": "env_outcome_verifier", "file_artifact_id": "seed-check", "verifier_id": "grade"},
    ]
    _add_task(bundle, "conformance", [{"id": step["type"], "env_id": bundle.name, **step} for step in steps])


def _add_task(bundle: Bundle, name: str, steps: Steps) -> None:
    _write(bundle.folder / "tasks" / f"{name}.json", json.dumps(steps, indent=2))


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
