"""Small pieces of English, for prompts and tool descriptions."""

import json
import re
from collections.abc import Sequence

import inflection

from rea.values import paths
from rea.values.exact import Json
from rea.values.words import singular, words

_ONLY_LOOKS_PLURAL = re.compile(r"(sis|\balias|\bcanvas|\bnews|\bseries|\bspecies|\bdns|\btls)$")
_SHOUTED = frozenset({"id", "url", "uuid", "api", "html", "ip", "cpu"})


def literal(value: Json) -> str:
    return json.dumps(
        int(value) if type(value) is float and value.is_integer() else value, ensure_ascii=False
    )


def in_words(name: str) -> str:
    """`due_date` as "due date". A name that would not survive that is left as it is."""
    found = words(name)
    if not found or any(len(word) == 1 for word in found) or not re.fullmatch(r"[\w-]+", name, re.ASCII):
        return name if re.fullmatch(r"[\w.-]+", name) else json.dumps(name)
    return " ".join(word.upper() if word in _SHOUTED else word for word in found)


def one(noun: str) -> str:
    return noun if _ONLY_LOOKS_PLURAL.search(noun) else singular(noun)


def is_plural(name: str) -> bool:
    return one(in_words(name)) != in_words(name)


def route_words(template: str) -> list[str]:
    """The segments of a route that say what is there, less any mark that sets them apart from ids."""
    found = (re.fullmatch(r"[@_$~+]*([A-Za-z][\w-]{2,})", paths.decode(s)) for s in paths.outline(template))
    return [word[1] for word in found if word and word[1] != "api"]


def with_article(noun: str) -> str:
    return f"{'an' if re.match(r'[aeio]|u(?!se|ni|rl)', noun) else 'a'} {noun}"


def listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def many(noun: str) -> str:
    return noun if one(noun) != noun else inflection.pluralize(noun)
