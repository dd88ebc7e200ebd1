"""The recorded calls of a write to a document, such as settings, in the form of those to an entity."""

from collections.abc import Iterator

from rea.learn.observations.observer import Write
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.writes.documents import document_for
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.state import Entity
from rea.values import pointers
from rea.values.exact import JsonObject


def document_writes(model: Model, plan: WritePlan, timeline: Timeline) -> Iterator[Write]:
    """With the written object as the reads next to each call showed it, or else as its own answer did."""
    reads = [read for read in timeline.of_tool[plan.document_tool] if read.ok]
    for event in (event for event in timeline.of_tool[plan.tool] if event.ok):
        own = [read for read in reads if document_for(model, plan, read) is document_for(model, plan, event)]
        earlier = [read for read in own if timeline.next_change(read) is event]
        later = [r for r in own if r.index > event.index and not timeline.changed_between(event, r)]
        before = _object(earlier[-1], plan.pointer) if earlier else None
        after = _object(later[0], plan.pointer) if later else None
        if after is None and plan.reply and plan.reply.kind == "entity":
            after = _object(event, plan.reply.pointer)
        yield Write(
            event, "document", None, after=after, before=Entity("", "", "", before) if before else None
        )


def _object(event: Event, pointer: str) -> JsonObject | None:
    return found if type(found := pointers.get(event.json, pointer)) is dict else None
