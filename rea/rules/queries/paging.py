"""Which part of the ordered rows a call asks for."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from rea.rules.queries.anchors import Anchor
from rea.rules.queries.arguments import Arguments, BadArgument
from rea.rules.queries.fields import Path
from rea.rules.queries.ordering import Key
from rea.rules.queries.tokens import Tokens
from rea.values.exact import JsonObject

Role: TypeAlias = Literal["size", "offset", "page", "end", "token", "after", "from"]

_MAX_DIGITS = 18


class Window(NamedTuple):
    start: int = 0
    size: int | None = None
    assumed: bool = False

    def of(self, rows: Sequence[JsonObject]) -> list[JsonObject]:
        return list(rows[self.start : None if self.size is None else self.start + self.size])


class Paging(Struct, frozen=True, omit_defaults=True):
    roles: dict[str, Role] = {}
    first_page: int = 1
    default_size: int | None = None
    max_size: int | None = None
    unlimited: tuple[str, ...] = ()  # sizes that mean every row, such as -1
    longest: int = 0  # the most rows that a call without a size was given
    tokens: Tokens = Tokens()
    marker: Path = ()  # the field whose value an `after` or `from` argument gives
    # What a numbered page past the last holds. Most applications list nothing, and some call it an error.
    past_end: Literal["empty", "assumed empty", "unknown"] = "assumed empty"

    def name_of(self, role: Role) -> str:
        return next((name for name, own in self.roles.items() if own == role), "")

    def window(self, arguments: Arguments, rows: Sequence[JsonObject], keys: Sequence[Key] = ()) -> Window:
        """The part of the rows, which are sorted by the keys, that a call asks for."""
        sent = {
            role: (name, values[-1])
            for name, role in self.roles.items()
            if (values := arguments.get(name)) and values[-1]
        }
        start, size = 0, self._size(*sent["size"]) if "size" in sent else self.default_size
        if "offset" in sent:
            start = _whole(*sent["offset"], least=0)
        elif "page" in sent:
            pages = _whole(*sent["page"], least=self.first_page) - self.first_page
            if pages and size is None and len(rows) > self.longest:
                raise BadArgument(
                    sent["page"][0], "needs a page size: the recording does not show the default"
                )
            start = pages * (max(self.longest, 1) if size is None else size)
        if "token" in sent:
            start = self._place_of_token(*sent["token"], rows, keys)
        elif "after" in sent or "from" in sent:
            name, text = sent.get("after") or sent["from"]
            anchor = Anchor({self.marker[0]: text}, inclusive="after" not in sent)
            if (place := anchor.place(self.marker[0], rows, keys)) is None:
                raise BadArgument(name, f"names `{text}`, which is not a row of this list")
            start = place
        if "end" in sent:
            size = _whole(*sent["end"], least=start) - start
        unknown_size = size is None and bool(self.roles) and "size" not in sent
        past_end = "page" in sent and start >= max(len(rows), 1) and self.past_end != "empty"
        return Window(start, size, past_end or (unknown_size and len(rows) - start > self.longest))

    def _size(self, name: str, text: str) -> int | None:
        if text in self.unlimited:
            return None
        size = _whole(name, text, least=1)
        return min(size, self.max_size or size)

    def _place_of_token(self, name: str, token: str, rows: Sequence[JsonObject], keys: Sequence[Key]) -> int:
        if (held := self.tokens.read(token)) is None:
            raise BadArgument(name, "takes a token that an earlier page gave", malformed=True)
        place = held.place(self.tokens.identity, rows, keys) if isinstance(held, Anchor) else held
        if place is None:
            raise BadArgument(
                name, "leads on from rows that have left this list; start again at its first page"
            )
        return place

    def describe(self, name: str) -> str:
        default = f" (default {self.default_size})" if self.default_size else ""
        return {
            "size": f"The most rows to list{default}.",
            "offset": "How many rows to skip.",
            "page": f"The page to list, counted from {self.first_page}.",
            "end": "The position before which the list stops.",
            "token": "The token that the page before gave.",
            "after": f"Lists the rows after the one with this `{'.'.join(self.marker)}`.",
            "from": f"Lists the rows from the one with this `{'.'.join(self.marker)}`.",
        }[self.roles[name]]


def _whole(name: str, text: str, least: int) -> int:
    digits = text.removeprefix("-")
    if not (digits.isascii() and digits.isdigit() and len(digits) <= _MAX_DIGITS):
        raise BadArgument(name, "takes a whole number", malformed=True)
    if int(text) < least:
        raise BadArgument(name, f"supports numbers from {least} up")
    return int(text)
