"""From the evidence to each plan's verdict, and to what is unknown after it."""

from collections.abc import Sequence, Set

from msgspec.structs import replace

from rea.learn.gate.by_value.entities import check_document, check_item
from rea.learn.gate.by_value.evidence import Call
from rea.learn.gate.by_value.lists import check_list, check_values, note_starting_list
from rea.learn.gate.by_value.trial import Trial
from rea.learn.gate.by_value.unsettled import merged, unsettled_by_branch
from rea.learn.gate.by_value.writes import replay_write
from rea.learn.gate.drift import with_drift_disclosed
from rea.learn.gate.policy import Branch, Policy
from rea.learn.observations.observer import Write
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.history import History
from rea.learn.state.start import Start
from rea.model.model import Model
from rea.model.plans import Unsettled, WritePlan
from rea.values import exact

_CHECKS = {"item": check_item, "list": check_list, "document": check_document, "values": check_values}
_CONFIRMED_FOR_EACH_ODD = 3  # so many calls must be confirmed for one that is contradicted to be set aside


class ByValue(Policy):
    def __init__(
        self, model: Model, history: History, timeline: Timeline, corrected: Set[tuple[str, str]]
    ) -> None:
        self._trial = Trial(model, history, timeline, corrected)

    def begin(self, start: Start) -> None:
        self._trial.begin(start)

    def write(self, event: Event, observed: Sequence[Write]) -> None:
        replay_write(self._trial, event, observed)

    def check(self, read: Event) -> None:
        view = self._trial.views[read.request.tool.name]
        if view.shape in _CHECKS:
            _CHECKS[view.shape](self._trial, view, read)

    def note_starting_read(self, read: Event) -> None:
        trial = self._trial
        trial.note_checked(read, [sighting.key for sighting in trial.history.of_read.get(read.index, ())])
        if (view := trial.views[read.request.tool.name]).shape == "list":
            note_starting_list(trial, view, read)

    def verdicts(self, model: Model) -> Model:
        evidence = self._trial.evidence
        calls: dict[Branch | None, list[Call]] = {}
        for call in evidence.calls:
            calls.setdefault(call.branch, []).append(call)
        unsettled = unsettled_by_branch(evidence, self._trial.timeline)

        def judged(plan: WritePlan) -> WritePlan:
            branch = plan.tool, plan.effect
            plan = replace(plan, creating=judged(plan.creating)) if plan.creating else plan
            return plan if plan.reason else _judged(plan, calls.get(branch, []), unsettled.get(branch, []))

        model = replace(
            model, writes=tuple(map(judged, model.writes)), views=tuple(self._trial.views.values())
        )
        return with_drift_disclosed(model, evidence.drifting)


def _judged(plan: WritePlan, calls: Sequence[Call], unsettled: Sequence[Unsettled]) -> WritePlan:
    odd = [call for call in calls if call.contradiction]
    confirmed = [call for call in calls if call.confirmed_by and not call.contradiction]
    ordinals = sorted({ordinal for call in confirmed for ordinal in call.confirmed_by})
    plan = replace(plan, checked_record_ordinals=tuple(ordinals))
    for call in odd:
        is_rare = len(confirmed) >= len(odd) * _CONFIRMED_FOR_EACH_ODD
        narrowed = _without(plan, call, confirmed) if is_rare and not call.disproves_a_correction else None
        if narrowed is None:
            return replace(plan, reason="contradicted", contradiction=call.contradiction)
        plan = narrowed
    if not (confirmed or plan.is_assumed):
        return replace(plan, reason="unconfirmed")
    return replace(plan, is_assumed=not confirmed, unsettles=merged([*plan.unsettles, *unsettled]))


def _without(plan: WritePlan, odd: Call, confirmed: Sequence[Call]) -> WritePlan | None:
    """The plan, refusing calls like the odd one: with a member, a value or a path that only it had."""
    usual = {name for call in confirmed for name in call.sent}
    if unusual := odd.sent.keys() - usual:
        return replace(plan, members={n: m for n, m in plan.members.items() if n not in unusual})
    lone = {
        name: value
        for name, value in odd.sent.items()
        if not any(name in call.sent and exact.same(call.sent[name], value) for call in confirmed)
    }
    telling = {n: v for n, v in lone.items() if n in odd.contradicted_fields or not v} or lone
    if telling:
        return replace(plan, set_aside=(*plan.set_aside, *({name: value} for name, value in telling.items())))
    path = {f"{{{name}}}": value for name, value in odd.event.request.named_values.items()}
    is_alone = all(call.event.request.named_values != odd.event.request.named_values for call in confirmed)
    return replace(plan, set_aside=(*plan.set_aside, path)) if path and is_alone else None
