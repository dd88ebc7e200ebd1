"""Credentials that give themselves away inside a text or a header, by shape or by the words around them."""

import base64
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from rea.capture.secrets import names


class Span(NamedTuple):
    start: int
    end: int
    value: str  # decoded
    name: str = ""


TOKEN = re.compile(
    r"(?:(?<![A-Za-z0-9_-])|(?<=%[0-9A-F]{2}))"
    r"(?:eyJ[\w-]{6,}+\.[\w-]{2,}+\.[\w-]*+(?:\.[\w-]++\.[\w-]++)?"  # JWT
    r"|gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|xox[abprs]-[\w-]{20,}"
    r"|[sr]k_(?:live|test)_\w{16,}|AIza[\w-]{35}|A[KS]IA[A-Z0-9]{16}\b)"
    r"|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]{0,20}PRIVATE KEY-----|\Z)",
    re.ASCII,
)
_TOKEN_HINT = re.compile(r"eyJ|gh[pousr]_|github_pat_|glpat-|xox|k_live|k_test|AIza|AKIA|ASIA|PRIVATE KEY")
_SCHEME = re.compile(r"B(?:earer|asic) ([\w.~+/=-]{8,})")
_USERINFO = re.compile(r"://([^\s/:@\"]*+)(?::([^\s/\"]+))?@")
_NAMED = (  # each with the character that must be there, which is far quicker to look for
    ("=", re.compile(r"(?<![\w.%\[\]-])([\w.%\[\]-]{2,80}+)=(?=[\"']?([^\s&;#\"'<>\\]{1,4096}+))")),
    ('"', re.compile(r'"([\w.-]{2,80}+)"\s*+:\s*+"((?:[^"\\]|\\.)++)"')),
    ("<", re.compile(r"<([\w:.-]{2,80}+)>([^<]++)</")),
)


def in_text(text: str, *, json_members: bool = True) -> Iterator[Span]:
    if _TOKEN_HINT.search(text):
        for match in TOKEN.finditer(text):
            yield Span(*match.span(), match[0])
    for match in _SCHEME.finditer(text):
        if names.looks_random(match[1]) or (match[0].startswith("Bearer") and re.search(r"\d", match[1])):
            yield Span(*match.span(1), match[1])
    for match in _USERINFO.finditer(text):
        if names.looks_random(match[1]):
            yield Span(*match.span(1), unquote(match[1]))
        if match[2] and not names.is_mask(match[2]):
            yield Span(*match.span(2), unquote(match[2]))
    for sign, pattern in _NAMED:
        if sign in text and (json_members or sign != '"'):
            yield from _named(pattern, text, percent_encoded=sign == "=")


def _named(pattern: re.Pattern[str], text: str, *, percent_encoded: bool) -> Iterator[Span]:
    at = 0
    while match := pattern.search(text, at):
        name, at = unquote(match[1]), match.end()
        if name != "_token" and names.kind_of(name):
            value = unquote(match[2]) if percent_encoded else match[2]
            if names.is_credential(name, value):
                yield Span(*match.span(2), value, name)
                at = match.end(2)


def in_header(name: str, value: str) -> Iterator[str]:
    """The credentials that a header carries, in each form in which they might recur."""
    if name in ("cookie", "set-cookie"):
        for line in value.splitlines():  # some exporters join several Set-Cookie headers with newlines
            yield from _in_cookies(line.split(";") if name == "cookie" else line.split(";")[:1])
    elif name.endswith("authorization"):
        yield from _in_authorization(value)
    elif names.is_credential(name, value) or (names.may_authenticate(name) and _is_opaque(value)):
        yield value
        yield value.rpartition(" ")[2]
    else:
        yield from (span.value for span in in_text(value))


def in_userinfo(userinfo: str) -> Iterator[str]:
    user, _, password = userinfo.partition(":")
    if names.looks_random(user) or (not password and len(user) >= 16):  # a key sent as the user name
        yield user
    yield password


def _is_opaque(value: str) -> bool:
    """A UUID under a name that does not say `credential` is more likely an entity's identity."""
    return names.looks_random(value) and not names.UUID.fullmatch(value)


def _in_cookies(cookies: list[str]) -> Iterator[str]:
    """Cookies also hold preferences, such as a time zone, which must stay as they are elsewhere."""
    for cookie in cookies:
        name, _, value = cookie.strip().partition("=")
        value = unquote(value.strip('"'))
        if re.search(r"(?i)sess|sid$|auth|token|[cx]srf|jwt|key|secret|remember", name) or _is_opaque(value):
            yield value


def _in_authorization(value: str) -> Iterator[str]:
    scheme, _, rest = value.strip().partition(" ")
    yield rest.strip() or scheme
    if scheme.lower() == "basic":
        try:
            yield from in_userinfo(base64.b64decode(rest).decode())
        except ValueError:
            return
    else:
        yield from (span.value for span in in_text(rest))
