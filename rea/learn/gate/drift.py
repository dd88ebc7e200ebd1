"""Reads whose answers changed, where no served write accounts for the change."""

from collections.abc import Mapping

from msgspec.structs import replace

from rea.learn.hints.routes import DIGEST_WORDS
from rea.learn.recordings.timeline import Event, Timeline, precedes
from rea.model.model import Model
from rea.model.tools import Tool
from rea.model.views import View
from rea.values import exact, paths, words


def with_stale_replays_marked(model: Model, timeline: Timeline) -> Model:
    def marked(view: View) -> View:
        if view.unseen_after_writes and _is_a_digest(model.tool[view.tool]):
            view = View(view.tool, "recorded", reason="fields-differ")
        if view.shape != "recorded":
            return view
        follows = _follows_writes(view, timeline)
        return replace(
            view, follows_writes=_is_a_digest(model.tool[view.tool]) if follows is None else follows
        )

    views, recordings = tuple(map(marked, model.views)), dict(model.recordings)
    for tool in (view.tool for view in views if view.follows_writes and view.tool in recordings):
        # Such an answer may show a write to any route, not only to those beside its own.
        late = {read.record.ordinal for read in timeline.of_tool[tool] if _is_late(read, timeline)}
        recordings[tool] = tuple(
            replace(one, after_writes=one.response.record_ordinal in late) for one in recordings[tool]
        )
    return replace(model, views=views, recordings=recordings)


def _is_late(read: Event, timeline: Timeline) -> bool:
    """A later recording may begin with what an earlier one wrote."""
    return bool(timeline.changes) and not precedes(read, timeline.changes[0])


def _is_a_digest(tool: Tool) -> bool:
    last = [step for step in paths.outline(tool.path_template) if step != "{}"][-2:]
    return any(word in DIGEST_WORDS for step in last for word in words.words(step)[-1:])


def _follows_writes(view: View, timeline: Timeline) -> bool | None:
    """None if no read was repeated after a write."""
    latest: dict[object, Event] = {}
    verdicts = []
    for read in (read for read in timeline.of_tool[view.tool] if read.ok):
        earlier, latest[read.line] = latest.get(read.line), read
        if earlier and timeline.changed_between(earlier, read):
            verdicts.append(not exact.same(earlier.json, read.json))
    return any(verdicts) if verdicts else None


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
