"""What stands around an entity in a response: values minted anew each time, and values of the entity."""

import itertools
from collections.abc import Sequence

from rea.learn.manifest.segments import is_opaque
from rea.learn.state.sources import Source
from rea.learn.timeline import Event, Timeline
from rea.rules.generated import is_uuid
from rea.values import exact, pointers
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT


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


def _is_request_id(at: str, value: Json) -> bool:
    return "request" in at.lower() and (is_uuid(value) or is_opaque(str(value)))


def outer_values(source: Source, timeline: Timeline) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The pointers of the envelope's values that belong to the entity, and of those minted per response."""
    minted = minted_places(source.reads, source.pointer, timeline)
    around = [members_around(read.json, source.pointer) for read in source.reads]
    places = dict.fromkeys(at for found in around for at in found if at not in minted)
    varying = (
        at
        for at in places
        if not all(exact.same(f.get(at, ABSENT), around[0].get(at, ABSENT)) for f in around)
    )
    return tuple(varying), minted
