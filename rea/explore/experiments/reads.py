"""The first experiment: read everything that the recorded routes reach, before any write."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from rea.capture.records import Record
from rea.compare.calls import Call, body_of
from rea.explore.answers import rows_in
from rea.explore.client import Stopped
from rea.explore.reader import Query, Reader, as_query
from rea.explore.route_finding import find_routes
from rea.explore.routes import SLOT, bare, ending, prefixes
from rea.explore.safety import is_off_limits, may_stop_the_application
from rea.learn.hints.routes import QUERY_WORDS
from rea.learn.recordings.manifest import is_write
from rea.model.model import Model
from rea.values import paths, words
from rea.values.exact import JsonObject
from rea.values.pointers import ABSENT

_FIRST_PASS = 3  # paths of each route, so that a long list does not use up the calls of the others
_MOST_MISSES = 2
_MOST_GAPS = 4
_MOST_PARTS = 12


class Read(NamedTuple):
    """A recorded read. One by `POST /notes/search` counts as a read of `/notes`."""

    path: str
    query: Query
    posted: str | None = None  # what follows the path in a POST


def recorded_reads(records: Sequence[Record]) -> list[Read]:
    answered = [record for record in records if 200 <= record.status < 300]
    found = [Read(record.path, record.query) for record in answered if record.method == "GET"]
    plain = {bare(read.path) for read in found}
    for record in answered:
        sent = body_of(record.request.text or "{}")
        if record.method != "POST" or is_write(record) or type(sent) is not dict:
            continue
        above, _, last = bare(record.path).rpartition("/")
        is_list = rows_in(body_of(record.response.text or ""), record.path) is not None
        if last in QUERY_WORDS and bare(record.path) not in plain:  # Nothing vaguer is sent as a read.
            path = above if is_list and above not in plain else bare(record.path)
            found.append(Read(path, as_query(sent), record.path.removeprefix(path)))
    return found


def find_the_way(reader: Reader, records: Sequence[Record], model: Model) -> None:
    """Read the recorded paths and those that lead to them, which shows the routes."""
    reads = recorded_reads(records)
    if reads and all(is_off_limits(Call("GET", read.path)) for read in reads):
        raise Stopped(
            f"every recorded route, such as {reads[0].path}, is named like one for logins or credentials, "
            "which exploring leaves alone",
            "off_limits",
        )
    reader.posted = {read.path: read.posted for read in reads if read.posted is not None}
    created = {bare(record.path) for record in records if record.method == "POST"}
    answered, needed = list[str](), dict[str, Query]()
    try:
        for path, query, _ in reads:
            if may_stop_the_application(path) or path in (*answered, *needed):
                continue
            # It may be of an entity that the recording made, and so be missing.
            is_guess = bool(query or answered) or any(before in created for before, _ in prefixes(path))
            if reader.whole(path, is_guess=is_guess):
                answered.append(path)
            elif query and (answer := reader.get(path, query, is_guess=True)) and answer.json is not ABSENT:
                needed[path] = query
        for path in _leading_to(records):
            if bare(path) not in reader.posted and reader.whole(path, is_guess=True):
                answered.append(path)
    finally:
        reader.routes = find_routes(records, reader.rows, model)
        template = reader.routes.template
        for path in (*answered, *needed):
            reader.note_readable(path)
        reader.standing = {bare(template(path)): query for path, query in needed.items()}
        reader.posted = {template(path): rest for path, rest in reader.posted.items()}
        _note_unlisted(reader, [*answered, *needed])
    # The least particular, since exploring may delete what a longer path names.
    known = sorted((*answered, *needed), key=lambda p: (not reader.rows.get(bare(p)), SLOT in template(p)))
    if not known:
        raise Stopped(
            f"{reader.client.origin} answers none of the recorded reads; check that --live names the "
            "recorded application, and give its login with --header 'Name: value'",
            "unreachable",
        )
    reader.client.known_read = reader.call(known[0])


def read_everything(reader: Reader, records: Sequence[Record]) -> None:
    routes, reads = reader.routes, recorded_reads(records)
    templates = {routes.template(read.path) for read in reads}
    templates |= {template + suffix for template, suffix in reader.readable.items()}
    templates |= {routes.template(r.path) for r in records if r.method in ("PUT", "PATCH", "DELETE")}
    templates |= {routes.template(r.path) for r in records if r.status == 201}
    templates |= {
        f"{home}/{SLOT}{reader.readable.get(home, '')}"
        for home in routes.keys.keys() - routes.homes.keys()
        if not any(bare(template) == f"{home}/{SLOT}" for template in templates)
    }
    # Lists come before what lies below them, even where their items have a home elsewhere.
    for template in sorted(templates, key=lambda each: (_depth(reader, each), each)):
        if not may_stop_the_application(template):
            recorded = [read.path for read in reads if routes.template(read.path) == template]
            _try_route(reader, template, recorded[:1])
    for path, query, _ in reads:
        if query and not may_stop_the_application(path):
            reader.get(path, query, is_guess=True)
    for path, query in _other_parts(reader, reads):
        reader.get(path, query, is_guess=True)
    read_the_rest(reader)


def reading_has_changed(reader: Reader, listed: Mapping[str, list[JsonObject]]) -> bool:
    """Read again the lists whose items have been opened, which may have marked those as seen."""
    reader.forget_answers()
    opened = [path for path in listed if any(reader.spelled(item.path) for item in reader.items(path)[:1])]
    for path in opened[:_FIRST_PASS]:
        rows = reader.pages(reader.spelled(path) or path, most=1)
        if _flags(rows) != _flags(listed[path][: len(rows)]):
            return True
    return False


def _flags(rows: Sequence[JsonObject]) -> list[bool]:
    return [value for row in rows for value in row.values() if type(value) is bool]


def read_the_rest(reader: Reader, done: set[str] | None = None) -> None:
    """Every path of the routes that are known to be readable, less those that are `done`."""
    readable = sorted(map("".join, reader.readable.items()), key=lambda each: (_depth(reader, each), each))
    lists = (path for each in readable if not bare(each).endswith(SLOT) for path in reader.paths(each))
    for path in lists:  # They say more, and lead to the items.
        if path not in (done or ()):
            reader.whole(path, is_guess=True)
    for path in filter(None, chain(*zip_longest(*map(reader.paths, readable)), _gaps(reader))):
        if path not in (done or ()):
            reader.whole(path, is_guess=True)


def _note_unlisted(reader: Reader, answered: Sequence[str]) -> None:
    """No list may lead to the project or the workspace in a path. It stands in for that list."""
    listed = set(map(reader.routes.template, reader.rows))
    for before, segment in dict.fromkeys(pair for path in answered for pair in prefixes(path)):
        home = reader.routes.template(before)
        if reader.routes.template(f"{before}/{segment}").endswith(SLOT) and (
            reader.routes.collection(home) == home and home not in listed
        ):
            reader.rows.setdefault(before, []).append(
                {reader.routes.key(home) or "id": paths.decode(segment)}
            )


def _depth(reader: Reader, template: str) -> float:
    before, slot, after = bare(template).rpartition("/" + SLOT)
    if slot and (collection := reader.routes.collection(before)) != before:
        return max(collection.count("/"), before.count("/")) + 1.5 + after.count("/")
    return bare(template).count("/")


def _leading_to(records: Sequence[Record]) -> list[str]:
    """`/notes` and `/notes/7` for `/notes/7/tags`, and the lists that were added to."""
    found = [
        before + ending(record.path) for record in records for before, _ in prefixes(record.path) if before
    ]
    found += [record.path for record in records if record.method == "POST" and record.status == 201]
    return [path for path in dict.fromkeys(found) if not may_stop_the_application(path)]


def _try_route(reader: Reader, template: str, recorded: Sequence[str]) -> None:
    misses = 0
    for path in [*reader.paths(template)[:_FIRST_PASS], *recorded]:
        if reader.whole(path, is_guess=True):
            reader.note_readable(path)
        elif (misses := misses + 1) > _MOST_MISSES:
            return


def _other_parts(reader: Reader, reads: Sequence[Read]) -> Iterator[tuple[str, Query]]:
    """A read with `?folder=docs` alone is made for each of the folders."""
    for path, query, _ in reads:
        if len(query) == 1 and reader.spelled(bare(path)):
            [(name, value)] = query
            lists = (each for thing in words.nouns(name) for each in reader.lists_of(thing))
            identities = [paths.decode(item.identity) for each in lists for item in reader.items(each)]
            if value in identities:
                yield from ((path, ((name, each),)) for each in identities[:_MOST_PARTS])


def _gaps(reader: Reader) -> Iterator[str]:
    """The numbers that a list skips may be of entities that it hides."""
    for template, suffix in list(reader.readable.items()):
        if template.endswith(SLOT):
            items = reader.items_of(reader.routes.collection(template.removesuffix("/" + SLOT)))
            taken = {int(item.identity) for item in items if item.identity.isdecimal()}
            if taken and max(taken) < 3 * len(taken):
                gaps = [number for number in range(1, max(taken) + 2) if number not in taken]
                yield from (f"{items[0].home}/{number}{suffix}" for number in gaps[:_MOST_GAPS])
