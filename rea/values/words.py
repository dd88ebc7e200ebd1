"""Member and route names as words, so that `flowId`, `flow_id` and `flows` can be seen to be kin."""

import re
from functools import lru_cache

import inflection

IDENTITY_NAMES = ("id", "uid", "uuid", "_id", "ID", "Id", "pk", "guid", "key", "slug", "name")
_IDENTITY_WORDS = frozenset({"id", "ids", "uid", "uuid", "pk", "guid", "key", "slug", "name", "number"})
_CHECKSUM_WORDS = frozenset({"etag", "hash", "checksum", "digest", "sha"})
# A header's name reaches us in lower case, so `NextPageToken` has lost the marks between its words.
_RUN_TOGETHER = r"(?:next|prev|page)(?=(?:page)?(?:token|cursor|marker))"
_WORD = re.compile(_RUN_TOGETHER + r"|[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z]+|[A-Z]|\d+|[^\W\x00-\x7f]+")
_TRUTHS = dict.fromkeys(("true", "1", "yes", "on"), True) | dict.fromkeys(("false", "0", "no", "off"), False)
WILDCARDS = frozenset({"all", "*", "any"})
# Where the library's rules for Latin and old English misread the words of APIs: `quota`, `drives`.
_SINGULAR_ENDINGS = ("a", "us", "ice")
_REGULAR_ENDINGS = ("aves", "ives", "oves")


@lru_cache(maxsize=8192)
def words(name: str) -> tuple[str, ...]:
    """`pageSize`, `page_size` and `page[size]` are all `("page", "size")`."""
    return tuple(word.lower() for word in _WORD.findall(name))


def squash(name: str) -> str:
    return "".join(words(name))


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


def truth(text: str) -> bool | None:
    return _TRUTHS.get(text.lower())


@lru_cache(maxsize=8192)
def singular(word: str) -> str:
    if len(word) <= 2 or word.endswith(_SINGULAR_ENDINGS):
        return word
    return word[:-1] if word.endswith(_REGULAR_ENDINGS) else inflection.singularize(word)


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
