"""Decides which rounds the twin learns from, by sequences of calls that no twin learns from."""

from collections.abc import Callable, Sequence
from pathlib import Path

from rea.capture.records import Exchange
from rea.compare.results import StepResult
from rea.errors import BadInput
from rea.explore.figure import Figure, digest_of
from rea.explore.folder import Folder
from rea.explore.scoring import Scorer, merit, score_of
from rea.explore.session import Round
from rea.learn.pipeline import Learned

# A round may cost this share of the steps that twins are judged on, since it also teaches what they lack.
_TOLERANCE = 0.03

Run = Sequence[Exchange]


class Judge:
    def __init__(self, folder: Folder, scorer: Scorer, progress: Callable[[str], None]) -> None:
        self._folder, self._scorer, self._progress = folder, scorer, progress
        self._start: list[Path] = []  # the survey, when the application's data is not the twin's
        self.first = self.twin = self._learn()
        self._checks: list[Run] = []
        self.results: list[StepResult] = []  # of the twin, on the checks
        self._least = 0  # the first twin's merit on them
        self.harmed: list[StepResult] = []  # the steps that the last rounds to be refused made worse

    def check_with(self, runs: Sequence[Run]) -> None:
        results = self._scorer.results(self.twin, runs)
        at_first = results if self.twin is self.first else self._scorer.results(self.first, runs)
        self._checks += runs
        self.results += results
        self._least += merit(score_of(at_first))

    def starts_from_other_data(self, reads: Round) -> bool:
        """A twin can be held against the application only when both start from the same data.

        If they do not, the reads are kept, and twins are judged as if those were the first recording.
        """
        score = self._scorer.score(self._learn(reads.file), [reads.exchanges])
        if score.wrong * 20 <= score.steps:
            return False
        self._progress(
            "The application's data is not what the first recording started with. The twin keeps that "
            "recording's data, and its rules are measured on the application's."
        )
        self._start = [self._folder.keep(reads.file, reads.experiment)]
        self.first = self.twin = self._learn()
        self._checks, self.results, self._least = [], [], 0
        return True

    def decide(self, rounds: Sequence[Round]) -> None:
        """Learning is what takes the time, so rounds are judged apart only if together they do harm."""
        self.harmed = []
        if len(rounds) > 1 and self._admits(rounds):
            return
        for made in rounds:
            if not self._admits([made]):
                self._progress(f"  {made.experiment}: set aside as {self._folder.set_aside(made.file)}")

    def measure(self, runs: Sequence[Run]) -> Figure:
        after, before = (self._scorer.score(twin, runs) for twin in (self.twin, self.first))
        figure = Figure(after, before, digest_of(self._folder.path))
        self._folder.note_figure(figure)
        return figure

    def _admits(self, rounds: Sequence[Round]) -> bool:
        """Keep the rounds, unless they do harm or leave the twin below the first."""
        names = ", ".join(made.experiment for made in rounds)
        try:
            twin = self._learn(*(made.file for made in rounds))
            results = self._scorer.results(twin, self._checks)
        except BadInput as error:  # The recordings outgrow the budget, or contradict a correction.
            self._progress(f"  {names}: {error.message}")
            return False
        except Exception as error:  # A fault of the learner's must not cost the other rounds either.
            self._progress(f"  {names}: cannot be learned: {error!r}")
            return False
        score, now = score_of(results), score_of(self.results)
        self._progress(f"  {names}: {score}")
        if merit(score) < max(merit(now) - _TOLERANCE * now.steps, self._least):
            pairs = zip(self.results, results, strict=False)
            self.harmed = [new for old, new in pairs if old.outcome == "agree" != new.outcome]
            return False
        self.twin, self.results = twin, results
        for made in rounds:
            self._folder.keep(made.file, made.experiment)
        return True

    def _learn(self, *more: Path) -> Learned:
        return self._scorer.learn(list(dict.fromkeys([*self._start, *self._folder.recordings, *more])))
