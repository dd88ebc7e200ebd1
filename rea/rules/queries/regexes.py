"""Regular expressions from a caller. RE2 runs them in time that is linear in the text."""

from collections.abc import Callable

import re2  # type: ignore[import-untyped]

# The time is also linear in the compiled expression, which counts such as `.{999}` multiply.
_MAX_INSTRUCTIONS = 400


def searcher(pattern: str, folded: bool) -> Callable[[str], bool]:
    """A search for the pattern. Raises `ValueError` for one that cannot be run."""
    options = re2.Options()
    options.case_sensitive, options.never_capture, options.log_errors = not folded, True, False
    options.max_mem = 1 << 20  # the library keeps the last 128 expressions
    try:
        compiled = re2.compile(pattern.encode(), options)
    except re2.error as error:
        problem = error.args[0].decode(errors="replace")[:200]
        raise ValueError(f"takes a regular expression in RE2's syntax ({problem})") from None
    if compiled.programsize > _MAX_INSTRUCTIONS:
        raise ValueError("is too large a regular expression; use a shorter one, or smaller counts")
    return lambda text: compiled.search(text.encode()) is not None
