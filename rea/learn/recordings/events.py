"""Turns records into the events of a timeline, each read as a call of its tool."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from rea.capture.records import Record
from rea.engine.calls import Call
from rea.learn.hints.arguments import CACHE_BUSTERS
from rea.learn.recordings.bodies import Bodies
from rea.learn.recordings.manifest import Manifest, is_write
from rea.learn.recordings.timeline import Event, Timeline
from rea.model.endpoints import PlainRoutes
from rea.model.tools import Tool
from rea.values import paths
from rea.values.pointers import ABSENT


def build_timeline(
    recordings: Sequence[Sequence[Record]],
    manifest: Manifest,
    bodies: Bodies,
    *,
    ignored_query: Sequence[str] = (),
    lenient: bool = False,
) -> Timeline:
    """`lenient` also reads request bodies that are forms, or that are JSON under another media type."""
    tools = [_without(tool, ignored_query) for tool in manifest.tools]
    tool_of = {ordinal: tool for tool in tools for ordinal in tool.record_ordinals}
    # One GraphQL or RPC request may stand for calls of several routes.
    plain, tool_at = PlainRoutes(manifest.endpoints), {(t.method, t.path_template): t for t in tools}
    logins = {record.ordinal for calls in manifest.logins.values() for record in calls}
    own = [
        (number, record)
        for number, records in enumerate(recordings)
        for record in records
        if record.origin == manifest.origin and record.ordinal not in logins
    ]
    is_timed = all(record.started_ns is not None for _, record in own)
    if is_timed:
        own.sort(key=lambda pair: (pair[0], pair[1].started_ns))
    events: list[Event] = []
    for number, record in own:
        tool = tool_of.get(record.ordinal)
        if record.path in plain:
            tool = tool_at[record.method, plain.template(record.method, record.path)]
        if tool is None and not is_write(record):
            continue
        start = (record.started_ns or 0) if is_timed else len(events)
        events.append(
            Event(
                index=len(events),
                recording=number,
                record=record,
                call=_call(tool, record, bodies, ignored_query, lenient) if tool else None,
                json=bodies.json(record.response) if tool else ABSENT,
                response=bodies.response(record) if tool else None,
                is_write=tool.changes_state if tool else True,
                start=start,
                end=start + (record.duration_ns if is_timed else 0),
            )
        )
    return Timeline(tools, events, is_timed=is_timed)


def _call(tool: Tool, record: Record, bodies: Bodies, ignored_query: Sequence[str], lenient: bool) -> Call:
    sent = bodies.sent(record.request) if lenient else bodies.json(record.request)
    query = tuple(pair for pair in record.query if pair[0] not in ignored_query)
    return Call.by_route(tool, paths.match(tool.path_template, record.path) or (), query, sent)


def cache_busters(records: Sequence[Record]) -> tuple[str, ...]:
    """Query names that conventionally carry the time, or a random number, and nothing else."""
    values: dict[str, list[str]] = {}
    for record in records:
        for name, value in record.query:
            if name.lower() in CACHE_BUSTERS:
                values.setdefault(name, []).append(value)
    return tuple(name for name, seen in values.items() if all(re.fullmatch(r"[\d.]{6,}", v) for v in seen))


def _without(tool: Tool, names: Sequence[str]) -> Tool:
    return replace(tool, query_parameter_names=tuple(n for n in tool.query_parameter_names if n not in names))
