"""Finds the arguments that continue a list from where the page before ended."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from rea.learn.hints.paging import MARKER_NAMES, NEXT_TOKEN, TOKEN_WORDS, role_by_name
from rea.learn.reads.queries.listings import ListTool, RecordedPage
from rea.rules.queries.fields import Path, values_at
from rea.rules.queries.paging import Paging
from rea.rules.queries.tokens import Tokens, decoded
from rea.values.exact import Json, spell
from rea.values.words import squash, words


def with_cursors(tool: ListTool, paging: Paging) -> Paging:
    """Arguments whose value the page before gave: a token, or a field of a row at its edge."""
    roles, marker = dict(paging.roles), paging.marker
    tokens: dict[str, int] = {}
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
                roles[name], tokens[text] = "token", end
    for name in tool.names:
        if name not in roles and squash(name) in MARKER_NAMES:
            paths = {
                _field_holding(tool, one.rows, ",".join(one.arguments[name])) for one in tool.sending(name)
            }
            if len(paths) == 1 and (path := paths.pop()):
                roles[name], marker = "after", path
    return replace(paging, roles=roles, marker=marker, tokens=_spelling(tokens))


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
        if not takers and type(value) is str and (named := NEXT_TOKEN.fullmatch(at.rsplit("/")[-1])):
            # By convention `next_page_token` goes back as `page_token`.
            takers = ["/" * (listing.sample.call.body is not None) + named[1][0].lower() + named[1][1:]]
        yield from ((name, spell(value)) for name in takers)


def _field_holding(tool: ListTool, rows: list[Json], text: str) -> Path:
    for name in (tool.id_field, "id", "name"):
        if any(text in map(spell, values_at(row, (name,))) for row in rows):
            return (name,)
    return ()


def _spelling(offsets: dict[str, int]) -> Tokens:
    """Tokens that hold their offset, plainly or in base64, are written afresh; others are remembered."""
    for token, offset in list(offsets.items())[:1]:
        for encoded, text in ((True, decoded(token)), (False, token)):
            around = re.split(rf"(?<!\d){offset}(?!\d)", text)
            if len(around) == 2 and (encoded or text.isdigit()):
                tokens = Tokens(around[0], around[1], encoded, padded=len(token) % 4 == 0)
                if all(tokens.write(at) == recorded for recorded, at in offsets.items()):
                    return tokens
    return Tokens(recorded=offsets)
