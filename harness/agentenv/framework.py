"""The part that imports the framework: a sandbox on an internal network, and a run of named tasks.

The stock local sandbox uses Docker's default bridge, which has a route out. This one overrides
the framework's internals, so `constraints.txt` pins its version.

    python -m harness.agentenv.framework BUNDLE OUT TASK...
"""

import json
import os
import shlex
import sys
from pathlib import Path
from typing import Any

from agent_env.bundle import run_bundle
from agent_env.providers.sandbox_providers.local_sandbox import LocalSandboxProvider

SANDBOX = "internal"


class InternalSandboxProvider(LocalSandboxProvider):
    """Publishes no port: the host and the other containers reach each container at its own address."""

    async def create_vm(self, **options: Any) -> Any:
        return _as_ours(await super().create_vm(**options))

    async def get_sandbox(self, sandbox_id: str) -> Any:
        return _as_ours(await super().get_sandbox(sandbox_id))

    async def create_container(self, *, port: int, **options: Any) -> Any:
        sandbox = await super().create_container(port=port, **options)
        address = '{{(index .NetworkSettings.Networks "' + os.environ["HARNESS_NETWORK"] + '").IPAddress}}'
        _, printed, _ = await sandbox.exec_with_output(
            "docker", "inspect", "-f", address, sandbox.container_name
        )
        if not printed.strip():
            raise RuntimeError(f"{sandbox.container_name} has no address on the internal network")
        sandbox.tunnel_urls = {port: f"http://{printed.strip()}:{port}"}
        return sandbox

    def _container_args(self, sandbox: Any, *, image_name: str, port: int, env: dict[str, str]) -> str:
        variables = (f"--env={name}={value}" for name, value in env.items())
        place = f"--name={sandbox.container_name}", f"--network={os.environ['HARNESS_NETWORK']}"
        return shlex.join([*place, *variables, image_name])


def _as_ours(sandbox: Any) -> Any:
    sandbox.type = SANDBOX
    return sandbox


def main(bundle: str, out: str, *tasks: str) -> None:
    played = run_bundle(bundle, tasks=tasks, sandbox=SANDBOX, on_progress=print)
    outcomes = {
        task: {
            "error": str(run.error or run.failed_steps or ""),
            "verifications": run.context.metadata.get("verifications"),
        }
        for run in played.runs
        for task in [Path(played.path(run.entry)).stem]
    }
    Path(out).write_text(json.dumps(outcomes, default=str), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
