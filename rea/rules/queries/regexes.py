"""Regular expressions from a caller, run only where backtracking has a known bound."""

import re
import warnings
from collections.abc import Callable

_MAX_LENGTH = 200
_MAX_STEPS = 10**7
_ESCAPE_OR_CLASS = re.compile(r"\\[^1-9]|\[\^?\]?(?:\\.|[^\]\\])*\]")
_UNBOUNDED = re.compile(r"\)[*+{]|\(\?|\\[1-9]")  # repeated groups, look-around, back-references


def searcher(pattern: str, folded: bool) -> Callable[[str], bool]:
    """A search for the pattern. It, and the search itself, raise `ValueError` past the bound."""
    if len(pattern) > _MAX_LENGTH:
        raise ValueError(f"takes a regular expression of at most {_MAX_LENGTH} characters")
    if pattern.startswith("(?i)"):
        pattern, folded = pattern[4:], True
    skeleton = _ESCAPE_OR_CLASS.sub("x", pattern).replace("(?:", "(")
    if _UNBOUNDED.search(skeleton):
        raise ValueError("takes no repeated groups, look-around or back-references")
    try:
        with warnings.catch_warnings(action="error"):
            search = re.compile(pattern, re.IGNORECASE if folded else 0).search
    except (re.error, OverflowError, Warning) as error:
        raise ValueError(f"is not a regular expression: {error}") from None
    repeats = sum(map(skeleton.count, "*+{"))
    bars = skeleton.count("|")
    branches = 2 ** skeleton.count("?") * (2**bars if skeleton.count("(") > 1 else bars + 1)

    def found(text: str) -> bool:
        if (len(text) + 1) ** (repeats + 1) * branches > _MAX_STEPS:
            raise ValueError("is too costly a regular expression for these rows; use fewer repeats")
        return search(text) is not None

    return found
