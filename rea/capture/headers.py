"""The response headers that a record keeps: those that say something of the data."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from rea.capture.records import Exchange

_NEVER = re.compile(r"access-control|.*(\brate|cookie|retry|csrf|xsrf)")
# Many applications run the words of a name together, as in `X-NextToken`.
_PAGING = (
    r"(next|prev|previous|continuation|pages?|pagination|paging|cursor|marker|offset|limit|has-?more)"
    r"(page)?(s|size|count|number|token|cursor|marker|offset|key|id|link|ur[il])?"
)
_NAMED = re.compile(rf"link|location|etag|content-range|(.*-)?(total\w*|count|results|{_PAGING})(-.*)?")
_NO_PAGE_TOKEN = re.compile(r"date|last-modified|.*(auth|session|access|api-?key|nonce)")


def carries_data(name: str) -> bool:
    return bool(_NAMED.fullmatch(name)) and not _NEVER.match(name)


def with_page_tokens(exchanges: Sequence[Exchange]) -> list[Exchange]:
    """Whatever its name, a header is kept when a client sends its value to the same path for another page."""
    asked = {
        (exchange.record.path, value)
        for exchange in exchanges
        if exchange.record.method == "GET"
        for _, value in exchange.record.query
        if len(value) > 3 and not value.isdecimal()  # A short value or a number recurs by chance.
    }
    names = {
        name
        for exchange in exchanges
        for name, value in exchange.response_headers
        if (exchange.record.path, value) in asked
        and value not in dict(exchange.record.query).values()  # That would be an echo.
        and not (carries_data(name) or name.startswith("content-"))
        and not (_NEVER.match(name) or _NO_PAGE_TOKEN.match(name))
    }
    return [_keeping(exchange, names) for exchange in exchanges] if names else list(exchanges)


def _keeping(exchange: Exchange, names: set[str]) -> Exchange:
    added = (header for header in exchange.response_headers if header[0] in names)
    return replace(exchange, record=replace(exchange.record, headers=(*exchange.record.headers, *added)))
