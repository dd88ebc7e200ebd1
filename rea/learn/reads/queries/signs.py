"""What the names in a call, and the members and links of its answer, say about paging."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlsplit

from rea.learn.reads.queries.listings import Listing
from rea.rules.queries.paging import Role
from rea.rules.queries.words import squash, vocabulary, words
from rea.values.exact import spell

_NAMES: dict[Role, frozenset[str]] = {
    "size": vocabulary(
        "limit perpage pagesize size count max maxresults maxitems maxcount top take rows n num length "
        "pagelimit pagelen pagelength itemsperpage hitsperpage resultsperpage maxpagesize amount maxkeys"
    ),
    "offset": vocabulary("offset skip start startat startindex from first firstresult pageoffset"),
    "page": vocabulary("page pagenumber pagenum pageno pageindex p currentpage paged"),
    "end": vocabulary("end stop"),
}
_WRAPPERS = vocabulary("pagination paging pager options params meta query filter q")
INTEGER = re.compile(r"-?\d{1,9}", re.ASCII)
_LINK = re.compile(r"<([^>]*)>")


def role_by_name(name: str) -> Role | None:
    said = "".join(word for word in words(name) if word not in _WRAPPERS)
    return next((role for role, names in _NAMES.items() if said in names), None)


def page_links(listing: Listing) -> Iterator[list[tuple[str, str]]]:
    """The query of each link in an answer that leads back to the same list."""
    own = urlsplit(listing.sample.call.url).path.rstrip("/")
    for _, value in listing.envelope:
        if type(value) is str and "?" in value:
            for link in _LINK.findall(value) or [value]:
                base, _, query = link.partition("?")
                if not base or base.rstrip("/").endswith(own):
                    yield parse_qsl(query)


def stated_size(listing: Listing) -> int | None:
    """The page size that an answer states, in a member, a header or a link."""
    linked = (pair for query in page_links(listing) for pair in query)
    for at, value in (*listing.envelope, *linked):
        name = squash(at.rsplit("/")[-1]).removeprefix("x").removeprefix("pagination")
        if name in _NAMES["size"] - {"count", "rows", "n", "num", "length", "amount", "max"}:
            size = int(spell(value)) if INTEGER.fullmatch(spell(value)) else 0
            if size > 0 and (name != "size" or size > len(listing.listed)):
                return size
    return None


def stated_total(listing: Listing) -> int | None:
    """The greatest number of rows that an answer counts, in a member or a header."""
    counts = []
    for at, value in listing.envelope:
        said = set(words(at.rsplit("/")[-1]))
        if (
            said & {"total", "count"}
            and not said & {"page", "pages", "time"}
            and INTEGER.fullmatch(spell(value))
        ):
            counts.append(int(spell(value)))
    return max(counts, default=None)
