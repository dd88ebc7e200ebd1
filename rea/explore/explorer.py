"""The exploration: experiments in the order of their yield, each kept only if the twin is no worse for it."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path
from random import Random

from rea.capture.records import Exchange
from rea.compare.probes import moved
from rea.errors import BadInput
from rea.explore.client import Client, Interrupted, Stopped
from rea.explore.experiments import members, rejections
from rea.explore.experiments.members import Trial
from rea.explore.experiments.sequences import Agent
from rea.explore.experiments.writes import repeat_writes
from rea.explore.figure import Figure, Score, digest_of
from rea.explore.folder import Folder
from rea.explore.scoring import Scorer, merit
from rea.explore.session import Round, Session
from rea.learn.pipeline import Learned
from rea.model.model import Model
from rea.values import paths

# Shares of --max-calls. What an experiment does not need is left for the later ones.
_READS, _WRITES, _CHECK, _QUERIES, _MEMBERS, _MISSING, _FAULTS = 0.2, 0.2, 0.09, 0.15, 0.25, 0.06, 0.15
_SEQUENCE_CALLS = 50
_SMALLEST_ROUND = 12


@dataclass(frozen=True)
class Outcome:
    calls: int
    figure: Figure | None
    left: Sequence[str]
    ended_by: Stopped | Interrupted | None


class Explorer:
    def __init__(
        self,
        client: Client,
        folder: Folder,
        scorer: Scorer,
        progress: Callable[[str], None],
        *,
        reset: str | None,
        max_calls: int,
        seed: int,
    ) -> None:
        self._client, self._folder, self._scorer, self._progress = client, folder, scorer, progress
        self._max_calls = max_calls
        folder.copy_sources()
        self._given = folder.recordings
        self._crashed = [Round("earlier calls", file, ()) for file in folder.pending()]
        self._first = self._twin = scorer.learn(self._given)
        own = [_api_calls(exchanges, self._first.model) for exchanges in folder.users_own]
        recorded = [moved(exchange, client.origin) for exchanges in own for exchange in exchanges]
        if not recorded:
            raise BadInput("the recordings hold no call to explore from; record the application's API first")
        random = Random(f"{seed} {len(self._given)}")  # Exploring again makes other calls.
        self._session = Session(client, folder, recorded, reset, random)
        self._checks: list[Sequence[Exchange]] = [*own[:1]]  # what a twin must not get worse at
        self._score: Score | None = None
        self._start: list[Path] = []  # the survey, when the application's data is not the twin's

    def run(self) -> Outcome:
        figure, ended_by = None, None
        try:
            self._experiment()
            figure = self._measure()
        except (Stopped, Interrupted) as cause:
            ended_by = cause
            self._judge_rounds()
        finally:
            for thing in self._session.writer.left:
                self._progress(f"Left in the application: {thing}")
        return Outcome(self._client.calls, figure, self._session.writer.left, ended_by)

    def _experiment(self) -> None:
        session, composer = self._session, self._session.composer
        self._progress("Reading everything that the recorded routes reach")
        reads = session.survey(self._first.model, max(self._share(_READS), min(30, self._max_calls // 2)))
        self._folder.copy_sources()
        self._try("writes", _WRITES, partial(repeat_writes, composer))
        session.trust_the_reset()
        self._try("queries", _QUERIES, lambda: _in_turns(session.queries.trials()))
        self._checks += self._fresh_sequences(self._share(_CHECK))
        if reads:
            self._note_other_data(reads)
        session.unjudged += self._crashed
        self._judge_rounds()
        if session.writer.may_touch_others:
            self._try("writes to existing data", _WRITES / 2, partial(repeat_writes, composer, 2))
            self._judge_rounds()
        for experiment, share, trials in (
            ("members", _MEMBERS, members.member_trials),
            ("missing entities", _MISSING, rejections.missing_trials),
            ("rejections", _FAULTS, rejections.fault_trials),
        ):
            self._try(experiment, share, partial(_in_turns, trials(composer)))
            self._judge_rounds()
        while self._spare() >= 2 * _SEQUENCE_CALLS and self._follow_disagreements():
            pass

    def _follow_disagreements(self) -> bool:
        """Play a new sequence, and repeat the writes that it or the findings leave in doubt."""
        sequence = self._fresh_sequences(_SEQUENCE_CALLS)
        self._checks += sequence
        before = self._score = self._scorer.score(self._twin, self._checks)
        template = self._session.reader.routes.template
        failed = {
            f"{result.method} {template(result.target.partition('?')[0])}"
            for result in self._scorer.results(self._twin, sequence)
            if result.verdict != "exact"
        }
        doubted = {
            example.route
            for finding in self._twin.findings
            if len(finding.survivors) > 1 and (tool := self._twin.model.tool.get(finding.subject.tool))
            for example in self._session.writer.examples
            if example.call.method == tool.method
            and paths.match(tool.path_template, example.call.path) is not None
        }
        self._try(
            "disagreements", _WRITES / 2, partial(repeat_writes, self._session.composer, 3, failed | doubted)
        )
        self._judge_rounds()
        return merit(self._score) > merit(before)

    def _try(self, experiment: str, share: float, work: Callable[[], object]) -> None:
        if (allowance := min(self._share(share), self._spare())) >= _SMALLEST_ROUND:
            self._progress(f"Trying {experiment} ({self._client.calls:,} calls so far)")
            self._session.round(experiment, allowance, work)

    def _fresh_sequences(self, calls: int) -> list[Sequence[Exchange]]:
        """Their files are removed, so that nothing is ever learned from them."""
        session, found = self._session, []
        count = max(1, round(calls / _SEQUENCE_CALLS))
        agent = Agent(session.composer, session.queries)
        try:
            for _ in range(count):
                allowance = min(calls // count, self._max_calls - self._client.calls)
                if made := session.round("sequence", allowance, partial(agent.play, _SEQUENCE_CALLS)):
                    found.append(made.exchanges)
        finally:
            for each in [each for each in session.unjudged if each.experiment == "sequence"]:
                session.unjudged.remove(each)
                self._folder.discard(each.file)
        return found

    def _note_other_data(self, reads: Round) -> None:
        """A twin can be held against the application only when both start from the same data."""
        first = self._scorer.learn([*self._given, reads.file])
        score = self._scorer.score(first, [reads.exchanges])
        if score.wrong * 20 <= score.steps:
            return
        self._progress(
            "The application's data is not what the first recording started with. The twin keeps that "
            "recording's data, and its rules are measured on the application's."
        )
        self._session.unjudged.remove(reads)
        self._start = [self._folder.keep(reads.file, reads.experiment)]
        self._first = self._twin = self._learn()
        self._checks = self._checks[1:]

    def _judge_rounds(self) -> None:
        while self._session.unjudged:
            made = self._session.unjudged.pop(0)
            self._score = self._score or self._scorer.score(self._twin, self._checks)
            twin, score = self._twin, None
            with suppress(BadInput):  # As when the recordings outgrow the budget.
                twin = self._learn(made.file)
                score = self._scorer.score(twin, self._checks)
            if score and merit(score) >= merit(self._score):
                self._twin, self._score = twin, score
                self._progress(
                    f"  {made.experiment}: {score}; kept as {self._folder.keep(made.file, made.experiment)}"
                )
            else:
                unused = self._folder.set_aside(made.file)
                self._progress(f"  {made.experiment}: {score or 'cannot be learned'}; set aside as {unused}")

    def _measure(self) -> Figure | None:
        self._progress("Measuring the twin on fresh calls")
        if not (runs := self._fresh_sequences(self._share(_CHECK))):
            return None
        after, before = (self._scorer.score(twin, runs) for twin in (self._twin, self._first))
        figure = Figure(after, before, digest_of(self._folder.path))
        self._folder.note_figure(figure)
        return figure

    def _learn(self, *more: Path) -> Learned:
        return self._scorer.learn(list(dict.fromkeys([*self._start, *self._folder.recordings, *more])))

    def _share(self, share: float) -> int:
        return int(self._max_calls * share)

    def _spare(self) -> int:
        """The calls that are left, less those of the closing figure."""
        return self._max_calls - self._client.calls - self._share(_CHECK)


def _in_turns(groups: Iterable[Sequence[Trial]]) -> None:
    """One trial of each route at a time, so that an allowance that runs out has served them all."""
    for trial in filter(None, chain(*zip_longest(*groups))):
        trial()


def _api_calls(exchanges: Sequence[Exchange], model: Model) -> list[Exchange]:
    return [
        exchange
        for exchange in exchanges
        if exchange.record.status
        and exchange.record.request.text is not None
        and exchange.record.origin
        == (model.origin if _has(exchanges, model.origin) else exchange.record.origin)
        and any(
            tool.method == exchange.record.method
            and paths.match(tool.path_template, exchange.record.path) is not None
            for tool in model.tools
        )
    ]


def _has(exchanges: Sequence[Exchange], origin: str) -> bool:
    return any(exchange.record.origin == origin for exchange in exchanges)
