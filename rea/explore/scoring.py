"""Learns a twin from files, and scores it on calls that the application answered."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rea.capture.evidence import admit
from rea.capture.packing import read_file
from rea.capture.records import Exchange
from rea.compare.probes import Probe
from rea.compare.results import StepResult
from rea.compare.runs import against_probes
from rea.engine.environment import Environment
from rea.explore.figure import Score
from rea.learn.options import Options
from rea.learn.pipeline import Learned, learn_model
from rea.loading import captures_in
from rea.values.budget import Budget


@dataclass(frozen=True)
class Scorer:
    options: Options
    secrets: Sequence[str] = ()
    keep: Sequence[str] = ()

    def learn(self, files: Sequence[Path]) -> Learned:
        evidence = captures_in({file: read_file(file) for file in files}, self.secrets, self.keep)
        return learn_model(list(map(admit, evidence)), self.options, Budget(self.options.budget_mib))

    def results(self, twin: Learned, runs: Sequence[Sequence[Exchange]]) -> list[StepResult]:
        """Each run starts from the twin's starting state."""
        probes = [Probe(str(number), tuple(run), (), 0) for number, run in enumerate(runs) if run]
        return against_probes(Environment(twin.model), probes, self.secrets)

    def score(self, twin: Learned, runs: Sequence[Sequence[Exchange]]) -> Score:
        return score_of(self.results(twin, runs))


def score_of(results: Sequence[StepResult]) -> Score:
    right = sum(result.outcome == "agree" for result in results)
    return Score(len(results), right, sum(result.verdict == "wrong" for result in results))


def merit(score: Score) -> int:
    """A wrong answer is worse than a refusal."""
    return score.right - score.wrong
