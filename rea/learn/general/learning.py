"""Learning by the general rules."""

from msgspec.structs import replace

from rea.learn.gate.initial import with_unreproduced_reads_replayed
from rea.learn.gate.run import Run
from rea.learn.gate.verdicts import judged, replay_recording
from rea.learn.general.fills import with_omissible_fields, without_summaries
from rea.learn.general.layouts import with_plain_bodies
from rea.learn.general.links import find_links
from rea.learn.general.outcomes import observe_all
from rea.learn.general.planner import Planner
from rea.learn.general.reads import ListSampler, finished_views
from rea.learn.general.resources import find_resources
from rea.learn.general.restyling import find_restyling
from rea.learn.general.samples import Population
from rea.learn.general.scopes import with_scopes
from rea.learn.general.sets import sort_sets
from rea.learn.general.state import general_state
from rea.learn.general.targets import Targets
from rea.learn.general.value_lists import find_value_lists, reproduced
from rea.learn.plans.observations import Observer, Write
from rea.learn.plans.tracking import track
from rea.learn.state.history import History
from rea.learn.state.sources import Sources
from rea.learn.timeline import Event, Timeline
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.views import View
from rea.values import exact

_MOST_NAMED = 4


def learn_general(blank: Model, timeline: Timeline) -> Model:
    blank = with_plain_bodies(blank, timeline)
    sources = find_resources(timeline)
    history = History(sources, timeline)
    if sort_sets(sources, history, timeline):
        history = History(sources, timeline)
    if find_restyling(sources, history, timeline):
        history = History(sources, timeline)
    find_value_lists(sources, history, timeline)
    aims, writes = _observed_writes(blank, sources, history, timeline)
    state = general_state(sources, history, timeline, writes)

    model = state.added_to(blank)
    model = replace(model, views=reproduced(model, sources, state.reads))
    aims = [_if_its_document_is_held(aim, model) for aim in aims]
    model = replace(model, links=find_links(model, history, writes), writes=tuple(aims))
    model = with_scopes(model, sources, history, writes)
    sampler = ListSampler(model, sources, writes)
    track(model, timeline, history, writes, state.reads, sampler.take)

    populations = {type: Population(model, history, type) for type in model.type}
    model = replace(model, views=finished_views(model, sampler.samples, timeline, history, populations))
    model = replace(model, writes=Planner(model, writes, timeline, history, populations).plans())
    model = with_omissible_fields(replace(model, entities=without_summaries(model, history)))

    run = replay_recording(model, timeline, history, writes, state.reads)
    model = with_unreproduced_reads_replayed(
        _with_drift_disclosed(judged(run), run), timeline, history, state.reads
    )
    return _with_stale_replays_marked(model, timeline)


def _observed_writes(
    blank: Model, sources: Sources, history: History, timeline: Timeline
) -> tuple[list[WritePlan], list[Write]]:
    """What each write tool is aimed at, and what each of its calls did."""
    observer = Observer(sources, history, timeline)
    targets = Targets(sources, history, timeline, observer)
    aimed = [targets.aim(tool) for tool in blank.tools if tool.changes_state]
    aims = {aim.tool: aim for aim, _ in aimed}
    writes = sorted((write for _, found in aimed for write in found), key=lambda write: write.event.index)
    observe_all(aims, writes, observer, history, timeline)
    return list(aims.values()), writes


def _if_its_document_is_held(aim: WritePlan, model: Model) -> WritePlan:
    if aim.document_tool and model.view[aim.document_tool].shape != "document":
        return replace(aim, effect="none", reason="no-state-target")
    return aim


def _with_stale_replays_marked(model: Model, timeline: Timeline) -> Model:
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


def _with_drift_disclosed(model: Model, run: Run) -> Model:
    """A read that changed for no reason the recording shows is replayed, or at least warned of."""
    written = {plan.type or plan.document_tool for plan in model.writes if plan.served}
    views, warnings = dict(model.view), list(model.warnings)
    for tool, places in run.drifting.items():
        if (views[tool].type or tool) in written:
            shown = ", ".join(sorted(places)[:_MOST_NAMED])
            warnings.append(
                f"{tool} changed for no recorded reason ({shown}); the twin keeps the first values"
            )
        else:
            views[tool] = View(tool, "recorded", reason="fields-differ")
    return replace(model, views=tuple(views.values()), warnings=tuple(warnings))
