"""Tools that show different parts of one nested object.

A list may show an `author` as `7`, or as `{"id": 7, "name": "Ada"}`, where the item adds her email. The
later stages see every answer with the whole object, as far as any answer showed it, so the state holds one
object for all tools. The engine cuts each answer down again.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rea.learn.recordings import shapes
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.nested_objects import Completion, elements, members_in
from rea.learn.resources.showings import Showing, showings
from rea.learn.resources.sources import Sources
from rea.rules.layouts import Part
from rea.values import basis, exact, pointers
from rea.values.exact import Json

_MOST_PAIRS = 200


@dataclass(frozen=True)
class Parts:
    by_tool: dict[str, tuple[Part, ...]] = field(default_factory=dict)
    # By type: pointers to nested members that every whole object has, and an entity may not have shown.
    expected: dict[str, tuple[str, ...]] = field(default_factory=dict)


def with_whole_objects(timeline: Timeline, sources: Sources) -> tuple[Timeline, Parts]:
    shown = {type: showings(type, sources, timeline) for type in sources.types}
    by_tool: dict[str, tuple[Part, ...]] = {}
    expected: dict[str, tuple[str, ...]] = {}
    news: dict[Event, dict[str, Json]] = {}  # by pointer into the answer
    for type, own in shown.items():
        for name in dict.fromkeys(n for one in own for n, v in one.fields.items() if _holds_objects(v)):
            having = [one for one in own if elements(one.fields.get(name))]
            if not (parts := _parts_of(name, having, timeline)):
                continue
            completion = Completion(name, having, parts, shown, timeline)
            for one in (one for one in having if one.tool in parts):
                news.setdefault(one.event, {})[one.pointer + pointers.join([name])] = completion.whole(one)
            by_tool |= {tool: (*by_tool.get(tool, ()), part) for tool, part in parts.items()}
            expected[type] = (*expected.get(type, ()), *completion.expected())

    def whole(event: Event) -> Event:
        return event.answering(_with_values(event.json, news[event])) if event in news else event

    return timeline.rewritten(whole), Parts(by_tool, expected)


def _holds_objects(value: Json) -> bool:
    return type(value) is dict or (type(value) is list and bool(value) and type(value[0]) is dict)


def _with_values(body: Json, values: dict[str, Json]) -> Json:
    body = exact.copy(body)
    for at, value in values.items():
        above, _, name = at.rpartition("/")
        pointers.get(body, above)[pointers.split(f"/{name}")[0]] = value
    return body


def _parts_of(name: str, having: Sequence[Showing], timeline: Timeline) -> dict[str, Part]:
    """By tool, what it leaves out of the field's objects."""
    lacked: set[str] = set()
    stand_ins: list[list[str]] = []
    for ours, theirs in _objects_seen_twice(name, having, timeline):
        if type(ours) is dict and type(theirs) is dict:
            lacked |= _lacking(ours, theirs) or set()
        elif shapes.is_key(ours) and type(theirs) is dict:
            stand_ins.append([member for member, value in theirs.items() if exact.same(value, ours)])
    usable = (member for found in stand_ins[:1] for member in found if all(member in f for f in stand_ins))
    only = min(usable, key=lambda member: (member != "id", not shapes.is_identity_like(member)), default="")
    if not lacked and not only:
        return {}
    by_tool: dict[tuple[str, str], list[Json]] = {}
    for one in having:
        by_tool.setdefault((one.tool, one.place), []).extend(elements(one.fields[name]))
    parts = {}
    for (tool, place), values in by_tool.items():
        at = place + pointers.join([name])
        if only and all(map(shapes.is_key, values)):
            parts[tool] = Part(at, only=only)
        elif all(type(v) is dict for v in values) and (lacks := lacked.difference(*map(members_in, values))):
            parts[tool] = Part(at, tuple(sorted(lacks)))
    return parts


def _objects_seen_twice(
    name: str, having: Sequence[Showing], timeline: Timeline
) -> Iterator[tuple[Json, Json]]:
    """One object as two tools showed it with no write between: as one did, and as a read did."""
    latest: dict[str, dict[str, Showing]] = {}  # by entity and tool
    count = 0
    for one in having:
        others = latest.setdefault(one.id, {})
        for other in others.values():
            ours, theirs = elements(one.fields[name]), elements(other.fields[name])
            is_at_once = not one.event.is_write and not timeline.changed_between(other.event, one.event)
            if other.tool != one.tool and is_at_once and len(ours) == len(theirs) and ours != theirs:
                yield from zip(theirs, ours, strict=True)
                if not other.event.is_write:  # What only a write's answer shows is not stored.
                    yield from zip(ours, theirs, strict=True)
                count += 1
        others[one.tool] = one
        if count > _MOST_PAIRS:
            return


def _lacking(ours: Json, theirs: Json) -> set[str] | None:
    """Pointers to the members that only the other value has; None if the two are not parts of one."""
    if type(ours) is type(theirs) is dict:
        below = {name: _lacking(ours[name], held) if name in ours else {""} for name, held in theirs.items()}
    elif type(ours) is type(theirs) is list and len(ours) == len(theirs):
        each = list(map(_lacking, ours, theirs))
        below = {basis.EVERY: None if None in each else {at for found in each for at in found or ()}}
    else:
        return set() if exact.same(ours, theirs) else None
    if None in below.values():
        return None
    return {pointers.join([name]) + at for name, found in below.items() for at in found or ()}
