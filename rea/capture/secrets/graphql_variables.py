"""GraphQL variables that are credentials by the argument that takes them, as in `password: $p`."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache

from rea.capture.secrets import names
from rea.capture.secrets.randomness import Span

_USE = re.compile(r"(?<![\w$])(\w{2,80}+)\s*+:\s*+\$(\w++)")
_DEFAULT = re.compile(r'\$(\w++)\s*+:\s*+[\w!]++\s*+=\s*+"((?:[^"\\\n]|\\.)++)"')


def _arguments(document: str) -> dict[str, str]:
    """By variable, the credential's name under which it is passed."""
    return {
        variable: name
        for name, variable in _USE.findall(document)
        if names.kind_of(name) not in (None, names.Kind.PAGE_TOKEN)
    }


def defaults(document: str) -> Iterator[Span]:
    matches = list(_DEFAULT.finditer(document))
    arguments = _arguments(document) if matches else {}
    for match in matches:
        name = arguments.get(match[1])
        if name and names.is_credential(name, match[2]):
            yield Span(*match.span(2), match[2], name)


@lru_cache(maxsize=16)
def credentials(body: str) -> frozenset[str]:
    """Those of a request or a batch, but for the variables whose own names tell."""
    if "$" not in body or '"variables"' not in body:
        return frozenset()
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError):
        return frozenset()
    found = set()
    for message in parsed if type(parsed) is list else [parsed]:
        if type(message) is dict and type(given := message.get("variables")) is dict:
            for variable, name in _arguments(str(message.get("query"))).items():
                value = given.get(variable)
                if type(value) is str and not names.kind_of(variable) and names.is_credential(name, value):
                    found.add(value)
    return frozenset(found)
