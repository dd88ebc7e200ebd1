"""The state at the start of one recording: all that its reads show of what no write had reached yet."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field

from msgspec.structs import replace

from rea.learn.recordings.timeline import Event, precedes
from rea.learn.resources.history import Sighting, collection_in
from rea.learn.resources.stage import Resources
from rea.learn.resources.usual_fields import without_unusual_values
from rea.learn.state import merging
from rea.learn.state.completeness import asked_for_all, hidden_by_default, listed_whole
from rea.learn.state.documents import document_of, steady_reads
from rea.learn.state.embedded_copies import known_from_copies
from rea.learn.state.recovery import Recovery
from rea.learn.state.unseen import with_unseen_members
from rea.model.model import Model
from rea.model.state import Document, Entity, EntityType, Key


@dataclass(frozen=True)
class Start:
    entities: dict[Key, Entity] = field(default_factory=dict)
    documents: dict[str, Document] = field(default_factory=dict)  # by path
    listed: tuple[tuple[str, str], ...] = ()  # each type and collection whose members are all known
    # Positions in the timeline: the reads that it is made from, and which therefore check nothing;
    reads: frozenset[int] = frozenset()
    # and the lists that were read before any write to their type.
    early_lists: frozenset[int] = frozenset()
    hidden: frozenset[Key] = frozenset()  # the entities that their plain list leaves out
    unhidden: frozenset[tuple[str, str]] = frozenset()  # as `listed`, where the list was asked for all
    sightings: Mapping[Key, Sequence[Sighting]] = field(default_factory=dict)  # that each is made from

    def lacks(self, keys: Set[Key], hidden: Set[Key]) -> set[Key]:
        """Of keys that it does not hold, those that it would have shown. No plain list shows the `hidden`."""
        listed = set(self.listed)
        return {
            key
            for key in keys
            if key[:2] in listed and (key not in hidden or key[:2] in self.unhidden or key in self.sightings)
        }

    def installed_in(self, model: Model) -> Model:
        entities, documents = tuple(self.entities.values()), tuple(self.documents.values())
        return replace(model, entities=entities, documents=documents, listed=self.listed)


def own_start(
    resources: Resources, types: Sequence[EntityType], statistics: dict[str, set[str]], recovery: Recovery
) -> Start:
    """From the reads of the recovery's recording alone."""
    recording, sources = recovery.recording, resources.sources
    early = _reads_before_any_change(resources, recording)
    entities: dict[Key, Entity] = {}
    sightings: dict[Key, list[Sighting]] = {}
    listed, unhidden, early_lists, hidden = [], [], [], set[Key]()
    for entity_type in types:
        type = entity_type.collection_template
        shown = _sightings(resources, type, early, statistics[type], recovery)
        merged = merging.merge(shown, set(entity_type.volatile_fields))
        marked = with_unseen_members(merged, shown, resources.parts.expected.get(type, ()))
        found = {entity.key: entity for entity in marked}
        for sighting in shown:
            sightings.setdefault(sighting.key, []).append(sighting)
        for source in (source.within({recording}) for source in sources.of_type(type, "list")):
            listed += [(type, collection) for collection in listed_whole(source, resources.history)]
            unhidden += [(type, name) for name in listed_whole(asked_for_all(source), resources.history)]
            hidden |= hidden_by_default(source, resources.history, early)
            early_lists += [read.index for read in source.reads if recovery.spares_type(type, read)]
        read, ids = sources.listed_ids.get(type, (None, []))
        if read and read.index in early:
            # A list of ids shows that its entities exist, and in what order, though nothing else of them.
            keys = [(type, collection_in(type, read.request), id) for id in ids]
            found = {key: Entity(*key, {entity_type.id_field: key[2]}) for key in keys} | found
            listed.append(keys[0][:2])
        entities |= found
    entities |= known_from_copies(entities, resources)
    steady: list[Event] = []
    for source in sources.by_tool.values():
        if source.shape == "document":
            steady += steady_reads(source, recording, resources.timeline) or ()
    documents = map(document_of, merging.latest_of_each_line(steady))
    return Start(
        entities,
        {document.path: document for document in documents},
        tuple(dict.fromkeys(listed)),
        reads=early | {read.index for read in steady},
        early_lists=frozenset(early_lists),
        hidden=frozenset(hidden),
        unhidden=frozenset(unhidden),
        sightings=sightings,
    )


def _reads_before_any_change(resources: Resources, recording: int) -> frozenset[int]:
    setting = (read for source in resources.sources.by_tool.values() for read in source.setting_reads)
    changes = [*filter(None, [resources.timeline.first_change(recording)]), *setting]
    own = [change for change in changes if change.recording == recording]
    reads = (event for event in resources.timeline.of_recording[recording] if not event.is_write)
    return frozenset(read.index for read in reads if all(precedes(read, change) for change in own))


def _sightings(
    resources: Resources, type: str, early: frozenset[int], statistics: set[str], recovery: Recovery
) -> list[Sighting]:
    recording = recovery.recording
    sightings = [seen for seen in resources.history.of_type[type] if seen.read.recording == recording]
    lists = [read for source in resources.sources.of_type(type, "list") for read in source.reads]
    reads = {read for read in (*lists, *(sighting.read for sighting in sightings)) if read.index in early}
    latest = set(merging.latest_of_each_line(sorted(reads, key=lambda read: read.index)))
    first = [sighting for sighting in sightings if sighting.read in latest]
    late = recovery.late_news(sightings, first, early, lists, statistics)
    return without_unusual_values(first + late)
