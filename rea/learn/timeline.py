"""The primary origin's records in the order in which they happened, each read as a call."""

import bisect
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from rea.capture.records import Body, Record
from rea.engine.arguments import FORM, form_members
from rea.engine.calls import Call, Query, line_of
from rea.learn.bodies import Bodies
from rea.learn.hints.arguments import CACHE_BUSTERS
from rea.learn.manifest import segments
from rea.learn.manifest.grouping import Manifest, is_write
from rea.model.tools import Recording, Response, Tool
from rea.values import clocks, exact, paths
from rea.values.exact import Json
from rea.values.pointers import ABSENT

ABSENCES = (400, 404, 410)


@dataclass(eq=False)
class Event:
    index: int
    record: Record
    call: Call | None  # None for a write that belongs to no tool
    json: Json  # the response's usable body, or ABSENT
    response: Response | None
    is_write: bool
    start: int  # both are positions in the record order when start times are missing
    end: int
    is_absence: bool = False  # by a status that is peculiar to its application

    @property
    def ok(self) -> bool:
        return 200 <= self.record.status < 300

    @property
    def may_have_changed(self) -> bool:
        return self.is_write and not 400 <= self.record.status < 500

    @property
    def shows_absence(self) -> bool:
        return self.record.status in ABSENCES or self.is_absence or (self.ok and self.json is None)

    @property
    def request(self) -> Call:
        assert self.call
        return self.call

    @property
    def sent(self) -> Json:
        return self.request.body

    @cached_property
    def line(self) -> tuple[str, tuple[str, ...], Query, bytes]:
        """Equal for repeats of one request."""
        call = self.request
        body = b"" if call.body is ABSENT or not call.body else exact.canonical(call.body)
        return call.tool.name, call.spelled, line_of(call.query), body

    def in_words(self) -> str:
        return f"{self.record.method} {paths.with_query(self.record.path, self.record.query)}"


class Timeline:
    def __init__(
        self, records: Sequence[Record], manifest: Manifest, bodies: Bodies, *, general: bool
    ) -> None:
        own = [record for record in records if record.origin == manifest.origin]
        self.is_general = general
        self.is_timed = all(record.started_ns is not None for record in own)
        if self.is_timed:
            own.sort(key=lambda record: record.started_ns or 0)
        self.cache_busters = _cache_busters(own) if general else ()
        self.tools = tuple(_without(tool, self.cache_busters) for tool in manifest.tools)
        tool_of = {ordinal: tool for tool in self.tools for ordinal in tool.record_ordinals}
        self.events: list[Event] = []
        self.of_tool: dict[str, list[Event]] = {tool.name: [] for tool in self.tools}
        for record in own:
            tool = tool_of.get(record.ordinal)
            if tool or is_write(record):
                self._add(record, tool, bodies, general)
        self.writes = [event for event in self.events if event.is_write]
        self.changes = [event for event in self.writes if event.may_have_changed]
        self._change_indexes = [event.index for event in self.changes]
        self._bounds: dict[tuple[str, ...], Event | None] = {}

    def _add(self, record: Record, tool: Tool | None, bodies: Bodies, general: bool) -> None:
        index, call = len(self.events), None
        start = record.started_ns if self.is_timed else index
        assert start is not None
        if tool:
            sent = bodies.json(record.request)
            if general and sent is ABSENT and record.request.text:
                sent = _read_leniently(record.request, bodies)
            query = tuple(pair for pair in record.query if pair[0] not in self.cache_busters)
            call = Call.by_route(tool, paths.match(tool.path_template, record.path) or (), query, sent)
        event = Event(
            index=index,
            record=record,
            call=call,
            json=bodies.json(record.response) if tool else ABSENT,
            response=bodies.response(record) if tool else None,
            is_write=tool.changes_state if tool else True,
            start=start,
            end=start + (record.duration_ns if self.is_timed else 0),
        )
        self.events.append(event)
        if tool:
            self.of_tool[tool.name].append(event)

    def bound(self, template: str) -> Event | None:
        """The first write under the template's root, or to a path that is unknown."""
        root = segments.root(template)
        if root not in self._bounds:
            under = (w for w in self.writes if w.record.url_redacted or _is_under(w.record.path, root))
            self._bounds[root] = next(under, None)
        return self._bounds[root]

    def is_initial(self, read: Event) -> bool:
        bound = self.bound(read.request.tool.path_template)
        return bound is None or precedes(read, bound)

    def next_change(self, after: Event) -> Event | None:
        position = bisect.bisect_right(self._change_indexes, after.index)
        return self.changes[position] if position < len(self.changes) else None

    def changed_between(self, earlier: Event, later: Event) -> bool:
        following = self.next_change(earlier)
        return following is not None and not precedes(later, following)

    @cached_property
    def write_clock(self) -> int:
        """The first whole second after the recording."""
        ends = (
            e.record.started_ns + e.record.duration_ns for e in self.events if e.record.started_ns is not None
        )
        return (max(ends, default=0) // clocks.SECOND + 1) * clocks.SECOND

    def recordings(self, tool: Tool) -> tuple[Recording, ...]:
        """The first answer to each distinct request, which is all that replay can reach."""
        first: dict[object, Recording] = {}
        for event in self.of_tool[tool.name]:
            if event.response and event.line not in first:
                call = event.request
                body = None if call.body is ABSENT else call.body
                first[event.line] = Recording(
                    call.spelled, call.query, event.response, body, not self.is_initial(event)
                )
        return tuple(first.values())


def _read_leniently(body: Body, bodies: Bodies) -> Json:
    """A form, or JSON under another media type, as curl and `fetch` label it by default."""
    assert body.text
    if body.text.lstrip().startswith(("{", "[")):
        return bodies.json(replace(body, content_type="application/json"))
    return form_members(body.text) if body.content_type.lower().startswith(FORM) else ABSENT


def precedes(read: Event, write: Event) -> bool:
    return read.index < write.index and read.end <= write.start


def _is_under(path: str, root: tuple[str, ...]) -> bool:
    found = paths.stems(path)
    return len(found) >= len(root) and paths.related(found, root)


def _cache_busters(records: Sequence[Record]) -> tuple[str, ...]:
    """Query names that conventionally carry the time, or a random number, and nothing else."""
    values: dict[str, list[str]] = {}
    for record in records:
        for name, value in record.query:
            if name.lower() in CACHE_BUSTERS:
                values.setdefault(name, []).append(value)
    return tuple(name for name, seen in values.items() if all(re.fullmatch(r"[\d.]{6,}", v) for v in seen))


def _without(tool: Tool, names: Sequence[str]) -> Tool:
    return replace(tool, query_parameter_names=tuple(n for n in tool.query_parameter_names if n not in names))
