"""Whether a recorded list shows its whole collection, and which of its members count the items."""

import re

from rea.engine.calls import Query
from rea.learn.hints.arguments import OFFSET_ARGUMENTS, PAGING_ARGUMENTS, SIZE_ARGUMENTS
from rea.learn.hints.envelopes import MORE_FOLLOWS, TOTAL_WORD
from rea.values import exact, pointers, words
from rea.values.exact import Json


def only_pages(query: Query) -> bool:
    return all(name.lower() in PAGING_ARGUMENTS for name, _ in query)


def starts_at_the_first(query: Query) -> bool:
    """A later page is never the whole collection, even when it holds all that was ever read of it."""
    skipping = (value for name, value in query if name.lower() in OFFSET_ARGUMENTS and value not in ("", "0"))
    turning = (value for name, value in query if name.lower() == "page" and value not in ("", "0", "1"))
    return not any(skipping) and not any(turning)


def page_size(query: Query, listed: int) -> int | None:
    numbers = {name.lower(): int(value) for name, value in query if _is_count(value)}
    # A size of zero that listed items means "no limit".
    sizes = [size for name, size in numbers.items() if name in SIZE_ARGUMENTS and (size or not listed)]
    if "_end" in numbers:
        sizes.append(numbers["_end"] - numbers.get("_start", 0))
    return min(sizes, default=None)


def totals(frame: Json) -> dict[str, int]:
    """The members that count items, by pointer; a count of pages is not one."""
    found = {}
    for at, value in pointers.leaves(frame):
        *holders, name = pointers.split(at)
        if counts_items(name) and holders[-1:] != ["pages"] and _is_count(exact.spell(value)):
            found[at] = int(exact.spell(value))
    return found


def header_totals(headers: dict[str, str]) -> dict[str, int]:
    return {name: int(text) for name, text in headers.items() if counts_items(name) and _is_count(text)}


def _is_count(text: str) -> bool:
    return re.fullmatch(r"[0-9]{1,18}", text) is not None


def counts_items(name: str) -> bool:
    return "page" not in name.lower() and any(map(TOTAL_WORD.fullmatch, words.words(name)))


def has_more(frame: Json, headers: dict[str, str]) -> bool:
    members = ((pointers.split(at)[-1], value) for at, value in pointers.walk(frame))
    marked = any(
        value and MORE_FOLLOWS.fullmatch(re.sub(r"[^a-z]", "", name.lower())) for name, value in members
    )
    return (
        marked
        or re.search(r'rel="?next', headers.get("link", "")) is not None
        or any(value not in ("", "0", "false") and re.search("next|more", n) for n, value in headers.items())
    )
