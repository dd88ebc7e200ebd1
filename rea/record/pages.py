"""Where the next page of a list is, by what the page before it shows."""

import re
from collections.abc import Iterator
from string import punctuation
from urllib.parse import quote, unquote_plus, urljoin, urlsplit

from rea.learn.state.paging import counts_items
from rea.record.reader import Answer
from rea.values.exact import Json

_LINK_HEADER = re.compile(r'(?i)<([^>]*)>[^<]*?\brel="?(?:[\w ]* )?next\b')
_URL_START = re.compile(r"https?://|/|[\w./-]*\?")
# These match names in lower case, without separators.
_NEXT = re.compile(r"(odata)?next(page|records)?(url|uri|link|href)?")
_PAGE = re.compile(r"(current)?page(number|num|no|index)?")
_OFFSET = re.compile(r"offset|skip|start(at|index)?")
_MORE = re.compile(r"(has)?(more|next)(page)?")


def next_targets(page: Answer, listed: int, seen: int) -> list[str]:
    """Paths with queries to try, best first. The page has `listed` items, and all so far have `seen`."""
    url, shown = page.traffic.url, [*_members(page.json), *_headers(page)]
    links = [value for name, value in shown if _NEXT.fullmatch(_squashed(name)) and type(value) is str]
    for name, value in page.traffic.response.headers:
        links += _LINK_HEADER.findall(value) if name == "link" else []
    if links := [link for link in links if _URL_START.match(link)]:
        return [target for link in links[:1] if (target := _own_target(link, url))]
    counts = {name: int(value) for name, value in shown if re.fullmatch(r"[0-9]{1,9}", str(value))}
    if _is_last(shown, counts, listed, seen):
        return []
    return list(dict.fromkeys(_with(url, name, value) for name, value in _positions(counts, listed)))


def _members(value: Json) -> Iterator[tuple[str, Json]]:
    """What the envelope says beside its items. A link object counts as its address."""
    for name, member in value.items() if type(value) is dict else ():
        if type(member) is dict and "href" in member:
            yield name, member["href"]
        elif type(member) is dict:
            yield from _members(member)
        elif type(member) is not list:
            yield name, member
        elif name == "links":
            yield from ((str(link.get("rel")), link.get("href")) for link in member if type(link) is dict)


def _headers(page: Answer) -> Iterator[tuple[str, Json]]:
    for name, value in page.traffic.response.headers:
        if re.search("pag|total|offset", name):
            yield re.sub(r"^(x-)?(pagination-)?", "", name), value


def _squashed(name: str) -> str:
    return re.sub(r"[^a-z]", "", name.lower())


def _own_target(link: str, url: str) -> str | None:
    """An application often names itself by a public address. Of such a link, only the query is used."""
    try:
        here, there = urlsplit(url), urlsplit(urljoin(url, link))
    except ValueError:
        return None
    if there[:2] != here[:2] and there.path != here.path:
        return None
    return quote(f"{there.path or '/'}?{there.query}", safe=punctuation, errors="replace")


def _is_last(shown: list[tuple[str, Json]], counts: dict[str, int], listed: int, seen: int) -> bool:
    if any(_MORE.fullmatch(_squashed(name)) and value in (None, False, "") for name, value in shown):
        return True
    # A bare `count` may be of this page alone.
    totals = [n for name, n in counts.items() if counts_items(name) and (name != "count" or n != listed)]
    return bool(totals) and max(totals) <= seen


def _positions(counts: dict[str, int], listed: int) -> Iterator[tuple[str, int]]:
    for name, number in counts.items():
        squashed = _squashed(name)
        if squashed in ("next", "nextpage", "nextoffset"):
            yield squashed.removeprefix("next") or "page", number
        elif _OFFSET.fullmatch(squashed):
            yield name, number + listed
        elif _PAGE.fullmatch(squashed):
            yield "page", number + 1
            yield name, number + 1


def _with(url: str, name: str, value: int) -> str:
    parts = urlsplit(url)
    kept = [pair for pair in parts.query.split("&") if pair and unquote_plus(pair.partition("=")[0]) != name]
    return f"{parts.path}?{'&'.join([*kept, f'{quote(name)}={value}'])}"
