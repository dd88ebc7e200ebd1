"""Fields of a row, reached through embedded objects and lists."""

from typing import Literal, TypeAlias

from msgspec import Struct

from rea.values.basis import UNKNOWN, NeedsUnknown
from rea.values.exact import Json

Path: TypeAlias = tuple[str, ...]  # member names; a list on the way stands for each of its items
Kind: TypeAlias = Literal["text", "number", "boolean", "clock", "unknown"]
Numerals: TypeAlias = Literal["", "numbers", "amounts", "codes"]


class Field(Struct, frozen=True, omit_defaults=True):
    path: Path
    kind: Kind = "unknown"
    many: bool = False  # a list lies on the path
    # Text that always spells a number. Amounts have a fixed count of decimals, so `12.5` is `12.50`.
    # Codes have one length, so they would sort as text in the same way.
    numerals: Numerals = ""


def values_at(value: Json, path: Path) -> list[Json]:
    """Every value at the path but `null`. Raises `NeedsUnknown` if one is unknown."""
    for depth, step in enumerate(path):
        if type(value) is dict:
            value = value.get(step)
        elif type(value) is list:
            return [found for item in value for found in values_at(item, path[depth:])]
        elif value is not UNKNOWN:
            return []
    if value is UNKNOWN:
        raise NeedsUnknown(f"this call depends on `{dotted(path)}`, which is unknown for some rows")
    if type(value) is list:
        return [item for item in value if item is not None]
    return [] if value is None else [value]


def dotted(path: Path) -> str:
    return ".".join(path)
