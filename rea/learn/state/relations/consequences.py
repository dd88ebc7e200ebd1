"""What later reads showed at the other end of a link, once one end was written."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rea.engine.links import names, weight
from rea.learn.hints.fields import COUNTER_WORDS, LOOKUP_NOUNS
from rea.learn.observations.observer import Write
from rea.learn.recordings import segments, shapes
from rea.learn.resources.history import History, Sighting
from rea.learn.resources.nouns import noun_of
from rea.learn.state.relations.aggregates import Aggregates
from rea.learn.state.relations.references import elements_of
from rea.model.state import Counter, Entity, Key, Link
from rea.values import clocks, exact, words
from rea.values.clocks import ClockFormat
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

_MOST_WRITES = 40


class Consequences:
    def __init__(self, aggregates: Aggregates, history: History, writes: Sequence[Write]) -> None:
        self._aggregates, self._history, self._writes = aggregates, history, writes

    def _writes_to(self, type: str) -> list[Write]:
        return [write for write in self._writes if write.key and write.key[0] == type]

    def _around(self, key: Key, write: Write) -> tuple[JsonObject, JsonObject]:
        """The entity as the reads next to the write showed it; nothing if another write came between."""
        before, after = (
            self._history.last_before(key, write.event),
            next(self._history.after(key, write.event), None),
        )
        if before is None or after is None:
            return {}, {}
        between = (w for w in self._writes if before.read.index < w.event.index < after.read.index)
        return (before.fields or {}, after.fields or {}) if list(between) == [write] else ({}, {})

    def stands_still(self, link: Link, counter: Counter) -> bool:
        """Whether the number was seen to stay as it was when a holder was created, and never to move."""
        stayed = []
        for write in self._writes_to(link.holder)[:_MOST_WRITES]:
            assert write.key
            holder = Entity(*write.key, write.after or {})
            if write.effect == "create" and weight(counter, holder):
                pairs = (self._around(target.key, write) for target in self._aggregates.targets(link, holder))
                stayed += [
                    exact.same(before[counter.field], after[counter.field])
                    for before, after in pairs
                    if counter.field in before and counter.field in after
                ]
        return bool(stayed) and all(stayed)

    def following(self, link: Link) -> tuple[str, ...]:
        """The copied members, less those that a copy was seen to keep when its original changed."""
        kept: set[str] = set()
        for write in self._writes_to(link.target)[:_MOST_WRITES] if link.copied else ():
            assert write.key
            last = self._history.last_before(write.key, write.event)
            old, new = (last.fields if last else None) or {}, write.after or {}
            changed = [n for n in link.copied if n in old and n in new and not exact.same(old[n], new[n])]
            for seen in self._last_seen_holding(link, write) if changed else ():
                copies = elements_of(self._around(seen.key, write)[1].get(link.field))
                for copy in (c for c in copies if type(c) is dict and c.get(link.member) == old[link.key]):
                    kept.update(
                        name for name in changed if name in copy and exact.same(copy[name], old[name])
                    )
        return tuple(name for name in link.copied if name not in kept)

    def following_labels(self, link: Link, labels: dict[str, str]) -> dict[str, str]:
        """Less the holder's own: those that a write sends, or that stayed when the target changed."""
        if not labels:
            return {}
        own_writes = self._writes_to(link.holder)[:_MOST_WRITES]
        kept = {name for write in own_writes for name in shapes.member_names(write.event.sent)}
        for write in self._writes_to(link.target)[:_MOST_WRITES]:
            new = write.after or {}
            for seen in self._last_seen_holding(link, write):
                later = self._around(seen.key, write)[1]
                shown = (name for name, theirs in labels.items() if name in later and theirs in new)
                kept.update(name for name in shown if later[name] != new[labels[name]])
        return {name: theirs for name, theirs in labels.items() if name not in kept}

    def with_fate(self, link: Link) -> Link:
        """The link, saying what becomes of a deleted target's holders: as was seen, or as is usual."""
        if link.many or link.mirrors or not link.field:
            return link
        deleted = {(w.event.recording, w.key) for w in self._writes if w.effect == "delete"}
        deletes = [write for write in self._writes_to(link.target) if write.effect == "delete"]
        left = [
            (seen, write)
            for write in deletes[:_MOST_WRITES]
            for seen in self._last_seen_holding(link, write)
            if (write.event.recording, seen.key) not in deleted
        ]
        fates = {self._is_gone(seen, write) for seen, write in left}
        if False in fates:
            later = (next(self._history.after(seen.key, write.event), None) for seen, write in left)
            values = [one.fields.get(link.field, ABSENT) for one in later if one and one.fields]
            return replace(link, orphans="nulled" if all(value is None for value in values) else "kept")
        rows = [seen.fields for seen in self._history.of_type[link.holder] if seen.fields]
        values = [row[link.field] for row in rows if link.field in row]
        if True in fates:
            return replace(link, cascades=True)
        if all(values) and _may_own(link, values):
            return replace(link, orphans="deleted")
        return replace(link, orphans="nulled" if None in values else "unknown")

    def _last_seen_holding(self, link: Link, write: Write) -> Iterator[Sighting]:
        """The holders that named the written entity before the write."""
        assert write.key
        target = self._history.last_before(write.key, write.event)
        name = (target.fields or {}).get(link.key) if target else None
        for key in dict.fromkeys(sighting.key for sighting in self._history.of_type[link.holder]):
            seen = self._history.last_before(key, write.event)
            if seen and name in names(link, Entity(*key, seen.fields or {})):
                yield seen

    def _is_gone(self, seen: Sighting, write: Write) -> bool | None:
        """None if no later read would have shown the entity."""
        if later := next(self._history.after(seen.key, write.event), None):
            return later.fields is None
        earlier = self._history.beside(seen.key, write.event)
        repeats = (read for s in earlier for read in s.source.reads if read.line == s.read.line)
        return any(read.index > write.event.index for read in repeats) or None

    def touches(self, link: Link) -> dict[str, ClockFormat]:
        """The target's clocks that were later seen holding the time of a holder's write."""
        found: dict[str, ClockFormat] = {}
        written = {(write.event.recording, write.key) for write in self._writes}
        for write in self._writes_to(link.holder)[:_MOST_WRITES]:
            assert write.key
            holder = Entity(*write.key, write.after or {})
            copies = elements_of(holder.fields.get(link.field)) if link.member else []
            for target in (
                t
                for t in self._aggregates.targets(link, holder)
                if (write.event.recording, t.key) not in written
            ):
                later = next(self._history.after(target.key, write.event), None)
                name = target.fields.get(link.key)
                own = (copy for copy in copies if type(copy) is dict and copy.get(link.member) == name)
                for seen in [later.fields if later else None, *own]:
                    found |= _clocks_set_by(write, target.fields, seen) if type(seen) is dict else {}
        return found


def _may_own(link: Link, values: Sequence[Json]) -> bool:
    """Whether the target looks like its holders' parent, and not like their label or their author."""
    said, noun = words.nouns(link.field), words.nouns(noun_of(link.target))
    is_plain = said <= noun and words.words(link.field)[-1] not in COUNTER_WORDS
    is_sure = is_plain or all(segments.form(str(value)) == "opaque" for value in values)
    return is_sure and link.holder != link.target and LOOKUP_NOUNS.isdisjoint(said | noun)


def _clocks_set_by(write: Write, before: JsonObject, after: JsonObject) -> dict[str, ClockFormat]:
    moved = (
        name for name in sorted(after.keys() & before.keys()) if not exact.same(after[name], before[name])
    )
    readings = ((name, clocks.read(after[name])) for name in moved)
    return {name: found.format for name, found in readings if found and _is_during(found.instant, write)}


def _is_during(instant: int, write: Write) -> bool:
    started = write.event.record.started_ns
    lag = clocks.SECOND if write.event.record.status == 202 else 0  # accepted, and done a moment later
    return (
        started is not None and started // clocks.SECOND * clocks.SECOND <= instant <= write.event.end + lag
    )
