"""The state as the recording shows it over time, which needs no plan: every write just leaves its outcome."""

from collections import Counter
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from rea.engine import addressing, links
from rea.engine.draft import Draft
from rea.engine.state_document import learned
from rea.engine.store import Store
from rea.learn.gate.doubts import Doubts
from rea.learn.plans.observations import Write
from rea.learn.state.history import History, Sighting, plain
from rea.learn.timeline import Event, Timeline
from rea.model.model import Model
from rea.model.state import Entity, Key
from rea.values import exact, paths

_SAMPLED_CALLS = 12
_SAMPLED_SHAPES = 12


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
    draft, old = Draft(model, store, write.event.record.started_ns), held(store, write.key)
    if write.effect == "delete" and old:
        links.change(draft, old, None)
    elif write.after is not None and write.effect != "delete":
        type, collection, id = write.key
        if old is None and paths.match(type, collection) == list(
            write.event.request.spelled[: type.count("{")]
        ):
            collection = addressing.collection_for(type, write.event.request, store)
        new = links.rewritten(old or Entity(type, collection, id, {}), write.after)
        links.change(draft, old, new)
        # The outcome already holds what the links would add to the entity itself.
        draft.set(new.key, replace(new, view_fields=new.view_fields | write.views_after))
    draft.commit()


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


def track(
    model: Model,
    timeline: Timeline,
    history: History,
    writes: Sequence[Write],
    initial_reads: set[int],
    on_read: Callable[[Event, Store, Doubts], None] | None = None,
) -> None:
    """Give each write the entity, and for a tool's first calls the store, that it met."""
    store, doubts = Store(learned(model)), Doubts(model)
    aimed: dict[int, list[Write]] = {}
    for write in writes:
        aimed.setdefault(write.event.index, []).append(write)
    sampler = _Sampler()
    for event in timeline.events:
        if not event.is_write:
            for sighting in history.of_read.get(event.index, ()) if event.index not in initial_reads else ():
                # Only the general rules learn from lists: the core ones know an entity by its own reads.
                if sighting.key[0] in model.type and (model.cautious or sighting.source.shape == "item"):
                    take_sighting(store, sighting)
                    doubts.show(sighting.key, event)
                    if sighting.source.marks and (entity := held(store, sighting.key)):
                        store.put(links.rewritten(entity, sighting.source.marks))
            if on_read:
                on_read(event, store, doubts)
        elif event.index in aimed:
            snapshot = store.fork() if sampler.wants(aimed[event.index][0]) else None
            for write in aimed[event.index]:
                write.store = snapshot
                _pass(model, store, doubts, write)
        elif event.may_have_changed:
            doubts.cast(event, store)
        store.writes += event.is_write and event.ok


def _pass(model: Model, store: Store, doubts: Doubts, write: Write) -> None:
    if write.key is None:
        return doubts.cast(write.event, store)
    write.before = held(store, write.key)
    key = write.before.key if write.before else plain(write.key)
    write.doubtful = doubts.is_unknown(key)
    take_outcome(model, store, write)
    if write.after is not None:
        doubts.show(key, write.event)
    elif write.effect != "delete":
        doubts.cast_on(key, write.event)
    return None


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
