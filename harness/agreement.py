"""The same calls, sent to the real application and to its twin."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from harness import programs, snapshots
from harness.census import COUNTS
from harness.images import Images
from harness.live import live_application
from harness.progress import step
from harness.results import require
from harness.showcases import Showcase


def compare_live(images: Images, showcase: Showcase, twin: Path) -> dict[str, Any]:
    """What `rea compare --json` prints, over all the probes' calls. Each probe starts from the seed."""
    images.application(showcase)
    comparisons = []
    for probe in showcase.probes:
        with (
            step(f"{showcase.name}: sending {probe.name}"),
            live_application(images, showcase, as_of=showcase.recorded_at) as port,
        ):
            live = ("--live", f"http://127.0.0.1:{port}", "--allow-writes")
            comparisons.append(
                programs.rea_json("compare", twin, *live, *showcase.live.header_options, "--calls", probe)
            )
    return merged(comparisons)


def merged(comparisons: Sequence[dict[str, Any]]) -> dict[str, Any]:
    tools = [tool for comparison in comparisons for tool in comparison["tools"]]
    return {
        **comparisons[0],
        **_total(comparisons),
        "skipped": sum(comparison["skipped"] for comparison in comparisons),
        "probes": [probe for comparison in comparisons for probe in comparison["probes"]],
        "results": [result for comparison in comparisons for result in comparison["results"]],
        "tools": [
            {"name": name, **_total([tool for tool in tools if tool["name"] == name])}
            for name in dict.fromkeys(tool["name"] for tool in tools)
        ],
    }


def require_recorded_agreement(showcase: Showcase, comparison: dict[str, Any]) -> None:
    recorded = snapshots.read(showcase.agreement_file)
    require(
        comparison["steps"] == recorded["steps"] and comparison["agree"] >= recorded["agree"],
        f"{comparison['agree']} of {comparison['steps']} steps agree, and {showcase.agreement_file} "
        f"records {recorded['agree']} of {recorded['steps']}. These differ:\n"
        + "\n".join(_disagreements(comparison["results"])),
    )


def _total(parts: Sequence[dict[str, Any]]) -> dict[str, float]:
    counts = {name: sum(part[name] for part in parts) for name in (*COUNTS, "misleading")}
    return {**counts, "agreement": 1000 * counts["agree"] // counts["steps"] / 10}


def _disagreements(results: Iterable[dict[str, Any]]) -> Iterable[str]:
    for result in results:
        if result["outcome"] != "agree":
            why = result["refusal"] or result["differences"][0]
            yield "  {probe} {ordinal}: {method} {target}: ".format_map(result) + f"{why!r:.200}"
