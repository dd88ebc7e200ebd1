"""What stands around an entity in a response: values minted anew each time, and values of the entity."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from rea.learn.hints.fields import REVISION_WORDS
from rea.learn.recordings import shapes
from rea.learn.recordings.segments import is_opaque
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.sources import Source
from rea.rules.generated import is_uuid
from rea.values import exact, pointers, words
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

_ENOUGH_ENTITIES = 3  # with an empty array beside them, to take it for a part of the envelope


def members_around(body: Json, pointer: str | None) -> JsonObject:
    """The body's members by pointer, two levels deep, less what stands at `pointer`."""
    found: JsonObject = {}
    for name, member in body.items() if type(body) is dict and pointer != "" else ():
        at = pointers.join([name])
        if type(member) is dict and member and at != pointer:
            found |= {at + pointers.join([inner]): value for inner, value in member.items()}
        else:
            found[at] = member
    return {at: value for at, value in found.items() if at != pointer}


def minted_places(reads: Sequence[Event], pointer: str | None, timeline: Timeline) -> tuple[str, ...]:
    """Members that differ between repeats of a request with no write between, and ids of requests."""
    around = {read: members_around(read.json, pointer) for read in reads}
    by_line: dict[object, list[Event]] = {}
    for read in reads:
        by_line.setdefault(read.line, []).append(read)
    minted = set()
    for a, b in (pair for repeats in by_line.values() for pair in itertools.pairwise(repeats)):
        for at in around[a].keys() & around[b].keys():
            differs = not exact.same(around[a][at], around[b][at])
            if differs and (_is_request_id(at, around[a][at]) or not timeline.changed_between(a, b)):
                minted.add(at)
    return tuple(sorted(minted))


def stamps(reads: Sequence[Event], pointer: str | None) -> tuple[str, ...]:
    """Members that only say that the content changed: its checksum, or a revision that rises by leaps."""
    by_line: dict[object, list[JsonObject]] = {}
    for read in reads:
        by_line.setdefault(read.line, []).append(members_around(read.json, pointer))
    found = set()
    for a, b in (pair for repeats in by_line.values() for pair in itertools.pairwise(repeats)):
        found |= {at for at in a.keys() & b.keys() if _is_new_stamp(at, a[at], b[at])}
    return tuple(sorted(found))


def _is_new_stamp(name: str, old: Json, new: Json) -> bool:
    if type(old) is type(new) is int:
        return new > old + 1 and not REVISION_WORDS.isdisjoint(words.words(name)[-1:])
    return type(old) is type(new) is str and old != new and words.names_checksum(name)


def _is_request_id(at: str, value: Json) -> bool:
    return "request" in at.lower() and (is_uuid(value) or is_opaque(str(value)))


def with_outer_values(source: Source, timeline: Timeline) -> Source:
    """Sorts the values around an item: minted per response, a repeat of a field, or a field of their own."""
    minted = minted_places(source.reads, source.pointer, timeline)
    around = [members_around(read.json, source.pointer) for read in source.reads]
    repeated, outer = {}, []
    for at in dict.fromkeys(at for found in around for at in found if at not in minted):
        field = pointers.split(at)[-1]
        inside = (pointers.get(read.json, source.pointer + pointers.join([field])) for read in source.reads)
        values = [found.get(at, ABSENT) for found in around]
        if all(map(exact.same, values, inside)):
            repeated[at] = field
        elif not all(exact.same(value, values[0]) for value in values) or _may_be_its_own(
            at, source, timeline
        ):
            outer.append(at)
    return replace(source, minted=minted, repeated=repeated, outer=tuple(outer))


def _may_be_its_own(at: str, source: Source, timeline: Timeline) -> bool:
    """Whether a value that was the same in every read could differ for another entity.

    Related rows could. So could a number or a link, if one entity alone was read.
    """
    value, names = pointers.get(source.reads[0].json, at), {read.line.spelled for read in source.reads}
    if type(value) is list and any(map(shapes.is_entity, value)):
        return True
    others = (e for e in timeline.events if e.ok and e.call and not _is_about(e, source))
    if any(exact.same(pointers.get(other.json, at), value) for other in others):
        return False
    if len(names) > 1 or not source.tool.params:
        return value == [] and len(names) < _ENOUGH_ENTITIES
    is_a_link = type(value) is str and source.reads[0].request.spelled[-1] in value.split("/")
    is_related = shapes.is_entity(pointers.get(source.reads[0].json, at.rpartition("/")[0]))
    is_a_status = value == source.reads[0].record.status
    return is_a_link or is_related or (type(value) in (list, dict, int, float) and not is_a_status)


def _is_about(event: Event, source: Source) -> bool:
    """Whether it is one of the source's reads, or a write that answers in the same way."""
    return type(pointers.get(event.json, source.pointer)) is dict and event.request.values in {
        read.request.values for read in source.reads
    }
