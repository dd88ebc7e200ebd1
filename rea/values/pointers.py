"""JSON pointers (RFC 6901) over values that are never changed in place."""

from collections.abc import Iterable, Iterator
from enum import Enum
from typing import Any, Final


class Absent(Enum):
    """No value at all, which is not the same as `null`."""

    ABSENT = "absent"


ABSENT: Final = Absent.ABSENT


def join(steps: Iterable[str | int]) -> str:
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in steps)


def split(pointer: str) -> list[str]:
    steps = pointer.split("/")[1:]
    return [step.replace("~1", "/").replace("~0", "~") for step in steps] if "~" in pointer else steps


def get(value: Any, pointer: str) -> Any:
    """The value at the pointer, or `ABSENT`."""
    for step in split(pointer):
        if type(value) is dict and step in value:
            value = value[step]
        elif type(value) is list and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            return ABSENT
    return value


def put(value: Any, pointer: str, new: Any) -> Any:
    """A copy with `new` at the pointer, sharing all else. `ABSENT` removes a member."""
    return _put(value, split(pointer), new) if pointer else new


def _put(value: Any, steps: list[str], new: Any) -> Any:
    step, *rest = steps
    if type(value) is list and step.isdecimal() and int(step) < len(value):
        items = list(value)
        items[int(step)] = _put(items[int(step)], rest, new) if rest else new
        return items
    members = dict(value) if type(value) is dict else {}
    members[step] = _put(members.get(step), rest, new) if rest else new
    if members[step] is ABSENT:
        del members[step]
    return members


def walk(value: Any) -> Iterator[tuple[str, Any]]:
    """Every value below the root with its pointer, shallowest first."""
    level = [("", value)]
    while level:
        level = [(at + join([key]), member) for at, parent in level for key, member in _members(parent)]
        yield from level


def leaves(value: Any) -> Iterator[tuple[str, Any]]:
    """Every scalar below the root with its pointer, shallowest first."""
    return ((at, member) for at, member in walk(value) if type(member) not in (dict, list))


def _members(value: Any) -> Iterable[tuple[str | int, Any]]:
    if type(value) is dict:
        return value.items()
    return enumerate(value) if type(value) is list else ()
