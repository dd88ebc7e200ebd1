"""A plan, or the reason for none, for each write tool."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.plans.creates import plan_create
from rea.learn.plans.documents import plan_document
from rea.learn.plans.observations import Write
from rea.learn.plans.positions import choose_insert
from rea.learn.plans.replies import reply_of, with_query
from rea.learn.plans.scopes import NoPlan
from rea.learn.plans.updates import plan_update
from rea.learn.state.history import History
from rea.learn.timeline import ABSENCES, Event, Timeline
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.views import Reply


def core_plan(
    model: Model, aim: WritePlan, writes: Sequence[Write], timeline: Timeline, history: History
) -> WritePlan:
    if aim.reason:
        return aim
    events = timeline.of_tool[aim.tool]
    successful = [event for event in events if event.ok]
    try:
        if not successful:
            raise NoPlan("no-call")
        if aim.effect == "document":
            plan = plan_document(model, aim, successful)
        elif aim.effect == "create":
            plan = plan_create(model, aim, writes)
            plan = replace(plan, insert=choose_insert(model, plan, writes, history))
        elif aim.effect == "update":
            plan = plan_update(model, aim, writes)
        else:
            plan = replace(aim, body="none", reply=reply_of(model, aim, writes[0]))
    except NoPlan as none:
        return replace(aim, reason=none.reason, detail=none.detail)
    missing = _missing(model, aim, events) if aim.effect in ("update", "delete") else None
    return with_query(replace(plan, missing=missing), successful)


def _missing(model: Model, aim: WritePlan, events: Sequence[Event]) -> Reply | None:
    own = [Reply(event.response) for event in events if event.record.status in ABSENCES and event.response]
    of_items = [view.missing for view in model.views if view.type == aim.type and view.missing]
    refusals = own or [reply for reply in of_items if reply.response.status in ABSENCES]
    return refusals[-1] if refusals else None
