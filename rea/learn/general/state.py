"""The initial state under the general rules: all that the reads show of what no write had reached yet."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from rea.engine.draft import Key
from rea.learn.general.envelopes import minted_places
from rea.learn.general.marks import find_marks
from rea.learn.manifest import segments
from rea.learn.plans.observations import Write
from rea.learn.state import changes, merging, paging, views
from rea.learn.state.history import History, Sighting, collection_in, plain
from rea.learn.state.initial import State
from rea.learn.state.sources import PATH_IDENTITY, Source, Sources, writers_of
from rea.learn.timeline import Event, Timeline, precedes
from rea.model.state import Entity, EntityType
from rea.model.views import Line, View
from rea.rules.expression import Constant, Expression
from rea.rules.inputs import Own
from rea.values import exact, paths, pointers

_FEWEST_STATISTICS = 5


def general_state(sources: Sources, history: History, timeline: Timeline, writes: Sequence[Write]) -> State:
    firsts = [*timeline.changes[:1], *filter(None, [find_marks(sources, history, timeline)])]
    first_change = min(firsts, key=lambda event: event.index, default=None)
    state = State(
        reads={
            e.index
            for e in timeline.events
            if not e.is_write and (not first_change or precedes(e, first_change))
        }
    )
    reached = _Reach(writes, timeline)
    for entity_type in sources.types.values():
        _add_type(state, entity_type, sources, history, timeline, reached)
    for source in sources.by_tool.values():
        if source.shape == "document":
            _add_documents(state, source, timeline)
    state.finish(sources)
    return state


class _Reach:
    """When a write first may have changed each entity."""

    def __init__(self, writes: Sequence[Write], timeline: Timeline) -> None:
        self._first: dict[Key, Event] = {}
        self._writes: dict[Key, list[Write]] = {}
        self.of_type: dict[str, Event] = {}
        for write in sorted(writes, key=lambda write: write.event.index):
            if write.key:
                self._first.setdefault(plain(write.key), write.event)
                self._writes.setdefault(plain(write.key), []).append(write)
                self.of_type.setdefault(write.key[0], write.event)
        aimed = {write.event.index for write in writes if write.key}
        self._blind: dict[tuple[str, ...], Event] = {}
        for event in timeline.changes:
            if event.index not in aimed:
                root = () if event.record.url_redacted else segments.root(event.record.path)
                self._blind.setdefault(root, event)

    def remakes(self, key: Key) -> bool:
        """Whether a write may have changed more of the entity than it was sent."""
        return any(
            w.effect == "create" or type(w.event.sent) is not dict
            for w in self._writes.get(plain(key), ())
            if w.effect != "delete"
        )

    def sent_before(self, read: Event, key: Key) -> set[str]:
        earlier = (write for write in self._writes.get(plain(key), ()) if not precedes(read, write.event))
        return {pointers.split(at)[-1] for write in earlier for at, _ in pointers.walk(write.event.sent)}

    def spares(self, read: Event, key: Key | None = None) -> bool:
        segments_read = paths.stems(read.record.path)
        bounds = [event for root, event in self._blind.items() if paths.related(root, segments_read)]
        bounds += filter(None, [self._first.get(plain(key))] if key else [])
        return all(precedes(read, bound) for bound in bounds)


def _add_type(
    state: State,
    entity_type: EntityType,
    sources: Sources,
    history: History,
    timeline: Timeline,
    reached: _Reach,
) -> None:
    name = entity_type.collection_template
    sightings = history.of_type[name]
    volatile = changes.volatile_fields(sightings, timeline)
    late = _late_statistics(sightings, reached)
    volatile = (volatile | late) - {name for source in sources.of_type(name) for name in source.marks}
    early = [sighting for sighting in sightings if sighting.read.index in state.reads]
    lists = [read for source in sources.of_type(name, "list") for read in source.reads]
    reads = sorted(
        {*(r for r in lists if r.index in state.reads), *(s.read for s in early)}, key=lambda read: read.index
    )
    latest = set(merging.latest_of_each_line(reads))
    current = [sighting for sighting in early if sighting.read in latest]
    news = _late_news(sightings, current, lists, state.reads, reached)
    current += [
        Sighting(s.read, s.source, s.key, {n: v for n, v in (s.fields or {}).items() if n not in late})
        for s in news
    ]
    entities = {entity.key: entity for entity in merging.merge(current, volatile)}
    for source in sources.of_type(name):
        own = [s for s in sightings if s.source is source and s.fields is not None]
        view = _view(source, own, entities, timeline)
        unsteady = late - {
            name for sighting in own if sighting.read.index in state.reads for name in sighting.fields or ()
        }
        view = replace(view, fields=tuple(n for n in view.fields if n not in unsteady))
        if source.shape == "list":
            first_write = reached.of_type.get(name)
            untouched = [
                r for r in source.reads if reached.spares(r) and (not first_write or precedes(r, first_write))
            ]
            view = replace(
                view, lines=_lines(source, view, untouched, entity_type.id_field, entities, state.reads)
            )
            if source.address and source.address.in_collection:
                state.listed += [
                    (name, collection_in(name, r.request)) for r in source.reads if is_unfiltered(r)
                ]
        state.views[view.tool] = view
    for source in sources.of_type(name, "count"):
        state.views[source.tool.name] = View(
            source.tool.name, "list", address=source.address, response=source.reads[0].response
        )
    for source in sources.of_type(name, "values"):
        state.views[source.tool.name] = _values_view(source, timeline)
    state.types.append(replace(entity_type, volatile_fields=tuple(sorted(volatile))))
    state.entities += entities.values()


def _values_view(source: Source, timeline: Timeline) -> View:
    lists = [pointers.get(read.json, source.pointer) for read in source.reads]
    return View(
        tool=source.tool.name,
        shape="values",
        address=source.address,
        pointer=source.pointer,
        fields=(source.values_of,),
        response=views.frame(source.reads[0], source.pointer),
        queries=(source.reads[0].line[2],),
        minted=minted_places(source.reads, source.pointer, timeline),
        sorts=all(listed == sorted(listed, key=lambda value: str(value).casefold()) for listed in lists),
    )


def _late_statistics(sightings: Sequence[Sighting], reached: _Reach) -> set[str]:
    """Members that many entities gain at once though no write was aimed at them, as when a collector starts."""
    first: dict[tuple[Key, str], set[str]] = {}
    gained: dict[tuple[Key, str], set[str]] = {}
    for sighting in sightings:
        if (
            sighting.fields
            and not any(sighting.read.line[2:])
            and reached.spares(sighting.read, sighting.key)
        ):
            place = sighting.key, sighting.tool
            gained[place] = sighting.fields.keys() - first.setdefault(place, set(sighting.fields))
    many = [names for names in gained.values() if len(names) >= _FEWEST_STATISTICS]
    return set().union(*many) if len(many) > 1 else set()


def is_unfiltered(read: Event) -> bool:
    sent = read.sent if type(read.sent) is dict else {}
    given = [
        *read.request.query,
        *((name, exact.spell(value)) for name, value in sent.items() if value not in (None, {}, [])),
    ]
    given = [pair for pair in given if pair[1] not in read.request.values]
    shaping = (
        "sort",
        "order",
        "limit",
        "size",
        "page",
        "offset",
        "max",
        "skip",
        "count",
        "cursor",
        "expand",
        "include",
        "list",
    )
    return all(
        paging.only_pages((pair,))
        or any(word in pair[0].lower() for word in shaping)
        or pair[1] in ("", "all", "*")
        for pair in given
    )


def _late_news(
    sightings: Sequence[Sighting],
    current: Sequence[Sighting],
    lists: Sequence[Event],
    early: set[int],
    reached: _Reach,
) -> list[Sighting]:
    """What later reads add about entities that no write had reached. They never overrule an earlier read."""
    known: dict[Key, set[str]] = {}
    shown = {(sighting.key, sighting.tool) for sighting in current}
    for sighting in current:
        known.setdefault(sighting.key, set()).update(sighting.fields or ())
    differs = _view_differences(current)
    first_of_line: dict[object, Event] = {}
    for read in sorted(lists, key=lambda read: read.index):
        first_of_line.setdefault(read.line, read)
    news = []
    for sighting in sightings:
        key, read = sighting.key, sighting.read
        # A write reaches the fields that it is sent; a view that had not shown the others still may.
        is_spared = reached.spares(read, None if known.get(key) and not reached.remakes(key) else key)
        if read.index in early or (key, sighting.tool) in shown or not is_spared:
            continue
        shown.add((key, sighting.tool))
        appeared = key not in known and first_of_line.get(read.line, read) is not read
        if sighting.fields is None or appeared or known.get(key) == set():
            known.setdefault(key, set())
            continue
        held = known.setdefault(key, set())
        sent = reached.sent_before(read, key)
        fields = {
            n: v for n, v in sighting.fields.items() if (n not in held or n in differs) and n not in sent
        }
        held.update(fields)
        news.append(Sighting(read, sighting.source, key, fields))
    return news


def _view_differences(sightings: Sequence[Sighting]) -> set[str]:
    entities = merging.merge(sightings, set())
    return {name for entity in entities for own in entity.view_fields.values() for name in own}


def _view(
    source: Source, sightings: Sequence[Sighting], entities: dict[Key, Entity], timeline: Timeline
) -> View:
    usual = _usual(source, sightings)
    inner = [
        {n: v for n, v in (s.fields or {}).items() if n not in source.outer and n != PATH_IDENTITY}
        for s in usual
    ]
    pairs = [
        (s.fields or {}, entities[s.key].fields)
        for s in usual
        if s.key in entities and s.read.record.ordinal in entities[s.key].record_ordinals
    ]
    view = views.outline_view(source, inner or [{}, *(entity.fields for entity in entities.values())], pairs)
    base = usual[0].read if usual else source.reads[0]
    if source.shape == "list":
        assert base.response
        minted = minted_places(source.reads, source.pointer, timeline)
        return replace(view, response=replace(base.response, body=None, headers={}), minted=minted)
    response = views.frame(base, source.pointer)
    headers = {
        n: v
        for n, v in response.headers.items()
        if all(dict(s.read.record.headers).get(n) == v for s in usual)
    }
    marks: dict[str, Expression] = {name: Constant(value) for name, value in source.marks.items()}
    view = replace(view, read_sets=marks)
    frame: dict[str, Expression] = {at: Own(pointers.join([at])) for at in source.outer}
    queries = tuple(dict.fromkeys(s.read.line[2] for s in usual))
    return replace(
        view, response=replace(response, headers=headers), frame=frame, minted=source.minted, queries=queries
    )


def _usual(source: Source, sightings: Sequence[Sighting]) -> list[Sighting]:
    """Those that show the tool's usual fields; a query may ask for fewer, or for more."""
    address = source.address
    by_query: dict[object, list[Sighting]] = {}
    for sighting in sightings:
        query = tuple(pair for pair in sighting.read.line[2] if address and pair[0] != address.name)
        by_query.setdefault((query, sighting.read.line[3]), []).append(sighting)
    if not by_query:
        return []
    counts = Counter({query: len({s.read.index for s in group}) for query, group in by_query.items()})
    main = by_query.get(((), b"")) or by_query[counts.most_common(1)[0][0]]
    ever = {name for sighting in main for name in sighting.fields or ()}
    always = {name for name in ever if all(name in (sighting.fields or ()) for sighting in main)}

    def is_alike(group: list[Sighting]) -> bool:
        names = [set(sighting.fields or ()) for sighting in group]
        adds, lacks = set.intersection(*names) - ever, always - set.union(*names)
        return len(lacks) * 4 <= len(always) and not (adds and (source.shape == "item" or len(adds) > 2))

    alike = {id(s) for group in by_query.values() if group is main or is_alike(group) for s in group}
    return [sighting for sighting in sightings if id(sighting) in alike]


def _lines(
    source: Source,
    view: View,
    reads: Sequence[Event],
    id_field: str,
    entities: dict[Key, Entity],
    early: set[int],
) -> tuple[Line, ...]:
    """The core rules' lines, which serve a list for which no query plan is found."""
    if source.tool.method != "GET" or not (source.address and source.address.in_collection):
        return ()
    held: dict[str, list[str]] = {}
    for entity in entities.values():
        held.setdefault(entity.collection, []).append(entity.id)
    lines = []
    chosen = {read.line: read for read in reversed(reads)} | {
        read.line: read for read in reads if read.index in early
    }
    for read in sorted(chosen.values(), key=lambda read: read.index):
        try:
            line = views.list_line(source, read, id_field, held)
        except views.Unreproduced:
            continue
        complete = all(set(view.required) <= item.keys() for item in source.items_in(read) or ())
        if complete and all((source.type, line.target, id) in entities for id in line.members or ()):
            lines.append(line)
    return tuple(lines)


def _add_documents(state: State, source: Source, timeline: Timeline) -> None:
    """One document for each request line whose answer is stable until it is written."""
    minted = minted_places(source.reads, None, timeline)
    writes = [
        e for tool in writers_of(source, timeline) for e in timeline.of_tool[tool.name] if e.may_have_changed
    ]
    by_line: dict[object, list[Event]] = {}
    for read in source.reads:
        by_line.setdefault(read.line, []).append(read)
    found = []
    for reads in by_line.values():
        bound = next((w for w in writes if w.request.values == reads[0].request.values), None)
        initial = [read for read in reads if bound is None or precedes(read, bound)]
        if initial and all(
            exact.same(_without(read.json, minted), _without(initial[0].json, minted)) for read in initial
        ):
            found.append(views.document_line(initial[-1], with_query=True))
            state.reads.update(read.index for read in initial)
        elif initial:
            return source.give_up("fields-differ")
    if not found:
        return source.give_up("no-init-recording")
    state.views[source.tool.name] = View(
        source.tool.name, "document", lines=tuple(line for line, _ in found), minted=minted
    )
    state.documents += {document.path: document for _, document in found}.values()
    return None


def _without(body: exact.Json, places: Sequence[str]) -> exact.Json:
    for at in places:
        body = pointers.put(body, at, None)
    return body
