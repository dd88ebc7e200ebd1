"""`python -m harness.bench [GROUP...]`: print the table, and exit with 1 when a target is missed."""

import argparse
import os
import platform
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from harness import progress
from harness.bench import calls, episodes, learning, rollouts, scaling, waiting, worlds
from harness.bench.figures import table
from harness.errors import HarnessError

GROUPS = {
    "calls": calls.measure,
    "state": scaling.measure_state,
    "links": scaling.measure_links,
    "worlds": worlds.measure,
    "learning": learning.measure,
    "generating": learning.measure_generating,
    "episodes": episodes.measure,
    "waiting": waiting.measure,
    "ray": rollouts.measure,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="nox -s bench --", description="Measure rea beside its baselines.")
    parser.add_argument(
        "groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}; default: all"
    )
    chosen = parser.parse_args().groups or list(GROUPS)
    if unknown := [name for name in chosen if name not in GROUPS]:
        parser.error(f"there is no group {unknown[0]}; the groups are {', '.join(GROUPS)}")
    figures = []
    try:
        for name in chosen:
            with progress.step(f"Measuring {name}"), tempfile.TemporaryDirectory() as folder:
                figures += GROUPS[name](Path(folder))
    except HarnessError as error:
        progress.note(f"bench: {error}")
        return 2
    packages = ", ".join(
        f"{name} {version(name)}" for name in ("mcp", "uvicorn", "agentenv-framework-protocol")
    )
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{table(figures)}\n\n{machine}; Python {platform.python_version()}, {packages}")
    return 0 if all(figure.met for figure in figures) else 1


if __name__ == "__main__":
    sys.exit(main())
