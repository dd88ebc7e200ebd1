"""A write that is sent an array, and answers with a row for each element, is one write for each."""

import dataclasses
from collections.abc import Iterator

from msgspec.structs import replace

from rea.learn.recordings.timeline import Event, Timeline
from rea.values import exact
from rea.values.pointers import ABSENT


def with_batches_split(timeline: Timeline) -> tuple[Timeline, tuple[str, ...]]:
    """Also the tools that take batches."""
    batches = {event for event in timeline.changes if event.call and event.ok and _is_batch(event)}
    if not batches:
        return timeline, ()
    tools = tuple(sorted({event.request.tool.name for event in batches}))
    takes_one = {t for t in tools if any(e.ok and type(e.sent) is dict for e in timeline.of_tool[t])}

    def parts(event: Event) -> Iterator[Event]:
        name = event.call.tool.name if event.call else ""
        if event not in batches and not (name in takes_one and event.ok and _is_row_for_row(event)):
            yield event
            return
        for sent, row in zip(event.sent, event.json, strict=True):
            body, answer = (sent, row) if name in takes_one else ([sent], [row])
            yield dataclasses.replace(event.answering(answer), call=replace(event.request, body=body))

    events = (part for event in timeline.events for part in parts(event))
    numbered = [dataclasses.replace(event, index=index) for index, event in enumerate(events)]
    return Timeline(timeline.tools, numbered, is_timed=timeline.is_timed), tools


def _is_batch(event: Event) -> bool:
    """A `PUT` of several rows is as likely to replace the whole list, and so is left as it is."""
    return event.record.method in ("POST", "PATCH") and _is_row_for_row(event) and len(event.sent) > 1


def _is_row_for_row(event: Event) -> bool:
    sent, rows = event.sent, event.json
    if type(sent) is not list or type(rows) is not list or len(sent) != len(rows) or not sent:
        return False
    return all(
        type(one) is type(row) is dict and any(exact.same(row.get(n, ABSENT), v) for n, v in one.items())
        for one, row in zip(sent, rows, strict=True)
    )
