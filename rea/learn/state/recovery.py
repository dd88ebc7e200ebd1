"""Recovers starting entities from later reads, where no write can have touched them."""

from collections.abc import Sequence, Set

from rea.learn.observations.observer import Write
from rea.learn.recordings import segments
from rea.learn.recordings.timeline import Event, Timeline, precedes
from rea.learn.resources.history import Sighting, path_of, plain
from rea.learn.resources.volatility import view_differences
from rea.model.state import Key
from rea.values import paths

_FEWEST_STATISTICS = 5


class Recovery:
    """When a write of one recording first may have changed each entity."""

    def __init__(self, writes: Sequence[Write], timeline: Timeline, recording: int) -> None:
        self.recording, self._timeline = recording, timeline
        self._writes: dict[Key, list[Write]] = {}
        self._first_of_type: dict[str, Event] = {}
        for write in sorted(writes, key=lambda write: write.event.index):
            if write.key and write.event.recording == recording:
                self._writes.setdefault(plain(write.key), []).append(write)
                self._first_of_type.setdefault(write.key[0], write.event)
        created = (own[0].key for own in self._writes.values() if own[0].effect == "create" and own[0].key)
        self._new_paths = {path_of(key) for key in created}
        aimed = {write.event.index for write in writes if write.key}
        self._blind: dict[tuple[str, ...], Event] = {}  # by root, the first write with no known target
        for event in timeline.changes:
            if event.recording == recording and event.index not in aimed:
                self._blind.setdefault(
                    () if event.record.url_redacted else segments.root(event.record.path), event
                )
        self._clear: dict[int, bool] = {}

    def _is_clear(self, read: Event) -> bool:
        if read.index not in self._clear:
            own = paths.stems(read.record.path)
            bounds = (event for root, event in self._blind.items() if paths.related(root, own))
            self._clear[read.index] = all(precedes(read, bound) for bound in bounds)
        return self._clear[read.index]

    def spares_type(self, type: str, read: Event) -> bool:
        return self._is_clear(read) and (
            type not in self._first_of_type or precedes(read, self._first_of_type[type])
        )

    def _spares(self, sighting: Sighting) -> bool:
        writes = self._writes.get(plain(sighting.key))
        return self._is_clear(sighting.read) and (not writes or precedes(sighting.read, writes[0].event))

    def _written_so_far(self, sighting: Sighting, *, is_known: bool) -> set[str] | None:
        """The fields that writes have reached; None if any may have been.

        Flags and lists reach no further than their own fields: nothing is likely to be derived from those.
        """
        above = path_of(sighting.key)[:-1]
        if any(above[:length] in self._new_paths for length in range(len(above))):
            return None  # It came with its parent, as a new board's columns may.
        if self._spares(sighting):
            return set()
        aimed = self._writes.get(plain(sighting.key), ())
        earlier = [write for write in aimed if not precedes(sighting.read, write.event)]
        are_updates = all(write.effect == "update" and type(write.event.sent) is dict for write in earlier)
        if not (is_known and are_updates and self._is_clear(sighting.read)):
            return None
        sent = [member for write in earlier for member in write.event.sent.items()]
        return {name for name, _ in sent} if all(type(value) in (bool, list) for _, value in sent) else None

    def late_statistics(self, sightings: Sequence[Sighting]) -> set[str]:
        """Members that many entities gain at once with no write aimed at them, as when a collector starts."""
        first: dict[tuple[Key, str], set[str]] = {}
        gained: dict[tuple[Key, str], set[str]] = {}
        for sighting in (seen for seen in sightings if seen.read.recording == self.recording):
            if sighting.fields and not sighting.read.has_arguments and self._spares(sighting):
                place = sighting.key, sighting.tool
                gained[place] = sighting.fields.keys() - first.setdefault(place, set(sighting.fields))
        many = [names for names in gained.values() if len(names) >= _FEWEST_STATISTICS]
        return set().union(*many) if len(many) > 1 else set()

    def late_news(
        self,
        sightings: Sequence[Sighting],
        early: Sequence[Sighting],
        early_reads: Set[int],
        lists: Sequence[Event],
        ignored: set[str],
    ) -> list[Sighting]:
        """Each tool's first sighting of an entity, less what an earlier read showed or a write reached."""
        known: dict[Key, set[str]] = {}
        for sighting in early:
            known.setdefault(sighting.key, set()).update(sighting.fields or ())
        shown = {(sighting.key, sighting.tool) for sighting in early}
        by_view = view_differences(sightings, self._timeline)
        first_of_line = {read.line: read for read in sorted(lists, key=lambda read: -read.index)}
        news = []
        for sighting in sightings:
            key, read = sighting.key, sighting.read
            if (key, sighting.tool) in shown or read.index in early_reads:
                continue
            shown.add((key, sighting.tool))
            sent = self._written_so_far(sighting, is_known=bool(known.get(key)))
            # An entity that a repeated list newly shows was not there at first.
            appeared = key not in known and first_of_line.get(read.line, read) is not read
            if sighting.fields is None or appeared or known.get(key) == set():
                known.setdefault(key, set())
            elif sent is not None:
                held = known.setdefault(key, set())
                left_out = (held - by_view) | sent | ignored
                held.update(sighting.fields)
                fields = {name: value for name, value in sighting.fields.items() if name not in left_out}
                news.append(Sighting(read, sighting.source, key, fields))
            elif known.get(key) and sighting.source.shape == "list":
                news.append(Sighting(read, sighting.source, key, {}))  # It still shows the entity's place.
        return news
