"""Each recorded list beside the entities that the application held at that moment."""

from collections.abc import Container, Sequence

from rea.engine import extents, list_rows, lists
from rea.engine.store import Store
from rea.learn.observations.observer import Write
from rea.learn.reads.queries.samples import ListSample, telling
from rea.learn.recordings import shapes
from rea.learn.recordings.timeline import Event
from rea.learn.resources.sources import Sources
from rea.learn.resources.stage import Resources
from rea.learn.state.stage import State
from rea.learn.state.tracking import moments
from rea.learn.state.uncertainty import Uncertainty
from rea.model.model import Model
from rea.model.state import Entity, Key
from rea.model.views import View
from rea.rules.queries.arguments import arguments_of
from rea.values import basis, pointers
from rea.values.pointers import ABSENT


def list_samples(model: Model, resources: Resources, state: State) -> dict[str, list[ListSample]]:
    """By tool, over all recordings."""
    found: dict[str, list[ListSample]] = {}
    for recording, start in state.starts.items():
        writes = [write for write in state.writes if write.event.recording == recording]
        chosen = _telling_reads(model, resources.timeline.of_recording[recording])
        sampler = _Sampler(start.installed_in(model), resources.sources, writes, state.served.start.reads)
        for moment in moments(
            model, start, resources.timeline.of_recording[recording], resources.history, writes
        ):
            if moment.event.index in chosen:
                sampler.take(moment.event, moment.store, moment.uncertainty)
        for tool, samples in sampler.samples.items():
            found.setdefault(tool, []).extend(samples)
    return found


def _telling_reads(model: Model, events: Sequence[Event]) -> set[int]:
    """The indexes of the list reads that are worth a copy of all their rows."""
    alike: dict[object, list[Event]] = {}
    for event in events:
        if not event.is_write and model.view[event.request.tool.name].shape == "list":
            alike.setdefault((event.request.tool.name, event.request.values, event.ok), []).append(event)
    chosen: set[int] = set()
    for reads in alike.values():
        calls = [lists.list_call(model, model.view[read.request.tool.name], read.request) for read in reads]
        chosen.update(reads[at].index for at in telling(list(map(arguments_of, calls))))
    return chosen


class _Sampler:
    def __init__(
        self, model: Model, sources: Sources, writes: Sequence[Write], initial_reads: Container[int]
    ) -> None:
        self._model, self._sources, self._initial_reads = model, sources, initial_reads
        self._initial = {entity.key for entity in model.entities}
        self._complete = {type for type, _ in model.listed}
        self._written: dict[Key, list[int]] = {}
        for write in writes:
            if write.key and (write.follows or write.renamed_from in self._initial):
                self._initial.add(write.key)
            if write.key and not write.follows:
                self._written.setdefault(write.key, []).append(write.event.index)
        self.samples: dict[str, list[ListSample]] = {}

    def take(self, read: Event, store: Store, uncertainty: Uncertainty) -> None:
        view = self._model.view[read.request.tool.name]
        if read.response is None:
            return
        if view.type not in self._complete and not view.partition and not view.unfinished:
            return
        samples = self.samples.setdefault(view.tool, [])
        if read.ok and read.json is ABSENT:
            return
        collections, entities = list_rows.rows_of(view, read.request, store)
        if self._is_unknown(view, read, collections, store, uncertainty) or _is_not_about_the_rows(read):
            return
        source = self._sources.by_tool[view.tool]
        pointer = None
        if read.ok and source.shape == "list":
            is_usual = type(pointers.get(read.json, source.pointer)) is list
            pointer = source.pointer if is_usual else shapes.list_pointer(read.json, source.noun)
        if view.unfinished:  # A row that moved up into a page is one that the twin will not hold.
            entities = [e for e in entities if e.key in self._initial or e.key in self._written]
        entities.sort(key=lambda entity: entity.key not in self._initial)
        created = sum(entity.key not in self._initial for entity in entities)
        call, response = (
            lists.list_call(self._model, view, read.request, as_learned=read.index in self._initial_reads),
            read.response,
        )
        rows = list(map(basis.plain, list_rows.as_rows(self._model, view, entities, store)))
        sample = ListSample(
            call,
            rows,
            created,
            response.status,
            response.headers,
            response.body,
            pointer,
            written=self._by_last_write(entities, read),
            writes=store.writes,
            is_unfinished=bool(view.unfinished),
            ordinal=read.record.ordinal,
            restyled=frozenset(source.restyled_by(read)),
        )
        samples.append(sample)

    def _by_last_write(self, entities: Sequence[Entity], read: Event) -> tuple[int, ...]:
        earlier = ([at for at in self._written.get(e.key, ()) if at < read.index] for e in entities)
        last = {place: indexes[-1] for place, indexes in enumerate(earlier) if indexes}
        return tuple(sorted(last, key=last.__getitem__))

    def _is_unknown(
        self, view: View, read: Event, collections: Sequence[str], store: Store, uncertainty: Uncertainty
    ) -> bool:
        """Whether the collections may have other members than those held."""
        is_listed = any((view.type, name) in self._model.is_listed for name in collections)
        if view.partition:
            is_listed = extents.holds_part(self._model, view, read.request, store)
        if (
            view.address
            and view.address.in_collection
            and not is_listed
            and view.unfinished not in collections
        ):
            return True
        return any(uncertainty.membership_is_unknown(view.type, name) for name in collections)


def _is_not_about_the_rows(read: Event) -> bool:
    return read.record.status in (401, 403) or (read.record.status == 404 and not read.request.query)
