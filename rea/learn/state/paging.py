"""Whether a recorded list shows its whole collection, and which of its members count the items."""

import re

from rea.engine.calls import Query
from rea.values import pointers, words
from rea.values.exact import Json

_SIZES = frozenset({"limit", "per_page", "perpage", "page_size", "pagesize", "size"})
_PAGING = _SIZES | {"offset", "page", "start", "_start", "_end"}
_MORE = re.compile(r"has_?(more|next)(_?page)?|more|next(_?(page|url|link|href|cursor|token|page_?token))?")


def only_pages(query: Query) -> bool:
    return all(name.lower() in _PAGING for name, _ in query)


def page_size(query: Query, listed: int) -> int | None:
    numbers = {name.lower(): int(value) for name, value in query if re.fullmatch(r"[0-9]{1,18}", value)}
    # A size of zero that listed items means "no limit".
    sizes = [size for name, size in numbers.items() if name in _SIZES and (size or not listed)]
    if "_end" in numbers:
        sizes.append(numbers["_end"] - numbers.get("_start", 0))
    return min(sizes, default=None)


def totals(frame: Json) -> dict[str, int]:
    """The members that count items, by pointer; a count of pages is not one."""
    return {
        at: int(value)
        for at, value in pointers.leaves(frame)
        if (type(value) is int or (type(value) is str and re.fullmatch(r"[0-9]{1,18}", value)))
        and counts_items(pointers.split(at)[-1])
    }


def counts_items(name: str) -> bool:
    found = set(words.words(name))
    compound = any(
        word.startswith(("total", "count")) and word not in ("country", "county") for word in found
    )
    return compound and "page" not in name.lower()


def has_more(frame: Json, headers: dict[str, str]) -> bool:
    members = ((pointers.split(at)[-1], value) for at, value in pointers.walk(frame))
    marked = any(value and _MORE.fullmatch(name.lower().replace("-", "_")) for name, value in members)
    return (
        marked
        or 'rel="next"' in headers.get("link", "")
        or any("next" in n and v for n, v in headers.items())
    )
