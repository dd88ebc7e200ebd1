"""Credentials among the positional arguments of an RPC call, where no name gives them away."""

import re
from functools import lru_cache

import msgspec

from rea.values.exact import Json

_SIGNS_IN = re.compile(r"(?i)(.*\.)?(login|logon|sign_?in|auth(enticate)?)")
# These take a database and a user before the password.
_GENERIC_METHODS = ("execute", "execute_kw")


@lru_cache(maxsize=64)
def credentials(request: str) -> frozenset[str]:
    if '"method"' not in request:
        return frozenset()
    try:
        body = msgspec.json.decode(request)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return frozenset()
    calls = body if type(body) is list else [body]
    return frozenset(text for call in calls for text in _of_call(call) if type(text) is str and text)


def _of_call(call: Json) -> list[Json]:
    if type(call) is not dict or type(method := call.get("method")) is not str:
        return []
    arguments = call.get("params", call.get("args"))
    if type(arguments) is not list:
        return _of_call(arguments)
    if method in _GENERIC_METHODS:
        return arguments[2:3]
    if _SIGNS_IN.fullmatch(method):
        texts = [each for each in arguments if type(each) is str]
        has_named_ones = any(type(each) is dict and each for each in arguments)
        return [] if has_named_ones and len(texts) < 2 else texts[-1:]
    return [each for each in arguments[:1] if str(each).startswith("token:")]
