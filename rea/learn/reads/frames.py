"""What views under either table of rules are made of: their fields, and the recorded frame around them."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.engine.calls import Query, line_of
from rea.learn.hints.paging import CORE_PAGING_ARGUMENTS, role_by_name
from rea.learn.recordings.pagination import Envelope, is_count
from rea.learn.recordings.timeline import Event
from rea.learn.resources.history import collection_in
from rea.learn.resources.sources import Source
from rea.learn.state import merging
from rea.model.tools import Response
from rea.model.views import Line, View
from rea.values import exact, pointers
from rea.values.exact import Json, JsonObject


class Unreproduced(Exception):
    def __init__(self, reason: str) -> None:
        self.reason = reason


def frame(read: Event, pointer: str, blank: Json = None) -> Response:
    assert read.response
    return replace(read.response, body=pointers.put(read.json, pointer, blank))


def recorded_view(source: Source) -> View:
    return View(source.tool.name, "recorded", reason=source.reason)


def outline_view(
    source: Source, shown: Sequence[JsonObject], pairs: Sequence[tuple[JsonObject, JsonObject]]
) -> View:
    """What item and list views have alike: the fields, from all that the source showed."""
    fields = tuple(dict.fromkeys(name for seen in shown for name in seen))
    return View(
        tool=source.tool.name,
        shape="list" if source.shape == "count" else source.shape,
        address=source.address,
        pointer=source.pointer,
        fields=fields,
        required=tuple(name for name in fields if all(name in seen for seen in shown)),
        clock_formats=merging.clock_formats(pairs),
        queries=tuple(dict.fromkeys(line_of(read.request.query) for read in source.reads)),
        projected_record_ordinals=tuple(read.record.ordinal for read in source.projected),
    )


def list_line(source: Source, read: Event, id_field: str, held: dict[str, list[str]]) -> Line:
    """`held` has the ids of each collection, in order."""
    items = pointers.get(read.json, source.pointer)
    if type(items) is not list or not all(type(item) is dict and id_field in item for item in items):
        raise Unreproduced("envelope-varies")
    ids = [exact.spell(item[id_field]) for item in items]
    if len(set(ids)) < len(ids):
        raise Unreproduced("list-differs")
    call, base = read.request, frame(read, source.pointer, [])
    collection = collection_in(source.type, call)
    envelope = Envelope(base.body, base.headers)
    counters = [at for at in envelope.counts if at not in base.headers]
    headers = [name for name in envelope.counts if name in base.headers]
    whole = (
        set(envelope.counts.values()) <= {len(ids)} and _is_first_page(call.query) and not envelope.has_more
    )
    if not whole or ids != held.get(collection, []):
        return Line(call.spelled, line_of(call.query), base, collection, tuple(ids))
    size = _page_size(call.query, len(ids))
    return Line(
        call.spelled, line_of(call.query), base, collection, None, size, tuple(counters), tuple(headers)
    )


def _is_first_page(query: Query) -> bool:
    """Whether the query only pages. A later page is never the whole list, even if nothing else was read."""
    firsts = {"offset": ("", "0"), "page": ("", "0", "1")}
    return all(
        name.lower() in CORE_PAGING_ARGUMENTS and value in firsts.get(role_by_name(name) or "", (value,))
        for name, value in query
    )


def _page_size(query: Query, listed: int) -> int | None:
    numbers = {name.lower(): int(value) for name, value in query if is_count(value)}
    # A size of zero that listed items means "no limit".
    sizes = [size for name, size in numbers.items() if role_by_name(name) == "size" and (size or not listed)]
    if "_end" in numbers:
        sizes.append(numbers["_end"] - numbers.get("_start", 0))
    return min(sizes, default=None)
