"""The application's routes, as the recordings and its live lists show them.

A short recording has too few calls for the learner to tell which segments are identities. Here a segment is
one when the list before it has a row with that value: `7` in `/notes/7`, when `/notes` lists `{"id": 7}`.
A template has `{}` for each: `/notes/{}`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from rea.capture.records import Record
from rea.compare.calls import body_of
from rea.learn.hints.routes import ROUTE_WORDS
from rea.model.model import Model
from rea.record import entities
from rea.values import paths
from rea.values.exact import Json, JsonObject
from rea.values.words import IDENTITY_NAMES, singular, words

SLOT = "{}"
_KEYS = ("number", "iid", *IDENTITY_NAMES)


def bare(path: str) -> str:
    """Without a trailing slash or a format suffix."""
    return entities.split_suffix(path)[0]


def ending(path: str) -> str:
    return entities.split_suffix(path)[1]


def prefixes(path: str) -> Iterator[tuple[str, str]]:
    """Each segment, after the path that leads to it."""
    segments = bare(path).split("/")
    for at in range(1, len(segments)):
        yield "/".join(segments[:at]), segments[at]


def noun(template: str) -> str:
    """What a route is about: `ticket` for `/user_tickets/{}`."""
    said = words(bare(template).replace(SLOT, ""))
    return singular(said[-1]) if said else ""


def entity_in(body: Json) -> JsonObject:
    """The entity of an answer, which may be in an envelope."""
    if type(body) is not dict:
        return body[0] if type(body) is list and body and type(body[0]) is dict else {}
    inner = (member for member in body.values() if type(member) is dict)
    return next((each for each in (body, *inner) if any(name in each for name in _KEYS)), body)


def rows_in(body: Json, path: str) -> list[JsonObject] | None:
    """None unless the answer is a list's. An entity or a page of settings may hold an array as well."""
    if type(body) is dict:
        is_entity = entities.last_segment(path) in entities.identities(body) or "id" in body
        arrays = [name for name, member in body.items() if type(member) is list]
        if is_entity or not (
            entities.items(body) or (any(not body[name] for name in arrays) and len(body) < 8)
        ):
            return None
    elif type(body) is not list:
        return None
    return [row for row in entities.items(body) if type(row) is dict]


@dataclass
class Routes:
    keys: dict[str, str] = field(default_factory=dict)  # by collection, the member that names an item
    literals: set[str] = field(default_factory=set)  # such as `/notes/search`, which is no item

    def template(self, path: str) -> str:
        found = ""
        for _, segment in prefixes(path):
            is_identity = found in self.keys and f"{found}/{segment}" not in self.literals
            found += "/" + (SLOT if is_identity else segment)
        return found + ending(path)

    def identity(self, collection: str, row: JsonObject) -> str | None:
        """The segment that names a row of the collection."""
        key = self.keys.get(bare(self.template(collection)))
        value = row.get(key if key and key in row else usual_key(row))
        return paths.encode(str(value)) if type(value) in (str, int) and str(value).strip(".") else None


def usual_key(row: JsonObject) -> str:
    return next((name for name in (*IDENTITY_NAMES, *_KEYS) if type(row.get(name)) in (str, int)), "")


def find_routes(records: Sequence[Record], listed: Mapping[str, list[JsonObject]], model: Model) -> Routes:
    """`listed` has the rows of live lists, by their bare paths."""
    rows = {path: list(found) for path, found in listed.items()}
    for record in records:
        body = body_of(record.response.text or "")
        shown = rows_in(body, record.path) if record.method == "GET" else None
        if record.status < 300 and (shown or record.method == "POST"):
            rows.setdefault(bare(record.path), []).extend(shown or [entity_in(body)])
    routes = Routes()
    for depth in range(max(record.path.count("/") for record in records)):
        others = []
        for record in records:
            for before, segment in list(prefixes(record.path))[depth : depth + 1]:
                collection = routes.template(before)
                if key := _key_of(paths.decode(segment), rows.get(before, [])):
                    routes.keys[collection] = routes.keys.get(collection) or key
                elif segment.isdecimal() or _is_parameter(record, depth, model):
                    routes.keys.setdefault(collection, "")
                elif record.status < 300 and (segment in ROUTE_WORDS or record.method in ("GET", "POST")):
                    others.append(f"{collection}/{segment}")
        routes.literals.update(others)
        for path, found in rows.items():
            if path.count("/") == depth and found and (path in listed or depth > 1):
                routes.keys.setdefault(routes.template(path), "")
    return routes


def _key_of(segment: str, rows: Sequence[JsonObject]) -> str | None:
    holders = [
        name
        for row in rows
        for name, value in row.items()
        if type(value) in (str, int) and str(value) == segment
    ]
    usual = next((name for name in (*IDENTITY_NAMES, *_KEYS) if name in holders), None)
    return usual or (holders[0] if holders and not segment.isdecimal() else None)


def _is_parameter(record: Record, depth: int, model: Model) -> bool:
    return any(
        paths.outline(tool.path_template)[depth : depth + 1] == (SLOT,)
        for tool in model.tools
        if tool.method == record.method and paths.match(tool.path_template, record.path) is not None
    )
