"""Whether the recording saw all of a collection. Only then may a query be answered from the state."""

from rea.learn.state import paging
from rea.learn.state.history import History, collection_in
from rea.learn.state.sources import Source
from rea.learn.timeline import Event
from rea.values import exact, pointers, words

_SIZES = frozenset({"limit", "size", "max", "count", "take", "top", "per", "perpage", "pagesize"})
_SHAPING = _SIZES | {"sort", "order", "ordering", "orderby", "direction", "page", "offset", "start", "skip"}
_SHAPING |= {"cursor", "token", "after", "expand", "include", "list", "fields"}


def listed_whole(source: Source, history: History) -> list[str]:
    """The collections that the source listed without a filter, down to a last page."""
    if not (source.address and source.address.in_collection):
        return []
    seen: dict[str, set[str]] = {}
    whole: dict[str, None] = {}
    for read in filter(_is_unfiltered, source.reads):
        collection = collection_in(source.type, read.request)
        ids = seen.setdefault(collection, set())
        ids.update(sighting.key[2] for sighting in history.of_read[read.index])
        if collection not in whole and _is_last_page(source, read, len(ids)):
            whole[collection] = None
    known = {
        name: {s.key[2] for s in history.of_type[source.type] if s.key[1] == name}
        for name in seen
        if name not in whole
    }
    # Pages that stop short still do, if other reads showed as many entities as they count in all.
    counted = (
        r for r in source.reads if _is_unfiltered(r) and collection_in(source.type, r.request) in known
    )
    for read in counted:
        collection = collection_in(source.type, read.request)
        if 0 < max(_totals(source, read), default=0) <= len(known[collection]) and _totals(source, read) != {
            len(history.of_read[read.index])
        }:
            whole[collection] = None
    return list(whole)


def _arguments(read: Event) -> list[tuple[str, str]]:
    sent = [(at, exact.spell(value)) for at, value in pointers.leaves(read.sent) if value is not None]
    return [pair for pair in (*read.request.query, *sent) if pair[1] not in read.request.values]


def _is_unfiltered(read: Event) -> bool:
    return all(
        _SHAPING & set(words.words(name)) or value in ("", "all", "*") for name, value in _arguments(read)
    )


def _totals(source: Source, read: Event) -> set[int]:
    frame = pointers.put(read.json, source.pointer, None) if type(read.json) is dict else None
    headers = (
        value for name, value in read.record.headers if paging.counts_items(name) and value.isdecimal()
    )
    return {*paging.totals(frame).values(), *map(int, headers)}


def _is_last_page(source: Source, read: Event, seen: int) -> bool:
    listed, totals = len(source.items_in(read) or ()), _totals(source, read)
    if totals:
        return max(totals) <= seen
    sizes = [
        int(v) for n, v in _arguments(read) if _SIZES & set(words.words(n)) and v.isdecimal() and len(v) < 10
    ]
    frame = pointers.put(read.json, source.pointer, None) if type(read.json) is dict else None
    return not paging.has_more(frame, dict(read.record.headers)) and all(
        listed != size or not size for size in sizes
    )
