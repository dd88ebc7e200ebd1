"""Makes a nested object whole, from the other answers that show the same object."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rea.learn.recordings import shapes
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.showings import Showing
from rea.rules.layouts import Part
from rea.values import basis, clocks, exact, pointers, words
from rea.values.exact import Json, JsonObject


class _Copy(NamedTuple):
    event: Event
    members: JsonObject


def elements(value: Json) -> list[Json]:
    """What a field holds, whether one value or an array."""
    return [element for element in (value if type(value) is list else [value]) if element is not None]


def members_in(value: Json) -> set[str]:
    """Pointers to all its members, with `*` for the elements of an array."""
    if type(value) is list:
        return {f"/{basis.EVERY}{at}" for element in value for at in members_in(element)}
    pairs = value.items() if type(value) is dict else ()
    return {pointers.join([name]) + at for name, member in pairs for at in ("", *members_in(member))}


class Completion:
    """For one field of one type."""

    def __init__(
        self,
        name: str,
        having: Sequence[Showing],
        parts: Mapping[str, Part],
        everything: Mapping[str, Sequence[Showing]],
        timeline: Timeline,
    ) -> None:
        """`having` show the field. `everything` is what answers show of each type."""
        self._name, self._having, self._parts, self._timeline = name, having, parts, timeline
        self._of_holder: dict[str, list[Showing]] = {}
        for one in having:
            self._of_holder.setdefault(one.id, []).append(one)
        self._objects = [e for one in having for e in elements(one.fields[name]) if type(e) is dict]
        self._is_many = any(type(one.fields[name]) is list for one in having)
        keys = (*(part.only for part in parts.values() if part.only), *words.IDENTITY_NAMES)
        self._key = next((k for k in keys if all(shapes.is_key(o.get(k)) for o in self._objects)), "")
        self._members = {member for found in self._objects for member in found}
        self._shared = self._copies_of_any_holder(everything) if self._key else {}

    def expected(self) -> list[str]:
        """Pointers from the entity to the members that some tool shows in every object."""
        always: dict[str, set[str]] = {}
        for one in self._having:
            for found in (e for e in elements(one.fields[self._name]) if type(e) is dict):
                members = members_in(found)
                always[one.tool] = always.get(one.tool, members) & members
        at = pointers.join([self._name, *([basis.EVERY] if self._is_many else [])])
        usual = set[str]().union(*always.values())
        lacked = (usual if part.only else set(part.lacks) for part in self._parts.values())
        return [at + member for member in sorted(usual & set[str]().union(*lacked))]

    def whole(self, one: Showing) -> Json:
        """The field's value in that answer, with what its tool leaves out."""
        value = one.fields[self._name]
        if type(value) is not list:
            return self._whole_object(one, 0, value)
        return [self._whole_object(one, index, element) for index, element in enumerate(value)]

    def _whole_object(self, one: Showing, index: int, value: Json) -> Json:
        part = self._parts[one.tool]
        if value is None:
            return value
        found: JsonObject = {part.only: value} if part.only else value
        own = self._by_nearness(one.event, list(self._copies_of_holder(one, index, found)))
        shared = self._by_nearness(one.event, self._shared.get(exact.spell(found.get(self._key)), []))
        at_once = [copy for copy in own if not self._changed_between(copy.event, one.event)]
        for copy in (*at_once, *shared, *own):
            found = _filled(found, copy.members, None if part.only else part.lacks)
        return found

    def _copies_of_holder(self, one: Showing, index: int, found: JsonObject) -> Iterator[_Copy]:
        """The same entity's object in other answers, unless a write to the entity came between."""
        for other in self._of_holder[one.id]:
            if other.tool != one.tool and one.may_be_of(other) and not self._is_written_between(one, other):
                objects = [e for e in elements(other.fields[self._name]) if type(e) is dict]
                if self._key:
                    objects = [e for e in objects if exact.same(e.get(self._key), found.get(self._key))]
                else:
                    objects = objects[index : index + 1]
                yield from (_Copy(other.event, members) for members in objects[:1])

    def _is_written_between(self, one: Showing, other: Showing) -> bool:
        first, last = sorted((one.event, other.event), key=lambda event: event.index)
        between = (write for write in self._timeline.changes if first.index < write.index <= last.index)
        return first.recording != last.recording or any(
            write.call and one.id in write.call.values for write in between
        )

    def _changed_between(self, a: Event, b: Event) -> bool:
        first, last = sorted((a, b), key=lambda event: event.index)
        return (last.is_write and last is not first) or self._timeline.changed_between(first, last)

    def _by_nearness(self, event: Event, copies: Sequence[_Copy]) -> list[_Copy]:
        """Those with no write between come first, then the earlier ones."""

        def distance(copy: _Copy) -> tuple[bool, bool, int]:
            gap = copy.event.index - event.index
            return self._changed_between(copy.event, event), gap > 0, abs(gap)

        return sorted((copy for copy in copies if copy.event.recording == event.recording), key=distance)

    def _copies_of_any_holder(self, everything: Mapping[str, Sequence[Showing]]) -> dict[str, list[_Copy]]:
        """By identity: in this field, in another that holds the same things, or as entities themselves."""
        own = self._by_identity([(one.event, one.fields[self._name]) for one in self._having])
        pools = [own] if self._is_alike_for_all_holders() else []
        for shown in everything.values():
            names = {n for one in shown for n, value in one.fields.items() if type(value) in (dict, list)}
            others = [[(one.event, one.fields.get(name)) for one in shown] for name in sorted(names)]
            others.append([(one.event, one.fields) for one in shown])
            pools += [p for p in map(self._by_identity, others) if p != own and _hold_the_same(own, p)]
        found: dict[str, list[_Copy]] = {}
        for pool in pools:
            usable = self._members if pool is own else _agreed_members(own, pool)
            for id, copies in pool.items():
                kept = (_Copy(c.event, {n: v for n, v in c.members.items() if n in usable}) for c in copies)
                found.setdefault(id, []).extend(kept)
        return found

    def _by_identity(self, values: Sequence[tuple[Event, Json]]) -> dict[str, list[_Copy]]:
        """One copy of each object for each answer."""
        found: dict[str, dict[Event, _Copy]] = {}
        for event, value in values:
            for element in elements(value):
                if type(element) is dict and shapes.is_key(element.get(self._key)):
                    found.setdefault(str(element[self._key]), {})[event] = _Copy(event, element)
        return {id: list(copies.values()) for id, copies in found.items()}

    def _is_alike_for_all_holders(self) -> bool:
        """An element may say something of its holder too, as a member's `role` does of one team."""
        first: dict[tuple[str, str], tuple[str, Json]] = {}  # by object and member: a holder, and the value
        for one in self._having:
            for found in (e for e in elements(one.fields[self._name]) if type(e) is dict):
                for member, value in found.items():
                    holder, held = first.setdefault((str(found[self._key]), member), (one.id, value))
                    if holder != one.id and type(value) in (str, bool) and not _agree(held, value):
                        return not self._is_many and self._key in words.IDENTITY_NAMES
        return True


def _agree(ours: Json, theirs: Json) -> bool:
    """Clocks may have moved between two answers."""
    return exact.same(ours, theirs) or bool(clocks.read(ours) and clocks.read(theirs))


def _pairs(
    ours: Mapping[str, Sequence[_Copy]], theirs: Mapping[str, Sequence[_Copy]]
) -> list[tuple[Json, Json]]:
    """The fullest copy from each side, of every object that both have."""

    def fullest(copies: Sequence[_Copy]) -> JsonObject:
        return max((copy.members for copy in copies), key=len)

    return [(fullest(copies), fullest(theirs[id])) for id, copies in ours.items() if id in theirs]


def _agreed_members(ours: Mapping[str, Sequence[_Copy]], theirs: Mapping[str, Sequence[_Copy]]) -> set[str]:
    pairs = _pairs(ours, theirs)
    shared = [(name, _agree(a[name], b[name])) for a, b in pairs for name in a.keys() & b.keys()]
    return {name for name, agrees in shared if agrees} - {name for name, agrees in shared if not agrees}


def _hold_the_same(ours: Mapping[str, Sequence[_Copy]], theirs: Mapping[str, Sequence[_Copy]]) -> bool:
    """Ids recur from one kind of thing to another, so a text besides must agree."""
    agreed = _agreed_members(ours, theirs)
    texts = [a[name] for a, _ in _pairs(ours, theirs)[:1] for name in agreed if type(a.get(name)) is str]
    shared = {name for a, b in _pairs(ours, theirs) for name in a.keys() & b.keys()}
    return len(agreed) > 1 and len(agreed) * 2 > len(shared) and any(t and not clocks.read(t) for t in texts)


def _filled(found: JsonObject, copy: JsonObject, lacks: Sequence[str] | None) -> JsonObject:
    """With the copy's members at those pointers, or at any, where it has none of its own."""
    filled = dict(found)
    for name, value in copy.items():
        step = pointers.join([name])
        if name not in found:
            if lacks is None or step in lacks:
                filled[name] = value
        elif below := [at.removeprefix(step) for at in lacks or () if at.startswith(f"{step}/")]:
            filled[name] = _filled_below(found[name], value, below)
    return filled


def _filled_below(found: Json, copy: Json, lacks: Sequence[str]) -> Json:
    if type(found) is type(copy) is list and len(found) == len(copy):
        inner = [at.removeprefix(f"/{basis.EVERY}") for at in lacks]
        return [_filled_below(ours, theirs, inner) for ours, theirs in zip(found, copy, strict=True)]
    is_the_same = type(found) is type(copy) is dict and exact.same(found.get("id"), copy.get("id"))
    return _filled(found, copy, lacks) if is_the_same else found
