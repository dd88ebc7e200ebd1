"""Adds to a route's row the members that a caller wants, and that the state holds elsewhere."""

from contextlib import suppress

from rea.errors import Refusal
from rea.model.endpoints import Endpoint
from rea.styles.calls import Request, Resources, Selection, for_each_object
from rea.values import basis
from rea.values.basis import UNKNOWN
from rea.values.exact import Json, JsonObject


class Completion:
    def __init__(self, endpoint: Endpoint, twin: Resources) -> None:
        self._endpoint, self._twin = endpoint, twin
        self._rows: dict[str, list[JsonObject] | None] = {}  # by type

    def completed(self, row: JsonObject, type: str, wanted: Selection) -> JsonObject:
        self._twin.spend(len(wanted))
        if not type:
            return row
        if not wanted.keys() <= row.keys():
            row = self._twin.entity(type, row) | row
        for name, inner in wanted.items():
            if inner and (target := self._twin.target(type, name)):
                held = row.get(name, UNKNOWN)
                held = self._naming(row, type, name, target) if held is UNKNOWN else held
                row = row | {name: self._copies(held, target, inner)}
        return row

    def _copies(self, value: Json, type: str, wanted: Selection) -> Json:
        def completed(copy: JsonObject) -> JsonObject:
            known = {name: member for name, member in copy.items() if member is not UNKNOWN}
            return copy | self.completed(known, type, wanted)

        return for_each_object(value, completed)

    def _naming(self, owner: JsonObject, type: str, field: str, target: str) -> Json:
        """A team's `issues` are taken to be those of all the issues that name it, in the same order."""
        if target not in self._rows:
            self._rows[target] = self._all_of(target)
        if not (rows := self._rows[target]):
            return UNKNOWN
        self._twin.spend(len(rows))
        belong = [self._twin.lists(type, field, owner, row) for row in rows]
        if None in belong:
            return UNKNOWN
        return basis.assumed([row for row, belongs in zip(rows, belong, strict=True) if belongs])

    def _all_of(self, type: str) -> list[JsonObject] | None:
        for each in self._endpoint.operations:
            if (each.method, each.path) == ("GET", type) and each.name in self._endpoint.connections:
                with suppress(Refusal):
                    body = self._twin.send(Request("GET", type)).body
                    rows = basis.bare(basis.get(body, each.result.entities or ""))
                    if isinstance(rows, list) and basis.bare(basis.get(body, "/has_more")) is not True:
                        return list(map(basis.bare, rows))
        return None
