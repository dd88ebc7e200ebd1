"""The basis of each value: known, assumed or unknown.

States and answers hold plain JSON with `Marks` beside it. On its way from one to the other a value is
*marked*: `UNKNOWN` and `Assumed` stand in the places themselves, so whatever copies, nests or rearranges it
keeps the basis without knowing of it.
"""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from typing import Final, NamedTuple

from msgspec import Struct

from rea.errors import Refusal
from rea.values import pointers
from rea.values.exact import Json
from rea.values.pointers import ABSENT

EVERY = "*"  # in a pointer: every element of an array
_MOST_POINTERS = 200  # for one array; beyond that they would not fit a header, and name every element


class _Unknown(Enum):
    UNKNOWN = "{unknown}"


UNKNOWN: Final = _Unknown.UNKNOWN


class Assumed(Struct, frozen=True):
    value: Json


class Marks(NamedTuple):
    """JSON pointers to the members that are left out as unknown, and to those that are only assumed."""

    unknown: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()


NO_MARKS = Marks()
_MAY_HOLD_MARKS = frozenset({dict, list, Assumed, _Unknown})


class NeedsUnknown(Refusal):
    """Something would have to be worked out from a value that is unknown."""

    def __init__(
        self,
        message: str = "this call depends on a value that is unknown",
        code: str = "unknown_value",
        malformed: bool = False,
    ) -> None:
        super().__init__(message, code, malformed)


def assumed(value: Json) -> Json:
    """The value, marked as no better than assumed."""
    return value if value is ABSENT or value is UNKNOWN or type(value) is Assumed else Assumed(value)


def bare(value: Json) -> Json:
    """The value without a mark of its own. Its members keep theirs."""
    return value.value if type(value) is Assumed else value


def get(value: Json, pointer: str) -> Json:
    """The marked value at the pointer. A part has no better basis than the whole."""
    found = pointers.get(value, pointer)
    if found is not ABSENT:
        return found
    is_assumed = False
    for step in pointers.split(pointer):
        if value is UNKNOWN:
            break
        is_assumed |= type(value) is Assumed
        value = pointers.get(bare(value), pointers.join([step]))
    return assumed(value) if is_assumed else value


def put(value: Json, pointer: str, new: Json) -> Json:
    """As `pointers.put`, through marks. Nothing is put inside what is unknown."""
    above = get(value, pointer.rpartition("/")[0]) if pointer else None
    if above is UNKNOWN or type(above) is Assumed:
        return change(value, pointer, lambda _: new)
    return pointers.put(value, pointer, new)


def in_every_element(value: Json, pointer: str) -> str:
    """The pointer into the value with `*` for each index. One to an element leads to its array."""
    steps = []
    for step in pointers.split(pointer):
        steps.append(EVERY if type(value) is list else step)
        value = pointers.get(value, pointers.join([step]))
    while steps[-1:] == [EVERY]:
        steps.pop()
    return pointers.join(steps)


def change(value: Json, pointer: str, new: Callable[[Json], Json]) -> Json:
    """A copy with `new(old)` in each place that the pointer names. `old` is `ABSENT` for no member."""
    return _change(value, pointers.split(pointer), new)


def _change(value: Json, steps: Sequence[str], new: Callable[[Json], Json]) -> Json:
    if not steps:
        return new(value)
    step, rest = steps[0], steps[1:]
    if type(value) is Assumed:
        return Assumed(_change(value.value, steps, new))
    if type(value) is list:
        return [_change(e, rest, new) if step in (EVERY, str(i)) else e for i, e in enumerate(value)]
    if type(value) is not dict:
        return value
    members = value | {step: _change(value.get(step, ABSENT), rest, new)}
    if members[step] is ABSENT:
        del members[step]
    return members


def forget(value: Json, places: Iterable[str]) -> Json:
    """The marked value, in which whatever stood at the pointers is unknown."""
    for pointer in places:
        value = change(value, pointer, lambda _: UNKNOWN)
    return value


def marked(value: Json, unknown: Iterable[str] = (), assumptions: Iterable[str] = ()) -> Json:
    """The value with its marks in place. A member that is there is not unknown."""
    for pointer in unknown:
        value = change(value, pointer, lambda old: UNKNOWN if old is ABSENT else old)
    for pointer in assumptions:
        value = change(value, pointer, assumed)
    return value


def holds_marks(value: Json) -> bool:
    if type(value) is dict:
        value = value.values()
    elif type(value) is not list:
        return type(value) in _MAY_HOLD_MARKS
    for member in value:  # noqa: SIM110 - every write passes here, and `any` takes twice as long
        if type(member) in _MAY_HOLD_MARKS and holds_marks(member):
            return True
    return False


def separated(value: Json) -> tuple[Json, Marks]:
    """Plain JSON, and the marks that stood in it. An array with an unknown element is unknown whole."""
    if not holds_marks(value):
        return value, NO_MARKS
    value, unknown, assumptions = _separated(value)
    return value, Marks(tuple(sorted(unknown)), tuple(sorted(assumptions)))


def plain(value: Json) -> Json:
    return separated(value)[0]


def _separated(value: Json) -> tuple[Json, list[str], list[str]]:
    if value is UNKNOWN:
        return ABSENT, [""], []
    if type(value) is Assumed:
        value, unknown, _ = _separated(value.value)
        return value, unknown, [] if value is ABSENT else [""]
    if type(value) is list:
        return _separated_array(value)
    if type(value) is not dict:
        return value, [], []
    members, unknown, assumptions = value.copy(), [], []
    for name, member in value.items():
        if type(member) in _MAY_HOLD_MARKS and holds_marks(member):
            members[name], lacking, untested = _separated(member)
            step = pointers.join([name])
            unknown += [step + at for at in lacking]
            assumptions += [step + at for at in untested]
            if members[name] is ABSENT:
                del members[name]
    return members, unknown, assumptions


def _separated_array(array: list[Json]) -> tuple[Json, list[str], list[str]]:
    parts = [_separated(element) if holds_marks(element) else (element, [], []) for element in array]
    elements = [element for element, _, _ in parts]
    if any(element is ABSENT for element in elements):
        return ABSENT, [""], []
    unknown = _over_elements([lacking for _, lacking, _ in parts])
    if sum(len(lacking) for _, lacking, _ in parts) > _MOST_POINTERS:
        for pointer in unknown:
            elements = change(elements, pointer, lambda _: ABSENT)
    return elements, unknown, _over_elements([untested for _, _, untested in parts])


def _over_elements(each: list[list[str]]) -> list[str]:
    """The pointers into an array's elements, as pointers into the array."""
    shared = dict.fromkeys(at for own in each for at in own)
    if sum(map(len, each)) <= _MOST_POINTERS:
        shared = {at: None for at in shared if all(at in own for own in each)}
    single = [f"/{index}{at}" for index, own in enumerate(each) for at in own if at not in shared]
    return [*(f"/{EVERY}{at}" for at in shared), *single]
