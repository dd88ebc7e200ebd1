"""Editing the strings and integers of a JSON text in place.

Parsing and writing it again would respell numbers, and would fail on the broken JSON that recordings hold.
"""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Literal

Role = Literal["name", "string", "integer"]
# Takes a text, its role, the member names that lead to it (`*` for a list), and its object's own name.
Edit = Callable[[str, Role, list[str], str], str]

_TOKEN = re.compile(r'"((?:[^"\\]++|\\.)*+)"?(\s*+:)?|([{\[])|([}\]])|-?[0-9][0-9.eE+-]*+', re.DOTALL)
_LABEL = re.compile(
    r'"(?i:name|key|type|id|variable|field|setting|parameter|property|header)"\s*+:\s*+"((?:[^"\\]|\\.){2,80}+)"'
)
_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])++')


def unescaped(text: str) -> str:
    return _ESCAPES.sub(lambda run: _characters(run[0]), text) if "\\" in text else text


@lru_cache(maxsize=1024)
def _characters(escapes: str) -> str:
    return str(json.loads(f'"{escapes}"'))


def _labels(text: str, weight: Callable[[str], int]) -> dict[int, str]:
    """What each object calls itself, by where it opens. It may say so before or after its value."""
    said = ((match.start(), unescaped(match[1])) for match in _LABEL.finditer(text))
    found = {at: label for at, label in said if weight(label)}
    labels: dict[int, str] = {}
    openings: list[int] = []
    for token in _TOKEN.finditer(text) if found else ():
        if token[3]:
            openings.append(token.start())
        elif openings and token[4]:
            openings.pop()
        elif openings and token.start() in found:
            labels[openings[-1]] = max(labels.get(openings[-1], ""), found[token.start()], key=weight)
    return labels


def rewrite(text: str, edit: Edit, weight: Callable[[str], int]) -> str:
    """Of an object's labels the one of most `weight` counts, and none of no weight."""
    label_at = _labels(text, weight)
    steps = [""]  # one for the root, then one for each open list or object
    labels = [""]  # as in {"name": "DB_PASSWORD", "value": ...}
    flag = ""  # the element before, as in ["--password", ...] and [["X-Api-Key", ...]]

    def visit(token: re.Match[str]) -> str:
        nonlocal flag
        string, colon, opening, closing = token.groups()
        if string is None:
            flag = ""
        if opening:
            steps.append("*")
            labels.append(labels[-1] if opening == "[" else label_at.get(token.start(), ""))
        elif closing and len(steps) > 1:
            del steps[-1], labels[-1]
        elif string is not None:
            old = unescaped(string)
            if colon:
                steps[-1] = "*"
                new = steps[-1] = edit(old, "name", steps, "")
            else:
                new = edit(old, "string", steps, flag or labels[-1])
                is_first = text[max(token.start() - 40, 0) : token.start()].rstrip().endswith("[")
                is_name = steps[-1] == "*" and (
                    old.startswith("-") or (is_first and steps[-2:] == ["*", "*"])
                )
                flag = old if is_name and weight(old) else ""
            if new != old:
                return json.dumps(new) + (colon or "")
        elif token[0].lstrip("-").isdecimal():
            return edit(token[0], "integer", steps, labels[-1])
        return token[0]

    return _TOKEN.sub(visit, text)
