"""Reads whose answers changed, where no served write accounts for the change."""

from collections.abc import Mapping

from msgspec.structs import replace

from rea.learn.recordings.timeline import Event, Timeline
from rea.model.model import Model
from rea.model.views import View
from rea.values import exact


def with_stale_replays_marked(model: Model, timeline: Timeline) -> Model:
    views = (
        replace(view, follows_writes=_follows_writes(view, timeline)) if view.shape == "recorded" else view
        for view in model.views
    )
    return replace(model, views=tuple(views))


def _follows_writes(view: View, timeline: Timeline) -> bool:
    latest: dict[object, Event] = {}
    for read in (read for read in timeline.of_tool[view.tool] if read.ok):
        earlier, latest[read.line] = latest.get(read.line), read
        if earlier and timeline.changed_between(earlier, read) and not exact.same(earlier.json, read.json):
            return True
    return False


def with_drift_disclosed(model: Model, drifting: Mapping[str, set[str]]) -> Model:
    """A read that changed for no reason the recording shows is replayed, or at least warned of."""
    written = {plan.type or plan.document_tool for plan in model.writes if plan.served}
    views, warnings = dict(model.view), list(model.warnings)
    for tool, places in drifting.items():
        if (views[tool].type or tool) in written:
            shown = ", ".join(sorted(places)[:_MOST_NAMED])
            warnings.append(
                f"{tool} changed for no recorded reason ({shown}); the twin keeps the first values"
            )
        else:
            views[tool] = View(tool, "recorded", reason="fields-differ")
    return replace(model, views=tuple(views.values()), warnings=tuple(warnings))


_MOST_NAMED = 4
