"""The reads that the state was learned from, held against that state."""

from collections.abc import Set

from msgspec.structs import replace

from rea.engine import items
from rea.errors import Refusal
from rea.learn.gate.comparison import Comparison
from rea.learn.gate.differences import compare_list, item_differences
from rea.learn.gate.policy import Replay
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.history import History
from rea.model.model import Model
from rea.model.views import View
from rea.values.pointers import ABSENT


def with_unreproduced_reads_replayed(
    model: Model, timeline: Timeline, history: History, initial_reads: Set[int]
) -> Model:
    """Where the state would answer a recorded call wrongly, the recording answers it."""
    run, views = Replay(model, history, timeline, Comparison(links_by_meaning=True)), []
    for view in model.views:
        reads = timeline.of_tool[view.tool] if view.shape in ("item", "list") else []
        latest = {read.line: read for read in reads if read.index in initial_reads}
        lines = {line for line, read in latest.items() if _is_misanswered(run, view, read)}
        ordinals = tuple(read.record.ordinal for read in reads if read.line in lines)
        views.append(replace(view, unreproduced=ordinals))
    return replace(model, views=tuple(views))


def _is_misanswered(run: Replay, view: View, read: Event) -> bool:
    if not read.ok or read.shows_absence or read.json is ABSENT:
        return False
    if view.shape == "list":
        listing, found = compare_list(run, view, read, run.store)
        return listing is not None and bool(found)
    try:
        _, entity = items.named(view, read.request, run.store)
    except Refusal:
        return False
    is_served = entity is None or items.has_recorded_query(view, read.request)
    return is_served and bool(item_differences(run, view, read, entity))
