"""Writes that answer with their whole list, or with their parent."""

import itertools
from collections.abc import Sequence

from rea.learn.observations.observer import Write
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.embedded_lists import MADE_UP
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.views import Reply, View
from rea.values import exact, paths, pointers


def list_reply(model: Model, plan: WritePlan, writes: Sequence[Write], timeline: Timeline) -> Reply | None:
    """If each answer is what the list or the parent above the write's path showed when it was next read."""
    events = [write.event for write in writes if write.store and write.answered_at is None]
    own = paths.outline(model.tool[plan.tool].path_template)
    for view in (
        view for view in model.views if view.shape == ("list" if view.type == plan.type else "item")
    ):
        tool = model.tool[view.tool]
        outline = paths.outline(tool.path_template)
        if tool.method == "GET" and not tool.name.startswith(MADE_UP) and own[: len(outline)] == outline:
            pairs = [(event, read) for event in events if (read := _next_read(view, event, timeline))]
            has_rows = any(pointers.get(read.json, view.pointer) for _, read in pairs)
            if has_rows and all(exact.same(event.json, read.json) for event, read in pairs):
                response = pairs[0][0].response
                return Reply(response, listed_by=view.tool) if response else None
    return None


def _next_read(view: View, write: Event, timeline: Timeline) -> Event | None:
    until = timeline.next_change(write)
    for read in itertools.takewhile(lambda event: event is not until, timeline.after(write)):
        call = read.call
        if call and call.tool.name == view.tool and read.ok and not call.query:
            return read if call.values == write.request.values[: len(call.values)] else None
    return None
