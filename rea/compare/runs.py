"""A twin takes each step that the application took, and each step gets its outcome."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import zip_longest

from msgspec.structs import replace

from rea.compare.calls import Call, Reply, body_of
from rea.compare.differences import differences
from rea.compare.live import LiveApplication
from rea.compare.mapping import Mapping
from rea.compare.noise import Noise
from rea.compare.probes import Probe, Step, moved, step_of, steps_of
from rea.compare.results import StepResult
from rea.engine.environment import Environment
from rea.errors import BadInput, ReaError
from rea.values import pointers
from rea.values.exact import Json
from rea.values.pointers import ABSENT


def against_probes(twin: Environment, probes: Sequence[Probe], secrets: Sequence[str]) -> list[StepResult]:
    """Each probe starts from the twin's state as it is now, which is left untouched."""
    results: list[StepResult] = []
    started_with = _values_held(twin)
    for probe in probes:
        run = _Run(twin.fork(), Mapping(started_with))
        steps = steps_of(probe.exchanges, twin.model.origin, secrets, started_with)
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
    run = _Run(twin.fork(), Mapping(started_with))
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
        first = step_of(one.record).reply
        second = other and step_of(moved(other.record, one.record.origin)).reply
        if second and second.status == first.status and second.body_known:
            yield Noise(first.body, second.body, exhaustive=exhaustive)
        else:
            yield Noise()


def _values_held(twin: Environment) -> list[Json]:
    return [value for _, value in pointers.leaves(twin.state())] if twin.mode == "state" else []


class _Run:
    def __init__(self, twin: Environment, mapping: Mapping) -> None:
        self._twin = twin
        self._mapping = mapping

    def take(self, probe: str, step: Step, noise: Noise) -> StepResult:
        call = self._mapping.translate(step.call)
        tool = self._twin.tool_for(call.method, call.target)
        result = StepResult(probe, step.ordinal, tool, call.method, step.call.target, "agree", "", None, ())
        try:
            reply, source = self._ask(call)
        except ReaError as refusal:
            self._mapping.learn(step.call, step.reply, Reply(0), noise)
            return replace(result, outcome="refused", source="refused", refusal=refusal.message)
        self._mapping.learn(step.call, step.reply, reply, noise)
        found = tuple(differences(step.reply, reply, self._mapping, noise))
        return replace(result, outcome="misleading" if found else "agree", source=source, differences=found)

    def _ask(self, call: Call) -> tuple[Reply, str]:
        answer = self._twin.request(
            call.method, call.target, content=call.content.encode() or None, content_type=call.content_type
        )
        if answer.body is None and not answer.content_type:
            body = ABSENT
        else:
            is_parsed = "json" in answer.content_type.lower() or type(answer.body) in (dict, list)
            body = answer.body if is_parsed else body_of(answer.body or "")
        return Reply(answer.status, body), answer.state["source"]
