"""What each recorded write left behind, as its response or a later read shows it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rea.engine import addressing
from rea.engine.store import Store
from rea.learn import shapes
from rea.learn.state.history import History, Sighting, collection_in, plain
from rea.learn.state.sources import Sources
from rea.learn.timeline import Event, Timeline, precedes
from rea.model.plans import Effect, WritePlan
from rea.model.state import Entity, Key
from rea.values import exact, paths, pointers, words
from rea.values.exact import Json, JsonObject


@dataclass(eq=False)
class Write:
    """A successful recorded write, and one entity or document that it is aimed at."""

    event: Event
    effect: Effect
    key: Key | None  # None when the recording does not tell which
    answered_at: str | None = None  # where the response carries the entity
    id_at: str | None = None  # or where it names the id alone
    after: JsonObject | None = None
    views_after: dict[str, JsonObject] = field(default_factory=dict)
    learned_from: Event | None = None  # the read that showed `after`
    before: Entity | None = None
    doubtful: bool = False  # an unmodelled write may have changed `before`
    renames: bool = False  # it is one half of a change of identity
    store: Store | None = None  # as it was before; kept for a tool's first calls

    @property
    def answered(self) -> JsonObject | None:
        return None if self.answered_at is None else pointers.get(self.event.json, self.answered_at)


class Observer:
    def __init__(self, sources: Sources, history: History, timeline: Timeline) -> None:
        self._sources, self._history, self._timeline = sources, history, timeline
        self._known_fields = {
            type: {name for sighting in seen for name in sighting.fields or ()}
            for type, seen in history.of_type.items()
        }
        self._claimed: set[Key] = set()

    def identify(self, aim: WritePlan, event: Event) -> Write:
        """Which entity the write is aimed at, and what its own response says of it."""
        assert aim.address
        id_field = self._sources.types[aim.type].id_field
        if aim.effect == "create" and aim.address.source == "none":
            return self._created(aim.type, id_field, event)
        name = addressing.asked(aim.address, event.request)[0]
        write = self.named(aim, event, name)
        if aim.address.source == "path" and write.key and not self._history.of(write.key):
            # As in serving, an id that names nothing once decoded is taken as written.
            call = event.request
            as_written = self.named(aim, event, call.spelled[call.tool.params.index(aim.address.name)])
            if as_written.key and self._history.of(as_written.key):
                return as_written
        return write

    def named(self, aim: WritePlan, event: Event, name: str) -> Write:
        assert aim.address
        write = Write(event, aim.effect, self._history.resolve(aim.address, name, event.request))
        if write.key and (
            found := shapes.locate(event.json, self._sources.types[aim.type].id_field, write.key[2])
        ):
            write.answered_at = found[0]
        return write

    def _created(self, type: str, id_field: str, event: Event) -> Write:
        collection = collection_in(type, event.request)
        write = Write(event, "create", None)
        if found := self._answered_entity(type, id_field, event):
            write.key, write.answered_at = (type, collection, exact.spell(found[1][id_field])), found[0]
        else:
            for at, id in _named_ids(event, id_field):
                key = (type, collection, id)
                is_listed = self._timeline.is_general and _is_one_of_many(event.json, at)
                is_the_one = at.endswith(f"/{id_field}") and not is_listed
                if is_the_one or (self._is_new(key, event) and self._history.of(key)):
                    write.key, write.id_at = key, at
                    break
            else:
                if not _names_an_id(event.json):
                    write.key = self._newly_listed(type, collection, event)
        if write.key:
            self._claimed.add(plain(write.key))
        return write

    def _answered_entity(self, type: str, id_field: str, event: Event) -> tuple[str, JsonObject] | None:
        """An object that has the identity and little else, such as a message, only names the id."""
        sent = {name for _, found in shapes.places(event.sent) for name in found}
        known = (self._known_fields[type] | sent) - {id_field}
        carrying = [
            (at, found)
            for at, found in shapes.places(event.json)
            if shapes.is_key(found.get(id_field)) and known & found.keys()
        ]
        return max(carrying, key=lambda place: len(known & place[1].keys()), default=None)

    def _is_new(self, key: Key, event: Event) -> bool:
        last = self._history.last_before(key, event)
        return last is None or last.fields is None

    def _newly_listed(self, type: str, collection: str, event: Event) -> Key | None:
        id_field = self._sources.types[type].id_field
        if found := shapes.locate(event.sent, id_field):
            key = (type, collection, exact.spell(found[1][id_field]))
            if next(self._history.after(key, event), None):
                return key
        for read in self._timeline.events[event.index + 1 :]:
            if read.may_have_changed and read.call and read.call.tool is event.request.tool:
                return None
            source = self._sources.by_tool.get(read.call.tool.name) if read.call else None
            if (
                source
                and source.shape == "list"
                and source.type == type
                and read.ok
                and read.start >= event.end
            ):
                wanted = plain((type, collection, ""))[1]
                keys = [s.key for s in self._history.of_read[read.index] if plain(s.key)[1] == wanted]
                new = [key for key in keys if self._is_new(key, event) and plain(key) not in self._claimed]
                if new:
                    return new[0] if len(new) == 1 else None
        return None

    def sightings_after(self, write: Write, until: Event | None) -> Iterator[Sighting]:
        for sighting in self._history.after(write.key, write.event) if write.key else ():
            if until and not precedes(sighting.read, until):
                return
            yield sighting

    def observe(self, write: Write, until: Event | None) -> None:
        """`until` is the next write to the same entity, after which no read shows this one's outcome."""
        write.after = write.answered
        if write.after is None and write.effect != "delete":
            for sighting in self.sightings_after(write, until):
                if sighting.fields is not None and (
                    sighting.source.shape == "item" or write.effect == "create"
                ):
                    write.after, write.learned_from = sighting.fields, sighting.read
                    return


def _is_one_of_many(body: Json, at: str) -> bool:
    around = pointers.get(body, pointers.join(pointers.split(at)[:-2]))
    return type(around) is list and len(around) > 1


def _names_an_id(body: Json) -> bool:
    if type(body) is dict and len(body) == 1:
        ((name, value),) = body.items()
        return type(value) is int or (type(value) is str and words.names_identity(name))
    return type(body) is int


def _named_ids(event: Event, id_field: str) -> Iterator[tuple[str, str]]:
    if shapes.is_key(event.json):
        yield "", str(event.json)
    found = [
        (at, str(value))
        for at, value in pointers.leaves(event.json)
        if shapes.is_key(value) and at.count("/") < 3
    ]
    yield from sorted(found, key=lambda place: not place[0].endswith(f"/{id_field}"))


def next_writes(writes: list[Write], timeline: Timeline) -> Iterator[tuple[Write, Event | None]]:
    """Each write, with the next one that is aimed at its entity or at a path below it."""
    aimed: dict[int, list[Write]] = {}
    for write in writes:
        aimed.setdefault(write.event.index, []).append(write)
    following: dict[tuple[str, ...], Event] = {}
    for event in reversed(timeline.changes):
        places = []
        for write in aimed.get(event.index, ()):
            if write.key:
                places.append((*map(paths.decode, paths.stems(write.key[1])), write.key[2]))
            yield write, following.get(places[-1]) if write.key else None
        if not places and event.index not in aimed:
            segments = tuple(map(paths.decode, paths.stems(event.record.path)))
            places = [segments[:length] for length in range(1, len(segments) + 1)]
        following |= dict.fromkeys(places, event)
