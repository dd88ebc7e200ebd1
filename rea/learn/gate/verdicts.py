"""Replays the recording on a copy of the initial state, and gives each plan its verdict."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from rea.learn.gate.documents import check_document, check_values
from rea.learn.gate.items import check_item
from rea.learn.gate.lists import check_list
from rea.learn.gate.races import racing_reads
from rea.learn.gate.run import Run
from rea.learn.gate.writes import replay_write
from rea.learn.observations.observer import Write
from rea.learn.recordings.timeline import Timeline
from rea.learn.resources.history import History
from rea.learn.state.start import Start
from rea.model.model import Model
from rea.model.plans import Contradiction, WritePlan

_CHECKS = {"item": check_item, "list": check_list, "document": check_document, "values": check_values}
_UNFINISHED = "its list was not read to its last page; read every page before the first write"


def replay(
    model: Model, timeline: Timeline, history: History, writes: Sequence[Write], starts: Mapping[int, Start]
) -> Run:
    """Each recording from its own start."""
    run = Run(model, history, timeline)
    observed: dict[int, list[Write]] = {}
    for write in writes:
        observed.setdefault(write.event.index, []).append(write)
    for recording, events in timeline.of_recording.items():
        run.begin(starts[recording])
        racing = racing_reads(events)
        for event in events:
            if event.may_have_changed:
                replay_write(run, event, observed.get(event.index, []))
            elif not event.is_write:
                view = run.views[event.request.tool.name]
                if event.index in starts[recording].reads:
                    keys = [sighting.key for sighting in history.of_read.get(event.index, ())]
                    lists = [key[:2] for key in keys] if view.shape == "list" else []
                    run.ledger.settle(event, {*keys, *lists}, leaving=run.ledger.pending(*keys, *set(lists)))
                elif view.shape in _CHECKS and event not in racing:
                    _CHECKS[view.shape](run, view, event)
    run.model = model
    return run


def judged(run: Run) -> Model:
    """The model with its verdicts, its revised insert rules and its relaxed views."""
    plans = []
    for plan in run.model.writes:
        creating = _judged(run, plan.creating) if plan.creating else None
        plans.append(replace(_judged(run, plan), creating=creating))
    return replace(run.model, writes=tuple(plans), views=tuple(run.views.values()))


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
        detail = _UNFINISHED if _is_by_an_unfinished_list(run.model, verdict.contradiction) else ""
        return replace(plan, reason="contradicted", detail=detail, contradiction=verdict.contradiction)
    if verdict.side_effect:
        return replace(plan, reason="side-effect", contradiction=verdict.side_effect)
    if not verdict.confirmed_by:
        return replace(plan, reason="unconfirmed")
    if verdict.mismatch:
        return replace(plan, reason="unexplained-change", detail=verdict.mismatch)
    if lacking := _fields_no_entity_holds(run.model, plan):
        return replace(plan, reason="incomplete-entities", detail=", ".join(lacking[:8]))
    return plan


def _is_by_an_unfinished_list(model: Model, contradiction: Contradiction) -> bool:
    unruled = (view for view in model.views if view.unfinished and not view.query)
    return any(contradiction.record_ordinal in model.tool[view.tool].record_ordinals for view in unruled)


def _fields_no_entity_holds(model: Model, plan: WritePlan) -> list[str]:
    if plan.effect not in ("update", "delete") or plan.reply is None or plan.reply.kind != "entity":
        return []
    # Under the general rules, what the write itself sets need not be there beforehand.
    always_set = {r.field for r in plan.rules if model.cautious and not r.when_sent and not r.when_changed}
    needed = [n for n in plan.reply.fields if n not in plan.reply.optional and n not in always_set]
    lacking = [[n for n in needed if n not in e.fields] for e in model.entities if e.type == plan.type]
    return min(lacking, key=len, default=[] if model.cautious else needed)
