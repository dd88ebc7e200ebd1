"""Learning by the core rules: state and views, then write plans, then the gate."""

from msgspec.structs import replace

from rea.learn.core.planner import core_plan
from rea.learn.core.sources import find_sources
from rea.learn.core.state import initial_state
from rea.learn.core.targets import aim_of
from rea.learn.gate.policy import replayed
from rea.learn.gate.specification.verdicts import Specification
from rea.learn.observations.observer import Observer, next_writes
from rea.learn.recordings.timeline import Timeline
from rea.learn.resources.history import History
from rea.learn.state.tracking import track
from rea.model.model import Model


def learn_core(blank: Model, timeline: Timeline) -> Model:
    sources = find_sources(timeline)
    history = History(sources, timeline)
    state = initial_state(blank, sources, history, timeline)
    model = state.model
    aims = [aim_of(tool, model.type, state.sources) for tool in model.tools if tool.changes_state]
    observer = Observer(state.sources, history, timeline, trusts_listed_ids=True)
    aimed = [
        observer.identify(aim, event)
        for aim in aims
        for event in timeline.of_tool[aim.tool]
        if event.ok and aim.address
    ]
    following = dict(next_writes(aimed, timeline))
    observed = {observer.observe(write, following[write]): following[write] for write in aimed}
    # The core rules know an entity by its own reads alone.
    not_items = {view.tool for view in model.views if view.shape != "item"}
    met = track(model, state.start, timeline.events, history, list(observed), not_items).writes
    until = {met[write]: event for write, event in observed.items()}
    plans = []
    for aim in aims:
        writes = [write for write in until if write.event.request.tool.name == aim.tool]
        plans.append(core_plan(model, aim, writes, timeline, history, until))
    model = replace(model, writes=tuple(plans))
    return replayed(Specification(model, history, timeline), model, timeline, list(until), {0: state.start})
