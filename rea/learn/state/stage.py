"""The stage in one piece."""

from dataclasses import dataclass

from msgspec.structs import replace

from rea.engine.store import Store
from rea.learn.observations.observer import Write
from rea.learn.observations.stage import Observations
from rea.learn.recordings.timeline import Event
from rea.learn.resources import volatility
from rea.learn.resources.stage import Resources
from rea.learn.state.combining import Served, completed, served_start
from rea.learn.state.recovery import Recovery
from rea.learn.state.relations.discovery import find_links
from rea.learn.state.start import Start, own_start
from rea.learn.state.tracking import track
from rea.model.model import Model
from rea.model.state import EntityType


@dataclass(frozen=True)
class State:
    model: Model  # with its types, its starting state and its links
    served: Served
    starts: dict[int, Start]  # by recording
    writes: tuple[Write, ...]  # each with the state that it met
    met_by_failures: dict[Event, Store]  # the state at each write that failed
    statistics: dict[str, set[str]]  # by type: fields that its entities gained by themselves


def find_state(blank: Model, resources: Resources, observations: Observations) -> State:
    timeline, history, writes = resources.timeline, resources.history, observations.writes
    recoveries = [Recovery(writes, timeline, recording) for recording in timeline.of_recording]
    statistics = {
        type: {name for recovery in recoveries for name in recovery.late_statistics(sightings)}
        for type, sightings in history.of_type.items()
    }
    types = tuple(
        _with_volatile_fields(name, statistics[name], resources) for name in resources.sources.types
    )
    model = replace(blank, tools=timeline.tools, types=types)
    own = {recovery.recording: own_start(resources, types, statistics, recovery) for recovery in recoveries}
    compared = {name: _with_read_flags(type, resources) for name, type in model.type.items()}
    served = served_start(own, compared, resources, writes)
    model = served.start.installed_in(model)
    model = replace(model, links=find_links(model, resources, writes))
    starts: dict[int, Start] = {}
    bases, met = [served.start], dict[Write, Write]()
    failures: dict[Event, Store] = {}
    for recording, start in own.items():
        starts[recording] = completed(start, recording, bases, compared, writes) if starts else served.start
        tracked = track(model, starts[recording], timeline.of_recording[recording], history, writes)
        bases, met = [served.start, tracked.end], met | tracked.writes
        failures |= tracked.met_by_failures
    return State(
        model, served, starts, tuple(met.get(write, write) for write in writes), failures, statistics
    )


def _with_read_flags(type: EntityType, resources: Resources) -> EntityType:
    """Two recordings that start from the same data may differ in what they opened first."""
    sources = resources.sources.of_type(type.collection_template)
    flags = (name for source in sources for name in source.read_sets)
    return replace(type, volatile_fields=(*type.volatile_fields, *flags))


def _with_volatile_fields(type: str, statistics: set[str], resources: Resources) -> EntityType:
    sightings = resources.history.of_type[type]
    volatile = volatility.volatile_fields(sightings, resources.timeline) | volatility.relative_times(
        sightings
    )
    set_by_reads = {name for source in resources.sources.of_type(type) for name in source.read_sets}
    return replace(
        resources.sources.types[type], volatile_fields=tuple(sorted((volatile | statistics) - set_by_reads))
    )
