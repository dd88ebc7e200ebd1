"""The state as the recording shows it over time, which needs no plan: every write just leaves its outcome."""

import dataclasses
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from rea.engine import addressing, links, renaming
from rea.engine.draft import Draft
from rea.engine.state_document import learned
from rea.engine.store import Store
from rea.learn.observations.observer import Write
from rea.learn.recordings.timeline import Event
from rea.learn.resources.history import History, Sighting, plain
from rea.learn.state.start import Start
from rea.learn.state.uncertainty import Uncertainty
from rea.model.model import Model
from rea.model.state import Entity, Key
from rea.values import exact, paths

_SAMPLED_CALLS = 12
_SAMPLED_SHAPES = 12
_MOST_FAILURES = 200  # of one tool in one recording


def held(store: Store, key: Key) -> Entity | None:
    """The entity under whichever spelling of its collection."""
    if entity := store.get(*key):
        return entity
    values = tuple(map(paths.decode, paths.match(key[0], key[1]) or ()))
    return next(
        filter(None, (store.get(key[0], name, key[2]) for name in store.spellings(key[0], values))), None
    )


def take_outcome(model: Model, store: Store, write: Write) -> None:
    """Bring the write's entity to what the recording shows of it afterwards."""
    if write.key is None:
        return
    draft, old = (
        Draft(model, store, write.event.record.started_ns),
        held(store, write.renamed_from or write.key),
    )
    if write.effect == "delete" and old:
        links.change(draft, old, None)
    elif write.after is not None and write.effect != "delete":
        type, collection, id = write.key
        if old is None and paths.match(type, collection) == list(
            write.event.request.spelled[: type.count("{")]
        ):
            collection = addressing.collection_for(type, write.event.request, store)
        new = links.rewritten(old or Entity(type, collection, id, {}), write.after)
        if old and write.renamed_from:
            new = _renamed(draft, old, new, id)
        else:
            links.change(draft, old, new)
        # The outcome already holds what the links would add to the entity itself.
        draft.set(new.key, replace(new, view_fields=new.view_fields | write.views_after))
    draft.commit()


def _renamed(draft: Draft, old: Entity, new: Entity, id: str) -> Entity:
    if stale := held(draft.store, (*old.key[:2], id)):
        draft.set(stale.key, None)
    id_field = draft.model.type[old.type].id_field
    is_shown = exact.spell(new.fields.get(id_field)) == id
    return renaming.change(draft, old, new if is_shown else links.rewritten(new, {id_field: id}))


def take_sighting(store: Store, sighting: Sighting) -> None:
    old = held(store, sighting.key)
    if sighting.fields is None:
        if old:
            store.remove(old)
    elif old is None:
        store.put(Entity(*sighting.key, sighting.fields))
    else:
        own = old.view_fields.get(sighting.tool, {})
        shown = old.fields | own
        news = {n: v for n, v in sighting.fields.items() if n not in shown or not exact.same(shown[n], v)}
        if news:
            views = {sighting.tool: own | {n: v for n, v in news.items() if n in own}} if own else {}
            fields = old.fields | {name: value for name, value in news.items() if name not in own}
            store.put(replace(old, fields=fields, view_fields=old.view_fields | views))


@dataclass(frozen=True)
class Moment:
    """The state just after an event. The store and the uncertainty move on with the next moment."""

    event: Event
    store: Store
    uncertainty: Uncertainty
    writes: dict[Write, Write]  # for each of the event's writes, the same with the state that it met


@dataclass(frozen=True)
class Tracked:
    writes: dict[Write, Write]
    met_by_failures: dict[Event, Store]  # the state at each write that failed
    end: Start  # where a recording that goes on from this one would start


def track(
    model: Model,
    start: Start,
    events: Sequence[Event],
    history: History,
    writes: Sequence[Write],
    ignored_tools: Collection[str] = (),
) -> Tracked:
    """Gives each write the entity, and for a tool's first calls the store, that it met."""
    met: dict[Write, Write] = {}
    failures: dict[Event, Store] = {}
    failed: Counter[str] = Counter()
    for moment in moments(model, start, events, history, writes, ignored_tools):
        met |= moment.writes
        event = moment.event
        if event.is_write and event.call and event.record.status >= 400:
            failed[event.call.tool.name] += 1
            if failed[event.call.tool.name] <= _MOST_FAILURES:
                failures[event] = moment.store.fork()
    store, uncertainty = moment.store, moment.uncertainty
    entities = {entity.key: entity for type in model.type for entity in store.entities(type)}
    unknown = set(filter(uncertainty.is_unknown, entities))
    incomplete = {key[:2] for key in unknown}
    end = Start(
        {key: entity for key, entity in entities.items() if key not in unknown},
        listed=tuple(
            pair
            for pair in start.listed
            if pair not in incomplete and not uncertainty.membership_is_unknown(*pair)
        ),
    )
    return Tracked(met, failures, end)


def moments(
    model: Model,
    start: Start,
    events: Sequence[Event],
    history: History,
    writes: Sequence[Write],
    ignored_tools: Collection[str] = (),
) -> Iterator[Moment]:
    """One recording, event by event. What the ignored tools show does not enter the state."""
    store, uncertainty = Store(learned(start.installed_in(model))), Uncertainty(model)
    aimed: dict[int, list[Write]] = {}
    for write in writes:
        aimed.setdefault(write.event.index, []).append(write)
    sampler = _Sampler()
    for event in events:
        met = {}
        if not event.is_write:
            if event.index not in start.reads and event.request.tool.name not in ignored_tools:
                _take_read(model, store, uncertainty, history.of_read.get(event.index, ()))
        elif event.index in aimed:
            snapshot = store.fork() if sampler.wants(aimed[event.index][0]) else None
            for write in aimed[event.index]:
                met[write] = _pass(model, store, uncertainty, dataclasses.replace(write, store=snapshot))
        elif event.may_have_changed:
            uncertainty.cast(event, store)
        store.writes += event.is_write and event.ok
        yield Moment(event, store, uncertainty, met)


def _take_read(model: Model, store: Store, uncertainty: Uncertainty, sightings: Sequence[Sighting]) -> None:
    for sighting in (seen for seen in sightings if seen.key[0] in model.type):
        take_sighting(store, sighting)
        uncertainty.show(sighting.key, sighting.read)
        if sighting.source.read_sets and (entity := held(store, sighting.key)):
            store.put(links.rewritten(entity, sighting.source.read_sets))


def _pass(model: Model, store: Store, uncertainty: Uncertainty, write: Write) -> Write:
    """Moves the state past the write, and returns the write with the entity that it met."""
    if write.key is None:
        uncertainty.cast(write.event, store)
        return write
    if write.follows:
        return write
    before = held(store, write.renamed_from or write.key)
    key = before.key if before else plain(write.key)
    write = dataclasses.replace(write, before=before, doubtful=uncertainty.is_unknown(key))
    key = (*key[:2], write.key[2]) if write.renamed_from and write.key else key
    take_outcome(model, store, write)
    if write.after is not None:
        uncertainty.show(key, write.event)
    elif write.effect != "delete":
        uncertainty.cast_on(key, write.event)
    return write


class _Sampler:
    """Keeps learning linear: a tool's first calls, and the first with each set of members."""

    def __init__(self) -> None:
        self._calls: Counter[tuple[str, str]] = Counter()
        self._shapes: dict[tuple[str, str], set[frozenset[str]]] = {}

    def wants(self, write: Write) -> bool:
        branch = write.event.request.tool.name, write.effect
        self._calls[branch] += 1
        sent, seen = write.event.sent, self._shapes.setdefault(branch, set())
        inner = (n for m in sent.values() if type(m) is dict for n in m) if type(sent) is dict else ()
        shape = frozenset([*sent, *inner]) if type(sent) is dict else frozenset()
        is_new = shape not in seen and len(seen) < _SAMPLED_SHAPES
        if is_new:
            seen.add(shape)
        return is_new or self._calls[branch] <= _SAMPLED_CALLS
