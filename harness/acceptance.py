"""One showcase's twin, proved in AgentEnv, in a sealed container and against the real application."""

import random
import tempfile
from collections.abc import Sequence
from pathlib import Path

import rea
from harness import snapshots
from harness.agentenv import play
from harness.agentenv.bundle import Bundle, export_bundle
from harness.agreement import compare_live, require_recorded_agreement
from harness.census import can_be_accepted, tally
from harness.errors import HarnessError
from harness.images import Images
from harness.results import Result, require
from harness.sealed import sealed_score
from harness.showcases import Showcase

FIGURES = ("agent_score", "idle_score", "sealed_score", "live_agreement", "live_misleading")


def pick(showcases: Sequence[Showcase], seed: int) -> Showcase:
    if not (candidates := list(filter(can_be_accepted, showcases))):
        raise HarnessError("no showcase with a live container serves a create, an update and a delete")
    return random.Random(seed).choice(candidates)


def accept(images: Images, showcase: Showcase, *, update: bool = False) -> Result:
    result = Result(showcase, figures=dict.fromkeys(FIGURES))
    with tempfile.TemporaryDirectory(prefix="rea-acceptance-") as scratch:
        with result.check("export"):
            bundle = export_bundle(images, showcase, Path(scratch))
        if not result.failures:
            prove(images, bundle, result, Path(scratch), update=update)
    return result


def prove(images: Images, bundle: Bundle, result: Result, scratch: Path, *, update: bool = False) -> None:
    """Put the bundle through every check, and note the figures and failures in the result."""
    result.twin = rea.load(bundle.folder)
    with result.check("agentenv"):
        played = play.play(images.docker, bundle, ("smoke", "conformance", "agent", "idle"), scratch)
        scores = {task: play.score(played[task]) for task in ("smoke", "agent", "idle")}
        result.figures |= {"agent_score": scores["agent"], "idle_score": scores["idle"]}
        faults = list(play.conformance_faults(played["conformance"]))
        for task, expected in (("smoke", 1), ("agent", 1), ("idle", 0)):
            if scores[task] != expected:
                faults.append(f"{task} scored {scores[task]:g}, not {expected}: {played[task]['grade']}")
        require(not faults, "\n".join(faults))

    with result.check("sealed"):
        score = sealed_score(images, play.built_image(images.docker, bundle), bundle, scratch)
        result.figures["sealed_score"] = score
        require(score == 1, f"the sealed twin scored {score:g}, not 1")

    with result.check("live"):
        comparison = result.comparisons["live"] = compare_live(images, result.showcase, bundle.folder)
        result.figures |= {
            "live_agreement": comparison["agreement"],
            "live_misleading": comparison["misleading"],
        }
        if update:
            snapshots.write(result.showcase.agreement_file, tally(comparison))
        require_recorded_agreement(result.showcase, comparison)
