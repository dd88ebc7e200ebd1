"""How types are tied: references and embedded copies, inverse lists, counters, and parents' clocks."""

import itertools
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
from rea.learn.state.history import History
from rea.model.model import Model
from rea.model.state import Counter, Entity, Link
from rea.values import clocks, exact, paths, pointers, words
from rea.values.clocks import ClockFormat
from rea.values.exact import Json, JsonObject

_MOST_ROWS = 300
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
            elements = [e for value in values for e in (value if type(value) is list else [value])]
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
                first = list({e[key]: e for e in reversed(elements)}.values())
                members = [m for m in first[0] if m != key and any(m in by_key[e[key]] for e in first)]
                copied = [
                    m
                    for m in members
                    if 2 * sum(exact.same(e.get(m), by_key[e[key]].get(m)) for e in first) > len(first)
                    or _moves(first[0][m], by_key[first[0][key]].get(m))
                ]
                telling = any(
                    type(first[0][m]) is str and first[0][m] and not clocks.read(first[0][m]) for m in copied
                )
                if (telling and len(copied) * 2 > len(members)) or (akin and len(copied) == len(members)):
                    return Link(holder, target, key, field, many, key, tuple(copied))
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

    def touches(self, link: Link) -> dict[str, ClockFormat]:
        """The target's clocks that were later seen holding the time of a holder's write."""
        found: dict[str, ClockFormat] = {}
        written = {write.key for write in self._writes}
        for write in [w for w in self._writes if w.key and w.key[0] == link.holder][:40]:
            assert write.key
            holder = Entity(*write.key, write.after or {})
            copies = holder.fields.get(link.field) if link.member else []
            for target in (t for t in self._targets(link, holder) if t.key not in written):
                later = itertools.islice(self._history.after(target.key, write.event), 1)
                for seen in [
                    *(s.fields or {} for s in later),
                    *(copies if type(copies) is list else [copies]),
                ]:
                    moved = (
                        n
                        for n in seen.keys() & target.fields.keys()
                        if not exact.same(seen[n], target.fields[n])
                    )
                    found |= {
                        n: r.format
                        for n in sorted(moved)
                        if (r := clocks.read(seen[n])) and _is_during(r.instant, write)
                    }
        return found


def _is_during(instant: int, write: Write) -> bool:
    started = write.event.record.started_ns
    return started is not None and started // clocks.SECOND * clocks.SECOND <= instant <= write.event.end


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
        found.append(replace(link, counters=counters, inverse=linker.inverse(link, links)))
    # A clock that moved is put down to the holders that are counted, if they can account for it.
    touched: dict[str, set[str]] = {}
    for index, link in sorted(enumerate(found), key=lambda pair: not pair[1].counters):
        taken = touched.setdefault(link.target, set())
        found[index] = replace(
            link, touches={n: f for n, f in linker.touches(link).items() if n not in taken}
        )
        taken.update(found[index].touches if link.counters else ())
    return tuple(found)
