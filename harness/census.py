"""What the twin of each recording serves, and how it agrees with the probes. Needs no Docker."""

import tempfile
from pathlib import Path
from typing import Any

import rea
from harness import programs, snapshots
from harness.errors import HarnessError
from harness.results import Result
from harness.showcases import Showcase

COUNTS = ("steps", "agree", "refused", "misleading")
FULL_CYCLE = {"create", "update", "delete"}


def take_census(showcase: Showcase, *, update: bool) -> Result:
    result = Result(showcase)
    with result.check("census"):
        census = {path.name: _survey(path, result) for path in showcase.captures}
        if update:
            snapshots.write(showcase.census_file, census)
        snapshots.require_unchanged(showcase.census_file, census)
    if not result.failures and can_be_accepted(showcase):
        # Acceptance picks one showcase at random. This finds a stale task whichever it would pick.
        with result.check("task"):
            rea.load_task(showcase.task_file, result.twin)
    return result


def can_be_accepted(showcase: Showcase) -> bool:
    """Whether it has a live container, and by its census serves a create, an update and a delete."""
    if not showcase.live_file.exists():
        return False
    served = snapshots.read(showcase.census_file)[showcase.capture.name]["writes_served"]
    return FULL_CYCLE.issubset(effect for effects in served.values() for effect in effects.split(" or "))


def _survey(capture: Path, result: Result) -> dict[str, Any]:
    """All is measured on the exported bundle, which is what a user ships."""
    with tempfile.TemporaryDirectory(prefix="rea-census-") as scratch:
        bundle = Path(scratch, "bundle")
        programs.run(*programs.REA, "export", capture, bundle)
        summary = programs.rea_json("inspect", bundle)
        if summary["mode"] != "state":
            raise HarnessError(f"the state of {capture} does not fit the budget")
        entry = coverage(summary)
        if capture == result.showcase.capture:
            comparison = programs.rea_json("compare", bundle, "--probe", *result.showcase.probes)
            entry["probes"] = {probe["name"]: tally(probe) for probe in comparison["probes"]}
            result.twin = rea.load(bundle)
            result.comparisons["probes"] = comparison
            result.figures |= {
                "writes_served": f"{summary['writes_served']} of {summary['writes']}",
                "reads_from_state": f"{summary['reads_from_state']} of {summary['reads']}",
                "probe_agreement": comparison["agreement"],
                "misleading": comparison["misleading"],
            }
    return entry


def coverage(summary: dict[str, Any]) -> dict[str, Any]:
    """The census's view of `rea inspect --json`: each tool, with its kind or with why it is not served."""
    tools = sorted((tool for each in summary["resources"] for tool in each["tools"]), key=lambda t: t["name"])

    def listed(*, writes: bool, from_state: bool) -> dict[str, str]:
        return {
            tool["name"]: tool["kind" if from_state else "reason"]
            for tool in tools
            if tool["is_write"] == writes and (tool["answered_from"] == "state") == from_state
        }

    return {
        "entities": summary["entities"],
        "documents": summary["documents"],
        "writes_served": listed(writes=True, from_state=True),
        "writes_withheld": listed(writes=True, from_state=False),
        "reads_from_state": listed(writes=False, from_state=True),
        "reads_replayed": listed(writes=False, from_state=False),
    }


def tally(compared: dict[str, Any]) -> dict[str, int]:
    return {name: compared[name] for name in COUNTS}
