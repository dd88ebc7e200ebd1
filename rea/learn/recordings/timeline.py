"""The recorded calls in the order in which they happened, one recording after another.

Nothing is known of what happened between two recordings, so "before" and "after" never reach across them.
"""

import bisect
import dataclasses
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from rea.capture.records import Record
from rea.engine.calls import Call, Query, line_of
from rea.learn.recordings import segments
from rea.model.tools import Recording, Response, Tool
from rea.values import clocks, exact, paths
from rea.values.exact import Json
from rea.values.pointers import ABSENT

ABSENCES = (400, 404, 410)


class RequestLine(NamedTuple):
    """Equal for repeats of one request within one recording."""

    tool: str
    spelled: tuple[str, ...]
    query: Query
    body: bytes
    recording: int

    @property
    def request(self) -> "RequestLine":
        """The line, whichever recording it is in."""
        return self._replace(recording=0)


@dataclass(frozen=True, eq=False)
class Event:
    index: int  # in the timeline
    recording: int  # from 0, in the order in which the recordings were given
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
    def line(self) -> RequestLine:
        call = self.request
        body = b"" if call.body is ABSENT or not call.body else exact.canonical(call.body)
        return RequestLine(call.tool.name, call.spelled, line_of(call.query), body, self.recording)

    @property
    def has_arguments(self) -> bool:
        """Whether the call has a query or a body."""
        return bool(self.line.query or self.line.body)

    def answering(self, json: Json) -> "Event":
        """The event with another body in its answer."""
        response = replace(self.response, body=json) if self.response else None
        return dataclasses.replace(self, json=json, response=response)

    def in_words(self) -> str:
        return f"{self.record.method} {paths.with_query(self.record.path, self.record.query)}"


class Timeline:
    def __init__(self, tools: Sequence[Tool], events: Sequence[Event], *, is_timed: bool) -> None:
        self.tools, self.events, self.is_timed = tuple(tools), tuple(events), is_timed
        self.of_tool: dict[str, list[Event]] = {tool.name: [] for tool in tools}
        self.of_recording: dict[int, list[Event]] = {}
        for event in events:
            self.of_recording.setdefault(event.recording, []).append(event)
            if event.call:
                self.of_tool[event.call.tool.name].append(event)
        self.writes = [event for event in events if event.is_write]
        self.changes = [event for event in self.writes if event.may_have_changed]
        self._change_indexes = [event.index for event in self.changes]
        self._bounds: dict[tuple[int, tuple[str, ...]], Event | None] = {}

    def rewritten(self, rewrite: Callable[[Event], Event]) -> "Timeline":
        """The timeline with each event rewritten; itself, if none changes."""
        events = tuple(map(rewrite, self.events))
        return self if events == self.events else Timeline(self.tools, events, is_timed=self.is_timed)

    def after(self, event: Event) -> Iterator[Event]:
        """The rest of the event's recording."""
        last = self.of_recording[event.recording][-1]
        return (self.events[index] for index in range(event.index + 1, last.index + 1))

    def is_initial(self, read: Event) -> bool:
        """Whether the read came before every write under its path's root, or to a path that is unknown."""
        place = _, root = read.recording, segments.root(read.request.tool.path_template)
        if place not in self._bounds:
            own = (write for write in self.writes if write.recording == read.recording)
            under = (w for w in own if w.record.url_redacted or _is_under(w.record.path, root))
            self._bounds[place] = next(under, None)
        bound = self._bounds[place]
        return bound is None or precedes(read, bound)

    def first_change(self, recording: int) -> Event | None:
        return next((event for event in self.changes if event.recording == recording), None)

    def next_change(self, after: Event) -> Event | None:
        position = bisect.bisect_right(self._change_indexes, after.index)
        following = self.changes[position] if position < len(self.changes) else None
        return following if following and following.recording == after.recording else None

    def changed_between(self, earlier: Event, later: Event) -> bool:
        if earlier.recording != later.recording:
            return True
        following = self.next_change(earlier)
        return following is not None and not precedes(later, following)

    @cached_property
    def write_clock(self) -> int:
        """The first whole second after the recordings."""
        ends = (
            e.record.started_ns + e.record.duration_ns for e in self.events if e.record.started_ns is not None
        )
        return (max(ends, default=0) // clocks.SECOND + 1) * clocks.SECOND

    def first_answers(self, tool: Tool) -> tuple[Recording, ...]:
        """The first answer to each distinct request, which is all that replay can reach."""
        first: dict[RequestLine, Recording] = {}
        for event in self.of_tool[tool.name]:
            if event.response and event.line.request not in first:
                call = event.request
                body = None if call.body is ABSENT else call.body
                first[event.line.request] = Recording(
                    call.spelled, call.query, event.response, body, not self.is_initial(event)
                )
        return tuple(first.values())


def precedes(read: Event, write: Event) -> bool:
    return read.index < write.index and (read.end <= write.start or read.recording < write.recording)


def _is_under(path: str, root: tuple[str, ...]) -> bool:
    found = paths.stems(path)
    return len(found) >= len(root) and paths.related(found, root)
