"""How many hard tasks a twin yields, how varied they are, and how many hold on the application."""

import json
import statistics
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import rea
from harness import programs
from harness.images import Images
from harness.live import replaceable_application
from harness.progress import note
from harness.results import Result, require
from harness.showcases import Showcase
from harness.triggers import command_for

FEWEST_RESOURCES = 3  # A twin with fewer is measured, and held to nothing.
FEWEST_KINDS, FEWEST_CALLS = 6, 7
LEAST_HOLDING_PERCENT = 95


def check_breadth(showcase: Showcase, *, count: int, seed: int) -> Result:
    result = Result(showcase)
    with result.check("breadth"):
        twin = rea.load(showcase.capture)
        result.figures = {"resources": len(twin.model.type), "tasks": 0}
        try:
            tasks = rea.generate_tasks(twin, count=count, seed=seed, level="hard")
        except rea.BadInput:
            tasks = []
        shortfalls = _measure(result, tasks, count)
        require(len(twin.model.type) < FEWEST_RESOURCES or not shortfalls, "; ".join(shortfalls))
    return result


def _measure(result: Result, tasks: Sequence[rea.Task], count: int) -> list[str]:
    """Note the figures, and say which of them fall short."""
    if not tasks:
        return ["no task"]
    kinds = Counter(task.kind for task in tasks)
    commonest, most = kinds.most_common(1)[0]
    calls = statistics.median(len(task.reference) for task in tasks)
    result.figures |= {
        "tasks": len(tasks),
        "kinds": len(kinds),
        "commonest_kind_percent": round(100 * most / len(tasks), 1),
        "median_calls": calls,
        "median_changes": statistics.median(len(task.expect) for task in tasks),
    }
    falls_short = {
        f"only {len(tasks)} tasks": len(tasks) < count,
        f"only {len(kinds)} kinds": len(kinds) < FEWEST_KINDS,
        f"over a third are of the kind {commonest}": 3 * most > len(tasks),
        f"a median of only {calls} calls": calls < FEWEST_CALLS,
    }
    return [complaint for complaint, is_so in falls_short.items() if is_so]


def check_live(images: Images, showcase: Showcase, *, count: int, seed: int) -> Result:
    """Run `rea tasks --live` on the application's container, which each reset replaces."""
    result = Result(showcase)
    with (
        result.check("live"),
        replaceable_application(images, showcase) as (port, start_afresh),
        command_for(start_afresh) as reset,
        tempfile.TemporaryDirectory(prefix="rea-tasks-") as out,
    ):
        live = (f"--live=http://127.0.0.1:{port}", "--allow-writes", *showcase.live.header_options)
        options = (*live, f"--reset={reset}", "--level=hard", f"--count={count}", f"--seed={seed}")
        with programs.started(*programs.REA, "tasks", showcase.capture, *options, f"--out={out}") as run:
            line = ""
            for line in run.stderr or ():
                note(f"  {line.rstrip()}")
            require(run.wait() == 0, f"`rea tasks` failed: {line.strip()}")
        kept = [json.loads(path.read_bytes()) for path in Path(out).glob("*.json")]
        percent = round(100 * len(kept) / count, 1)
        result.figures = {
            "tasks": count,
            "holding_percent": percent,
            "kinds": len({task["kind"] for task in kept}),
            "median_calls": statistics.median(len(task["reference"]) for task in kept),
        }
        require(percent >= LEAST_HOLDING_PERCENT, f"only {len(kept)} of {count} tasks hold")
    return result
