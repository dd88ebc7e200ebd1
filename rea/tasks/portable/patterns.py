"""Whether a value is the one that a task asks for, and how to say what was asked."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

MISSING: Any = ...  # no value at all, which is not `null`
OPERATORS = ("$any", "$absent", "$contains", "$in_order", "$any_order", "$one_of", "$exactly", "$created")
_LONGEST_SHOWN = 160


def below(pointer: str, name: str) -> str:
    return f"{pointer}/{name.replace('~', '~0').replace('/', '~1')}"


def steps_of(pointer: str) -> list[str]:
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]


def overlaps(pointer: str, others: Iterable[str]) -> bool:
    """Whether the pointer is one of the others, inside one, or around one."""
    return any(f"{pointer}/".startswith(f"{other}/") or other.startswith(f"{pointer}/") for other in others)


def is_inside(pointer: str, others: Iterable[str]) -> bool:
    """Whether the pointer is one of the others, or below one."""
    return any(f"{pointer}/".startswith(f"{other}/") for other in others)


def value_at(value: Any, pointer: str) -> Any:
    for step in steps_of(pointer):
        value = value.get(step, MISSING) if isinstance(value, dict) else MISSING
    return value


def normal(value: Any, ordered: bool = False) -> Any:
    """A form that is equal for equal JSON: `25` is `25.0`, `true` is not `1`, and lists have no order."""
    if isinstance(value, dict):
        return "object", [(name, normal(value[name], ordered)) for name in sorted(value)]
    if isinstance(value, list):
        items = [normal(item, ordered) for item in value]
        return "array", items if ordered else sorted(items, key=repr)
    if isinstance(value, bool):
        return "boolean", value
    return "scalar", int(value) if isinstance(value, float) and value.is_integer() else value


def operator_of(pattern: Any) -> str:
    if isinstance(pattern, dict) and len(pattern) == 1 and (name := next(iter(pattern))) in OPERATORS:
        return str(name)
    return ""


def places(pattern: Any, pointer: str = "") -> Iterator[tuple[str, Any]]:
    """What a pattern asks for, by JSON pointer. An object asks only for the members that it lists."""
    if isinstance(pattern, dict) and not operator_of(pattern) and (pattern or not pointer):
        for name, member in pattern.items():
            yield from places(member, below(pointer, name))
    else:
        yield pointer, pattern


def matches(pattern: Any, value: Any, created: dict[str, Any]) -> bool:
    """`created` holds, by the name that the task gave it, each new entity that has been found."""
    if operator := operator_of(pattern):
        return _satisfies(operator, pattern[operator], value, created)
    if isinstance(pattern, dict) and pattern and isinstance(value, dict):
        return all(matches(member, value.get(name, MISSING), created) for name, member in pattern.items())
    if (
        isinstance(pattern, list)
        and isinstance(value, list)
        and any(isinstance(p, dict | list) for p in pattern)
    ):
        return len(pattern) == len(value) and _each_is_among(pattern, value, created)
    return bool(normal(pattern) == normal(value))


def _satisfies(operator: str, operand: Any, value: Any, created: dict[str, Any]) -> bool:
    if operator == "$absent":
        return value is MISSING
    if operator == "$any":
        return value not in (MISSING, None, "")
    if operator == "$one_of":
        return any(matches(choice, value, created) for choice in operand)
    if operator == "$any_order":
        return matches(operand, value, created)
    if operator == "$in_order":
        rest: Iterator[Any] = iter(value if isinstance(value, list) else [])  # used up as each is found
        return all(any(matches(wanted, element, created) for element in rest) for wanted in operand)
    if operator == "$exactly":
        return bool(normal(operand, ordered=True) == normal(value, ordered=True))
    if operator == "$created":
        return type(value) in (str, int) and str(value) == created_value(operand, created)
    if isinstance(value, list):
        return _each_is_among(operand if isinstance(operand, list) else [operand], value, created)
    return isinstance(value, str) and isinstance(operand, str) and operand.casefold() in value.casefold()


def created_value(reference: str, created: dict[str, Any]) -> str | None:
    """As text, what `name` or `name.field` stands for: that new entity's id, or one of its fields."""
    name, _, field = reference.partition(".")
    if name not in created:
        return None
    return str(created[name]["fields"].get(field) if field else created[name]["id"])


def _each_is_among(patterns: list[Any], values: list[Any], created: dict[str, Any]) -> bool:
    return len(pair_off(patterns, values, lambda p, value: matches(p, value, created))) == len(patterns)


def pair_off(wanted: Sequence[Any], held: Sequence[Any], fits: Callable[[Any, Any], bool]) -> dict[int, int]:
    """As many pairs as can be made with nothing used twice: an index of `held` by one of `wanted`."""
    options = [[index for index, item in enumerate(held) if fits(one, item)] for one in wanted]
    taker: dict[int, int] = {}

    def seat(one: int, tried: set[int]) -> bool:
        for index in sorted(options[one], key=taker.__contains__):
            if index not in tried:
                tried.add(index)
                if index not in taker or seat(taker[index], tried):
                    taker[index] = one
                    return True
        return False

    for one in range(len(wanted)):
        seat(one, set())
    return {one: index for index, one in taker.items()}


def shown(value: Any) -> str:
    text = "nothing" if value is MISSING else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_SHOWN else text[: _LONGEST_SHOWN - 1] + "…"


def asked(pattern: Any) -> str:
    """The pattern in words."""
    operator = operator_of(pattern)
    if not operator:
        return shown(pattern)
    operand = pattern[operator]
    if operator == "$created":
        name, _, field = operand.partition(".")
        return f"the {field or 'id'} of the new {name}"
    return {
        "$any": "any value",
        "$absent": "nothing",
        "$contains": f"something containing {shown(operand)}",
        "$in_order": f"a list that has {shown(operand)} in that order",
        "$any_order": f"{shown(operand)} in any order",
        "$one_of": f"one of {shown(operand)}",
        "$exactly": f"exactly {shown(operand)}",
    }[operator]
