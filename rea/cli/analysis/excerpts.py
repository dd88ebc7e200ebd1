"""Parts of Evidence that fit in a tool's result."""

import msgspec
from msgspec import Struct

from rea.errors import BadInput
from rea.values import exact, pointers
from rea.values.evidence import Evidence
from rea.values.exact import Json

# Clients cap a result near 25,000 tokens, and a result holds its value twice: as text and as structure.
MAX_BYTES = 24_000
_LONGEST_ESCAPE = len(r"\u0000")


class Omitted(Struct, frozen=True):
    """A value that was too large to show. Its `length` is in elements, members or characters."""

    pointer: str
    length: int


class Outline(Evidence, frozen=True):
    """Evidence without the largest members of its result."""

    omitted: list[Omitted]


class Page(Struct, frozen=True):
    value: Json  # null stands in the place of what is omitted
    omitted: list[Omitted]
    next_start: int | None


def outline(evidence: Evidence) -> Evidence:
    """The Evidence itself if it fits."""
    kept, omitted = dict(evidence.normalized_result), []
    excess = _size(evidence) - MAX_BYTES
    for size, name in sorted(((_size(value), name) for name, value in kept.items()), reverse=True):
        if excess > 0 and type(kept[name]) in (dict, list, str):
            omitted.append(Omitted(pointers.join(["normalized_result", name]), len(kept.pop(name))))
            excess -= size - _size(omitted[-1])
    if not omitted:
        return evidence
    shortened = msgspec.structs.replace(evidence, normalized_result=kept)
    return Outline(**msgspec.structs.asdict(shortened), omitted=omitted)


def page(evidence: Evidence, pointer: str, start: int) -> Page:
    """As many elements, members or characters of the value at the pointer as fit, from `start` on."""
    value = pointers.get(msgspec.structs.asdict(evidence), pointer)
    if value is pointers.ABSENT or pointer[:1] not in ("", "/"):
        raise BadInput(
            f"this Evidence has nothing at the JSON pointer {pointer[:200]!r}", "invalid_arguments"
        )
    if type(value) is str:
        end = start + MAX_BYTES // _LONGEST_ESCAPE
        return Page(value[start:end], [], end if end < len(value) else None)
    if type(value) not in (dict, list):
        return Page(value, [], None)
    members = list(value.items() if type(value) is dict else enumerate(value))
    shown: dict[str | int, Json] = {}
    omitted, room = [], MAX_BYTES
    for key, member in members[start:]:
        is_large = _size(member) > MAX_BYTES and type(member) in (dict, list, str)
        note = Omitted(pointer + pointers.join([key]), len(member)) if is_large else None
        room -= _size([key, note or member])
        if room < 0 and shown:
            break
        shown[key] = None if note else member
        omitted += [note] if note else []
    end = start + len(shown)
    return Page(
        shown if type(value) is dict else [*shown.values()], omitted, end if end < len(members) else None
    )


def _size(value: object) -> int:
    return len(exact.encode(value))
