"""Finds the arguments that continue a list from where the page before ended."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec.structs import replace

from rea.learn.hints.paging import MARKER_NAMES, NEXT_TOKEN, TOKEN_WORDS, role_by_name
from rea.learn.reads.queries.listings import ListTool, RecordedPage
from rea.rules.queries.anchors import anchor_at
from rea.rules.queries.facts import Facts
from rea.rules.queries.fields import Path, values_at
from rea.rules.queries.paging import Paging
from rea.rules.queries.tokens import Tokens, decoded
from rea.values.exact import Json, JsonObject, spell
from rea.values.words import squash, words


def with_cursors(tool: ListTool, paging: Paging) -> Paging:
    """Arguments whose value the page before gave: a token, or a field of a row at its edge."""
    roles, marker = dict(paging.roles), paging.marker
    tokens: dict[str, int] = {}  # each with the offset that it leads to
    givers: dict[str, RecordedPage] = {}
    for listing in tool.listings:
        sent = [values[-1] for values in listing.arguments.values() if values]
        end = next((tokens[text] for text in sent if text in tokens), 0) + len(listing.listed)
        for name, text in _offers(tool, listing):
            if roles.get(name, "token") not in ("token", "after", "from") or listing.arguments.get(name) == (
                text,
            ):
                continue
            if path := _field_holding(tool, listing.listed[-1:], text):
                roles[name], marker = "after", path
            elif path := _field_holding(tool, [r for r in listing.rows if id(r) not in listing.shown], text):
                roles[name], marker = "from", path
            else:
                roles[name], tokens[text], givers[text] = "token", end, listing
    for name in tool.names:
        if name not in roles and squash(name) in MARKER_NAMES:
            paths = {
                _field_holding(tool, one.rows, ",".join(one.arguments[name])) for one in tool.sending(name)
            }
            if len(paths) == 1 and (path := paths.pop()):
                roles[name], marker = "after", path
    return replace(paging, roles=roles, marker=marker, tokens=_spelling(tool, tokens, givers))


def _offers(tool: ListTool, listing: RecordedPage) -> Iterator[tuple[str, str]]:
    """Each argument, with its value, that an answer offers for reaching the next page."""
    for name, text in listing.linked_arguments:
        if (
            set(words(name)) & TOKEN_WORDS
            or squash(name) in MARKER_NAMES
            or role_by_name(name)
            or (name not in listing.arguments and _field_holding(tool, listing.listed[-1:], text))
        ):
            yield name, text
    for at, value in listing.envelope.scalars:
        said = words(at)
        if type(value) not in (str, int) or value == "" or "?" in spell(value):
            continue
        if not set(said) & (TOKEN_WORDS | {"next"}) or set(said) & {"prev", "previous"}:
            continue
        takers = [name for name in tool.names if spell(value) in tool.values(name)]
        if type(value) is int:
            takers = [
                name for name in takers if set(words(name)) & TOKEN_WORDS or squash(name) in MARKER_NAMES
            ]
        if not takers and type(value) is str:
            takers = [name for name in tool.names if set(words(name)) & TOKEN_WORDS]
        if not takers and type(value) is str and (named := NEXT_TOKEN.fullmatch(at.rsplit("/")[-1])):
            # By convention `next_page_token` goes back as `page_token`.
            takers = ["/" * (listing.sample.call.body is not None) + named[1][0].lower() + named[1][1:]]
        yield from ((name, spell(value)) for name in takers)


def _field_holding(tool: ListTool, rows: list[Json], text: str) -> Path:
    for name in (tool.id_field, "id", "name"):
        if any(text in map(spell, values_at(row, (name,))) for row in rows):
            return (name,)
    return ()


def _spelling(tool: ListTool, offsets: dict[str, int], givers: dict[str, RecordedPage]) -> Tokens:
    """Tokens that hold an offset or a row's identity, plainly or in base64, are written afresh."""

    def identities(rows: Iterable[JsonObject]) -> set[str]:
        return {spell(row.get(tool.id_field)) for row in rows}

    held: dict[Literal["offset", "last", "next"], dict[str, set[str]]] = {
        "last": {token: identities(page.listed[-1:]) for token, page in givers.items()},
        "offset": {token: {str(offset)} for token, offset in offsets.items()},
        "next": {token: identities(page.rows) - identities(page.listed) for token, page in givers.items()},
    }
    found = [
        Tokens(*frame, holds=holds, identity="" if holds == "offset" else tool.id_field)
        for holds, values in held.items()
        for frame in _frames(values)
    ]
    # Where ids count from 1, the last one of a page is also the next offset.
    found.sort(key=lambda one: not (one.holds == "offset" and _speaks_of_offsets(one.before)))
    return found[0] if found else Tokens(recorded=offsets)


def _speaks_of_offsets(text: str) -> bool:
    return any(role_by_name(word) in ("offset", "page") or word == "o" for word in words(text)[-1:])


def _frames(values: dict[str, set[str]]) -> Iterator[tuple[str, str, bool, bool]]:
    """The text before and after one of its values in every token, and the encoding and padding."""
    for first in list(values)[:1]:
        for encoded, read in ((True, decoded), (False, str)):
            for value in sorted((one for one in values[first] if one in read(first)), key=len, reverse=True):
                around = re.split(rf"(?<![^\W_]){re.escape(value)}(?![^\W_])", read(first))
                if len(around) == 2 and all(
                    any(read(token) == one.join(around) for one in held) for token, held in values.items()
                ):
                    padded = all(len(token) % 4 == 0 for token in values)
                    yield around[0], around[1], encoded, encoded and padded


def anchored(tool: ListTool, tokens: Tokens, pages: dict[RecordedPage, Facts]) -> Tokens:
    """An opaque token is taken to name the row that its page ended on, as most applications' do."""
    if tokens.before != Tokens().before:
        return tokens
    anchors = {
        text: anchor_at(facts.end, tool.id_field, facts.matched, facts.keys)
        for page, facts in reversed(pages.items())
        for _, text in _offers(tool, page)
        if text in tokens.recorded and facts.listed
    }
    return Tokens("rea:", holds="anchor", identity=tool.id_field, anchors=anchors)
