"""The credentials that headers carry, in each form in which they might recur."""

import base64
import re
from collections.abc import Iterator
from urllib.parse import unquote

from rea.capture.secrets import names, randomness, shapes
from rea.capture.secrets.reach import Claim
from rea.values import clocks

# Matched against the name's words: `author`, `sessionView` and `lastProjectKey` are preferences.
_CREDENTIAL_COOKIE = re.compile(
    r"(.* )?(\w*(sess|session|sessionid|sid|token|srf|secret)|o?auth|authn|authentication|jwt"
    r"|remember|rememberme)( (id|key|me|data|value|cookie|ticket))?"
)
_OF_A_LOGIN = re.compile(r"(?i)sess|auth(?!or)|login.|ssid|token|[cx]srf|jwt|secret|remember")
_HTTP_ONLY = re.compile(r"(?i);\s*httponly")


def claims(name: str, value: str) -> Iterator[Claim]:
    if name in ("cookie", "set-cookie"):
        for line in value.splitlines():  # some exporters join several Set-Cookie headers with newlines
            for cookie in line.split(";") if name == "cookie" else line.split(";")[:1]:
                yield from _in_cookie(
                    cookie, is_hidden=name == "set-cookie" and bool(_HTTP_ONLY.search(line))
                )
    elif name.endswith("authorization"):
        yield from map(Claim, _in_authorization(value))
    elif names.kind_of(name) in (names.Kind.PASSWORD, names.Kind.TOKEN) and not names.is_mask(value):
        yield from map(Claim, (value, value.rpartition(" ")[2]))
    elif names.may_authenticate(name) and randomness.is_opaque(value):
        yield Claim(value, is_sure=bool(_OF_A_LOGIN.search(name)))
    else:
        yield from (Claim(span.value) for span in shapes.in_text(value))


def _in_cookie(cookie: str, *, is_hidden: bool) -> Iterator[Claim]:
    """Cookies also hold preferences and the last thing seen, which must stay as they are elsewhere."""
    name, _, value = cookie.strip().partition("=")
    value, words = unquote(value.strip('"')), names.words_of(name[: names.MAX_NAME_LENGTH])
    is_a_code = any(map(str.isdecimal, value)) and " " not in value and not clocks.read(value)
    is_issued = is_a_code or randomness.looks_random(value)
    is_named = _CREDENTIAL_COOKIE.fullmatch(words) or names.is_credential(name, value)
    if is_named or (is_issued and _OF_A_LOGIN.search(name)) or (is_hidden and randomness.is_opaque(value)):
        yield Claim(value, is_local=True)
        yield Claim(value, is_sure=False)
    elif randomness.is_opaque(value) or ("key" in name.lower() and randomness.looks_random(value)):
        yield Claim(value, is_sure=False, is_local=True, is_called_id=words.endswith("id"))


def _in_authorization(value: str) -> Iterator[str]:
    scheme, _, rest = value.strip().partition(" ")
    yield rest.strip() or scheme
    if scheme.lower() == "basic":
        try:
            yield from shapes.in_userinfo(base64.b64decode(rest).decode())
        except ValueError:
            return
    else:
        yield from (span.value for span in shapes.in_text(rest))
