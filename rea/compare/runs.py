"""A twin takes each step that the application took, and each step gets its outcome."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import zip_longest
from typing import Any

from rea.compare.calls import Call, Reply, body_of
from rea.compare.differences import differences, left_out, share_left_out
from rea.compare.live import LiveApplication
from rea.compare.lost_writes import LostWrites
from rea.compare.mapping import Mapping
from rea.compare.noise import Noise
from rea.compare.probes import Probe, Step, moved, step_of, steps_of
from rea.compare.results import OUTCOME_OF, StepResult, Verdict
from rea.engine.answers import Answer
from rea.engine.environment import Environment
from rea.errors import BadInput, ReaError
from rea.serve.conditions import RouteCall, answer_call
from rea.values import pointers
from rea.values.exact import Json
from rea.values.pointers import ABSENT

_MOST_UNKNOWN = 0.25  # of an answer's values; with more left out, it is as good as a refusal


def against_probes(twin: Environment, probes: Sequence[Probe], secrets: Sequence[str]) -> list[StepResult]:
    """Each probe starts from the twin's state as it is now, which is left untouched."""
    results: list[StepResult] = []
    started_with = _values_held(twin)
    for probe in probes:
        steps = steps_of(probe.exchanges, twin.model.origin, secrets, started_with)
        run = _Run(twin.fork(), Mapping(started_with), LostWrites(steps))
        results += map(partial(run.take, probe.name), steps, _noises(probe, steps, exhaustive=True))
    return results


def against_live(
    twin: Environment,
    application: LiveApplication,
    probes: Sequence[Probe],
    secrets: Sequence[str],
    progress: Callable[[str], None],
) -> list[StepResult]:
    """Nothing can reset the application, so the twin too carries on from one probe to the next."""
    results: list[StepResult] = []
    started_with = _values_held(twin)
    planned = (step_of(exchange) for probe in probes for exchange in probe.exchanges)
    run = _Run(twin.fork(), Mapping(started_with), LostWrites(planned))
    for probe in probes:
        steps = steps_of(application.run(probe, progress), twin.model.origin, secrets, started_with)
        # What the application answers now never counts as noise: that would hide its drift.
        results += map(partial(run.take, probe.name), steps, _noises(probe, steps, exhaustive=False))
    if not results:
        raise BadInput("every call carries a placeholder for a credential, so none was sent")
    return results


def _noises(probe: Probe, steps: Sequence[Step], *, exhaustive: bool) -> Iterator[Noise]:
    """One for each step, found before redaction: two runs' secrets may differ under one placeholder."""
    taken = {step.ordinal for step in steps}
    for one, other in zip_longest(probe.exchanges, probe.again):
        if one.record.ordinal not in taken:
            continue
        first = step_of(one).reply
        second = other and step_of(moved(other, one.record.origin)).reply
        if second and second.status == first.status and second.body_known:
            varying = {name for name, _ in first.headers.items() ^ second.headers.items()}
            yield Noise(first.body, second.body, exhaustive=exhaustive, headers=varying)
        else:
            yield Noise()


def _values_held(twin: Environment) -> list[Json]:
    return [value for _, value in pointers.leaves(twin.state())] if twin.mode == "state" else []


class _Run:
    def __init__(self, twin: Environment, mapping: Mapping, lost: LostWrites) -> None:
        self._twin = twin
        self._mapping = mapping
        self._lost = lost

    def take(self, probe: str, step: Step, noise: Noise) -> StepResult:
        call = self._mapping.translate(step.call)
        verdict, details = self._judge(step, call, noise)
        return StepResult(
            probe=probe,
            ordinal=step.ordinal,
            tool=self._twin.tool_for(call.method, call.target, call.content.encode()),
            method=call.method,
            target=step.call.target,
            outcome=OUTCOME_OF[verdict],
            verdict=verdict,
            **details,
        )

    def _judge(self, step: Step, call: Call, noise: Noise) -> tuple[Verdict, dict[str, Any]]:
        try:
            answer = answer_call(self._twin, _route_call(call))
        except ReaError as refusal:
            self._mapping.learn(step.call, step.reply, Reply(0), noise)
            self._lost.note_refusal(step)
            return "refused", {"source": "refused", "refusal": refusal.message}
        reply = _reply(call, answer)
        self._mapping.learn(step.call, step.reply, reply, noise)
        unknown = left_out(step.reply, reply) if reply.status == step.reply.status else ()
        assumed = tuple("/body" + at for at in answer.state.get("assumed", ()))
        details = {"source": answer.state["source"], "unknown": unknown, "assumed": assumed}
        details["view"] = answer.state.get("view")
        if found := tuple(differences(step.reply, reply, self._mapping, noise)):
            lost = self._lost.before(step.call)
            details |= {"differences": found, "follows": lost and f"{lost.method} {lost.target}"}
            return "follows" if lost else "wrong", details
        if unknown and (share := share_left_out(step.reply, reply)) > _MOST_UNKNOWN:
            return "refused", details | {"refusal": f"{share:.0%} of the answer's values are unknown"}
        return "partial" if unknown else "exact", details


def _route_call(call: Call) -> RouteCall:
    conditions = {name.replace("-", "_"): tags.encode() for name, tags in call.conditions.items()}
    return RouteCall(call.method, call.target, call.content.encode(), call.content_type, **conditions)


def _reply(call: Call, answer: Answer) -> Reply:
    if call.method == "HEAD" or (answer.body is None and not answer.content_type):
        return Reply(answer.status, ABSENT, headers=answer.headers)
    is_parsed = "json" in answer.content_type.lower() or type(answer.body) in (dict, list)
    body = answer.body if is_parsed else body_of(answer.body or "")
    return Reply(answer.status, body, headers=answer.headers, unknown=tuple(answer.state.get("unknown", ())))
