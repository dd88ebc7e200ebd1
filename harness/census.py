"""What the twin of each recording serves, and how it agrees with the probes. Needs no Docker."""

import hashlib
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

import rea
from harness import programs, snapshots
from harness.assumptions import judge_assumptions
from harness.results import Figures, Result, require
from harness.showcases import Showcase

COUNTS = ("steps", "agree", "exact", "partial", "refused", "follows", "wrong")
SHARES = {"right": "agree", "exact": "exact", "refused": "refused", "follows": "follows", "wrong": "wrong"}
TOOL_COUNTS = ("writes", "writes_served", "reads", "reads_from_state")
FULL_CYCLE = {"create", "update", "delete"}
UPDATE_COMMAND = "nox -s showcase -- --update"


def take_census(showcase: Showcase, *, update: bool) -> Result:
    result = Result(showcase)
    with result.check("census"):
        census = {path.name: _measure(path, result) for path in showcase.captures}
        if update:
            snapshots.write(showcase.census_file, census)
        snapshots.require_unchanged(showcase.census_file, census, UPDATE_COMMAND)
    if not result.failures and can_be_accepted(showcase):
        # Acceptance picks one showcase at random. This finds a stale task whichever it would pick.
        with result.check("task"):
            rea.load_task(showcase.task_file, result.twin)
    return result


def totals(results: Sequence[Result]) -> dict[str, Figures]:
    """The figures of each group, over those of its applications that were measured."""
    groups: dict[str, list[Counter[str]]] = {}
    for result in results:
        if result.counts:
            groups.setdefault(result.showcase.group, []).append(result.counts)
    return {f"{name} ({len(counts)})": _figures(sum(counts, Counter())) for name, counts in groups.items()}


def can_be_accepted(showcase: Showcase) -> bool:
    """Whether it has a container and a task, and by its census serves a create, an update and a delete."""
    if not (showcase.live_file.exists() and showcase.task_file.exists()):
        return False
    served = snapshots.read(showcase.census_file)[showcase.capture.name]["writes_served"]
    return FULL_CYCLE.issubset(effect for effects in served.values() for effect in effects.split(" or "))


def _measure(capture: Path, result: Result) -> dict[str, Any]:
    """All is measured on the saved model, which is what a bundle ships."""
    saved = msgspec.json.encode(rea.load(capture).model)
    with tempfile.TemporaryDirectory(prefix="rea-census-") as scratch:
        model = Path(scratch, "model.json")
        model.write_bytes(saved)
        summary = programs.rea_json_in_process("inspect", model)
        require(summary["mode"] == "state", f"the state of {capture} does not fit the budget")
        entry = {"model_sha256": hashlib.sha256(saved).hexdigest(), **coverage(summary)}
        if capture == result.showcase.capture:
            comparison = programs.rea_json_in_process("compare", model, "--probe", *result.showcase.probes)
            entry["probes"] = {probe["name"]: tally(probe) for probe in comparison["probes"]}
            result.twin = rea.load(model)
            result.comparisons["probes"] = comparison
            result.counts = Counter({name: summary[name] for name in TOOL_COUNTS} | tally(comparison))
            result.figures = _figures(result.counts)
            result.assumptions = judge_assumptions(
                msgspec.json.decode(saved), comparison["results"], result.showcase.probes
            )
    return entry


def _figures(counts: Mapping[str, int]) -> Figures:
    return {
        "writes_served": f"{counts['writes_served']} of {counts['writes']}",
        "reads_from_state": f"{counts['reads_from_state']} of {counts['reads']}",
        "steps": counts["steps"],
        **{
            f"{label}_percent": round(100 * counts[name] / counts["steps"], 1)
            for label, name in SHARES.items()
        },
    }


def coverage(summary: dict[str, Any]) -> dict[str, Any]:
    """The census's view of `rea inspect --json`: each tool, with its kind or with why it is not served."""
    tools = sorted((tool for each in summary["resources"] for tool in each["tools"]), key=lambda t: t["name"])

    def listed(*, writes: bool, from_state: bool, limited: bool = False) -> dict[str, str]:
        return {
            tool["name"]: tool["kind" if from_state else "reason"]
            for tool in tools
            if tool["is_write"] == writes and (tool["answered_from"] == "state") == from_state
            if tool["is_limited"] == limited
        }

    return {
        "entities": summary["entities"],
        "documents": summary["documents"],
        "writes_served": listed(writes=True, from_state=True),
        "writes_limited": listed(writes=True, from_state=True, limited=True),
        "writes_withheld": listed(writes=True, from_state=False),
        "reads_from_state": listed(writes=False, from_state=True),
        "reads_replayed": listed(writes=False, from_state=False),
    }


def tally(compared: dict[str, Any]) -> dict[str, int]:
    return {name: compared[name] for name in COUNTS}
