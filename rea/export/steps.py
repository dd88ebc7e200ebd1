"""Tasks as AgentEnv spells them: a list of steps, and the artifacts that the steps name."""

import msgspec

from rea.tasks.task import Task
from rea.tasks.verifier import verifier_source
from rea.values import exact
from rea.values.exact import JsonObject

SMOKE = "smoke"


def smoke_task(environment: str, verifier: str) -> dict[str, bytes]:
    # With an eval in the bundle a bare `agent-env run` plays it alone, and so needs no agent or model.
    return {
        f"evals/{SMOKE}.toml": f'tasks = ["{SMOKE}"]\n'.encode(),
        **_task(environment, SMOKE, [], verifier),
    }


def agent_task(environment: str, task: Task) -> dict[str, bytes]:
    """A task for whichever agent the run names."""
    steps: list[JsonObject] = [
        {"id": "agent", "type": "deploy_agent", "env_ids": [environment]},
        {"id": "prompt", "type": "prompt_agent", "prompt_id": "prompt", "prompt": task.prompt},
    ]
    files = {}
    if task.start is not None:
        artifact = f"world-{task.world.digest[:12]}" if task.world else f"{task.name}-start"
        steps.insert(
            0, {"id": "start", "type": "load_artifact", "env_id": environment, "artifact_id": artifact}
        )
        config = f'type = "environment"\nenvironment_name = "{environment}"\n'
        files[f"artifacts/{artifact}/artifact.toml"] = config.encode()
        files[f"artifacts/{artifact}/state.json"] = exact.encode(task.start)
    return files | _task(environment, task.name, steps, verifier_source(task))


def _task(environment: str, name: str, between: list[JsonObject], verifier: str) -> dict[str, bytes]:
    artifact = f"{name}-check"
    steps = [
        {"id": "deploy", "type": "deploy_env", "env_id": environment},
        *between,
        {
            "id": "grade",
            "type": "env_outcome_verifier",
            "env_id": environment,
            "file_artifact_id": artifact,
            "verifier_id": "grade",
        },
    ]
    return {
        f"tasks/{name}.json": msgspec.json.format(exact.encode(steps), indent=2) + b"\n",
        f"artifacts/{artifact}/verify.py": verifier.encode(),
    }
