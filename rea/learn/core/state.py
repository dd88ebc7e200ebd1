"""The state that the reads before each type's first write observed, with its views."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from rea.learn.core import views
from rea.learn.core.stability import change_across_a_write
from rea.learn.reads import frames
from rea.learn.recordings.timeline import Timeline
from rea.learn.resources import volatility
from rea.learn.resources.history import History, Sighting
from rea.learn.resources.sources import Source, Sources, writers_of
from rea.learn.state import merging
from rea.learn.state.start import Start
from rea.model.model import Model
from rea.model.state import Entity, EntityType, Key
from rea.model.views import View


@dataclass(frozen=True)
class InitialState:
    model: Model  # with its types, its starting state and its views
    start: Start
    sources: Sources  # those that the state does not reproduce are now replayed


@dataclass
class _Found:
    types: list[EntityType] = field(default_factory=list)
    entities: dict[Key, Entity] = field(default_factory=dict)
    listed: list[tuple[str, str]] = field(default_factory=list)
    views: dict[str, View] = field(default_factory=dict)
    replayed: list[Source] = field(default_factory=list)


def initial_state(blank: Model, sources: Sources, history: History, timeline: Timeline) -> InitialState:
    reads = frozenset(e.index for e in timeline.events if not e.is_write and timeline.is_initial(e))
    state, documents = _Found(), {}
    for name, entity_type in sources.types.items():
        sightings = [sighting for sighting in history.of_type[name] if sighting.read.index in reads]
        _add_type(state, entity_type, sources.of_type(name), sightings, timeline)
    for source in sources.by_tool.values():
        if source.shape == "document":
            written = [
                e.record.path for tool in writers_of(source, timeline) for e in timeline.of_tool[tool.name]
            ]
            try:
                state.views[source.tool.name], document = views.document_view(source, written)
                documents[document.path] = document
            except frames.Unreproduced as fault:
                state.replayed.append(source.replayed(fault.reason))
    sources = sources.with_sources(*state.replayed)
    start = Start(state.entities, documents, tuple(dict.fromkeys(state.listed)), reads)
    every = (state.views.get(name) or frames.recorded_view(one) for name, one in sources.by_tool.items())
    return InitialState(
        replace(start.installed_in(blank), types=tuple(state.types), views=tuple(every)), start, sources
    )


def _add_type(
    state: _Found,
    entity_type: EntityType,
    sources: list[Source],
    sightings: list[Sighting],
    timeline: Timeline,
) -> None:
    volatile = volatility.volatile_fields(sightings, timeline)
    lists = [read for source in sources if source.shape == "list" for read in source.reads]
    if reason := change_across_a_write(sightings, lists, volatile, timeline):
        state.replayed += (source.replayed(reason) for source in sources)
        return
    reads = sorted({*lists, *(sighting.read for sighting in sightings)}, key=lambda read: read.index)
    latest = set(merging.latest_of_each_line(reads))
    current = [sighting for sighting in sightings if sighting.read in latest]
    entities = {entity.key: entity for entity in merging.merge(current, volatile)}
    kept = False
    for source in sources:
        try:
            own = [
                sighting
                for sighting in sightings
                if sighting.source is source and sighting.fields is not None
            ]
            view = _view(
                source, entity_type, own, [s for s in own if s.read in latest], entities, volatile, timeline
            )
        except frames.Unreproduced as fault:
            state.replayed.append(source.replayed(fault.reason))
            continue
        state.views[view.tool], kept = view, True
        state.listed += dict.fromkeys((view.type, line.target) for line in view.lines)
    if kept:
        state.types.append(replace(entity_type, volatile_fields=tuple(sorted(volatile))))
        state.entities |= entities


def _view(
    source: Source,
    entity_type: EntityType,
    sightings: Sequence[Sighting],
    current: Sequence[Sighting],
    entities: dict[Key, Entity],
    volatile: set[str],
    timeline: Timeline,
) -> View:
    pairs = [(s.fields or {}, entities[s.key].fields) for s in sightings if s.key in entities]
    # A list that was empty at first shows its items' fields only later; until then, all that are known.
    shown = [s.fields or {} for s in current] or [{}, *(entity.fields for entity in entities.values())]
    view = frames.outline_view(source, shown, pairs)
    view = replace(
        view, required=tuple(n for n in view.required if all(n in (s.fields or {}) for s in sightings))
    )
    views.check_fields(view, current, entities, volatile)
    reads = merging.latest_of_each_line(source.reads)
    if source.shape == "item":
        return views.item_view(view, source, reads, timeline)
    held: dict[str, list[str]] = {}
    for entity in entities.values():
        held.setdefault(entity.collection, []).append(entity.id)
    lines = tuple(frames.list_line(source, read, entity_type.id_field, held) for read in reads)
    if any((source.type, line.target, id) not in entities for line in lines for id in line.members or ()):
        raise frames.Unreproduced("list-differs")
    return replace(view, lines=lines)
