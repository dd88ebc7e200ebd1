"""The first experiment: read everything that the recorded routes reach, before any write."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from rea.capture.records import Record
from rea.compare.calls import Call
from rea.explore.client import Stopped
from rea.explore.reader import Query, Reader
from rea.explore.routes import SLOT, bare, ending, find_routes, prefixes
from rea.explore.safety import may_stop_the_application
from rea.model.model import Model
from rea.values.pointers import ABSENT

_FIRST_PASS = 3  # paths of each route, so that a long list does not use up the calls of the others
_MOST_MISSES = 2


def find_the_way(reader: Reader, records: Sequence[Record], model: Model) -> None:
    """Read the recorded paths and those that lead to them, which shows the routes."""
    recorded = {record.path: record for record in records if record.method == "GET" and record.status < 300}
    created = {bare(record.path) for record in records if record.method == "POST"}
    answered, needed = list[str](), dict[str, Query]()
    try:
        for path, record in recorded.items():
            if may_stop_the_application(path) or any(before in created for before, _ in prefixes(path)):
                continue  # It may have been made by the recording. If not, its list leads to it.
            if reader.whole(path, is_guess=bool(record.query or answered)):
                answered.append(path)
            elif record.query and (answer := reader.get(path, record.query)) and answer.json is not ABSENT:
                needed[path] = record.query
        for path in _leading_to(records):
            if reader.whole(path, is_guess=True):
                answered.append(path)
    finally:
        reader.routes = find_routes(records, reader.rows, model)
        for path in (*answered, *needed):
            reader.note_readable(path)
        reader.standing = {bare(reader.routes.template(path)): query for path, query in needed.items()}
    known = [Call("GET", path) for path in sorted(answered, key=lambda path: not reader.rows.get(bare(path)))]
    known += [Call("GET", path, query) for path, query in needed.items()]
    if not known:
        raise Stopped(
            f"{reader.client.origin} answers none of the recorded reads; check that --live names the "
            "recorded application, and give its login with --header 'Name: value'",
            "unreachable",
        )
    reader.client.known_read = known[0]


def read_everything(reader: Reader, records: Sequence[Record]) -> None:
    templates = {reader.routes.template(record.path) for record in records if record.method == "GET"}
    templates |= {template + suffix for template, suffix in reader.readable.items()}
    templates |= {reader.routes.template(r.path) for r in records if r.method in ("PUT", "PATCH", "DELETE")}
    templates |= {
        f"{collection}/{SLOT}{reader.readable.get(collection, '')}"
        for collection in reader.routes.keys
        if not any(bare(template) == f"{collection}/{SLOT}" for template in templates)
    }
    ordered = sorted(templates, key=lambda template: (bare(template).count("/"), template))
    for template in ordered:
        if not may_stop_the_application(template):
            recorded = [
                r.path for r in records if r.method == "GET" and reader.routes.template(r.path) == template
            ]
            _try_route(reader, [*reader.paths(template)[:_FIRST_PASS], *recorded[:1]])
    readable = [template for template in ordered if reader.readable.get(bare(template)) == ending(template)]
    for template in readable:
        if not bare(template).endswith(SLOT):  # Lists come first: they say more, and lead to the items.
            for path in reader.paths(template):
                reader.whole(path, is_guess=True)
    for path in filter(None, chain(*zip_longest(*map(reader.paths, readable)))):
        reader.whole(path, is_guess=True)


def _leading_to(records: Sequence[Record]) -> list[str]:
    """`/notes` and `/notes/7` for `/notes/7/tags`, and the lists that were added to."""
    found = [
        before + ending(record.path) for record in records for before, _ in prefixes(record.path) if before
    ]
    found += [record.path for record in records if record.method == "POST" and record.status == 201]
    return [path for path in dict.fromkeys(found) if not may_stop_the_application(path)]


def _try_route(reader: Reader, paths: Sequence[str]) -> None:
    misses = 0
    for path in paths:
        if reader.whole(path, is_guess=True):
            reader.note_readable(path)
        elif (misses := misses + 1) > _MOST_MISSES:
            return
