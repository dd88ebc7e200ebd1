"""The stage in one piece."""

from dataclasses import dataclass

from rea.learn.observations.observer import Observer, Write, with_unread_targets
from rea.learn.observations.outcomes import with_outcomes
from rea.learn.observations.renames import with_renames
from rea.learn.observations.targets import Targets
from rea.learn.resources.stage import Resources
from rea.model.plans import WritePlan


@dataclass(frozen=True)
class Observations:
    aims: tuple[WritePlan, ...]  # for each write tool: a plan with an effect and a target, and no rules yet
    writes: tuple[Write, ...]


def observe(resources: Resources) -> Observations:
    timeline, sources, history = resources.timeline, resources.sources, resources.history
    observer = Observer(sources, history, timeline)
    targets = Targets(sources, history, timeline, observer)
    aimed = [targets.aim(tool) for tool in timeline.tools if tool.changes_state]
    aims = {aim.tool: aim for aim, _ in aimed}
    writes = sorted((write for _, found in aimed for write in found), key=lambda write: write.event.index)
    writes = with_renames(aims, list(with_unread_targets(aims, writes)), sources, history)
    return Observations(tuple(aims.values()), tuple(with_outcomes(aims, writes, observer, resources)))
