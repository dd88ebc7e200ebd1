"""The words in a name, however an application joins them, and the words that say yes or no."""

import re

# A header's name reaches us in lower case, so `NextPageToken` has lost the marks between its words.
_RUN_TOGETHER = r"(?:next|prev|page)(?=(?:page)?(?:token|cursor|marker))"
_WORD = re.compile(rf"{_RUN_TOGETHER}|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W_]+")
_TRUTHS = {
    **dict.fromkeys(("true", "1", "yes", "on"), True),
    **dict.fromkeys(("false", "0", "no", "off"), False),
}
WILDCARDS = frozenset({"all", "*", "any"})


def words(name: str) -> tuple[str, ...]:
    """`pageSize`, `page_size` and `page[size]` are all `("page", "size")`."""
    return tuple(word.lower() for word in _WORD.findall(name))


def squash(name: str) -> str:
    return "".join(words(name))


def singular(word: str) -> str:
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "uses", "xes")):
        return word[:-2]
    return word[:-1] if len(word) > 2 and word.endswith("s") and not word.endswith(("ss", "us")) else word


def truth(text: str) -> bool | None:
    return _TRUTHS.get(text.lower())


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())
