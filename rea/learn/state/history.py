"""Every sighting of every entity, in time order."""

import bisect
from collections.abc import Iterator
from dataclasses import dataclass

from rea.engine import addressing
from rea.engine.calls import Call
from rea.learn import shapes
from rea.learn.state.sources import Source, Sources
from rea.learn.timeline import Event, Timeline
from rea.model.state import Key
from rea.model.views import Address
from rea.values import exact, paths, pointers
from rea.values.exact import JsonObject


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


def collection_in(type: str, call: Call) -> str:
    return paths.fill(type, call.spelled)


class History:
    def __init__(self, sources: Sources, timeline: Timeline) -> None:
        self._sources = sources
        self._named: dict[tuple[str, str, str], dict[Key, JsonObject]] = {}  # by type, field and value
        self._name_fields = {
            type: {found.id_field} | {k for s in sources.of_type(type) if s.address for k in s.address.keys}
            for type, found in sources.types.items()
        }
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
        return self._of_entity.get(plain(key), [])

    def after(self, key: Key, event: Event) -> Iterator[Sighting]:
        """Sightings by reads that began once the event was over."""
        found = self.of(key)
        first = bisect.bisect_right(found, event.index, key=lambda sighting: sighting.read.index)
        return (found[i] for i in range(first, len(found)) if found[i].read.start >= event.end)

    def last_before(self, key: Key, event: Event) -> Sighting | None:
        found = self.of(key)
        position = bisect.bisect_left(found, event.index, key=lambda sighting: sighting.read.index)
        return found[position - 1] if position else None

    def index_by(self, type: str, name: str) -> None:
        """From now on `resolve` also finds the type's entities by this field."""
        for sighting in self.of_type[type]:
            if sighting.fields and name in sighting.fields:
                place = type, name, exact.spell(sighting.fields[name])
                self._named.setdefault(place, {})[sighting.key] = sighting.fields

    def resolve(self, address: Address, name: str, call: Call) -> Key | None:
        """The entity that a call names, at whatever time; None if not even its collection is known."""
        count = len(paths.parameters(address.type))
        shared = count if address.in_collection else address.within
        for field in (self._sources.types[address.type].id_field, *address.keys):
            if address.in_collection and not address.keys:
                break
            for key, fields in self._named.get((address.type, field, name), {}).items():
                is_near = call.closeness((paths.match(address.type, key[1]) or [])[:shared]) is not None
                if is_near and (field not in address.keys or addressing.fits_path(address, fields, call)):
                    return key
        return (address.type, collection_in(address.type, call), name) if shared == count else None

    def _sightings(self, source: Source, read: Event) -> Iterator[Sighting]:
        address = source.address
        assert address
        if source.shape == "list":
            for item in (source.items_in(read) or []) if read.ok else []:
                yield from self._seen(source, read, item)
        elif read.shows_absence:
            for name in addressing.asked(address, read.request):
                if key := self.resolve(address, name, read.request):
                    yield Sighting(read, source, key, None)
        elif read.ok and read not in source.projected:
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
            key = self.resolve(source.address, str(id), read.request)
        if restyled := source.restyled_by(read):
            fields = {name: value for name, value in fields.items() if name not in restyled}
        if key:
            for name in self._name_fields[source.type] & fields.keys():
                self._named.setdefault((source.type, name, exact.spell(fields[name])), {})[key] = fields
            yield Sighting(read, source, key, fields)
