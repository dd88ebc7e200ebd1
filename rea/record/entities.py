"""Guesses, from one answer and its path, at where an API keeps its entities and what it calls them."""

from collections.abc import Iterator
from urllib.parse import unquote_plus

from rea.values.exact import Json, JsonObject
from rea.values.words import IDENTITY_NAMES


def split_suffix(path: str) -> tuple[str, str]:
    suffix = next((ending for ending in (".json", "/") if path.endswith(ending)), "")
    return path.removesuffix(suffix), suffix


def parent(path: str) -> str:
    stem, suffix = split_suffix(path)
    return stem.rpartition("/")[0] + suffix if stem.count("/") > 1 else "/"


def last_segment(path: str) -> str:
    return unquote_plus(split_suffix(path)[0].rpartition("/")[2])


def _objects(value: Json) -> list[JsonObject]:
    """The value and its members, one of which is the entity when there is an envelope."""
    members = value.values() if type(value) is dict else value[:1] if type(value) is list else ()
    return [each for each in (value, *members) if type(each) is dict]


def identities(value: Json) -> Iterator[str]:
    for candidate in _objects(value):
        found = [candidate.get(name) for name in ("number", *IDENTITY_NAMES)]
        if usable := [str(each) for each in found if type(each) in (str, int) and str(each).strip(".")]:
            yield from usable
            return


def items(value: Json) -> list[Json]:
    members = (member for each in _objects(value) for name, member in each.items() if name != "links")
    lists = (each for each in (value, *members) if type(each) is list)
    return next((each for each in lists if each and type(each[0]) is dict), [])


def is_list(value: Json, path: str) -> bool:
    """An answer that holds a list is one, unless the path's last segment names what it answers with."""
    if type(value) is list:
        return True
    holds_list = any(type(member) is list for each in _objects(value) for member in each.values())
    return holds_list and last_segment(path) not in identities(value)
