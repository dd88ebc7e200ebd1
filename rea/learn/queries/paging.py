"""Finds the arguments that page a list, by their names, by its links and by what they did."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlsplit

from msgspec.structs import replace

from rea.learn.queries.listings import Listing, Recordings
from rea.rules.queries.fields import Path, values_at
from rea.rules.queries.paging import Paging, Role
from rea.rules.queries.words import squash, vocabulary, words
from rea.values.exact import Json, spell

_NAMES: dict[Role, frozenset[str]] = {
    "size": vocabulary(
        "limit perpage pagesize size count max maxresults maxitems maxcount top take rows n num length "
        "pagelimit pagelen pagelength itemsperpage hitsperpage resultsperpage maxpagesize amount maxkeys"
    ),
    "offset": vocabulary("offset skip start startat startindex from first firstresult pageoffset"),
    "page": vocabulary("page pagenumber pagenum pageno pageindex p currentpage paged"),
    "end": vocabulary("end stop"),
}
_AFTER_NAMES = vocabulary("after afterid startingafter startafter marker last lastid sinceid maxid beforeid")
_TOKEN_WORDS = vocabulary("token cursor continue continuation bookmark")
_WRAPPERS = vocabulary("pagination paging pager options params meta query filter")
_USUAL_SIZES = (5, 10, 12, 15, 20, 24, 25, 30, 40, 50, 60, 100, 200, 250, 500, 1000)
_INTEGER = re.compile(r"-?\d{1,9}", re.ASCII)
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


def pagings(tool: Recordings) -> Iterator[Paging]:
    """Hypotheses about paging, the likeliest first."""
    paging = _with_cursors(tool, Paging(_numeric_roles(tool)))
    paging = _with_sizes(tool, paging)
    page = paging.name_of("page")
    likeliest = replace(paging, first_page=0) if "0" in tool.values(page) else paging
    yield likeliest
    if tool.values(page):
        yield replace(paging, first_page=1 - likeliest.first_page)
    if paging.default_size is None and paging.longest >= _USUAL_SIZES[0]:
        yield replace(likeliest, default_size=paging.longest)
    for name in _unclaimed_numbers(tool, paging.roles)[:3]:
        for role in ("offset", "page"):
            if not paging.name_of(role):
                yield replace(likeliest, roles={**paging.roles, name: role})


def _unclaimed_numbers(tool: Recordings, roles: dict[str, Role]) -> list[str]:
    members = {squash(field.path[0]) for field in tool.fields}
    return [
        name
        for name in tool.names
        if name not in roles
        and not members & {squash(name), *words(name)}
        and _are_integers(tool.values(name))
    ]


def _are_integers(texts: list[str]) -> bool:
    return bool(texts) and all(_INTEGER.fullmatch(text) for text in texts)


def _numeric_roles(tool: Recordings) -> dict[str, Role]:
    roles: dict[str, Role] = {}
    for name in tool.names:
        role = role_by_name(name)
        if (
            role
            and _are_integers([text for text in tool.values(name) if text])
            and _may_page(tool, name, role)
        ):
            roles[name] = role
    for listing in tool.listings:
        for name, text in (pair for query in page_links(listing) for pair in query):
            if name not in tool.names and _INTEGER.fullmatch(text) and (role := role_by_name(name)):
                roles[name] = role
    if "size" not in roles.values():
        for name in (*(name for name in roles if squash(name) == "first"), *_unclaimed_numbers(tool, roles)):
            if all(listing.arguments[name] == (str(len(listing.listed)),) for listing in tool.sending(name)):
                return {**roles, name: "size"}
    return roles


def _may_page(tool: Recordings, name: str, role: Role) -> bool:
    """False where the argument did what paging cannot, or acted as a filter on a field of its name."""
    sent = [
        (listing, listing.arguments[name][-1]) for listing in tool.sending(name) if listing.arguments[name]
    ]
    if role == "size" and any(text and 0 < int(text) < len(listing.listed) for listing, text in sent):
        return False
    shown = [spell(row.get(name)) == text for listing, text in sent for row in listing.listed]
    return not (shown and all(shown))


def _with_cursors(tool: Recordings, paging: Paging) -> Paging:
    """Arguments whose value the page before gave: a token, or a field of a row at its edge."""
    roles, marker = dict(paging.roles), paging.marker
    tokens: dict[str, int] = {}
    for listing in tool.listings:
        sent = [values[-1] for values in listing.arguments.values() if values]
        end = next((tokens[text] for text in sent if text in tokens), 0) + len(listing.listed)
        for name, text in _offers(tool, listing):
            if roles.get(name, "token") not in ("token", "after", "from") or text in sent:
                continue
            if path := _field_holding(tool, listing.listed[-1:], text):
                roles[name], marker = "after", path
            elif path := _field_holding(tool, [r for r in listing.rows if id(r) not in listing.shown], text):
                roles[name], marker = "from", path
            else:
                roles[name], tokens[text] = "token", end
    for name in tool.names:
        if name not in roles and squash(name) in _AFTER_NAMES:
            paths = {
                _field_holding(tool, one.rows, ",".join(one.arguments[name])) for one in tool.sending(name)
            }
            if len(paths) == 1 and (path := paths.pop()):
                roles[name], marker = "after", path
    used = {text for name in roles for text in tool.values(name)}
    return replace(
        paging, roles=roles, marker=marker, tokens={t: at for t, at in tokens.items() if t in used}
    )


def _offers(tool: Recordings, listing: Listing) -> Iterator[tuple[str, str]]:
    """Each argument, with its value, that an answer offers for reaching the next page."""
    for query in page_links(listing):
        for name, text in query:
            if set(words(name)) & _TOKEN_WORDS or squash(name) in _AFTER_NAMES or role_by_name(name):
                yield name, text
    for at, value in listing.envelope:
        said = words(at)
        if type(value) not in (str, int) or value == "" or "?" in spell(value):
            continue
        if not set(said) & (_TOKEN_WORDS | {"next"}) or set(said) & {"prev", "previous"}:
            continue
        takers = [name for name in tool.names if spell(value) in tool.values(name)]
        if type(value) is int:
            takers = [
                name for name in takers if set(words(name)) & _TOKEN_WORDS or squash(name) in _AFTER_NAMES
            ]
        yield from ((name, spell(value)) for name in takers)


def _field_holding(tool: Recordings, rows: list[Json], text: str) -> Path:
    for name in (tool.id_field, "id", "name"):
        if any(text in map(spell, values_at(row, (name,))) for row in rows):
            return (name,)
    return ()


def _with_sizes(tool: Recordings, paging: Paging) -> Paging:
    sizing = [name for name, role in paging.roles.items() if role in ("size", "end")]
    unsized = [listing for listing in tool.listings if not any(name in listing.arguments for name in sizing)]
    longest = max((len(listing.listed) for listing in unsized), default=0)
    default = next((size for listing in unsized if (size := _stated_size(listing))), None)
    if default is None or default < longest:
        linked = any(len(one.listed) == longest < len(one.rows) and any(page_links(one)) for one in unsized)
        cut = longest in _USUAL_SIZES[1:] and any(
            len(one.listed) == longest < len(one.rows) for one in unsized
        )
        default = longest if longest and (linked or cut) else None
    unlimited, cap = [], None
    for listing in tool.sending(name := paging.name_of("size")):
        text = "".join(listing.arguments[name][-1:])
        if text and int(text) <= 0 and listing.listed:
            unlimited.append(text)
        elif text and (stated := _stated_size(listing)) and len(listing.listed) <= stated < int(text):
            cap = stated if stated in _USUAL_SIZES[3:] else cap
    return replace(
        paging, default_size=default, max_size=cap, unlimited=tuple(dict.fromkeys(unlimited)), longest=longest
    )


def _stated_size(listing: Listing) -> int | None:
    """The page size that an answer states, in a member, a header or a link."""
    linked = (pair for query in page_links(listing) for pair in query)
    for at, value in (*listing.envelope, *linked):
        name = squash(at.rsplit("/")[-1]).removeprefix("x").removeprefix("pagination")
        if name in _NAMES["size"] - {"count", "rows", "n", "num", "length", "amount", "max"}:
            size = int(spell(value)) if _INTEGER.fullmatch(spell(value)) else 0
            if size > 0 and (name != "size" or size > len(listing.listed)):
                return size
    return None
