"""What each recorded write left behind, as its response or a later read shows it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from rea.engine import addressing
from rea.engine.store import Store
from rea.learn.recordings import shapes
from rea.learn.recordings.timeline import Event, Timeline, precedes
from rea.learn.resources.history import History, Sighting, collection_in, path_of, plain
from rea.learn.resources.nouns import noun_of
from rea.learn.resources.sources import Sources
from rea.model.plans import Effect, WritePlan
from rea.model.state import Entity, Key
from rea.values import exact, paths, pointers, words
from rea.values.exact import Json, JsonObject


@dataclass(frozen=True, eq=False)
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
    was_read: bool = False  # whether any read had a part in `after`, or only the response
    before: Entity | None = None
    doubtful: bool = False  # an unmodelled write may have changed `before`
    renamed_from: Key | None = None  # the entity's key before the write, if that was another
    follows: bool = False  # the call was not aimed at it: it came to this key with its renamed parent
    store: Store | None = None  # as it was before; kept for a tool's first calls

    @property
    def answered(self) -> JsonObject | None:
        return None if self.answered_at is None else pointers.get(self.event.json, self.answered_at)


class Observer:
    def __init__(
        self, sources: Sources, history: History, timeline: Timeline, *, trusts_listed_ids: bool = False
    ) -> None:
        """With `trusts_listed_ids`, a create's answer names the new id even in a list of many."""
        self._sources, self._history, self._timeline = sources, history, timeline
        self._trusts_listed_ids = trusts_listed_ids
        self._known_fields = {
            type: {name for sighting in seen for name in sighting.fields or ()}
            for type, seen in history.of_type.items()
        }
        self._claimed: set[tuple[int, Key]] = set()  # by recording

    def identify(self, aim: WritePlan, event: Event) -> Write:
        """Which entity the write is aimed at, and what its own response says of it."""
        assert aim.address
        id_field = self._sources.types[aim.type].id_field
        if aim.effect == "create" and aim.address.source == "none":
            return self._created(aim.type, id_field, event)
        name = addressing.asked(aim.address, event.request)[0]
        write = self.named(aim, event, name)
        if aim.address.source == "path" and write.key and not self._history.beside(write.key, event):
            # As in serving, an id that names nothing once decoded is taken as written.
            call = event.request
            as_written = self.named(aim, event, call.spelled[call.tool.params.index(aim.address.name)])
            if as_written.key and self._history.beside(as_written.key, event):
                return as_written
        return write

    def named(self, aim: WritePlan, event: Event, name: str) -> Write:
        assert aim.address
        key = self._history.resolve(aim.address, name, event)
        is_told = key and not _answers_with_its_parent(aim.type, event)
        found = (
            shapes.locate(event.json, self._sources.types[aim.type].id_field, key[2])
            if key and is_told
            else None
        )
        return Write(event, aim.effect, key, found[0] if found else None)

    def _created(self, type: str, id_field: str, event: Event) -> Write:
        write = self._new_entity(type, id_field, event)
        if write.key:
            self._claimed.add((event.recording, plain(write.key)))
        return write

    def _new_entity(self, type: str, id_field: str, event: Event) -> Write:
        collection = collection_in(type, event.request)
        if _answers_with_its_parent(type, event):
            return Write(event, "create", self._newly_listed(type, collection, event))
        if found := self._answered_entity(type, id_field, event):
            return Write(event, "create", (type, collection, exact.spell(found[1][id_field])), found[0])
        for at, id in _named_ids(event, id_field):
            key = (type, collection, id)
            is_listed = not self._trusts_listed_ids and _is_one_of_many(event.json, at)
            is_the_one = at.endswith(f"/{id_field}") and not is_listed
            if is_the_one or (self._is_new(key, event) and self._history.beside(key, event)):
                return Write(event, "create", key, id_at=at)
        listed = None if _names_an_id(event.json) else self._newly_listed(type, collection, event)
        return Write(event, "create", listed)

    def _answered_entity(self, type: str, id_field: str, event: Event) -> tuple[str, JsonObject] | None:
        """An object that has the identity and little else, such as a message, only names the id."""
        sent = shapes.member_names(event.sent)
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
        for read in self._timeline.after(event):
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
                new = [
                    key
                    for key in keys
                    if self._is_new(key, event) and (event.recording, plain(key)) not in self._claimed
                ]
                if new:
                    return new[0] if len(new) == 1 else None
        return None

    def sightings_after(self, write: Write, until: Event | None) -> Iterator[Sighting]:
        for sighting in self._history.after(write.key, write.event) if write.key else ():
            if until and not precedes(sighting.read, until):
                return
            yield sighting

    def observe(self, write: Write, until: Event | None) -> Write:
        """`until` is the next write to the same entity, after which no read shows this one's outcome."""
        if write.answered is None and write.effect != "delete":
            for sighting in self.sightings_after(write, until):
                is_item = self._sources.by_tool[sighting.tool].shape == "item"
                if sighting.fields is not None and (is_item or write.effect == "create"):
                    return replace(write, after=sighting.fields, learned_from=sighting.read)
        return replace(write, after=write.answered)


def with_unread_targets(aims: Mapping[str, WritePlan], writes: Iterable[Write]) -> Iterator[Write]:
    """A path without a parent may name an entity that no read showed, but an earlier create did."""
    created: dict[tuple[int, str, str], Key] = {}  # by recording, type and id
    for write in writes:
        event, aim = write.event, aims[write.event.request.tool.name]
        if write.key and write.effect == "create":
            created[event.recording, aim.type, write.key[2]] = write.key
        if write.key is None and aim.effect != "create" and aim.address and aim.address.source == "path":
            name = addressing.asked(aim.address, event.request)[0]
            yield replace(write, key=created.get((event.recording, aim.type, name)))
        else:
            yield write


def _answers_with_its_parent(type: str, event: Event) -> bool:
    """As a write to a cart's item may answer with the cart, and all its items."""
    above = event.request.values[: len(paths.parameters(type))][-1:]
    parent = shapes.locate(event.json, "id", above[0]) if above else None
    lists = (name for name, value in parent[1].items() if isinstance(value, list)) if parent else ()
    noun = words.nouns(noun_of(type))
    return any(noun <= words.nouns(name) for name in lists) and bool(noun)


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
    following: dict[tuple[int, tuple[str, ...]], Event] = {}  # by recording and path
    for event in reversed(timeline.changes):
        places = []
        for write in aimed.get(event.index, ()):
            if write.key:
                places.append(path_of(write.key))
            yield write, following.get((event.recording, places[-1])) if write.key else None
        if not places and event.index not in aimed:
            segments = tuple(map(paths.decode, paths.stems(event.record.path)))
            places = [segments[:length] for length in range(1, len(segments) + 1)]
        for old in (write.renamed_from for write in aimed.get(event.index, ()) if write.renamed_from):
            places.append(path_of(old))
        following |= {(event.recording, place): event for place in places}
