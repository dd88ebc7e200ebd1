"""Credentials that give themselves away inside a text, by shape or by the words around them."""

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
    r"|sk-(?:proj|svcacct|admin|ant|or)-(?=[\w-]{0,40}\d)[\w-]{30,}|(?:sk-|hf_|npm_)[A-Za-z0-9]{32,}"
    r"|[sr]k_(?:live|test)_\w{16,}|AIza[\w-]{35}|A[KS]IA[A-Z0-9]{16}\b)"
    r"|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]{0,20}PRIVATE KEY-----|\Z)",
    re.ASCII,
)
_TOKEN_HINT = re.compile(
    r"eyJ|gh[pousr]_|github_pat_|glpat-|xox|sk-|hf_|npm_|k_live|k_test|AIza|AKIA|ASIA|PRIVATE KEY"
)
_SCHEME = re.compile(r"B(?:earer|asic) ([\w.~+/=-]{8,})")
_USERINFO = re.compile(r"://([^\s/:@\"]*+)(?::([^\s/\"]+))?@")
_PARAMETER = re.compile(r"(?<![\w.%\[\]-])([\w.%\[\]-]{2,80}+)=(?=[\"']?([^\s&;#\"'<>\\]{1,4096}+))")
_JSON_MEMBER = re.compile(r'"([\w.-]{2,80}+)"\s*+:\s*+"((?:[^"\\]|\\.)++)"')
_ASSIGNED = r"(?<![\w.$-])([\w.-]{2,80}+)'?[ \t]*+[:=][ \t]*+"
# A line of YAML or INI. A quote may bound it too, since it is also sought in a whole JSON text.
_SETTING = re.compile(
    r'(?m)(?:^|")[ \t-]*+([\w.-]{2,80}+)(?::| +=)[ \t]++(?=([^\s"\'$&*!|>{\[][^\s"]*+)[ \t\r]*+(?:$|"|#))'
)
_ELEMENT = r"<([\w:.-]{2,80}+)(?:\s[^<>]*+)?(?<!/)>"
_NAMED = (  # each with what must be there, which is far quicker to look for
    (re.compile("="), _PARAMETER),
    (re.compile('"'), _JSON_MEMBER),
    (re.compile(r'[:=](?<!":)[ \t]*+"'), re.compile(_ASSIGNED + r'(?="((?:[^"\\\n]|\\.)++)")')),
    (re.compile(r"[:=][ \t]*+'"), re.compile(_ASSIGNED + r"(?='([^'\n]++)')")),
    (re.compile(r'[:=](?<!":)[ \t]'), _SETTING),
    (re.compile("</"), re.compile(_ELEMENT + r"([^<]++)</")),
    (re.compile("CDATA"), re.compile(_ELEMENT + r"\s*+<!\[CDATA\[((?:(?!\]\]>|<!\[CDATA\[)(?s:.))++)\]\]>")),
)
_ANY_SIGN = re.compile(r"[=:<]")
_CODE = re.compile(r"(?i)(string|str|text|id|int|integer|bool|boolean)[!?]?|.*[(),;]")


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
    if _ANY_SIGN.search(text):
        for sign, pattern in _NAMED:
            if (json_members or pattern is not _JSON_MEMBER) and sign.search(text):
                yield from _named(pattern, text)


def _named(pattern: re.Pattern[str], text: str) -> Iterator[Span]:
    at = 0
    while match := pattern.search(text, at):
        name, at = unquote(match[1]), match.end()
        if name != "_token" and names.kind_of(name):
            value = unquote(match[2]) if pattern is _PARAMETER else match[2]
            if names.is_credential(name, value) and not (pattern is _SETTING and _is_no_setting(match)):
                yield Span(*match.span(2), value, name)
                at = match.end(2)


def _is_no_setting(line: re.Match[str]) -> bool:
    """A schema's `password: String!`, a program's `token = self.token`, or the message `token: expired`."""
    name, value = line.groups()
    is_variable = value.rstrip("!").rpartition(".")[2].lower() == name.rpartition(".")[2].lower()
    with_line_ends = line.string[max(line.start() - 1, 0) : line.end(2) + 2]
    is_message = value.isalpha() and "\n" not in with_line_ends
    return is_variable or is_message or _CODE.fullmatch(value) is not None


def in_userinfo(userinfo: str) -> Iterator[str]:
    user, _, password = userinfo.partition(":")
    if names.looks_random(user) or (not password and len(user) >= 16):  # a key sent as the user name
        yield user
    yield password
