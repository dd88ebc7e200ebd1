"""One call and one reply, in the same form whoever made or gave them."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, quote, unquote, urlencode

import msgspec
from msgspec import Struct

from rea.capture.contents import FORM
from rea.errors import BadInput
from rea.values import exact, pointers
from rea.values.exact import Json
from rea.values.pointers import ABSENT

_TOTAL = re.compile("total|count")


class Call(Struct, frozen=True):
    method: str
    path: str  # percent-encoded
    query: tuple[tuple[str, str], ...] = ()  # decoded
    content: str = ""
    content_type: str = ""
    conditions: dict[str, str] = {}  # the headers `if-match` and `if-none-match`

    @property
    def target(self) -> str:
        return (
            f"{self.path}?{urlencode(self.query, quote_via=quote, safe=',:*/')}" if self.query else self.path
        )

    @property
    def may_write(self) -> bool:
        return self.method not in ("GET", "HEAD", "OPTIONS")

    @property
    def form(self) -> list[tuple[str, str]]:
        return parse_qsl(self.content, keep_blank_values=True) if self.content_type.startswith(FORM) else []

    def values(self) -> Iterator[Json]:
        """Every scalar that the call carries."""
        yield from map(unquote, self.path.split("/"))
        yield from (value for _, value in (*self.query, *self.form))
        yield from (value for _, value in pointers.leaves(body_of(self.content)))

    def named_texts(self) -> Iterator[tuple[str, str]]:
        """The same, each spelled as text, after its own name."""
        yield "", unquote(self.path)
        yield from (*self.query, *self.form)
        for at, value in pointers.leaves(body_of(self.content)):
            if value is not ABSENT:
                yield at.rpartition("/")[2], exact.spell(value)


class Reply(Struct, frozen=True):
    status: int
    body: Json = ABSENT  # `ABSENT` when there is none
    body_known: bool = True  # false for a page, or a body that the recording left out
    headers: dict[str, str] = {}  # those that carry data, by their names in lower case
    unknown: tuple[str, ...] = ()  # pointers to the members that a twin left out of the body

    @property
    def totals(self) -> dict[str, str]:
        return {name: text for name, text in self.headers.items() if _TOTAL.search(name) and text.isdecimal()}


def body_of(text: str) -> Json:
    """What a body says, whatever its media type claims: a JSON value, else its trimmed text."""
    try:
        value = msgspec.json.decode(text)
        exact.check(value)
    except (msgspec.DecodeError, UnicodeError, RecursionError, BadInput):
        return text.strip() or ABSENT
    return value
