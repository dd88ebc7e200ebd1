"""The state that the reads before each type's first write observed, with its views."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from rea.learn.state import changes, merging, views
from rea.learn.state.history import History, Sighting
from rea.learn.state.sources import Source, Sources, writers_of
from rea.learn.timeline import Timeline
from rea.model.model import Model
from rea.model.state import Document, Entity, EntityType, Key
from rea.model.views import View


@dataclass
class State:
    types: list[EntityType] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    listed: list[tuple[str, str]] = field(default_factory=list)
    views: dict[str, View] = field(default_factory=dict)
    reads: set[int] = field(default_factory=set)  # the events that it is made from, which check nothing

    def finish(self, sources: Sources) -> None:
        ordered = sources.by_tool.items()
        self.views = {name: self.views.get(name) or views.recorded_view(source) for name, source in ordered}

    def added_to(self, model: Model) -> Model:
        return replace(
            model,
            types=tuple(self.types),
            entities=tuple(self.entities),
            documents=tuple(self.documents),
            listed=tuple(dict.fromkeys(self.listed)),
            views=tuple(self.views.values()),
        )


def initial_state(sources: Sources, history: History, timeline: Timeline) -> State:
    state = State(reads={e.index for e in timeline.events if not e.is_write and timeline.is_initial(e)})
    for entity_type in sources.types.values():
        name = entity_type.collection_template
        sightings = [sighting for sighting in history.of_type[name] if sighting.read.index in state.reads]
        _add_type(state, entity_type, sources.of_type(name), sightings, timeline)
    for source in sources.by_tool.values():
        if source.shape == "document":
            written = [
                e.record.path for tool in writers_of(source, timeline) for e in timeline.of_tool[tool.name]
            ]
            try:
                state.views[source.tool.name], document = views.document_view(source, written)
                state.documents.append(document)
            except views.Unreproduced as fault:
                source.give_up(fault.reason)
    state.finish(sources)
    return state


def _add_type(
    state: State,
    entity_type: EntityType,
    sources: list[Source],
    sightings: list[Sighting],
    timeline: Timeline,
) -> None:
    volatile = changes.volatile_fields(sightings, timeline)
    lists = [read for source in sources if source.shape == "list" for read in source.reads]
    if reason := changes.change_across_a_write(sightings, lists, volatile, timeline):
        for source in sources:
            source.give_up(reason)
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
        except views.Unreproduced as fault:
            source.give_up(fault.reason)
            continue
        state.views[view.tool], kept = view, True
        state.listed += dict.fromkeys((view.type, line.target) for line in view.lines)
    if kept:
        state.types.append(replace(entity_type, volatile_fields=tuple(sorted(volatile))))
        state.entities += entities.values()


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
    view = views.outline_view(source, shown, pairs)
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
    lines = tuple(views.list_line(source, read, entity_type.id_field, held) for read in reads)
    if any((source.type, line.target, id) not in entities for line in lines for id in line.members or ()):
        raise views.Unreproduced("list-differs")
    return replace(view, lines=lines)
