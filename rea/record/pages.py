"""Where the next page of a list is, by what the page before it shows."""

import re
from collections.abc import Iterator
from string import punctuation
from urllib.parse import quote, unquote_plus, urljoin, urlsplit

from rea.learn.hints.paging import role_by_name
from rea.learn.recordings.pagination import Envelope, is_count
from rea.record.reader import Answer
from rea.values import exact, words
from rea.values.exact import Json

_URL_START = re.compile(r"https?://|/|[\w./-]*\?")


def next_targets(page: Answer, listed: int, seen: int) -> list[str]:
    """Paths with queries to try, best first. The page has `listed` items, and all so far have `seen`."""
    headers = page.traffic.response.headers
    links = ", ".join(value for name, value in headers if name == "link")
    url, envelope = page.traffic.url, Envelope(_without_lists(page.json), dict(headers) | {"link": links})
    for link in envelope.onward:
        if type(link) is str and _URL_START.match(link):
            return list(filter(None, [_own_target(link, url)]))
    # A bare `count` may be of this page alone.
    totals = [n for at, n in envelope.counts.items() if not at.endswith("/count") or n != listed]
    if envelope.has_more is False or (totals and max(totals) <= seen):
        return []
    return list(dict.fromkeys(_with(url, name, value) for name, value in _positions(envelope, listed)))


def _without_lists(value: Json) -> Json:
    """What a body says beside its items."""
    if type(value) is not dict:
        return None if type(value) is list else value
    return {name: member if name == "links" else _without_lists(member) for name, member in value.items()}


def _own_target(link: str, url: str) -> str | None:
    """An application often names itself by a public address. Of such a link, only the query is used."""
    try:
        here, there = urlsplit(url), urlsplit(urljoin(url, link))
    except ValueError:
        return None
    if there[:2] != here[:2] and there.path != here.path:
        return None
    return quote(f"{there.path or '/'}?{there.query}", safe=punctuation, errors="replace")


def _positions(envelope: Envelope, listed: int) -> Iterator[tuple[str, int]]:
    for at, value in envelope.scalars:
        if not is_count(exact.spell(value)):
            continue
        name, number = re.sub(r"^.*/|^(x-)?(pagination-)?", "", at), int(exact.spell(value))
        if (squashed := words.squash(name)) in ("next", "nextpage", "nextoffset"):
            yield squashed.removeprefix("next") or "page", number
        elif role_by_name(name) == "offset" and squashed not in ("from", "first"):
            yield name, number + listed
        elif role_by_name(name) == "page":
            yield "page", number + 1
            yield name, number + 1


def _with(url: str, name: str, value: int) -> str:
    parts = urlsplit(url)
    kept = [pair for pair in parts.query.split("&") if pair and unquote_plus(pair.partition("=")[0]) != name]
    return f"{parts.path}?{'&'.join([*kept, f'{quote(name)}={value}'])}"
