"""Member and route names as words, so that `flowId`, `flow_id` and `flows` can be seen to be kin."""

import re
from functools import lru_cache

IDENTITY_NAMES = ("id", "uid", "uuid", "_id", "ID", "Id", "pk", "guid", "key", "slug", "name")
_IDENTITY_WORDS = frozenset({"id", "ids", "uid", "uuid", "pk", "guid", "key", "slug", "name", "number"})
_CHECKSUM_WORDS = frozenset({"etag", "hash", "checksum", "digest", "sha"})
_WORD = re.compile(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z]+|[A-Z]|\d+")


@lru_cache(maxsize=8192)
def words(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(name))


def singular(word: str) -> str:
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "tuses", "xes", "ches", "shes")):
        return word[:-2]
    return word[:-1] if word.endswith("s") and not word.endswith(("ss", "us")) and len(word) > 2 else word


@lru_cache(maxsize=8192)
def nouns(name: str) -> frozenset[str]:
    """The name's words in the singular, less those that only say it is an identity."""
    return frozenset(singular(word) for word in words(name) if word not in _IDENTITY_WORDS)


def akin(a: str, b: str) -> bool:
    return bool(nouns(a) & nouns(b))


def names_checksum(name: str) -> bool:
    return not _CHECKSUM_WORDS.isdisjoint(words(name)[-1:])


def names_identity(name: str) -> bool:
    return any(word in _IDENTITY_WORDS for word in words(name)[-1:])
