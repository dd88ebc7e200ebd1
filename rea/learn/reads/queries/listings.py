"""Recorded list calls, read into the evidence that the search needs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from urllib.parse import parse_qsl, urlsplit

from rea.learn.hints.envelopes import COUNT_NAMES
from rea.learn.hints.paging import PAGE_SIZES, PAGING_FILLERS, PASSING_WORDS
from rea.learn.reads.queries.samples import ListSample, telling
from rea.learn.recordings.pagination import Envelope, envelope_of, is_count
from rea.rules.queries.arguments import Arguments, arguments_of
from rea.rules.queries.fields import Field, Kind, Numerals, Path
from rea.rules.queries.operators import instant, number
from rea.values import exact, pointers
from rea.values.exact import Json, JsonObject
from rea.values.words import singular, squash, words

_MAX_DEPTH = 3
_MAX_FIELDS = 200
_ROWS_SURVEYED = 100


@dataclass(frozen=True, eq=False)
class RecordedPage:
    """One successful call. Rows are told apart by `id()`, since they need not be hashable or distinct."""

    sample: ListSample
    arguments: Arguments
    items: list[JsonObject]  # as the application showed them
    listed: list[JsonObject]  # the rows that they show
    count: int | None = None  # the whole answer of a counting tool

    @property
    def rows(self) -> list[JsonObject]:
        return self.sample.rows

    @cached_property
    def shown(self) -> frozenset[int]:
        return identities(self.listed)

    @cached_property
    def envelope(self) -> Envelope:
        return envelope_of(self.sample.body, self.sample.pointer, self.sample.headers.items())

    @cached_property
    def stated_total(self) -> int | None:
        """The greatest number of rows that the answer counts, in a member or a header."""
        return max(self.envelope.row_counts(self.items), default=None)

    @cached_property
    def stated_size(self) -> int | None:
        """The page size that the answer states, in a member, a header or a link."""
        for at, value in (*self.envelope.scalars, *self.linked_arguments):
            name = "".join(word for word in words(at.rsplit("/")[-1]) if word not in PAGING_FILLERS)
            size = int(exact.spell(value)) if name in PAGE_SIZES and is_count(exact.spell(value)) else 0
            if size > 0 and (name != "size" or size > len(self.listed)):
                return size
        return None

    @cached_property
    def linked_arguments(self) -> list[tuple[str, str]]:
        """The arguments of each link in the answer that leads back to the same list."""
        own = urlsplit(self.sample.call.url).path.rstrip("/")
        texts = (value for at, value in self.envelope.scalars if type(value) is str and at != "link")
        links = (link.partition("?") for link in dict.fromkeys((*texts, *self.envelope.links.values())))
        queries = (query for base, _, query in links if not base or base.rstrip("/").endswith(own))
        return [pair for query in queries for pair in parse_qsl(query)]

    def stored(self, insert: str) -> list[JsonObject]:
        """The rows as a store that puts new ones `first` or `last`, or every write's `latest`, holds them."""
        if insert == "latest":
            written = dict.fromkeys(self.sample.written)
            return [
                self.rows[at] for at in (*(at for at in range(len(self.rows)) if at not in written), *written)
            ]
        first_new = len(self.rows) - self.sample.created
        return self.rows if insert == "last" else self.rows[first_new:][::-1] + self.rows[:first_new]


@dataclass(frozen=True)
class ListTool:
    """All that is known of one list tool."""

    listings: list[RecordedPage]
    refused: list[ListSample]
    fields: list[Field]  # shallowest first
    id_field: str

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for listing in self.listings for name in listing.arguments))

    @cached_property
    def own_fields(self) -> list[Field]:
        """Less those that rea keeps for itself, which no caller can name."""
        return [field for field in self.fields if not field.path[0].startswith(("{", "/"))]

    @cached_property
    def route_words(self) -> frozenset[str]:
        return frozenset(map(singular, words(urlsplit(self.listings[0].sample.call.url).path)))

    @cached_property
    def longest(self) -> int:
        return max(len(listing.listed) for listing in self.listings)

    @cached_property
    def route(self) -> str:
        """The address but for its last segment."""
        return self.listings[0].sample.call.url.rpartition("/")[0]

    @cached_property
    def shape(self) -> tuple[object, ...]:
        """How the tool is called and answers, leaving out what comes and goes with the page."""
        first = self.listings[0].sample
        items = pointers.split(first.pointer or "")[:1]
        names = [*(first.body if type(first.body) is dict else ()), *first.headers]
        lasting = {name for name in names if name not in items and not set(words(name)) & PASSING_WORDS}
        return first.call.body is None, first.pointer is None, type(first.body), *sorted(lasting)

    def sending(self, name: str) -> list[RecordedPage]:
        return [listing for listing in self.listings if name in listing.arguments]

    def values(self, name: str) -> list[str]:
        return list(dict.fromkeys(text for listing in self.sending(name) for text in listing.arguments[name]))


def identities(rows: Iterable[JsonObject]) -> frozenset[int]:
    return frozenset(map(id, rows))


def read_tool(samples: list[ListSample], id_field: str) -> ListTool | None:
    answered = [sample for sample in samples if 200 <= sample.status < 300]
    sent = [arguments_of(sample.call) for sample in answered]
    counting = all(sample.pointer is None for sample in samples)
    chosen = telling(sent)
    if len(chosen) < len(sent):  # Repeats of one answer must not crowd out the few that differ.
        firsts = {
            (one.call.url, exact.encode(one.body)): at for at, one in reversed(list(enumerate(answered)))
        }
        news = sorted(firsts.values())
        chosen = list(dict.fromkeys([*chosen, *(news[at] for at in telling([sent[at] for at in news]))]))
    read = (
        _counted(answered[at], sent[at]) if counting else _listed(answered[at], sent[at], id_field)
        for at in chosen
    )
    listings = [listing for listing in read if listing]
    if not listings:
        return None
    refused = [sample for sample in samples if 400 <= sample.status < 500]
    rows = {id(row): row for listing in listings for row in (*listing.listed[:20], *listing.rows[-20:])}
    return ListTool(listings, refused, survey(rows.values()), id_field)


def _counted(sample: ListSample, arguments: Arguments) -> RecordedPage | None:
    named = (value for at, value in pointers.leaves(sample.body) if squash(at.rsplit("/")[-1]) in COUNT_NAMES)
    count = next((value for value in (sample.body, *named) if type(value) is int), None)
    return None if count is None else RecordedPage(sample, arguments, [], [], count)


def _listed(sample: ListSample, arguments: Arguments, id_field: str) -> RecordedPage | None:
    items = None if sample.pointer is None else pointers.get(sample.body, sample.pointer)
    if sample.pointer is not None and items in (None, pointers.ABSENT):
        items = []
    if type(items) is not list or any(type(item) is not dict for item in items):
        return None
    listed = _rows_shown(items, sample.rows, id_field)
    return None if listed is None else RecordedPage(sample, arguments, items, listed)


def _rows_shown(items: list[JsonObject], rows: list[JsonObject], id_field: str) -> list[JsonObject] | None:
    """The row behind each item: by identity or, where that is projected away, by the members shown."""
    if all(id_field in item for item in items):
        by_id = {exact.spell(row.get(id_field)): row for row in rows}
        found = [by_id.get(exact.spell(item[id_field])) for item in items]
    else:
        names = [name for name, value in items[0].items() if type(value) not in (dict, list)]
        alike: dict[bytes, list[JsonObject]] = {}
        for row in reversed(rows):
            alike.setdefault(exact.canonical([row.get(name) for name in names]), []).append(row)
        groups = (alike.get(exact.canonical([item.get(name) for name in names])) for item in items)
        found = [group.pop() if group else None for group in groups]
    listed = [row for row in found if row is not None]
    return listed if len(listed) == len(items) else None


def survey(rows: Iterable[JsonObject]) -> list[Field]:
    """The scalar fields of some rows, shallowest first."""
    seen: dict[Path, set[Json]] = {}
    many: set[Path] = set()
    for row in islice(rows, _ROWS_SURVEYED):
        for path, value, in_list in _scalars(row, (), False):
            # 1 and True are one member of a set, so keep the type beside the value.
            seen.setdefault(path, set()).add((type(value), value))
            if in_list:
                many.add(path)
    fields = [Field(path, _kind(values), path in many, _numerals(values)) for path, values in seen.items()]
    return sorted(fields, key=lambda field: len(field.path))[:_MAX_FIELDS]


def _numerals(values: set[Json]) -> Numerals:
    held = [value for _, value in values if value is not None]
    if not held or not all(type(value) is str and number(value) is not None for value in held):
        return ""
    decimals = {len(value.partition(".")[2]) for value in held if "." in value}
    if len(decimals) == 1 and min(decimals) > 1:
        return "amounts"
    return "codes" if not decimals and len(set(map(len, held))) == 1 else "numbers"


def _scalars(value: JsonObject, above: Path, in_list: bool) -> Iterator[tuple[Path, Json, bool]]:
    for name, member in value.items():
        path, listed = (*above, name), type(member) is list
        for item in (member[:10] or [None]) if listed else [member]:
            if type(item) is dict and len(path) < _MAX_DEPTH:
                yield from _scalars(item, path, in_list or listed)
            elif type(item) not in (dict, list):
                yield path, item, in_list or listed


def _kind(typed: set[Json]) -> Kind:
    values = [value for _, value in typed if value not in (None, "")]
    types = set(map(type, values))
    if types == {str}:
        return "clock" if all(instant(value) is not None for value in values) else "text"
    if types == {bool}:
        return "boolean"
    if types and types <= {int, float}:
        return "number"
    return "text" if not types and (str, "") in typed else "unknown"
