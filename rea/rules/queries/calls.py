"""What a query plan is asked, and what it answers."""

from msgspec import Struct

from rea.values.exact import Json, JsonObject


class ListCall(Struct, frozen=True):
    url: str  # origin and path, for links to other pages
    query: tuple[tuple[str, str], ...] = ()  # decoded, in the order sent
    body: Json = None  # of a query POST
    path: dict[str, str] = {}  # only parameters that the rows have not been narrowed by
    as_learned: bool = False  # it meets the starting state, to which nothing has been written


class Page(Struct, frozen=True):
    status: int
    headers: dict[str, str]
    body: Json
    rows: list[JsonObject]  # the rows listed, as they were passed in
    by_convention: bool = False
