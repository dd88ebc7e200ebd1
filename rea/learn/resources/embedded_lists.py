"""Entities that no tool lists, and that stand in an array of their parent: an order's `lines`.

Where routes are named after them, each such array is also taken for a read of `/orders/{id}/lines`. The later
stages learn the type, its writes and its tie to the parent as they would from a real list. The tool that was
made up for it is never served.
"""

import dataclasses
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rea.engine.calls import Call
from rea.learn.recordings import shapes
from rea.learn.recordings.templates import name_parameters
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.aliases import type_noun
from rea.learn.resources.history import History, Sighting
from rea.learn.resources.sources import Sources
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.tools import Response, Tool
from rea.values import exact, paths, pointers, words
from rea.values.exact import Json
from rea.values.pointers import ABSENT

MADE_UP = "embedded "  # starts the name of such a tool, and of no other
_MOST_READS = 500  # of one array


def with_embedded_lists(timeline: Timeline, sources: Sources, history: History) -> Timeline:
    listed = {type_noun(s.tool.path_template) for s in sources.by_tool.values() if s.shape == "list"}
    tools: list[Tool] = []
    reads: dict[Event, list[Event]] = {}  # by the answer that they are taken from
    for type, sightings in history.of_type.items():
        for field in dict.fromkeys(n for s in sightings for n, v in (s.fields or {}).items() if _are_rows(v)):
            having = [
                s
                for s in sightings
                if s.fields and (_are_rows(s.fields.get(field)) or s.fields.get(field) == [])
            ]
            segment = _segment_of(field, type, having, timeline)
            if segment and words.singular(segment) not in listed and _are_its_own(field, having):
                tools.append(_tool(type, segment))
                listed.add(words.singular(segment))
                for sighting in _with_news(field, having):
                    reads.setdefault(sighting.read, []).append(_read(tools[-1], sighting, field))
    if not tools:
        return timeline
    events = (one for event in timeline.events for one in (event, *reads.get(event, ())))
    numbered = [dataclasses.replace(event, index=index) for index, event in enumerate(events)]
    return Timeline([*timeline.tools, *tools], numbered, is_timed=timeline.is_timed)


def _are_rows(value: Json) -> bool:
    return (
        type(value) is list
        and bool(value)
        and all(type(r) is dict and shapes.is_key(r.get("id")) for r in value)
    )


def _segment_of(field: str, type: str, having: Sequence[Sighting], timeline: Timeline) -> str:
    """The word for the rows in routes of their own, which make one or name one by its id."""
    ids = {str(row["id"]) for sighting in having for row in (sighting.fields or {})[field]}
    below = (*paths.outline(type), "{}")
    says_parent = all(_names_its_holder(row, s) for s in having for row in (s.fields or {})[field])
    for tool in timeline.tools:
        outline = paths.outline(tool.path_template)
        is_by_id = outline[-1:] == ("{}",)
        *above, segment = outline[:-1] if is_by_id else outline or ("",)
        if words.nouns(segment) and words.nouns(segment) <= words.nouns(field) and segment != "{}":
            events = [event for event in timeline.of_tool[tool.name] if event.ok]
            if is_by_id:
                names_one = any(event.request.values[-1] in ids for event in events)
            else:
                names_one = tool.method == "POST" and any(_makes_a_row(e, field, having) for e in events)
            if names_one and (
                says_parent or (tuple(above) == below and _is_created_at(outline, field, having, timeline))
            ):
                return segment
    return ""


def _is_created_at(
    outline: Sequence[str], field: str, having: Sequence[Sighting], timeline: Timeline
) -> bool:
    """Rows that do not name their parent may be others' entities, as a task's labels are."""
    collection = tuple(outline[:-1] if outline[-1] == "{}" else outline)
    tools = (t for t in timeline.tools if t.method == "POST" and paths.outline(t.path_template) == collection)
    return any(e.ok and _makes_a_row(e, field, having) for tool in tools for e in timeline.of_tool[tool.name])


def _makes_a_row(write: Event, field: str, having: Sequence[Sighting]) -> bool:
    """Whether it answered with a row that is new, and whose id the caller did not send."""
    sent = [(at.rpartition("/")[2], exact.spell(value)) for at, value in pointers.leaves(write.sent)]
    answered = {str(found.get("id")): found for _, found in shapes.places(write.json)}
    # The answer may be the parent, with the new row among its others.
    inside = (row for found in answered.values() if _are_rows(found.get(field)) for row in found[field])
    answered = {str(row["id"]): row for row in inside} or answered
    first: dict[str, tuple[Event, set[str]]] = {}
    for sighting in having:
        for row in (sighting.fields or {})[field]:
            first.setdefault(str(row["id"]), (sighting.read, set(row)))
    return any(
        id in first
        and first[id][0].index > write.index
        and field not in found
        and all(value != id or (name != "id" and name in found) for name, value in sent)
        for id, found in answered.items()
    )


def _names_its_holder(row: Json, holder: Sighting) -> bool:
    noun = words.nouns(type_noun(holder.key[0]))
    return any(words.nouns(name) == noun and str(value) == holder.key[2] for name, value in row.items())


def _are_its_own(field: str, having: Sequence[Sighting]) -> bool:
    """Whether no row stood in two entities' arrays at the start. A later one may have been moved."""
    holders: dict[tuple[int, str], str] = {}
    seen = set()
    for sighting in having:
        if sighting.key not in seen:
            seen.add(sighting.key)
            for row in (sighting.fields or {})[field]:
                holder = holders.setdefault((sighting.read.recording, str(row["id"])), sighting.key[2])
                if holder != sighting.key[2] and not _names_its_holder(row, sighting):
                    return False
    return True


def _with_news(field: str, having: Sequence[Sighting]) -> Iterator[Sighting]:
    """Each item read, and a list's row when its array is not as it was last seen."""
    last: dict[object, Json] = {}
    for sighting in having[:_MOST_READS]:
        rows, place = (sighting.fields or {})[field], (sighting.read.recording, sighting.key)
        if sighting.source.shape == "item" or last.get(place) != rows:
            yield sighting
        last[place] = rows


def _tool(type: str, segment: str) -> Tool:
    template = name_parameters([*paths.outline(type), "{}", segment], last_is_id=False)
    return Tool(MADE_UP + template, "GET", template, paths.parameters(template), (), (200,), (), False)


def _read(tool: Tool, holder: Sighting, field: str) -> Event:
    type, collection, id = holder.key
    call = Call.by_route(tool, [*(paths.match(type, collection) or ()), paths.encode(id)], (), ABSENT)
    rows, record = (holder.fields or {})[field], holder.read.record
    return dataclasses.replace(
        holder.read,
        record=replace(record, method="GET", path=call.path, query=(), headers=()),
        call=call,
        json=rows,
        response=Response(record.ordinal, 200, "application/json", {}, rows),
    )


def without_embedded_lists(model: Model) -> Model:
    """The model with the application's own tools alone."""
    made_up = {tool.name for tool in model.tools if tool.name.startswith(MADE_UP)}
    if not made_up:
        return model

    def own(plan: WritePlan) -> WritePlan:
        return replace(
            plan,
            creating=own(plan.creating) if plan.creating else None,
            rules=tuple(rule for rule in plan.rules if rule.view not in made_up),
            unsettles=tuple(
                one for one in plan.unsettles if made_up.isdisjoint((one.only_in, one.answers_of))
            ),
        )

    entities = (
        replace(entity, view_fields={t: v for t, v in entity.view_fields.items() if t not in made_up})
        for entity in model.entities
    )
    return replace(
        model,
        tools=tuple(tool for tool in model.tools if tool.name not in made_up),
        entities=tuple(entities),
        views=tuple(view for view in model.views if view.tool not in made_up),
        writes=tuple(map(own, model.writes)),
        reply_layouts={tool: found for tool, found in model.reply_layouts.items() if tool not in made_up},
    )
