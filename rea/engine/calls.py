"""A call, whether it came as tool arguments, as a request to a route, or from the recording."""

import re
from collections.abc import Sequence
from typing import TypeAlias

from msgspec import Struct

from rea.model.tools import Tool
from rea.values import paths
from rea.values.exact import Json
from rea.values.pointers import ABSENT

Query: TypeAlias = tuple[tuple[str, str], ...]

_PROJECTION = re.compile(r"fields(\[.*\])?|\$?select")


class Call(Struct, frozen=True):
    tool: Tool
    spelled: tuple[str, ...]  # the path parameters as written
    values: tuple[str, ...]  # and what they mean: the same for arguments, decoded for a route
    query: Query = ()
    body: Json = ABSENT

    @classmethod
    def by_route(cls, tool: Tool, spelled: Sequence[str], query: Query, body: Json = ABSENT) -> "Call":
        return cls(tool, tuple(spelled), tuple(map(paths.decode, spelled)), query, body)

    @property
    def named_values(self) -> dict[str, str]:
        """The path parameters and the query, by name."""
        return dict(self.query) | dict(zip(self.tool.params, self.values, strict=True))

    @property
    def path(self) -> str:
        return paths.fill(self.tool.path_template, [paths.encode(value) for value in self.values])

    @property
    def asks_for_some_fields(self) -> bool:
        return any(_PROJECTION.fullmatch(name) for name, _ in self.query)

    def closeness(self, held: Sequence[str]) -> int | None:
        """How many of these first path parameters the call spells verbatim; None if it names others."""
        verbatim = 0
        for spelling, written, value in zip(held, self.spelled, self.values, strict=False):
            if spelling == written:
                verbatim += 1
            elif value not in (spelling, paths.decode(spelling)):
                return None
        return verbatim


def line_of(query: Query) -> Query:
    """The query without order or exact repeats, as request lines are compared."""
    return tuple(sorted(set(query))) if len(query) > 1 else query
