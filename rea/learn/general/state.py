"""The initial state under the general rules: all that the reads show of what no write had reached yet."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.general import views
from rea.learn.general.completeness import listed_whole
from rea.learn.general.envelopes import minted_places, stamps
from rea.learn.general.marks import find_marks
from rea.learn.general.reach import Reach
from rea.learn.hints.values import RELATIVE_TIME
from rea.learn.plans.observations import Write
from rea.learn.state import changes, merging
from rea.learn.state.history import History, Sighting, collection_in
from rea.learn.state.initial import State
from rea.learn.state.sources import Source, Sources, writers_of
from rea.learn.state.views import document_line
from rea.learn.timeline import Event, Timeline, precedes
from rea.model.state import Entity, EntityType
from rea.model.views import View
from rea.values import exact, pointers, words

_MOST_SIGHTINGS = 200


def general_state(sources: Sources, history: History, timeline: Timeline, writes: Sequence[Write]) -> State:
    firsts = [*timeline.changes[:1], *filter(None, [find_marks(sources, history, timeline)])]
    reads = (event for event in timeline.events if not event.is_write)
    state = State(reads={read.index for read in reads if all(precedes(read, first) for first in firsts)})
    reach = Reach(writes, timeline)
    for entity_type in sources.types.values():
        _add_type(state, entity_type, sources, history, timeline, reach)
    for source in sources.by_tool.values():
        if source.shape == "document":
            _add_documents(state, source, timeline)
    state.finish(sources)
    return state


def _add_type(
    state: State,
    entity_type: EntityType,
    sources: Sources,
    history: History,
    timeline: Timeline,
    reach: Reach,
) -> None:
    type, sightings = entity_type.collection_template, history.of_type[entity_type.collection_template]
    statistics = reach.late_statistics(sightings)
    marks = {name for source in sources.of_type(type) for name in source.marks}
    volatile = (changes.volatile_fields(sightings, timeline) | statistics | _ages(sightings)) - marks
    lists = [read for source in sources.of_type(type, "list") for read in source.reads]
    reads = {
        read for read in (*lists, *(sighting.read for sighting in sightings)) if read.index in state.reads
    }
    latest = set(merging.latest_of_each_line(sorted(reads, key=lambda read: read.index)))
    early = [sighting for sighting in sightings if sighting.read in latest]
    late = reach.late_news(sightings, early, state.reads, lists, statistics)
    entities = {
        entity.key: entity for entity in merging.merge(views.without_unusual_values(early + late), volatile)
    }
    for source in sources.of_type(type):
        own = [
            sighting for sighting in sightings if sighting.source is source and sighting.fields is not None
        ]
        view = views.entity_view(source, entity_type.id_field, own, entities, timeline)
        unsteady = statistics - {name for s in early if s.source is source for name in s.fields or ()}
        view = replace(view, fields=tuple(name for name in view.fields if name not in unsteady))
        if source.shape == "list":
            spared = [read for read in source.reads if reach.spares_type(type, read)]
            view = replace(
                view, lines=views.lines(source, view, spared, entity_type.id_field, entities, state.reads)
            )
            state.listed += [(type, collection) for collection in listed_whole(source, history)]
        state.views[view.tool] = view
    for source in sources.of_type(type, "count", "values"):
        state.views[source.tool.name] = views.summary_view(source, timeline)
    read, ids = sources.listed_ids.get(type, (None, []))
    if read and read.index in state.reads:
        # A list of ids shows that its entities exist, and in what order, though nothing else of them.
        keys = [(type, collection_in(type, read.request), id) for id in ids]
        entities = {key: Entity(*key, {entity_type.id_field: key[2]}) for key in keys} | entities
        state.listed.append(keys[0][:2])
    state.types.append(replace(entity_type, volatile_fields=tuple(sorted(volatile))))
    state.entities += entities.values()


def _ages(sightings: Sequence[Sighting]) -> set[str]:
    """Fields that say in words how long ago something was, and so change by themselves."""
    texts: dict[str, list[str]] = {}
    for sighting in sightings[:_MOST_SIGHTINGS]:
        for name, value in (sighting.fields or {}).items():
            if type(value) is str and value:
                texts.setdefault(name, []).append(value)
    return {
        name
        for name, values in texts.items()
        if words.words(name)[-1:] == ("ago",)
        or sum(bool(RELATIVE_TIME.fullmatch(v)) for v in values) * 2 > len(values)
    }


def _add_documents(state: State, source: Source, timeline: Timeline) -> None:
    """One document for each request line whose answer is stable until it is written."""
    minted = minted_places(source.reads, None, timeline)
    writes = [
        e for tool in writers_of(source, timeline) for e in timeline.of_tool[tool.name] if e.may_have_changed
    ]
    first_write = {write.request.values: write for write in reversed(writes)}
    by_line: dict[object, list[Event]] = {}
    for read in source.reads:
        by_line.setdefault(read.line, []).append(read)
    chosen = []
    for reads in by_line.values():
        bound = first_write.get(reads[0].request.values)
        before = [read for read in reads if bound is None or precedes(read, bound)]
        initial = [read for read in before if timeline.is_initial(read)]
        # The gate checks a written document's later reads; nothing would check another's.
        steady = (initial or before) if bound else before if initial else []
        if any(not exact.same(_without(read, minted), _without(steady[0], minted)) for read in steady):
            return source.give_up("fields-differ")
        chosen += steady
    if not chosen:
        return source.give_up("no-init-recording")
    found = [document_line(read, with_query=True) for read in merging.latest_of_each_line(chosen)]
    is_early = all(precedes(source.reads[-1], first) for first in timeline.changes[:1])
    state.reads.update(read.index for read in chosen)
    sent = {pointers.split(at)[-1] for write in writes for at, _ in pointers.walk(write.sent)}
    unsent = (at for at in stamps(source.reads, None) if pointers.split(at)[-1] not in sent)
    state.views[source.tool.name] = View(
        source.tool.name,
        "document",
        lines=tuple(line for line, _ in found),
        minted=(*minted, *unsent),
        unseen_after_writes=is_early and not writes,
    )
    state.documents += {document.path: document for _, document in found}.values()
    return None


def _without(read: Event, places: Sequence[str]) -> exact.Json:
    body = read.json
    for at in places:
        body = pointers.put(body, at, None)
    return body
