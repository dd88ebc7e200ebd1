"""A recording, explored in its application's container and scored on probes that the explorer never sees."""

import math
import shutil
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

import rea
from harness import programs, snapshots
from harness.guest.steps import send
from harness.images import Images
from harness.live import replaceable_application
from harness.progress import note
from harness.results import Figures, Result, require
from harness.showcases import Showcase
from harness.triggers import command_for

CHEAPEST = "kinto"
UPDATE_COMMAND = "nox -s explore -- --all --update"
# In points. Applications pick random ids and read the clock, so two explorations differ, and one lost
# write costs several steps.
RIGHT_MARGIN, WRONG_MARGIN = 10, 5


def check(
    images: Images, showcase: Showcase, twin: Path, *, careful: bool, described: bool, seed: int, update: bool
) -> Result:
    """The explored twin is left in the folder `twin`, in place of any earlier one."""
    result = Result(showcase)
    with result.check("explore"):
        if twin.exists():
            shutil.rmtree(twin)
        explore(images, showcase, showcase.capture if careful else showcase.casual, twin, seed, described)
        measure(result, twin)
    if not result.failures:
        with result.check("floor"):
            if update:
                snapshots.write(showcase.floor_file, floor_below(result.counts))
            if careful:
                require_no_worse_than_careful(result.counts)
            else:
                require_floor(showcase, result.counts)
    return result


def explore(
    images: Images, showcase: Showcase, recording: Path, twin: Path, seed: int, described: bool
) -> None:
    """The application has the port of its recordings, and each reset replaces its container."""
    with (
        replaceable_application(images, showcase, port=showcase.live.port) as (port, start_afresh),
        command_for(start_afresh) as reset,
    ):
        if described:
            require(bool(showcase.live.openapi), f"the live.toml of {showcase.name} has no `openapi` path")
            twin.mkdir(parents=True)
            (twin / "openapi.json").write_bytes(
                send(port, "GET", showcase.live.openapi, None, showcase.live.headers)[1]
            )
        live = (f"--live=http://127.0.0.1:{port}", "--allow-writes", *showcase.live.header_options)
        options = (*live, f"--reset={reset}", f"--seed={seed}", f"--out={twin}")
        with programs.started(*programs.REA, "explore", recording, *options) as explorer:
            line = ""
            for line in explorer.stderr or ():
                note(f"  {line.rstrip()}")
            status = explorer.wait()
    require(status == 0, f"`rea explore` exited with {status}: {line.strip()}")


def measure(result: Result, twin: Path) -> None:
    """Score the explored twin and both recordings alone, and note the explorer's own figure beside them."""
    showcase, result.twin = result.showcase, rea.load(twin)
    careful = rea.load(showcase.capture)
    for name, each in (
        ("casual", rea.load(showcase.casual)),
        ("explored", result.twin),
        ("careful", careful),
    ):
        comparison = result.comparisons[name] = _on_probes(showcase, each, careful.model.write_clock)
        result.counts[f"{name}_right"] = comparison["agree"]
        result.counts[f"{name}_wrong"] = comparison["wrong"]
    result.counts.update(steps=comparison["steps"], tools=len(result.twin.tools))
    closing = snapshots.read(twin / "exploration.json", UPDATE_COMMAND)["figure"]
    require(closing is not None, "`rea explore` ended without a figure")
    result.counts.update(closing_right=closing["after"]["right"], closing_steps=closing["after"]["steps"])
    result.figures = _figures(result.counts)


def floor_below(counts: Mapping[str, int]) -> dict[str, int]:
    return {
        "least_right_percent": math.floor(_percent(counts, "explored_right")) - RIGHT_MARGIN,
        "most_wrong_percent": math.ceil(_percent(counts, "explored_wrong")) + WRONG_MARGIN,
    }


def require_floor(showcase: Showcase, counts: Mapping[str, int]) -> None:
    floor = snapshots.read(showcase.floor_file, UPDATE_COMMAND)
    least, most = floor["least_right_percent"], floor["most_wrong_percent"]
    right, wrong = _percent(counts, "explored_right"), _percent(counts, "explored_wrong")
    require(
        right >= least and wrong <= most,
        f"the explored twin is right on {right}% of the steps and wrong on {wrong}%, and "
        f"{showcase.floor_file} asks for at least {least}% and at most {most}%",
    )


def require_no_worse_than_careful(counts: Mapping[str, int]) -> None:
    require(
        counts["explored_right"] >= counts["careful_right"],
        f"the twin was right on {counts['careful_right']} steps, and after exploring is on "
        f"{counts['explored_right']}",
    )


def totals(results: Sequence[Result]) -> dict[str, Figures]:
    measured = [result.counts for result in results if result.figures]
    return {f"all ({len(measured)})": _figures(sum(measured, Counter()))} if len(measured) > 1 else {}


def _on_probes(showcase: Showcase, twin: rea.Environment, clock: int) -> Any:
    """A twin's clock starts after its recordings. It is set back, since the probes hold their day's date."""
    with tempfile.TemporaryDirectory(prefix="rea-explored-") as scratch:
        model = Path(scratch, "model.json")
        model.write_bytes(msgspec.json.encode(msgspec.structs.replace(twin.model, write_clock=clock)))
        return programs.rea_json_in_process("compare", model, "--probe", *showcase.probes)


def _figures(counts: Mapping[str, int]) -> Figures:
    shares = ("casual_right", "explored_right", "explored_wrong", "careful_right", "careful_wrong")
    return {
        "steps": counts["steps"],
        "tools": counts["tools"],
        **{f"{name}_percent": _percent(counts, name) for name in shares},
        "closing_figure_percent": _percent(counts, "closing_right", of="closing_steps"),
    }


def _percent(counts: Mapping[str, int], name: str, of: str = "steps") -> float:
    return round(100 * counts[name] / counts[of], 1)
