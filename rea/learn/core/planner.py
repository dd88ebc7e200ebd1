"""A plan, or the reason for none, for each write tool."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from rea.learn.core.creates import plan_create
from rea.learn.core.documents import plan_document
from rea.learn.core.replies import reply_of
from rea.learn.core.updates import item_reads_around, plan_update
from rea.learn.observations.observer import Write
from rea.learn.recordings.timeline import ABSENCES, Event, Timeline
from rea.learn.resources.history import History
from rea.learn.writes.members import with_query
from rea.learn.writes.no_plan import NoPlan
from rea.learn.writes.positions import choose_insert
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.views import Reply


def core_plan(
    model: Model,
    aim: WritePlan,
    writes: Sequence[Write],
    timeline: Timeline,
    history: History,
    until: Mapping[Write, Event | None],
) -> WritePlan:
    """`until` has, for each write, the next one to the same entity."""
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
            around = {w: item_reads_around(model, w, until[w], history) for w in writes}
            plan = plan_update(model, aim, writes, around)
        else:
            plan = replace(aim, body="none", reply=reply_of(model, aim, writes[0]))
    except NoPlan as none:
        return replace(aim, reason=none.reason, detail=none.detail)
    missing = _missing(model, aim, timeline) if aim.effect in ("update", "delete") else None
    return with_query(replace(plan, missing=missing), successful)


def _missing(model: Model, aim: WritePlan, timeline: Timeline) -> Reply | None:
    """The latest refusal that the tool recorded, or else that an item view of its type did."""
    item_tools = [view.tool for view in model.views if view.type == aim.type and view.shape == "item"]
    for tools in ([aim.tool], item_tools):
        events = (event for tool in tools for event in timeline.of_tool[tool])
        refusals = {e.index: e.response for e in events if e.record.status in ABSENCES and e.response}
        if refusals:
            return Reply(refusals[max(refusals)])
    return None
