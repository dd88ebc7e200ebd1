"""Typing mistakes that are valid TOML and that no recorded call contradicts, since they never apply."""

import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches

from rea.learn.hints.corrections_file import CorrectionsFile, Keys
from rea.rules.expression import quoted
from rea.values import exact
from rea.values.exact import Json

_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_NEARLY_THE_SAME = 0.8


def check_quotes(file: CorrectionsFile, at: Keys, name: str, value: Json, recorded: Sequence[Json]) -> None:
    """`"true"` for a field that only ever held flags, or `7` for one that held `"7"`."""
    held = [each for each in recorded if each is not None]
    if not (held and _looks_like(value)) or {_looks_like(each) for each in held} != {_looks_like(value)}:
        return
    if all((type(each) is str) != (type(value) is str) for each in held):
        remedy = "leave out the quotes" if type(value) is str else "put it in quotes"
        raise file.mistake(at, f"{name} has values such as {quoted(held[0])}, not {quoted(value)}; {remedy}")


def check_is_number(file: CorrectionsFile, at: Keys, name: str, recorded: Sequence[Json]) -> None:
    held = [each for each in recorded if each is not None]
    if held and "number" not in map(_looks_like, held):
        raise file.mistake(at, f"{name} is no number; for its length, use longer_than")


def check_spelling(
    file: CorrectionsFile, at: Keys, member: str, members: Collection[str], fields: Collection[str]
) -> None:
    """A member that was never recorded may well exist, so only a near miss is a mistake."""
    if member in members or member in fields or member.startswith("/"):
        return
    for close in get_close_matches(member, members, 1, _NEARLY_THE_SAME):
        remedy = f"did you mean {quoted(close)}? If not, write {quoted(f'/{member}')}"
        raise file.mistake(at, f"no recorded call sends {quoted(member)}; {remedy}")


def _looks_like(value: Json) -> str:
    """With or without quotes. Empty for what is neither a flag nor a number."""
    text = exact.spell(value)
    return "flag" if text in ("true", "false") else "number" if _NUMBER.fullmatch(text) else ""
