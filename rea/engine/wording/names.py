"""Recorded names, as a description may show them."""

from collections.abc import Iterable

from rea.rules.expression import quoted


def listed_names(names: Iterable[str], most: int = 200) -> str:
    found = [name if name.isidentifier() and len(name) < 60 else quoted(name) for name in names]
    return ", ".join(found[:most]) + (f" and {len(found) - most} more" if len(found) > most else "")


def code(name: str) -> str:
    return f"`{name}`" if name.isidentifier() and len(name) < 60 else quoted(name)
