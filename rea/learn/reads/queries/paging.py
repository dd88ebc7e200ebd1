"""Finds the arguments that page a list, by their names, by its links and by what they did."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from rea.learn.hints.paging import ECHOED_NAMES, USUAL_SIZES, role_by_name
from rea.learn.reads.queries.cursors import with_cursors
from rea.learn.reads.queries.listings import ListTool, RecordedPage
from rea.learn.reads.queries.projection import reshaped
from rea.rules.queries.paging import Paging, Role
from rea.values.exact import spell
from rea.values.words import squash, words

_INTEGER = re.compile(r"-?\d{1,9}", re.ASCII)


def pagings(tool: ListTool) -> Iterator[Paging]:
    """Hypotheses about paging, the likeliest first."""
    paging = with_cursors(tool, Paging(_numeric_roles(tool)))
    paging = _with_sizes(tool, paging)
    page = paging.name_of("page")
    likeliest = replace(paging, first_page=0) if "0" in tool.values(page) else paging
    yield likeliest
    if tool.values(page):
        yield replace(paging, first_page=1 - likeliest.first_page)
    cut = any(len(listing.listed) == paging.longest < len(listing.rows) for listing in tool.listings)
    if paging.default_size is None and paging.longest >= USUAL_SIZES[0] and cut:
        yield replace(likeliest, default_size=paging.longest)
    for name in _unclaimed_numbers(tool, paging.roles)[:3]:
        for role in ("offset", "page"):
            if not paging.name_of(role):
                yield replace(likeliest, roles={**paging.roles, name: role})


def _unclaimed_numbers(tool: ListTool, roles: dict[str, Role]) -> list[str]:
    members = {squash(field.path[0]) for field in tool.fields}
    return [
        name
        for name in tool.names
        if name not in roles
        and not members & {squash(name), *words(name)}
        and _are_integers(tool.values(name))
        and not reshaped(tool, name, None, 1)
    ]


def _are_integers(texts: list[str]) -> bool:
    return bool(texts) and all(_INTEGER.fullmatch(text) for text in texts)


def _numeric_roles(tool: ListTool) -> dict[str, Role]:
    roles: dict[str, Role] = {}
    for name in tool.names:
        role = role_by_name(name)
        if (
            role
            and _are_integers(
                [text for text in tool.values(name) if text and (role, text) != ("size", "all")]
            )
            and _may_page(tool, name, role)
        ):
            roles[name] = role
    for listing in tool.listings:
        for name, text in listing.linked_arguments:
            if name not in tool.names and _INTEGER.fullmatch(text) and (role := role_by_name(name)):
                roles[name] = role
    roles |= _echoed_roles(tool, roles)
    if "size" not in roles.values():
        for name in (*(name for name in roles if squash(name) == "first"), *_unclaimed_numbers(tool, roles)):
            if all(listing.arguments[name] == (str(len(listing.listed)),) for listing in tool.sending(name)):
                return {**roles, name: "size"}
    return roles


def _echoed_roles(tool: ListTool, known: dict[str, Role]) -> dict[str, Role]:
    """By convention an envelope that states its `limit` and `offset` takes them under those names."""
    first = tool.listings[0]
    prefix = "/" * (first.sample.call.body is not None)
    stated = [at.rsplit("/")[-1] for at, value in first.envelope.scalars if type(value) is int]
    roles = {
        prefix + name: role
        for name in stated
        if squash(name) in ECHOED_NAMES and (role := role_by_name(name))
    }
    taken = {*known.values(), *(("offset", "page") if {"offset", "page"} & set(known.values()) else ())}
    return {name: role for name, role in roles.items() if role not in taken and name not in tool.names}


def _may_page(tool: ListTool, name: str, role: Role) -> bool:
    """False where the argument did what paging cannot, or acted as a filter on a field of its name."""
    sent = [
        (listing, listing.arguments[name][-1]) for listing in tool.sending(name) if listing.arguments[name]
    ]
    if role == "size" and any(
        _INTEGER.fullmatch(text) and 0 < int(text) < len(listing.listed) for listing, text in sent
    ):
        return False
    shown = [spell(row.get(name)) == text for listing, text in sent for row in listing.listed]
    return not (shown and all(shown))


def _with_sizes(tool: ListTool, paging: Paging) -> Paging:
    sizing = [name for name, role in paging.roles.items() if role in ("size", "end")]
    unsized = [listing for listing in tool.listings if not any(name in listing.arguments for name in sizing)]
    longest = max((len(listing.listed) for listing in unsized), default=0)
    default = next((size for listing in unsized if (size := listing.stated_size)), None)
    if default is None or default < longest:
        cut = any(len(listing.listed) == longest and _is_cut_short(listing) for listing in unsized)
        default = longest if longest and cut else None
    unlimited, cap = [], None
    for listing in tool.sending(name := paging.name_of("size")):
        text = "".join(listing.arguments[name][-1:])
        if text == "all" or (text and int(text) <= 0 and listing.listed):
            unlimited.append(text)
        elif text and (stated := listing.stated_size) and len(listing.listed) <= stated < int(text):
            cap = stated if stated in USUAL_SIZES[3:] else cap
    return replace(
        paging, default_size=default, max_size=cap, unlimited=tuple(dict.fromkeys(unlimited)), longest=longest
    )


def _is_cut_short(listing: RecordedPage) -> bool:
    """Whether a call that asked for no size got only the first rows."""
    listed = len(listing.listed)
    if listing.envelope.has_more:
        return True
    if not listing.arguments and (total := listing.stated_total) is not None:
        return total > listed
    return listed in USUAL_SIZES[1:] and (listed < len(listing.rows) or listing.sample.is_unfinished)
