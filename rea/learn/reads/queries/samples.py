"""One recorded call of a list tool, beside the entities that the application held at the time."""

from msgspec import Struct

from rea.rules.queries.calls import ListCall
from rea.values.exact import Json, JsonObject


class ListSample(Struct, frozen=True):
    call: ListCall
    rows: list[JsonObject]  # every known entity in scope: the first ones in stored order, then those created
    created: int  # how many of the last rows the recording itself created, oldest first
    status: int
    headers: dict[str, str]
    body: Json
    pointer: str | None  # of the listed items in `body`; None for a count or an error
    written: tuple[int, ...] = ()  # the places of the rows that were written, the latest last
    writes: int = 0  # how many writes of any kind came before it
    is_unfinished: bool = False  # the application may have more rows than these
    ordinal: int = 0  # of the record
