"""What exploring never calls and never sends, whatever the recordings hold."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from rea.capture.secrets import names, placeholders
from rea.compare.calls import Call
from rea.record.reader import is_session_route
from rea.values.exact import Json
from rea.values.words import singular, squash, vocabulary, words

_CREDENTIALS = vocabulary(
    "login logout signin signout signup register auth authenticate authentication authorize authorization "
    "oauth oidc saml sso session password passwd passphrase token apikey credential secret mfa totp otp "
    "impersonate sudo"
)
_LIFE_CYCLE = vocabulary("shutdown restart reboot halt quit exit kill terminate poweroff reload upgrade")
# These stop a timer or reset a counter under an entity, and the application anywhere else.
_LIFE_CYCLE_AT_THE_TOP = vocabulary("stop reset restore flush wipe maintenance")
_ACTING_READS = vocabulary("delete remove destroy purge clear revoke toggle trigger send")
_ACCOUNTS = vocabulary(
    "user account me myself self whoami profile person member membership admin role permission key"
)

_MAILBOX = re.compile(r"(?<=[\w.+-]@)[\w-]+(?:\.[\w-]+)*")
_AUTHORITY = re.compile(r"(?:(?<=://)|(?<=^//))[^\s/?#\"'<>]+")
_ADDRESS = re.compile(r"\b\d{1,3}(?:\.\d{1,3}){3}\b")
_DOMAIN = re.compile(
    r"(?i)\b(?:[a-z0-9-]+\.)+(?:com|org|net|edu|gov|io|dev|app|co|info|biz|cloud|ai|local|internal|lan|corp"
    r"|eu|de|uk|fr|nl|ch|at|it|es|se|jp|cn|ru|br|in|us|ca|au)\b(?!\.?\w)"
)
_RESERVED = re.compile(r"(?i)(?:[\w-]+\.)*example(?:\.(?:com|org|net))?")
_HOST_NAMES = vocabulary("host hostname domain server fqdn")
EXAMPLE_DOMAIN = "example.com"


def is_off_limits(call: Call) -> bool:
    """Whether the call concerns a login or a credential, stops the application, or holds a placeholder."""
    segments = [unquote(segment) for segment in call.path.split("/")]
    said = _nouns([*segments, *(value for name, value in call.query if name in ("action", "cmd", "op"))])
    if is_session_route(call.path) or said & (_CREDENTIALS | _LIFE_CYCLE) or {".", ".."} & set(segments):
        return True
    if not call.may_write and said & _ACTING_READS:
        return True
    return any(
        is_credential(name)
        or (squash(name) == "method" and name != "method")
        or placeholders.stands_in(name, text)
        for name, text in call.named_texts()
    )


def may_stop_the_application(template: str) -> bool:
    return "{}" not in template and bool(_nouns(template.split("/")) & _LIFE_CYCLE_AT_THE_TOP)


def concerns_accounts(template: str) -> bool:
    """Any account may be the acting one, so on such a route only what exploring created is written to."""
    last_names = [segment for segment in template.split("/") if segment and "{}" not in segment]
    last_names = [name for name in last_names[:-1] if name != "admin"] + last_names[-1:]  # a part of the API
    is_below_an_entity = template.count("{}") > 1
    return bool(_nouns(last_names[-1:] if is_below_an_entity else last_names) & _ACCOUNTS)


def is_credential(member: str) -> bool:
    return names.kind_of(member) in (names.Kind.PASSWORD, names.Kind.TOKEN)


def with_example_hosts(value: Json, origin: str, name: str = "") -> Json:
    """The value with an example domain for each host and mailbox. Links to the application itself stay."""
    if type(value) is dict:
        return {member: with_example_hosts(each, origin, member) for member, each in value.items()}
    if type(value) is list:
        return [with_example_hosts(each, origin, name) for each in value]
    if type(value) is not str or re.fullmatch(re.escape(origin) + r"/[\w./-]*", value):
        return value
    if _HOST_NAMES.intersection(words(name)[-1:]) and re.fullmatch(r"[\w.:\[\]-]+", value):
        return value if _RESERVED.fullmatch(value) else EXAMPLE_DOMAIN
    for pattern in _AUTHORITY, _MAILBOX, _DOMAIN:
        value = pattern.sub(lambda host: host[0] if _RESERVED.fullmatch(host[0]) else EXAMPLE_DOMAIN, value)
    return _ADDRESS.sub("192.0.2.1", value)  # reserved for documentation


def _nouns(segments: Iterable[str]) -> set[str]:
    return {singular(word) for segment in segments for word in (*words(segment), squash(segment))}
