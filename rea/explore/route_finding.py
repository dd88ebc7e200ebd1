"""Finds the routes, from the recordings and the live lists.

A short recording has too few calls for the learner to tell which segments are identities. Here a segment is
one when a list has a row with that value: `7` in `/notes/7`, when `/notes` lists `{"id": 7}`.
"""

from collections.abc import Mapping, Sequence

from rea.capture.records import Record
from rea.capture.secrets import randomness
from rea.compare.calls import body_of
from rea.explore.answers import KEYS, entity_in, rows_in, usual_key
from rea.explore.routes import SLOT, Routes, bare, is_at_or_below, noun, prefixes
from rea.learn.hints.routes import ROUTE_WORDS
from rea.learn.recordings.manifest import is_write
from rea.model.model import Model
from rea.values import paths
from rea.values.exact import JsonObject

Rows = Mapping[str, list[JsonObject]]  # by a list's bare path


def find_routes(records: Sequence[Record], listed: Rows, model: Model) -> Routes:
    """`listed` has the rows of live lists."""
    records = [record for record in records if record.status < 300]
    rows, lists = _with_recorded_rows(records, listed)
    created = [bare(record.path) for record in records if record.method == "POST" and record.status == 201]
    routes, addressed, elsewhere = Routes(), set[str](), dict[str, str]()
    for depth in range(max((record.path.count("/") for record in records), default=0) + 1):
        others = []
        for record in records:
            for before, segment in list(prefixes(record.path))[depth : depth + 1]:
                home, held, value = routes.template(before), rows.get(before, []), paths.decode(segment)
                key = _key_of(value, held)
                if not key and before not in lists and (other := _list_with(value, before, rows, lists)):
                    key, elsewhere[home] = _key_of(value, rows[other]), other
                # `/tasks/search` and `/tasks/7/notes` name no entity, whatever the learner makes of them.
                is_a_part = segment in ROUTE_WORDS or (home.endswith(SLOT) and segment.isalpha())
                if key or segment.isdecimal() or (not is_a_part and _is_parameter(record, depth, model)):
                    routes.keys[home] = routes.keys.get(home) or key
                    addressed.add(home)
                elif segment in ROUTE_WORDS or record.method in ("GET", "POST") or _is_unlike(value, held):
                    others.append(f"{home}/{segment}")
        routes.literals.update(others)
        for path in (*lists, *created):
            is_list = rows.get(path) and (path in listed or depth > 1)
            if path.count("/") == depth and is_list and not routes.template(path).endswith(SLOT):
                routes.keys.setdefault(routes.template(path), "")
    for home, path in elsewhere.items():
        if not _leads_through(routes, routes.template(path), home):
            routes.collections[home] = routes.template(path)
    _find_homes(routes, sorted(addressed))
    _find_creates_elsewhere(routes, records, {*addressed, *map(routes.template, lists)})
    for path, found in rows.items():
        identities = (paths.decode(routes.identity(path, row) or "") for row in found)
        for identity in filter(randomness.looks_random, identities):
            routes.named.setdefault(identity, routes.collection(routes.template(path)))
    return routes


def _with_recorded_rows(records: Sequence[Record], listed: Rows) -> tuple[Rows, list[str]]:
    """Also the entities that the recordings made and deleted again; and the paths that are lists."""
    rows, lists = {path: list(found) for path, found in listed.items()}, dict.fromkeys(listed)
    for record in records:
        body, path = body_of(record.response.text or ""), bare(record.path)
        if record.method == "GET" and (shown := rows_in(body, path)) is not None:
            rows.setdefault(path, []).extend(shown)
            lists[path] = None
        elif record.method == "POST" and is_write(record):
            made = entity_in(body) or entity_in(body_of(record.request.text or ""))
            rows.setdefault(path, []).append(made | {"id": body} if type(body) is int else made)
    return rows, list(lists)


def _key_of(segment: str, rows: Sequence[JsonObject]) -> str:
    holders = [
        name
        for row in rows
        for name, value in row.items()
        if type(value) in (str, int) and str(value) == segment
    ]
    usual = [name for name in KEYS if name in holders]
    is_any_number = segment.isdecimal() and any(type(row.get("id")) is int for row in rows)
    return next(iter(usual or ([] if is_any_number else holders)), "")


def _list_with(segment: str, before: str, rows: Rows, lists: Sequence[str]) -> str | None:
    """The list of an entity that is addressed elsewhere: `/user/repos` for `shop` in `/repos/demo/shop`."""
    said = {noun(each) for each in before.split("/")[-2 + segment.isdecimal() :]}
    holding = [path for path in rows if _key_of(segment, rows[path]) in KEYS and path != before]
    holding.sort(key=lambda path: (path not in lists, noun(path) not in said))
    return next((path for path in holding if noun(path) in said or randomness.looks_random(segment)), None)


def _is_unlike(segment: str, rows: Sequence[JsonObject]) -> bool:
    """A word, among entities that have numbers or random ids."""
    identities = [str(row.get(usual_key(row))) for row in rows]
    are_generated = all(each.isdecimal() or randomness.looks_random(each) for each in identities)
    return bool(rows) and are_generated and not randomness.looks_random(segment)


def _is_parameter(record: Record, depth: int, model: Model) -> bool:
    return any(
        paths.outline(tool.path_template)[depth : depth + 1] == (SLOT,)
        for tool in model.tools
        if tool.method == record.method and paths.match(tool.path_template, record.path) is not None
    )


def _leads_through(routes: Routes, template: str, home: str) -> bool:
    """Whether the way to a list passes an entity of that home, which it then cannot be the way to."""
    above, slot, _ = template.rpartition("/" + SLOT)
    return bool(slot) and (above == home or _leads_through(routes, routes.collection(above), home))


def _find_homes(routes: Routes, addressed: Sequence[str]) -> None:
    """A list whose own items were never called may have them where those of the same name are."""
    for collection in sorted(routes.keys.keys() - addressed):
        for home in addressed:
            is_in_reach = collection.startswith(home.rpartition(SLOT)[0])
            is_kin = noun(home) == noun(collection) and home.count(SLOT) <= collection.count(SLOT)
            if is_in_reach and (routes.collections.get(home) == collection or is_kin):
                routes.homes.setdefault(collection, home)
    for home, collection in list(routes.collections.items()):
        if not collection.startswith(home.rpartition(SLOT)[0]):
            del routes.collections[home]
        elif collection not in addressed:
            routes.homes[collection] = home


def _find_creates_elsewhere(routes: Routes, records: Sequence[Record], usual: set[str]) -> None:
    """`POST /send` makes a message, if a later call has the id that it answered with in a message's path."""
    for at, record in enumerate(records):
        template, made = bare(routes.template(record.path)), entity_in(body_of(record.response.text or ""))
        identity = str(made.get(usual_key(made)))
        if record.method != "POST" or not is_write(record) or template in usual or SLOT in template:
            continue
        is_new = not any(identity in (each.response.text or "") for each in records[:at])
        for later in records[at + 1 :]:
            for before, segment in prefixes(later.path):
                home = routes.template(before)
                is_near = record.status == 201 and is_at_or_below(template, home)
                if segment == identity and SLOT not in home and (is_near or (is_new and len(identity) > 7)):
                    routes.collections.setdefault(template, routes.collection(home))
