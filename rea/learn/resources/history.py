"""Every sighting of every entity, in time order."""

import bisect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rea.engine import addressing
from rea.engine.calls import Call
from rea.learn.recordings import shapes
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.sources import Source, Sources
from rea.model.state import Key
from rea.model.views import Address
from rea.values import exact, paths, pointers
from rea.values.exact import JsonObject

_ANY_START = -1  # in place of a recording's number


@dataclass(frozen=True, slots=True)
class Sighting:
    read: Event
    source: Source
    key: Key
    fields: JsonObject | None  # None when the read shows that there is no such entity

    @property
    def tool(self) -> str:
        return self.source.tool.name


def plain(key: Key) -> Key:
    """The key, whichever way its collection is spelled."""
    return (
        key
        if "%" not in key[1]
        else (key[0], paths.join([paths.decode(s) for s in paths.split(key[1])]), key[2])
    )


def path_of(key: Key) -> tuple[str, ...]:
    """The segments that lead to the entity, with its id last."""
    return (*map(paths.decode, paths.stems(key[1])), key[2])


def collection_in(type: str, call: Call) -> str:
    return paths.fill(type, call.spelled)


def _creates(sources: Sources, timeline: Timeline) -> dict[tuple[int, str, str], list[tuple[int, Key]]]:
    """By recording, type and id: when a `POST` to a nested collection answered with it, and its key."""
    nested = {paths.outline(type): type for type in sources.types if paths.parameters(type)}
    found: dict[tuple[int, str, str], list[tuple[int, Key]]] = {}
    for event in timeline.changes:
        type = nested.get(paths.outline(event.call.tool.path_template)) if event.call else None
        if type and event.ok and event.record.method == "POST":
            id_field = sources.types[type].id_field
            if answered := shapes.locate(event.json, id_field):
                key = type, collection_in(type, event.request), str(answered[1][id_field])
                found.setdefault((event.recording, type, key[2]), []).append((event.index, key))
    return found


class History:
    def __init__(self, sources: Sources, timeline: Timeline) -> None:
        self._sources, self._timeline = sources, timeline
        self._named: dict[
            tuple[int, str, str, str], dict[Key, JsonObject]
        ] = {}  # by recording, type, field, value
        self._name_fields = {
            type: {found.id_field} | {k for s in sources.of_type(type) if s.address for k in s.address.keys}
            for type, found in sources.types.items()
        }
        self._created = _creates(sources, timeline)
        self.of_read: dict[int, list[Sighting]] = {}
        self._of_entity: dict[Key, list[Sighting]] = {}
        shown = [source for source in sources.by_tool.values() if source.shape in ("item", "list")]
        # Sources whose path names the collection go first: the others find the entities that these place.
        for source in sorted(
            shown, key=lambda s: not (s.address and s.address.in_collection and s.shape == "list")
        ):
            for read in timeline.of_tool[source.tool.name]:
                self.of_read[read.index] = list(self._sightings(source, read))
        self.of_type: dict[str, list[Sighting]] = {type: [] for type in sources.types}
        for index in sorted(self.of_read):
            for sighting in self.of_read[index]:
                self._of_entity.setdefault(plain(sighting.key), []).append(sighting)
                self.of_type[sighting.key[0]].append(sighting)

    def of(self, key: Key) -> list[Sighting]:
        """In every recording. An id recurs after a reset, so these need not all show one entity."""
        return self._of_entity.get(plain(key), [])

    def beside(self, key: Key, event: Event) -> list[Sighting]:
        """In the event's recording."""
        found = self.of(key)
        if len(self._timeline.of_recording) == 1:
            return found
        return [sighting for sighting in found if sighting.read.recording == event.recording]

    def after(self, key: Key, event: Event) -> Iterator[Sighting]:
        """Sightings by reads that began once the event was over."""
        found = self.beside(key, event)
        first = bisect.bisect_right(found, event.index, key=lambda sighting: sighting.read.index)
        return (found[i] for i in range(first, len(found)) if found[i].read.start >= event.end)

    def last_before(self, key: Key, event: Event) -> Sighting | None:
        found = self.beside(key, event)
        position = bisect.bisect_left(found, event.index, key=lambda sighting: sighting.read.index)
        return found[position - 1] if position else None

    def resolve(self, address: Address, name: str, event: Event) -> Key | None:
        """The entity that a call names, at whatever time; None if not even its collection is known."""
        call, count = event.request, len(paths.parameters(address.type))
        shared = count if address.in_collection else address.within

        def is_near(key: Key) -> bool:
            return call.closeness((paths.match(address.type, key[1]) or [])[:shared]) is not None

        if not address.in_collection:
            # The id of a deleted entity may be given again, under another parent.
            made = self._created.get((event.recording, address.type, name), ())
            earlier = reversed(range(bisect.bisect_left(made, (event.index,))))
            if latest := next(filter(is_near, (made[at][1] for at in earlier)), None):
                return latest
        if address.keys or not address.in_collection:
            for field in (self._sources.types[address.type].id_field, *address.keys):
                for key, fields in self._entities_named(address.type, field, name, event.recording).items():
                    fits = field not in address.keys or addressing.fits_path(address, fields, call)
                    if is_near(key) and fits:
                        return key
        return (address.type, collection_in(address.type, call), name) if shared == count else None

    def _entities_named(self, type: str, field: str, name: str, recording: int) -> dict[Key, JsonObject]:
        """In the recording; or else at the start of another, which may have had the same data."""
        if field not in self._name_fields[type]:
            self._name_fields[type].add(field)
            for sighting in self.of_type[type]:
                self._index(sighting, [field])
        own = self._named.get((recording, type, field, name))
        return own or self._named.get((_ANY_START, type, field, name), {})

    def _index(self, sighting: Sighting, names: Iterable[str]) -> None:
        fields, read = sighting.fields or {}, sighting.read
        is_shared = len(self._timeline.of_recording) > 1 and self._timeline.is_initial(read)
        for name in fields.keys() & names:
            for recording in (read.recording, _ANY_START) if is_shared else (read.recording,):
                place = recording, sighting.key[0], name, exact.spell(fields[name])
                self._named.setdefault(place, {})[sighting.key] = fields

    def _sightings(self, source: Source, read: Event) -> Iterator[Sighting]:
        address = source.address
        assert address
        if source.shape == "list":
            for item in (source.items_in(read) or []) if read.ok else []:
                yield from self._seen(source, read, item)
        elif read.shows_absence:
            for name in addressing.asked(address, read.request):
                if key := self.resolve(address, name, read):
                    yield Sighting(read, source, key, None)
        elif read.ok and (read not in source.projected or read in source.partial):
            found = pointers.get(read.json, source.pointer)
            if type(found) is dict:
                outer = ((at, pointers.get(read.json, at)) for at in source.outer)
                added = {at: value for at, value in outer if value is not pointers.ABSENT}
                if source.id_from_path:
                    added[self._sources.types[source.type].id_field] = read.request.values[-1]
                found = found | added if added else found
                yield from self._seen(source, read, found)

    def _seen(self, source: Source, read: Event, fields: JsonObject) -> Iterator[Sighting]:
        assert source.address
        id = fields.get(self._sources.types[source.type].id_field)
        if not shapes.is_key(id):
            return
        if source.address.in_collection:
            key: Key | None = source.type, collection_in(source.type, read.request), str(id)
        else:
            key = self.resolve(source.address, str(id), read)
        if restyled := source.restyled_by(read):
            fields = {name: value for name, value in fields.items() if name not in restyled}
        if key:
            sighting = Sighting(read, source, key, fields)
            self._index(sighting, self._name_fields[source.type])
            yield sighting
