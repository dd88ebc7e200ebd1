"""The exploration: experiments in the order of their yield, each kept only if the twin is no worse for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

from msgspec.structs import replace

from rea.capture.records import Exchange
from rea.compare.probes import moved
from rea.compare.results import StepResult
from rea.errors import BadInput
from rea.explore.client import Client, Interrupted, Stopped
from rea.explore.composer import Composer
from rea.explore.described.experiments import Unrecorded
from rea.explore.experiments import members, rejections
from rea.explore.experiments.scouting import scout
from rea.explore.experiments.sequences import Agent
from rea.explore.experiments.writes import change_existing, first_writes, write_again
from rea.explore.figure import Figure
from rea.explore.folder import Folder
from rea.explore.judge import Judge
from rea.explore.routes import noun
from rea.explore.scoring import Scorer, merit, score_of
from rea.explore.session import Round, Session
from rea.explore.surroundings import Reach
from rea.explore.translation import Translator
from rea.explore.turns import in_turns
from rea.learn.hints.openapi.description import Api
from rea.learn.pipeline import Learned
from rea.model.model import Model
from rea.styles.endpoints import endpoint_at
from rea.values import paths

# The most that each experiment may take, of the calls that the earlier ones left.
_SHARES = {
    "reads": 0.2,
    "queries": 0.24,
    "writes": 0.3,
    "writes to existing data": 0.33,
    "checks": 0.16,
    "members": 0.5,
    "rejections": 0.8,
    "accepted faults": 0.6,
    "more queries": 0.7,
    "disagreements": 1,
    "described reads": 0.2,
    "described operations": 0.3,
    "described writes": 0.55,
    "described checks": 0.22,
    "described reads around writes": 1,
}
_SCOUTING = 0.3  # of the calls of the round that it ends
_FAULTS = 0.55  # of the calls of the rejections
_CLOSING = 0.07  # of all calls
_DESCRIBED = 0.5  # of all calls, if there is a description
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
        self._crashed = [Round("earlier calls", file, ()) for file in folder.pending()]
        self._judge = Judge(folder, scorer, progress)
        first = self._judge.first
        own = [_api_calls(exchanges, first.model) for exchanges in folder.users_own]
        client.translator = Translator(first.model)
        recorded = [moved(exchange, client.origin) for exchange in _of_routes(own, first)]
        if not recorded:
            raise BadInput("the recordings hold no call to explore from; record the application's API first")
        random = Random(f"{seed} {len(folder.recordings)}")  # Exploring again makes other calls.
        self._recorded = [each.record.path for each in recorded if each.record.status < 300]
        self._set_aside = int(max_calls * _DESCRIBED) if scorer.options.description else 0
        self._session = Session(client, folder, recorded, reset, random)
        self._judge.check_with(own[:1])

    def run(self) -> Outcome:
        figure, ended_by = None, None
        try:
            self._experiment()
            if self._scorer.options.description:
                self._try_the_described(self._scorer.options.description.api(self._recorded))
            figure = self._measure()
        except (Stopped, Interrupted) as cause:
            ended_by = cause
            self._judge_rounds()
        finally:
            for thing in self._session.writer.left:
                self._progress(f"Left in the application: {thing}")
        return Outcome(self._client.calls, figure, self._session.writer.left, ended_by)

    def _experiment(self) -> None:
        session = self._session
        self._progress("Reading everything that the recorded routes reach")
        allowance = max(self._allowance("reads"), min(30, self._max_calls // 2))
        reads = session.survey(self._judge.first.model, allowance)
        self._folder.copy_sources()
        self._try("queries", session.explore_queries)
        session.note_the_start(allowance)
        self._try("writes", partial(self._write, first_writes, scouts=not session.has_reset))
        session.trust_the_reset()
        if session.has_reset:
            self._try("writes to existing data", partial(self._write, change_existing, scouts=True))
        checks = self._fresh_sequences(self._allowance("checks"))
        if reads and self._judge.starts_from_other_data(reads):
            session.unjudged.remove(reads)
        self._judge.check_with(checks)
        session.unjudged += self._crashed
        self._judge_rounds()
        self._try("members", self._try_members)
        self._judge_rounds()
        harmed = [self._template(step) for step in self._judge.harmed]
        self._try("rejections", self._try_rejections)
        if session.composer.tolerated:
            self._try("accepted faults", self._try_tolerated)
        if not session.queries.is_done:
            self._try("more queries", session.explore_more_queries)
        self._judge_rounds()
        if harmed:  # One route is often enough to spoil a round.
            self._try("members", partial(self._try_members, harmed))
            self._judge_rounds()
        while self._spare() >= 2 * _SEQUENCE_CALLS and self._follow_disagreements():
            pass

    def _try_the_described(self, api: Api) -> None:
        """These come last, so that they take no calls from the routes that the user cared to record."""
        session, self._set_aside = self._session, 0
        unrecorded = Unrecorded(session, api, self._recorded)
        self._try("described reads", unrecorded.read)
        unrecorded.propose_writes()
        session.note_the_start(self._spare())
        self._try("described operations", unrecorded.find_writes)
        unrecorded.drop_unproven_writes()
        self._try("described writes", unrecorded.write)
        # The earlier sequences know none of the new routes, and so could only count against them.
        self._judge.check_with(self._fresh_sequences(self._allowance("described checks")))
        self._try("described reads around writes", unrecorded.read_around_writes)
        self._judge_rounds()

    def _write(self, writes: Callable[[Composer], None], *, scouts: bool) -> None:
        """Scouting is not recorded, and so can only end a round."""
        with self._session.sparing(_SCOUTING * scouts):
            writes(self._session.composer)
        self._session.stop_recording()
        if scouts:
            scout(self._session.composer)

    def _try_members(self, but_for: Sequence[str] = ()) -> None:
        """`but_for` are the templates of routes whose entities are left out."""
        session = self._session
        spared = {noun(template) for template in but_for}
        if examples := [each for each in session.writer.examples if noun(each.collection) not in spared]:
            session.read_the_written_lists()
            taken = (pair for plan in self._judge.twin.model.writes for pair in plan.members.items())
            assumed = {name for name, member in taken if member.by_convention}
            in_turns(members.member_trials(session.composer, examples, assumed))

    def _try_rejections(self) -> None:
        session, composer = self._session, self._session.composer
        session.read_the_written_lists()
        with session.sparing(_FAULTS):
            in_turns([*rejections.missing_trials(composer), *rejections.duplicate_trials(composer)])
        trials = rejections.fault_trials(composer)
        session.record_refusals_alone()
        with session.writer.around.reaching(Reach.NOTHING):
            in_turns(trials)

    def _try_tolerated(self) -> None:
        self._session.read_the_written_lists()
        in_turns(rejections.tolerated_trials(self._session.composer))

    def _follow_disagreements(self) -> bool:
        """Repeat the writes that the sequences or the findings leave in doubt."""
        if self._spare() >= 4 * _SEQUENCE_CALLS:
            self._judge.check_with(self._fresh_sequences(_SEQUENCE_CALLS))
        twin, before = self._judge.twin, merit(score_of(self._judge.results))
        writer = self._session.writer
        failed = {
            f"{step.method} {self._template(step)}" for step in self._judge.results if step.verdict != "exact"
        }
        doubted = {
            example.route
            for finding in twin.findings
            if len(finding.survivors) > 1 and (tool := twin.model.tool.get(finding.subject.tool))
            for example in writer.examples
            if example.call.method == tool.method
            and paths.match(tool.path_template, example.call.path) is not None
        }
        routes = (failed | doubted) & writer.working
        self._try("disagreements", partial(write_again, self._session.composer, routes))
        self._judge_rounds()
        return merit(score_of(self._judge.results)) > before

    def _template(self, step: StepResult) -> str:
        return self._session.reader.routes.template(step.target.partition("?")[0])

    def _try(self, experiment: str, work: Callable[[], object]) -> None:
        if (allowance := self._allowance(experiment)) >= _SMALLEST_ROUND:
            self._progress(f"Trying {experiment} ({self._client.calls:,} calls so far)")
            self._round(experiment, allowance, work)

    def _round(self, experiment: str, allowance: int, work: Callable[[], object]) -> Round | None:
        def guarded() -> None:
            try:
                work()
            except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
                # An answer of a form that an experiment did not expect must not cost the other experiments.
                self._progress(f"  {experiment}: ended early by a fault in rea: {error!r}")

        return self._session.round(experiment, allowance, guarded)

    def _fresh_sequences(self, calls: int) -> list[Sequence[Exchange]]:
        """Their files are removed, so that nothing is ever learned from them."""
        session, found = self._session, []
        count = max(1, round(calls / _SEQUENCE_CALLS))
        agent = Agent(session.composer, session.queries)
        try:
            for _ in range(count):
                allowance = min(calls // count, self._max_calls - self._client.calls)
                if made := self._round("sequence", allowance, partial(agent.play, _SEQUENCE_CALLS)):
                    found.append(made.exchanges)
        finally:
            for each in [each for each in session.unjudged if each.experiment == "sequence"]:
                session.unjudged.remove(each)
                self._folder.discard(each.file)
        return found

    def _judge_rounds(self) -> None:
        rounds, self._session.unjudged = self._session.unjudged, []
        self._judge.decide(rounds)

    def _measure(self) -> Figure | None:
        self._progress("Measuring the twin on fresh calls")
        runs = self._fresh_sequences(int(self._max_calls * _CLOSING))
        return self._judge.measure(runs) if runs else None

    def _allowance(self, experiment: str) -> int:
        return int(self._spare() * _SHARES[experiment])

    def _spare(self) -> int:
        """The calls that are left, less those of the closing figure and of the described operations."""
        return self._max_calls - self._client.calls - int(self._max_calls * _CLOSING) - self._set_aside


def _api_calls(exchanges: Sequence[Exchange], model: Model) -> list[Exchange]:
    return [
        exchange
        for exchange in exchanges
        if exchange.record.status
        and exchange.record.request.text is not None
        and exchange.record.origin
        == (model.origin if _has(exchanges, model.origin) else exchange.record.origin)
        and (
            _is_of_an_endpoint(exchange, model)
            or any(
                tool.method == exchange.record.method
                and paths.match(tool.path_template, model.spelling.plain(exchange.record.path)) is not None
                for tool in model.tools
            )
        )
    ]


def _is_of_an_endpoint(exchange: Exchange, model: Model) -> bool:
    return endpoint_at(model.endpoints, exchange.record.method, exchange.record.path) is not None


def _of_routes(recordings: Sequence[Sequence[Exchange]], twin: Learned) -> list[Exchange]:
    """With GraphQL and RPC as the calls of plain routes that the learner saw."""
    own = [each for exchanges in recordings for each in exchanges if not _is_of_an_endpoint(each, twin.model)]
    records = (event.record for event in twin.recordings.timeline.events)
    plain = (record for record in records if record.path in twin.model.plain_routes)
    own = [replace(e, record=replace(e.record, path=twin.model.spelling.plain(e.record.path))) for e in own]
    return own + [Exchange(record, paths.with_query(record.path, record.query)) for record in plain]


def _has(exchanges: Sequence[Exchange], origin: str) -> bool:
    return any(exchange.record.origin == origin for exchange in exchanges)
