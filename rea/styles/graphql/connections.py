"""Relay's connections. The state holds plain rows, and pages and cursors are worked out from them."""

import base64
import re
from typing import NamedTuple

from rea.errors import Refusal
from rea.model.endpoints import Connection, Cursors
from rea.rules.queries.tokens import decoded
from rea.styles.arguments import several
from rea.styles.graphql.documents import TYPENAME, Field
from rea.styles.graphql.roots import global_id
from rea.values import basis, exact
from rea.values.basis import UNKNOWN
from rea.values.exact import Json, JsonObject

PAGING = ("first", "limit", "after", "offset", "last", "before")
_TOTALS = ("totalCount", "total_count", "total", "count")
_OWN_CURSORS = Cursors("rea-offset:", encoding="base64")


class Page(NamedTuple):
    """What an answer shows of a connection."""

    rows: list[Json]
    cursors: dict[int, str]  # by the position of their row in the page
    total: int | None
    info: JsonObject

    def has_more(self, arguments: JsonObject, start: int = 0) -> bool | None:
        if type(self.info.get("hasNextPage")) is bool:
            return bool(self.info["hasNextPage"])
        if self.total is not None:
            return start + len(self.rows) < self.total
        return None if size_in(arguments) == len(self.rows) else False

    def is_whole(self, arguments: JsonObject) -> bool:
        is_first = not any(arguments.get(name) for name in ("after", "offset", "last", "before"))
        return is_first and self.has_more(arguments) is False


def is_connection(field: Field) -> bool:
    has_rows = any(edges.named("node") for edges in field.named("edges")) or any(
        nodes.fields for nodes in field.named("nodes")
    )
    names = {each.name for each in field.fields}
    return (has_rows and "id" not in names) or only_counts(field)


def only_counts(field: Field) -> bool:
    return {each.name for each in field.fields} - {TYPENAME} == {"totalCount"}


def node_of(field: Field) -> Field:
    """One field that selects all that the connection selects of a row."""
    nodes = [*field.named("nodes"), *(node for edges in field.named("edges") for node in edges.named("node"))]
    return field._replace(fields=tuple(each for node in nodes for each in node.fields))


def size_in(arguments: JsonObject) -> Json:
    return arguments.get("first") if arguments.get("first") is not None else arguments.get("limit")


def shown_by_name(field: Field, shown: Json) -> JsonObject:
    held = shown if type(shown) is dict else {}
    return {each.name: held[each.key] for each in field.fields if each.key in held}


def page_in(field: Field, shown: JsonObject) -> Page:
    members = shown_by_name(field, shown)
    edges = [
        shown_by_name(f, edge) for f in field.named("edges")[:1] for edge in several(members.get("edges"))
    ]
    rows = [edge["node"] for edge in edges if "node" in edge] or several(members.get("nodes"))
    info: JsonObject = {}
    for each in field.named("pageInfo"):
        info |= shown_by_name(each, members.get("pageInfo"))
    cursors = {0: info.get("startCursor"), len(rows) - 1: info.get("endCursor")} if rows else {}
    if len(edges) == len(rows):
        cursors |= {position: edge["cursor"] for position, edge in enumerate(edges) if "cursor" in edge}
    total = next((members[name] for name in _TOTALS if type(members.get(name)) is int), None)
    return Page(rows, {at: text for at, text in cursors.items() if type(text) is str}, total, info)


def spelled(rule: Cursors, position: int, row: Json) -> str | None:
    held = basis.bare(basis.bare(row).get(rule.field, UNKNOWN)) if rule.field else position + rule.first
    if rule.decoded:
        held = (global_id(held) or (None, UNKNOWN))[1]
    if type(held) not in (str, int, float):
        return None
    text = rule.before + exact.spell(held) + rule.after
    if rule.encoding == "none":
        return text
    token = base64.b64encode(text.encode()).decode()
    return token if rule.encoding == "base64" else token.rstrip("=")


class Pager:
    """One call's page of a connection."""

    def __init__(self, connection: Connection, arguments: JsonObject) -> None:
        self._connection, self._arguments = connection, arguments
        rule = connection.cursors
        self._rule = rule if rule and not any(arguments.get(name) for name in rule.unlike) else None
        self.size = self._number("first", self._number("limit", None))
        if self.size is None and arguments.get("last") is None:
            self.size = connection.default_size

    def start(self, rows: list[Json]) -> int:
        after = self._arguments.get("after")
        return (self._position(after, rows) + 1 if after else 0) + (self._number("offset", 0) or 0)

    def of_all(self, rows: list[Json], total: Json) -> JsonObject:
        before, last = self._arguments.get("before"), self._number("last", None)
        start, bound = self.start(rows), min(self._position(before, rows), len(rows)) if before else len(rows)
        end = bound if self.size is None else min(bound, start + self.size)
        if last is None:
            return self.page(rows[start:end], start, total, end < bound)
        first = max(start, end - last)
        has_more = basis.assumed(end < bound) if before else end < bound
        return self.page(rows[first:end], first, total, has_more, first > start)

    def page(
        self, rows: list[Json], start: int, total: Json, has_more: Json, has_previous: Json = None
    ) -> JsonObject:
        """The whole connection, from which a document selects."""
        cursors = [self._cursor(start + index, row) for index, row in enumerate(rows)]
        if cursors and cursors[-1] is UNKNOWN and basis.bare(has_more) is True:
            cursors[-1] = basis.assumed(spelled(_OWN_CURSORS, start + len(rows) - 1, None))
        if has_previous is None:
            knows = self._connection.knows_previous
            has_previous = False if not start else UNKNOWN if knows is None else knows
        info = {"hasNextPage": has_more, "hasPreviousPage": has_previous}
        info |= {"startCursor": cursors[0] if rows else None, "endCursor": cursors[-1] if rows else None}
        edges = [{"cursor": cursor, "node": row} for cursor, row in zip(cursors, rows, strict=True)]
        return {"edges": edges, "nodes": rows, "pageInfo": info} | dict.fromkeys(_TOTALS, total)

    def _cursor(self, position: int, row: Json) -> Json:
        if self._rule:
            return spelled(self._rule, position, row) or UNKNOWN
        id = basis.get(row, "/id")
        return self._connection.recorded.get(exact.spell(id), UNKNOWN) if type(id) in (str, int) else UNKNOWN

    def _position(self, cursor: Json, rows: list[Json]) -> int:
        for rule in filter(None, (self._rule, _OWN_CURSORS)):
            text = str(cursor) if rule.encoding == "none" else decoded(str(cursor))
            found = re.fullmatch(rf"{re.escape(rule.before)}(\d{{1,9}}){re.escape(rule.after)}", text)
            if found and not rule.field:
                return int(found[1]) - rule.first
        for position, row in enumerate(rows):
            if self._cursor(position, row) == cursor:
                return position
        raise Refusal("no row of this connection has that cursor", "unsupported_query")

    def _number(self, name: str, default: int | None) -> int | None:
        value = self._arguments.get(name)
        if value is not None and (type(value) is not int or value < 0):
            raise Refusal(f"`{name}` must be a whole number, and not negative", "unsupported_query", True)
        return default if value is None else value


def nested(field: Field, held: Json) -> Json:
    """The connection of a field that holds all its rows, or only their number."""
    if type(held) is list:
        return Pager(Connection(), field.arguments).of_all(held, len(held))
    return dict.fromkeys(_TOTALS, held) if type(held) is int else held
