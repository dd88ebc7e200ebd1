"""Agreement with the recordings under `survey/`: many applications, each with a capture and probes alone."""

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import programs, snapshots
from harness.census import COUNTS, tally
from harness.showcases import REPOSITORY, Showcase, groups, named

SURVEY = REPOSITORY / "survey"
UPDATE_COMMAND = "nox -s survey -- --update"

Tallies = Mapping[str, Mapping[str, int]]


def measure(folder: Path) -> Tallies:
    applications = [Showcase(path) for path in sorted(folder.iterdir()) if path.is_dir()]
    applications = applications or [named(name) for name in groups()["surveyed"]]

    def compared(application: Showcase) -> dict[str, int]:
        return tally(programs.rea_json("compare", application.capture, "--probe", *application.probes))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(zip((each.name for each in applications), pool.map(compared, applications), strict=True))


def hold_to_snapshot(folder: Path, tallies: Tallies, *, update: bool) -> None:
    if update:
        snapshots.write(folder / "agreement.json", tallies)
    snapshots.require_unchanged(folder / "agreement.json", tallies, UPDATE_COMMAND)


def table(tallies: Tallies) -> str:
    total = {name: sum(counts[name] for counts in tallies.values()) for name in COUNTS}
    lines = [f"{'':16}" + "".join(f"{name:>12}" for name in COUNTS)]
    for application, counts in (*tallies.items(), ("all", total)):
        shares = "".join(f"{counts[name] / counts['steps']:12.1%}" for name in COUNTS[1:])
        lines.append(f"{application:16}{counts['steps']:12}{shares}")
    return "\n".join(lines)
