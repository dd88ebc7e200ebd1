"""Whether the recording saw all of a collection. Only then may a query be answered from the state."""

from collections import Counter

from rea.learn.state import paging
from rea.learn.state.history import History, collection_in
from rea.learn.state.sources import Source
from rea.learn.timeline import Event
from rea.values import exact, pointers, words
from rea.values.exact import Json

_MOST_DIGITS = 10
_SIZES = frozenset({"limit", "size", "max", "count", "take", "top", "per", "perpage", "pagesize"})
_SHAPING = _SIZES | {"sort", "order", "ordering", "orderby", "direction", "page", "offset", "start", "skip"}
_SHAPING |= {"cursor", "token", "after", "expand", "include", "list", "fields"}


def listed_whole(source: Source, history: History) -> list[str]:
    """The collections that the source listed without a filter, down to a last page."""
    if not (source.address and source.address.in_collection):
        return []
    reads = [(collection_in(source.type, r.request), r) for r in source.reads if _is_unfiltered(r)]
    seen: dict[str, set[str]] = {}
    whole: dict[str, None] = {}
    for collection, read in reads:
        ids = seen.setdefault(collection, set())
        ids.update(sighting.key[2] for sighting in history.of_read[read.index])
        if collection not in whole and _is_last_page(source, read, len(ids)):
            whole[collection] = None
    # Pages that stop short still do, if other reads showed as many entities as they count in all.
    known = Counter(key[1] for key in {sighting.key for sighting in history.of_type[source.type]})
    for collection, read in reads:
        totals = set() if collection in whole else _totals(source, read)
        counts_the_page = totals == {len(history.of_read[read.index])}
        if 0 < max(totals, default=0) <= known[collection] and not counts_the_page:
            whole[collection] = None
    return list(whole)


def _arguments(read: Event) -> list[tuple[str, str]]:
    sent = [(at, exact.spell(value)) for at, value in pointers.leaves(read.sent) if value is not None]
    return [pair for pair in (*read.request.query, *sent) if pair[1] not in read.request.values]


def _is_unfiltered(read: Event) -> bool:
    return all(
        _SHAPING & set(words.words(name)) or value in ("", "all", "*") for name, value in _arguments(read)
    )


def _envelope(source: Source, read: Event) -> Json:
    return pointers.put(read.json, source.pointer, None) if type(read.json) is dict else None


def _totals(source: Source, read: Event) -> set[int]:
    headers = (value for name, value in read.record.headers if paging.counts_items(name))
    return {*paging.totals(_envelope(source, read)).values(), *map(int, filter(_is_a_count, headers))}


def _is_a_count(text: str) -> bool:
    return text.isdecimal() and len(text) < _MOST_DIGITS


def _is_last_page(source: Source, read: Event, seen: int) -> bool:
    if totals := _totals(source, read):
        return max(totals) <= seen
    asked = (value for name, value in _arguments(read) if _SIZES & set(words.words(name)))
    listed = len(source.items_in(read) or ())
    is_full = listed > 0 and listed in map(int, filter(_is_a_count, asked))
    return not is_full and not paging.has_more(_envelope(source, read), dict(read.record.headers))
