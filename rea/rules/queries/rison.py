"""Rison, the spelling of JSON for URLs: `(tags:!(a,'b c'),done:!f)`."""

import re

from rea.values import exact

_TOKEN = re.compile(r"!\(|![tfn]|'(?:[^'!]|![!'])*'|[():,]|[^'!():,]+")
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
_SIGNS = {"!t": "true", "!f": "false", "!n": "null", ":": ":", ",": ","}


def as_json(text: str) -> str:
    """The same text in JSON's spelling. What is not Rison gives what is not JSON."""
    tokens = _TOKEN.findall(text)
    if "".join(tokens) != text:
        return ""
    spelled, closers = [], []
    for token in tokens:
        if token in ("(", "!("):
            spelled.append("{" if token == "(" else "[")
            closers.append("}" if token == "(" else "]")
        elif token == ")":
            spelled.append(closers.pop() if closers else token)
        elif token in _SIGNS or _NUMBER.fullmatch(token):
            spelled.append(_SIGNS.get(token, token))
        else:
            plain = re.sub("!(.)", r"\1", token[1:-1]) if token[0] == "'" else token
            spelled.append(exact.encode(plain).decode())
    return "".join(spelled)
