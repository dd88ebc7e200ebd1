"""Every struct of a model, beside the JSON that it was read from."""

from collections.abc import Iterator
from typing import Any, TypeAlias

from msgspec import Struct

from rea.values import pointers
from rea.values.exact import Json, JsonObject

Placed: TypeAlias = tuple[str, Struct, JsonObject]  # a JSON pointer, the struct there, and its saved form


def structs_in(value: Any, saved: Json, at: str = "") -> Iterator[Placed]:
    """Outer structs come first. Defaults that the file leaves out, and recorded JSON, are not entered."""
    if isinstance(value, Struct):
        yield at, value, saved
        for attribute, name in zip(value.__struct_fields__, value.__struct_encode_fields__, strict=True):
            if name in saved and _holds_structs(member := getattr(value, attribute)):
                yield from structs_in(member, saved[name], f"{at}/{name}")
    else:
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            if _holds_structs(member):
                yield from structs_in(member, saved[key], at + pointers.join([key]))


def _holds_structs(value: Any) -> bool:
    """Recorded JSON has lists where a model has tuples, and never a struct, so one level tells them apart."""
    members = value.values() if isinstance(value, dict) else [value]
    return any(isinstance(member, Struct | tuple) for member in members)


def unknown_members(struct: Struct, saved: JsonObject) -> list[str]:
    known = (*struct.__struct_encode_fields__, struct.__struct_config__.tag_field)
    return [name for name in saved if name not in known]
