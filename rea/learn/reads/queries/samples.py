"""One recorded call of a list tool, beside the entities that the application held at the time."""

from collections.abc import Sequence

from msgspec import Struct

from rea.learn.hints.paging import names_position
from rea.rules.queries.arguments import Arguments
from rea.rules.queries.calls import ListCall
from rea.values.exact import Json, JsonObject

_ALIKE_KEPT = 24


class ListSample(Struct, frozen=True):
    call: ListCall
    rows: list[JsonObject]  # every known entity in scope: the first ones in stored order, then those created
    created: int  # how many of the last rows the recording itself created, oldest first
    status: int
    headers: dict[str, str]
    body: Json
    pointer: str | None  # of the listed items in `body`; None for a count or an error
    written: tuple[int, ...] = ()  # the places of the rows that were written, the latest last
    writes: int = 0  # how many writes of any kind came before it
    is_unfinished: bool = False  # the application may have more rows than these
    ordinal: int = 0  # of the record
    restyled: frozenset[str] = frozenset()  # the fields that it shows otherwise than a plain call does


def telling(calls: Sequence[Arguments]) -> list[int]:
    """The places of the calls to learn from. More with the same names add time but hardly any evidence."""
    alike: dict[frozenset[str], list[int]] = {}
    for at, arguments in enumerate(calls):
        alike.setdefault(frozenset(arguments), []).append(at)
    chosen = []
    for places in alike.values():
        # Many pages of one filter must not crowd out the only page of another.
        firsts: dict[object, int] = {}
        for at in places:
            firsts.setdefault(
                frozenset(pair for pair in calls[at].items() if not names_position(pair[0])), at
            )
        chosen += sorted({*_spread(places), *_spread(list(firsts.values()))})
    return chosen


def _spread(places: list[int]) -> list[int]:
    """The first few, which may be pages that lead to one another, and others from start to end."""
    half = _ALIKE_KEPT // 2
    return places[:half] + places[half:][:: -max(-(-len(places[half:]) // half), 1)]
