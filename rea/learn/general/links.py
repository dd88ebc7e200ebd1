"""How types are tied: references and embedded copies, inverse lists, counters, and parents' clocks."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache

from msgspec.structs import replace

from rea.engine.draft import Draft
from rea.engine.links import names, weight
from rea.engine.state_document import learned
from rea.engine.store import Store
from rea.learn import shapes
from rea.learn.manifest import segments
from rea.learn.plans.observations import Write
from rea.learn.state.history import History, Sighting
from rea.model.model import Model
from rea.model.state import Counter, Entity, Link
from rea.values import clocks, exact, paths, pointers, words
from rea.values.clocks import ClockFormat
from rea.values.exact import Json, JsonObject

_MOST_ROWS = 300
_MOST_WRITES = 40
_COUNTING_WORDS = frozenset({"count", "total", "num", "number", "size"})


def noun_of(type: str) -> str:
    return next((segment for segment in reversed(paths.outline(type)) if segment != "{}"), "")


@lru_cache(maxsize=8192)
def names_type(name: str, type: str) -> bool:
    """Whether a member's name says that it refers to the type: `post`, `parent_post_id`, `tags`."""
    said = [word for word in words.words(name) if words.nouns(word)]
    return bool(said) and words.singular(said[-1]) in {
        words.singular(w) for w in words.words(noun_of(type))[-1:]
    }


class _Linker:
    def __init__(self, model: Model, history: History, writes: Sequence[Write]) -> None:
        self._model, self._history, self._writes = model, history, writes
        self._draft = Draft(model, Store(learned(model)), None)
        self.initial = {type: list(self._draft.store.entities(type)) for type in model.type}
        # Each entity as it was first seen, created ones too.
        self._ever: dict[str, list[JsonObject]] = {}
        for type, seen in history.of_type.items():
            first = {sighting.key: sighting.fields for sighting in reversed(seen) if sighting.fields}
            self._ever[type] = [*(e.fields for e in self.initial.get(type, ())), *first.values()]

    def references(self, holder: str) -> Iterator[Link]:
        rows = self._ever[holder][:_MOST_ROWS]
        for field in dict.fromkeys(
            name for row in rows for name in row if name != self._model.type[holder].id_field
        ):
            values = [row[field] for row in rows if row.get(field) not in (None, [], "", 0)]
            elements = [e for value in values for e in _elements(value)]
            many = any(type(value) is list for value in values)
            candidates = (
                self._reference(holder, field, elements, target, many) for target in self._model.type
            )
            found = [link for link in candidates if link] if elements else []
            if found:
                yield max(found, key=lambda link: (len(link.copied), words.akin(field, noun_of(link.target))))

    def _reference(
        self, holder: str, field: str, elements: list[Json], target: str, many: bool
    ) -> Link | None:
        id_field, rows = self._model.type[target].id_field, self._ever[target]
        is_count = not many and words.singular(field) != field
        akin = (names_type(field, target) and not is_count) or (
            target == holder and "parent" in words.words(field)
        )
        for key in dict.fromkeys([id_field, "id", "name"]):
            by_key = {row[key]: row for row in reversed(rows) if shapes.is_key(row.get(key))}
            if all(shapes.is_key(element) for element in elements):
                opaque = all(segments.form(str(element)) == "opaque" for element in elements)
                if (akin or (opaque and target != holder)) and all(element in by_key for element in elements):
                    return Link(holder, target, key, field, many)
            elif all(type(e) is dict and shapes.is_key(e.get(key)) and e[key] in by_key for e in elements):
                copied = _copied_members(elements, by_key, key, is_named=akin)
                if copied is not None:
                    return Link(holder, target, key, field, many, key, copied)
        return None

    def parent(self, holder: str) -> Iterator[Link]:
        outline = paths.outline(holder)
        above = [
            t for t in self._model.type if outline[: len(paths.outline(t)) + 1] == (*paths.outline(t), "{}")
        ]
        for target in sorted(above, key=len)[-1:]:
            yield Link(holder, target, self._model.type[target].id_field, cascades=True)
        for view in self._model.views if not above else ():
            own = paths.outline(self._model.tool[view.tool].path_template)
            if view.shape == "item" and own[-1:] == ("{}",) and outline[: len(own)] == own:
                yield Link(
                    holder, view.type, self._model.type[view.type].id_field, cascades=True, depth=len(own) - 1
                )
                return

    def holders_of(self, link: Link) -> dict[tuple[str, str, str], list[Entity]]:
        """For each target whose holders are all known, those holders."""
        found: dict[tuple[str, str, str], list[Entity]] = {}
        if link.field:
            found = {target.key: [] for target in self.initial[link.target]}
        for type, collection in self._model.listed if not link.field else ():
            if type == link.holder:
                found |= {target.key: [] for target in self._targets(link, Entity(type, collection, "", {}))}
        for holder in self.initial[link.holder]:
            for target in self._targets(link, holder):
                found.get(target.key, []).append(holder)
        return found

    def _targets(self, link: Link, holder: Entity) -> list[Entity]:
        found = (
            self._draft.find(link.target, link.key, n, holder.type, holder.collection)
            for n in names(link, holder)
        )
        return [target for target in found if target]

    def counters(self, link: Link) -> tuple[Counter, ...]:
        holders = self.holders_of(link)
        targets = [target for target in self.initial[link.target] if target.key in holders]
        rows = [entity.fields for entity in self.initial[link.holder]]
        found = []
        for field in dict.fromkeys(
            n for t in targets for n, v in t.fields.items() if type(v) in (int, float) and v
        ):
            having = [target for target in targets if type(target.fields.get(field)) in (int, float)]
            for counter in _counter_candidates(field, noun_of(link.holder), rows):
                totals = (sum(weight(counter, holder) for holder in holders[t.key]) for t in having)
                if all(
                    total == Decimal(repr(t.fields[field])) for total, t in zip(totals, having, strict=True)
                ):
                    found.append(counter)
                    break
        return tuple(found)

    def inverse(self, link: Link, links: Sequence[Link]) -> str:
        holders, id_field = self.holders_of(link), self._model.type[link.holder].id_field
        for other in links:
            mirrors = (other.holder, other.target) == (link.target, link.holder) and other.field != link.field
            if mirrors and other.many and not other.member and other.key == id_field and link.field:
                listed = (
                    (set(map(exact.spell, names(other, t))), t)
                    for t in self.initial[link.target]
                    if other.field in t.fields
                )
                if all(ids == {holder.id for holder in holders[t.key]} for ids, t in listed):
                    return other.field
        return ""

    def cascades(self, link: Link) -> bool:
        """Whether the holders were seen to go with a deleted target, and none to outlive one."""
        fates = []
        for write in self._writes if link.field and not link.many else ():
            if write.effect == "delete" and write.key and write.key[0] == link.target:
                fates += [self._is_gone(seen, write) for seen in self._last_seen_holding(link, write)]
        return True in fates and False not in fates

    def _last_seen_holding(self, link: Link, write: Write) -> Iterator[Sighting]:
        assert write.key
        target = self._history.last_before(write.key, write.event)
        name = (target.fields or {}).get(link.key) if target else None
        written = {other.key for other in self._writes if other.effect == "delete"}
        for key in dict.fromkeys(sighting.key for sighting in self._history.of_type[link.holder]):
            seen = self._history.last_before(key, write.event)
            if seen and key not in written and name in names(link, Entity(*key, seen.fields or {})):
                yield seen

    def _is_gone(self, seen: Sighting, write: Write) -> bool | None:
        """None if no later read would have shown the entity."""
        if later := next(self._history.after(seen.key, write.event), None):
            return later.fields is None
        earlier = self._history.of(seen.key)
        repeats = (read for s in earlier for read in s.source.reads if read.line == s.read.line)
        return any(read.index > write.event.index for read in repeats) or None

    def touches(self, link: Link) -> dict[str, ClockFormat]:
        """The target's clocks that were later seen holding the time of a holder's write."""
        found: dict[str, ClockFormat] = {}
        written = {write.key for write in self._writes}
        for write in [w for w in self._writes if w.key and w.key[0] == link.holder][:_MOST_WRITES]:
            assert write.key
            holder = Entity(*write.key, write.after or {})
            copies = _elements(holder.fields.get(link.field)) if link.member else []
            for target in (t for t in self._targets(link, holder) if t.key not in written):
                later = next(self._history.after(target.key, write.event), None)
                for seen in [later.fields if later else None, *copies]:
                    found |= _clocks_set_by(write, target.fields, seen) if type(seen) is dict else {}
        return found


def _elements(value: Json) -> list[Json]:
    return value if type(value) is list else [value]


def _clocks_set_by(write: Write, before: JsonObject, after: JsonObject) -> dict[str, ClockFormat]:
    moved = (
        name for name in sorted(after.keys() & before.keys()) if not exact.same(after[name], before[name])
    )
    readings = ((name, clocks.read(after[name])) for name in moved)
    return {name: found.format for name, found in readings if found and _is_during(found.instant, write)}


def _is_during(instant: int, write: Write) -> bool:
    started = write.event.record.started_ns
    return started is not None and started // clocks.SECOND * clocks.SECOND <= instant <= write.event.end


def _copied_members(
    copies: Sequence[JsonObject], originals: dict[Json, JsonObject], key: str, *, is_named: bool
) -> tuple[str, ...] | None:
    """The members that embedded objects have from the entities that they name; None if they are no copies."""
    pairs = [(copy, originals[name]) for name, copy in {c[key]: c for c in reversed(copies)}.items()]
    example, its_original = pairs[0]
    shared = [name for name in example if name != key and any(name in original for _, original in pairs)]

    def is_copied(name: str) -> bool:
        agreeing = sum(exact.same(copy.get(name), original.get(name)) for copy, original in pairs)
        return agreeing * 2 > len(pairs) or _moves(example[name], its_original.get(name))

    copied = tuple(filter(is_copied, shared))
    has_text = any(type(example[n]) is str and example[n] and not clocks.read(example[n]) for n in copied)
    is_copy = (has_text and len(copied) * 2 > len(shared)) or (is_named and len(copied) == len(shared))
    return copied if is_copy else None


def _moves(copy: Json, original: Json) -> bool:
    """Counts and clocks may have been seen at different times."""
    return type(copy) is type(original) and (type(copy) in (int, float) or clocks.read(copy) is not None)


def _counter_candidates(field: str, noun: str, rows: Sequence[JsonObject]) -> Iterator[Counter]:
    own = set(words.words(field))
    counts = words.akin(field, noun) or (own <= _COUNTING_WORDS and field != "number")
    conditions: dict[tuple[str, bytes], tuple[str, Json]] = {}
    for row in rows[:_MOST_ROWS]:
        for at, value in pointers.leaves({name: v for name, v in row.items() if type(v) is not list}):
            if at.count("/") <= 2 and (type(value) is bool or (type(value) is str and value.isidentifier())):
                conditions.setdefault((at, exact.canonical(value)), (at, value))
    # A condition that the counter's own name mentions, as `open_issues` does, goes first.
    named = [(at, v) for at, v in conditions.values() if own & set(words.words(at if type(v) is bool else v))]
    states = [(at, v) for at, v in conditions.values() if set(words.words(at)) & {"state", "status"}]
    if counts:
        yield from (Counter(field, where=at, equals=value) for at, value in named)
        yield Counter(field)
        yield from (Counter(field, where=at, equals=value) for at, value in states)
    amounts = dict.fromkeys(n for row in rows[:_MOST_ROWS] for n, v in row.items() if type(v) in (int, float))
    yield from (
        Counter(field, sums=name)
        for name in amounts
        if words.akin(field, name) and not words.names_identity(name)
    )


def find_links(model: Model, history: History, writes: Sequence[Write]) -> tuple[Link, ...]:
    linker = _Linker(model, history, writes)
    links = [link for type in model.type for link in (*linker.parent(type), *linker.references(type))]
    found: list[Link] = []
    for link in links:
        counted = {
            counter.field for other in found if other.target == link.target for counter in other.counters
        }
        counters = tuple(counter for counter in linker.counters(link) if counter.field not in counted)
        cascades = link.cascades or linker.cascades(link)
        found.append(replace(link, counters=counters, inverse=linker.inverse(link, links), cascades=cascades))
    # A clock that moved is put down to the holders that are counted, if they can account for it.
    touched: dict[str, set[str]] = {}
    for index, link in sorted(enumerate(found), key=lambda pair: not pair[1].counters):
        taken = touched.setdefault(link.target, set())
        found[index] = replace(
            link, touches={n: f for n, f in linker.touches(link).items() if n not in taken}
        )
        taken.update(found[index].touches if link.counters else ())
    return tuple(found)
