"""Learning by the core rules: state and views, then write plans, then the gate."""

from msgspec.structs import replace

from rea.learn.gate.verdicts import judged, replay_recording
from rea.learn.plans.aims import aim_of
from rea.learn.plans.observations import Observer, Write, next_writes
from rea.learn.plans.planner import core_plan
from rea.learn.plans.tracking import track
from rea.learn.state.history import History
from rea.learn.state.initial import initial_state
from rea.learn.state.sources import find_sources
from rea.learn.timeline import Timeline
from rea.model.model import Model


def learn_core(blank: Model, timeline: Timeline) -> Model:
    sources = find_sources(timeline)
    history = History(sources, timeline)
    state = initial_state(sources, history, timeline)
    model = state.added_to(blank)
    aims = [aim_of(tool, model.type, sources) for tool in model.tools if tool.changes_state]
    observer = Observer(sources, history, timeline)
    by_tool: dict[str, list[Write]] = {
        aim.tool: [
            observer.identify(aim, event) for event in timeline.of_tool[aim.tool] if event.ok and aim.address
        ]
        for aim in aims
    }
    writes = [write for found in by_tool.values() for write in found]
    until = dict(next_writes(writes, timeline))
    for write, following in until.items():
        observer.observe(write, following)
    track(model, timeline, history, writes, state.reads)
    plans = tuple(core_plan(model, aim, by_tool[aim.tool], timeline, history, until) for aim in aims)
    return judged(replay_recording(replace(model, writes=plans), timeline, history, writes, state.reads))
