"""Whether the recording saw all of a collection. Only then may a query be answered from the state."""

from collections import Counter
from collections.abc import Set
from dataclasses import replace

from rea.learn.hints.arguments import PRESENTING_VALUES, PRESENTING_WORDS, SHAPING_NAMES, SHAPING_WORDS
from rea.learn.hints.paging import DEFAULT_SIZES, MARKER_NAMES, USUAL_SIZES, role_by_name
from rea.learn.recordings import segments, shapes
from rea.learn.recordings.pagination import Envelope, envelope_of, is_count
from rea.learn.recordings.timeline import Event
from rea.learn.resources.history import History, collection_in
from rea.learn.resources.sources import Source
from rea.model.state import Key
from rea.model.views import Join, Partition
from rea.rules.queries.arguments import Arguments, arguments_of
from rea.rules.queries.calls import ListCall
from rea.values import clocks, exact, pointers, words
from rea.values.exact import Json

_LEAST_CAP = 50  # no application cuts a larger page size that was asked for down to fewer


def listed_whole(source: Source, history: History) -> list[str]:
    """The collections that one recording's reads listed without a filter, down to a last page."""
    if not (source.reads and source.address and source.address.in_collection):
        return []
    fixed = _fixed_arguments(source)
    reads = [(collection_in(source.type, r.request), r) for r in source.reads if not filters_of(r) - fixed]
    by_collection: dict[str, list[Event]] = {}
    for collection, read in reads:
        by_collection.setdefault(collection, []).append(read)
    cut = {name for name, own in by_collection.items() if _is_cut_unannounced(source, own, history)}
    reads = [(collection, read) for collection, read in reads if collection not in cut]
    seen: dict[str, set[str]] = {}
    whole: dict[str, None] = {}
    for collection, read in reads:
        ids = seen.setdefault(collection, set())
        ids.update(sighting.key[2] for sighting in history.of_read[read.index])
        if collection not in whole and _is_last_page(source, read, len(ids)):
            whole[collection] = None
    # Pages that stop short still do, if other reads showed as many entities as they count in all.
    own = (seen for seen in history.of_type[source.type] if seen.read.recording == source.reads[0].recording)
    known = Counter(key[1] for key in {sighting.key for sighting in own})
    for collection, read in reads:
        totals = set() if collection in whole else _totals(source, read)
        counts_the_page = totals == {len(history.of_read[read.index])}
        if 0 < max(totals, default=0) <= known[collection] and not counts_the_page:
            whole[collection] = None
    return list(whole)


def asked_for_all(source: Source) -> Source:
    """With only the reads that sent an argument such as `state=all`."""
    reads = (
        read
        for read in source.reads
        if any(value.lower() in words.WILDCARDS for _, value in _arguments(read))
    )
    return replace(source, reads=list(reads))


def hidden_by_default(source: Source, history: History, early: Set[int]) -> set[Key]:
    """Entities that the `early` reads show, though the plain list among them does not, as closed ones."""
    reads = [read for read in source.reads if read.index in early]
    plain = [read for read in reads if all(role_by_name(name) for name, _ in _arguments(read))]
    whole = listed_whole(replace(source, reads=plain), history)
    shown = {seen.key for seen in history.of_type[source.type] if seen.fields and seen.read.index in early}
    listed = {seen.key for read in plain for seen in history.of_read[read.index]}
    return {key for key in shown - listed if key[1] in whole}


def _is_cut_unannounced(source: Source, reads: list[Event], history: History) -> bool:
    """Whether a list that says nothing of its length may be a first page: it always had one round length."""
    repeats = [read for read in reads if read.line == reads[0].line and not _totals(source, read)]
    shown = {frozenset(sighting.key[2] for sighting in history.of_read[read.index]) for read in repeats}
    sizes = set(map(len, shown))
    if len(sizes) != 1 or (size := sizes.pop()) not in USUAL_SIZES[1:]:
        return False
    if len(shown) > 1:
        return True  # It kept that length while its rows changed.
    if len(repeats) < len(reads) or _envelope(source, reads[0]).has_more is False:
        return False
    if size < _LEAST_CAP and _sizes_asked(reads[0]):
        return False
    # Ten rows are as often all that there are, unless their numbers leave room for others.
    ids = shown.pop()
    return size in DEFAULT_SIZES or (size == 10 and all(map(is_count, ids)) and "1" not in ids)


def _sizes_asked(read: Event) -> list[int]:
    return [
        int(value) for name, value in _arguments(read) if role_by_name(name) == "size" and is_count(value)
    ]


def arguments_by_read(source: Source) -> dict[Event, Arguments]:
    bodies = {read: None if read.sent is pointers.ABSENT else read.sent for read in source.reads}
    return {read: arguments_of(ListCall("", read.request.query, body)) for read, body in bodies.items()}


def listed_in_parts(
    source: Source, history: History, joins: dict[str, Join], known: set[Key]
) -> Partition | None:
    """The argument that every read sent, if it names a field; with the values that were listed whole.

    `known` are the entities that the state holds or that the recording creates.
    """
    if source.tool.params or not (source.address and source.address.in_collection):
        return None
    sent = arguments_by_read(source)
    fixed = _fixed_arguments(source)
    always = set.intersection(*map(filters_of, source.reads))
    for name in sorted(set.intersection(*map(set, sent.values()))):
        parts = {read: values[0] for read, arguments in sent.items() if len(values := arguments[name]) == 1}
        if field := joins[name].field if name in joins else _field_equal_to(name, parts, history):
            seen: dict[str, set[str]] = {}
            whole: dict[str, None] = {}
            # As `parent_type` does beside `parent_id`, a steady argument may say what the part is.
            fixed |= {pair for pair in always if pair[0] != name and words.akin(pair[0], name)}
            for read, part in parts.items():
                is_held = all(sighting.key in known for sighting in history.of_read[read.index])
                if is_held and len(filters_of(read) - fixed) <= 1:
                    ids = seen.setdefault(part, set())
                    ids.update(sighting.key[2] for sighting in history.of_read[read.index])
                    whole |= {part: None} if _is_last_page(source, read, len(ids)) else {}
            return Partition(name, field, tuple(whole)) if whole else None
    return None


def reaches_the_end(source: Source, reads: list[Event], history: History) -> bool:
    """Whether these reads of one part of a list show all of that part."""
    fixed, seen = _fixed_arguments(source), set[str]()
    plain = [read for read in reads if not filters_of(read) - fixed]
    if not plain or _is_cut_unannounced(source, plain, history):
        return False
    for read in plain:
        seen.update(sighting.key[2] for sighting in history.of_read[read.index])
        if _is_last_page(source, read, len(seen)):
            return True
    return False


def _field_equal_to(name: str, parts: dict[Event, str], history: History) -> str:
    """The field, named like the argument, in which each listed entity has the value that was asked for."""
    rows = [(seen.fields or {}, part) for read, part in parts.items() for seen in history.of_read[read.index]]
    for field in (field for row, _ in rows[:1] for field in row if words.akin(field, name)):
        if all(_is_named(row.get(field), part) for row, part in rows):
            return field
    return ""


def _fixed_arguments(source: Source) -> set[tuple[str, str]]:
    """Those that every read sent alike and that name no field, as a format or an API's version does."""
    fields = {name for read in source.reads for item in source.items_in(read) or () for name in item}
    always = set.intersection(*map(filters_of, source.reads))
    return {
        (name, value)
        for name, value in always
        if _only_presents(name, value) and not any(words.akin(name, field) for field in fields)
    }


def _only_presents(name: str, value: str) -> bool:
    said = set(words.words(name))
    return bool(said & PRESENTING_WORDS) or said == {"api", "version"} or value.lower() in PRESENTING_VALUES


def _arguments(read: Event) -> list[tuple[str, str]]:
    sent = [(at, exact.spell(value)) for at, value in pointers.leaves(read.sent) if value is not None]
    return [pair for pair in (*read.request.query, *sent) if pair[1] not in read.request.values]


def filters_of(read: Event) -> set[tuple[str, str]]:
    """The arguments that may have kept entities out."""
    return {
        (name, value)
        for name, value in _arguments(read)
        if (not _only_shapes(name, value) or _names_a_parent(name, value, read))
        and value.lower() not in ("", "all", "*")
    }


def _names_a_parent(name: str, value: str, read: Event) -> bool:
    """`order=7` and `list=7` choose among lines and cards. `order=1` may as well be a direction."""
    if name not in SHAPING_NAMES - MARKER_NAMES or not (is_count(value) or segments.is_opaque(value)):
        return False
    at = shapes.list_pointer(read.json)
    rows = [] if at is None else pointers.get(read.json, at)
    return value not in ("0", "1") or any(_is_named(row.get(name), value) for row in rows[:1])


def _is_named(held: Json, name: str) -> bool:
    """By an id, by an object with that id, or by a link that ends in it."""
    id = held.get("id") if type(held) is dict else held
    return exact.spell(id).rstrip("/").rpartition("/")[2] == name or exact.spell(id) == name


def _only_shapes(name: str, value: str) -> bool:
    """Whether the argument pages, sorts or widens a list. With a date, even `start` or `after` filters it."""
    if not is_count(value) and clocks.read(value, dates=True):
        return False
    said = words.words(name)
    own = [word for word in said if not word.isdigit()]  # A body's array has its index in the name.
    return (
        role_by_name(name) is not None
        or not SHAPING_WORDS.isdisjoint(said)
        or "".join(own) in SHAPING_NAMES
        or (value.lower() in ("asc", "desc") or "orderby" in "".join(said))
    )


def _envelope(source: Source, read: Event) -> Envelope:
    return envelope_of(read.json, source.pointer if type(read.json) is dict else "", read.record.headers)


def _totals(source: Source, read: Event) -> set[int]:
    return set(_envelope(source, read).row_counts(source.items_in(read) or ()))


def _is_last_page(source: Source, read: Event, seen: int) -> bool:
    if totals := _totals(source, read):
        return max(totals) <= seen
    listed = len(source.items_in(read) or ())
    is_full = listed > 0 and listed in _sizes_asked(read)
    return (
        not is_full and seen >= _rows_before(read, source) + listed and not _envelope(source, read).has_more
    )


def _rows_before(read: Event, source: Source) -> int:
    """At the least: the last page says nothing of pages that were skipped."""
    numbers = {role_by_name(name): int(value) for name, value in _arguments(read) if is_count(value)}
    if "page" not in numbers:
        return numbers.get("offset", 0)
    return max(numbers["page"] - 1, 0) * numbers.get("size", len(source.items_in(source.reads[0]) or ()))
