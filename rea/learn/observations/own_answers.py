"""Entities that no read shows, and that only the answers of their own writes do.

Each such answer is also taken for a read of the entity, and each delete for a read that finds none. The later
stages then learn the type as any other. The tool that was made up for those reads is never served.
"""

import dataclasses
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rea.engine.calls import Call
from rea.learn.observations.observer import Write
from rea.learn.observations.stage import Observations
from rea.learn.recordings import shapes
from rea.learn.recordings.templates import name_parameters
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.embedded_lists import MADE_UP
from rea.learn.resources.history import History
from rea.learn.resources.volatility import changed_fields
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.tools import Response, Tool
from rea.values import clocks, exact, paths, pointers, words
from rea.values.pointers import ABSENT


def with_answers_as_reads(timeline: Timeline, observations: Observations, history: History) -> Timeline:
    """`timeline` is as the resources were found from it."""
    tools: list[Tool] = []
    reads: dict[Event, Event] = {}
    read = {paths.outline(tool.path_template) for tool in timeline.tools if not tool.changes_state}
    for aim in observations.aims:
        calls = [event for event in timeline.of_tool[aim.tool] if event.ok]
        tool = calls[0].request.tool if calls else None
        if tool is None or tool.method != "POST" or paths.ends_in_parameter(tool.path_template):
            continue
        item = (*paths.outline(tool.path_template), "{}")
        own = [write for write in observations.writes if write.event.request.tool.name == aim.tool]
        if read.isdisjoint((item, item[:-1])) and _is_unseen(aim, own, history) and (key := _id_field(calls)):
            template = name_parameters(item, last_is_id=True)
            params = paths.parameters(template)
            tools.append(Tool(MADE_UP + template, "GET", template, params, (), (200,), (), False))
            reads |= _reads(tools[-1], key, calls, timeline)
    if not tools:
        return timeline
    events = (one for event in timeline.events for one in (event, reads.get(event)) if one)
    numbered = [dataclasses.replace(event, index=index) for index, event in enumerate(events)]
    return Timeline([*timeline.tools, *tools], numbered, is_timed=timeline.is_timed)


def with_unread_writes_assumed(model: Model) -> Model:
    """A write's own answer does not confirm it as a read does."""
    writes = {ordinal for tool in model.tools if tool.changes_state for ordinal in tool.record_ordinals}

    def judged(plan: WritePlan) -> WritePlan:
        plan = replace(plan, creating=plan.creating and judged(plan.creating))
        is_unread = plan.checked_record_ordinals and writes.issuperset(plan.checked_record_ordinals)
        is_unread_type = all(view.type != plan.type for view in model.views)
        return (
            replace(plan, is_assumed=True, checked_record_ordinals=())
            if is_unread and is_unread_type
            else plan
        )

    return replace(model, writes=tuple(map(judged, model.writes)))


def _is_unseen(aim: WritePlan, writes: Sequence[Write], history: History) -> bool:
    """Whether it has no target, or stands below an entity in which it changed no more than a clock."""
    if aim.effect != "update" or not aim.address or aim.address.source != "path":
        return aim.effect == "none"
    for write in writes:
        last = history.last_before(write.key, write.event) if write.key else None
        changed = changed_fields(last.fields if last else None, write.after)
        is_moved = any(not clocks.read((write.after or {})[name]) for name in changed)
        if write.answered_at is not None or write.effect != "update" or is_moved:
            return False
    return True


def _id_field(calls: Sequence[Event]) -> str | None:
    """What names the entity in each answer, if the answers show new entities that hold what was sent."""
    found = [max(shapes.places(e.json), key=lambda place: _kept(e, place[0]), default=None) for e in calls]
    rows = [place[1] for event, place in zip(calls, found, strict=True) if place and _kept(event, place[0])]
    if len(rows) < len(calls):
        return None
    # An answer that is not `201 Created` may be a result, which has a name as an entity has.
    are_created = all(event.record.status == 201 for event in calls)
    names = [*words.IDENTITY_NAMES, *filter(shapes.is_identity_like, rows[0])] if are_created else ["id"]
    for name in names:
        ids = [exact.spell(row[name]) for row in rows if shapes.is_key(row.get(name))]
        if len({(e.recording, id) for e, id in zip(calls, ids, strict=False)}) == len(calls):
            return name
    return None


def _kept(write: Event, at: str) -> int:
    """How many of the members sent the answer's object at the pointer repeats."""
    answered = pointers.get(write.json, at)
    sent = (member for _, found in shapes.places(write.sent) for member in found.items())
    return sum(exact.same(answered.get(name, ABSENT), value) for name, value in sent)


def _reads(tool: Tool, id_field: str, creates: Sequence[Event], timeline: Timeline) -> dict[Event, Event]:
    found = {}
    for event in creates:
        _, row = max(shapes.places(event.json), key=lambda place: _kept(event, place[0]))
        spelled = (*event.request.spelled, paths.encode(exact.spell(row[id_field])))
        found[event] = _read(tool, spelled, event, row)
    for event in _writes_at(tool, timeline):
        if event.record.method == "DELETE":
            found[event] = _read(tool, event.request.spelled, event, None)
        elif answered := shapes.locate(event.json, id_field, event.request.values[-1]):
            found[event] = _read(tool, event.request.spelled, event, answered[1])
    return found


def _writes_at(item: Tool, timeline: Timeline) -> Iterator[Event]:
    for tool in timeline.tools:
        if paths.outline(tool.path_template) == paths.outline(item.path_template):
            yield from (event for event in timeline.of_tool[tool.name] if event.ok)


def _read(tool: Tool, spelled: Sequence[str], write: Event, row: exact.JsonObject | None) -> Event:
    call, record = Call.by_route(tool, spelled, (), ABSENT), write.record
    return dataclasses.replace(
        write,
        record=replace(
            record, method="GET", path=call.path, query=(), headers=(), status=200 if row else 404
        ),
        call=call,
        json=row or ABSENT,
        response=Response(record.ordinal, 200, "application/json", {}, row) if row else None,
        is_write=False,
        start=write.end,
    )
