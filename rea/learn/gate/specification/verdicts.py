"""The policy in one piece, and each plan's verdict."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.gate.policy import Policy
from rea.learn.gate.specification.documents import check_document
from rea.learn.gate.specification.items import check_item
from rea.learn.gate.specification.lists import check_list
from rea.learn.gate.specification.run import Run
from rea.learn.gate.specification.writes import replay_write
from rea.learn.observations.observer import Write
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.history import History
from rea.learn.state.start import Start
from rea.model.model import Model
from rea.model.plans import WritePlan

_CHECKS = {"item": check_item, "list": check_list, "document": check_document}


class Specification(Policy):
    def __init__(self, model: Model, history: History, timeline: Timeline) -> None:
        self._run = Run(model, history, timeline)

    def begin(self, start: Start) -> None:
        self._run.begin(start)

    def write(self, event: Event, observed: Sequence[Write]) -> None:
        replay_write(self._run, event, observed)

    def check(self, read: Event) -> None:
        view = self._run.views[read.request.tool.name]
        if view.shape in _CHECKS:
            _CHECKS[view.shape](self._run, view, read)

    def note_starting_read(self, read: Event) -> None:
        run = self._run
        keys = [sighting.key for sighting in run.history.of_read.get(read.index, ())]
        lists = {key[:2] for key in keys} if run.views[read.request.tool.name].shape == "list" else set()
        run.ledger.settle(read, {*keys, *lists}, leaving=run.ledger.pending(*keys, *lists))

    def verdicts(self, model: Model) -> Model:
        """With the revised insert rules and the relaxed views."""
        plans = tuple(_judged(self._run, plan) for plan in model.writes)
        return replace(model, writes=plans, views=tuple(self._run.views.values()))


def _judged(run: Run, plan: WritePlan) -> WritePlan:
    if plan.reason:
        return plan
    branch = plan.tool, plan.effect
    verdict = run.ledger.verdict(branch)
    plan = replace(
        plan,
        insert=run.inserts.get(branch, plan.insert),
        checked_record_ordinals=tuple(sorted(set(verdict.confirmed_by))),
    )
    if verdict.fault:
        return replace(plan, reason="unexplained-change", detail=verdict.fault)
    if verdict.contradiction:
        return replace(plan, reason="contradicted", contradiction=verdict.contradiction)
    if verdict.side_effect:
        return replace(plan, reason="side-effect", contradiction=verdict.side_effect)
    if not verdict.confirmed_by:
        return replace(plan, reason="unconfirmed")
    if verdict.mismatch:
        return replace(plan, reason="unexplained-change", detail=verdict.mismatch)
    if lacking := _fields_no_entity_holds(run.model, plan):
        return replace(plan, reason="incomplete-entities", detail=", ".join(lacking[:8]))
    return plan


def _fields_no_entity_holds(model: Model, plan: WritePlan) -> list[str]:
    if plan.effect not in ("update", "delete") or plan.reply is None or plan.reply.kind != "entity":
        return []
    needed = [name for name in plan.reply.fields if name not in plan.reply.optional]
    lacking = [[n for n in needed if n not in e.fields] for e in model.entities if e.type == plan.type]
    return min(lacking, key=len, default=needed)
