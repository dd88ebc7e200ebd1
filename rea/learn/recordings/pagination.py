"""What one page of a list says about the rest: whether more rows follow, how many there are, and where."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rea.learn.hints.envelopes import ADDRESS_NAMES
from rea.learn.hints.paging import MORE_FOLLOWS, QUANTITY_WORDS, TOTAL_WORD
from rea.values import exact, pointers, words
from rea.values.exact import Json, JsonObject


@dataclass(frozen=True)
class Envelope:
    """All that an answer holds besides its rows."""

    body: Json  # with the rows taken out
    headers: Mapping[str, str]  # by lower-case name

    @cached_property
    def scalars(self) -> list[tuple[str, Json]]:
        """The body's by pointer, and the headers by name."""
        return [*pointers.leaves(self.body), *self.headers.items()]

    @cached_property
    def links(self) -> dict[str, str]:
        """The addresses in the `Link` header and in link objects, by relation."""
        objects = (value for _, value in pointers.walk(self.body) if type(value) is dict and "rel" in value)
        in_body = {str(link["rel"]): url for link in objects if (url := _address(link))}
        return in_body | header_links(self.headers.get("link", ""))

    @cached_property
    def onward(self) -> list[Json]:
        """Every value that speaks of a next page: a link, a token, a number or a flag, set or not."""
        members = ((pointers.split(at)[-1], value) for at, value in pointers.walk(self.body) if at)
        found: list[Json] = [self.links["next"]] if "next" in self.links else []
        for name, value in members:
            if MORE_FOLLOWS.fullmatch(words.squash(name)):
                found.append(value["href"] if type(value) is dict and "href" in value else value)
        for name, text in self.headers.items():
            if re.search("next|more", name):
                found.append(None if text in ("0", "false") else text)
        return found

    @property
    def has_more(self) -> bool | None:
        """None where the page does not say."""
        return any(self.onward) if self.onward else None

    @cached_property
    def counts(self) -> dict[str, int]:
        """The numbers whose names say that they count something other than pages, keyed as `scalars` are."""
        found = {}
        for at, value in self.scalars:
            *holders, name = pointers.split(at) if at.startswith("/") else [at]
            if _counts_items(name) and holders[-1:] != ["pages"] and is_count(exact.spell(value)):
                found[at] = int(exact.spell(value))
        return found

    def row_counts(self, rows: Sequence[JsonObject]) -> list[int]:
        """Those that may count the rows of the list, and so are no sum of something that the rows hold."""
        quantities = [name for row in rows[:1] for name, value in row.items() if type(value) in (int, float)]
        sums = {_sum(rows, name) for name in quantities if not words.names_identity(name)}
        is_counted = len(rows) in self.counts.values()
        return [
            number
            for at, number in self.counts.items()
            if QUANTITY_WORDS.isdisjoint(words.nouns(at.rpartition("/")[2]))
            and not (is_counted and number > len(rows) and number in sums)
        ]


def envelope_of(body: Json, pointer: str | None, headers: Iterable[tuple[str, str]]) -> Envelope:
    """`pointer` leads to the rows, where the body has any."""
    return Envelope(body if pointer is None else pointers.put(body, pointer, None), dict(headers))


def header_links(text: str) -> dict[str, str]:
    """The addresses in a `Link` header, by relation."""
    if not text:
        return {}
    import httpx  # Slow to import, and most recordings have no such header.

    links = httpx.Response(200, headers=[(b"link", text.encode(errors="replace"))]).links.values()
    return {relation: link["url"] for link in links for relation in link.get("rel", "").lower().split()}


def is_count(text: str) -> bool:
    return re.fullmatch(r"[0-9]{1,18}", text) is not None


def _counts_items(name: str) -> bool:
    return "page" not in name.lower() and any(map(TOTAL_WORD.fullmatch, words.words(name)))


def _address(link: JsonObject) -> str | None:
    addresses = (link.get(name) for name in ADDRESS_NAMES)
    return next((address for address in addresses if type(address) is str), None)


def _sum(rows: Sequence[JsonObject], name: str) -> float:
    return sum(value for row in rows if isinstance(value := row.get(name), int | float))
