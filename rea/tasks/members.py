"""Find misspelt operators and nested fields, which would silently match nothing."""

import difflib
from collections.abc import Iterator

from rea.model.model import Model
from rea.rules.expression import Constant, Expression, Omitted, quoted
from rea.rules.inputs import Before
from rea.rules.references import Related
from rea.rules.structures import Each, Elements, Members, Table
from rea.rules.templates import Template
from rea.tasks.portable.patterns import OPERATORS, operator_of
from rea.tasks.provenance import served_plans, stored_rules
from rea.values import pointers
from rea.values.exact import Json, JsonObject

_ANYTHING = ...  # among samples: a write may put any value here
_NEAR = 0.8  # how like a known member a new one must be to count as a slip


class Shapes:
    """What a twin's entities and documents look like, in some states and by its write plans."""

    def __init__(self, model: Model, *states: JsonObject) -> None:
        self._model, self._states = model, states

    def faults(self, type: str, pattern: JsonObject, at: str) -> Iterator[tuple[str, str]]:
        """Where the pattern is wrong, and how."""
        if any(isinstance(member, dict | list) for member in pattern.values()):
            yield from _faults(pattern, [*self._held(type), *self._written(type)], at)

    def _held(self, type: str) -> Iterator[Json]:
        for state in self._states:
            yield from (entity["fields"] for entity in state["entities"] if entity["type"] == type)
            yield from (held["value"] for held in state["documents"] if held["path"] == type)

    def _written(self, type: str) -> Iterator[Json]:
        tools = [held["tool"] for held in self._states[0]["documents"] if held["path"] == type]
        for plan in served_plans(self._model):
            for rule in stored_rules(plan) if plan.type == type or plan.document_tool in tools else ():
                for expression in filter(None, (rule.value, rule.otherwise)):
                    for sample in self._samples(expression):
                        yield pointers.put({}, plan.pointer, {rule.field: sample})
        for link in self._model.links:
            if link.target == type and link.inverse_members:
                yield {link.inverse: [dict.fromkeys(link.inverse_members, _ANYTHING)]}

    def _samples(self, expression: Expression) -> list[Json]:
        """Values that together have every member which the expression can give."""
        if isinstance(expression, Constant):
            return [expression.value]
        if isinstance(expression, Members):
            return [{name: one} for name, part in expression.members.items() for one in self._samples(part)]
        if isinstance(expression, Elements):
            return [[one for part in expression.elements for one in self._samples(part)]]
        if isinstance(expression, Each):
            return [self._samples(expression.becomes)]
        if isinstance(expression, Table):
            cases = filter(None, (*expression.cases.values(), expression.otherwise))
            return [one for case in cases for one in self._samples(case)]
        if isinstance(expression, Related) and expression.members:
            copied = self._held(expression.type)
            copies = ({name: fields.get(name) for name in expression.members} for fields in copied)
            return [dict.fromkeys(expression.members), *copies]
        adds_no_member = expression.generates or isinstance(expression, Template | Omitted | Before)
        return [None if adds_no_member else _ANYTHING]


def _faults(pattern: Json, samples: list[Json], at: str) -> Iterator[tuple[str, str]]:
    operator = operator_of(pattern)
    if isinstance(pattern, list):
        for index, element in enumerate(pattern):
            yield from _faults(element, _elements(samples), f"{at}/{index}")
    elif operator == "$one_of":
        for index, choice in enumerate(pattern[operator]):
            yield from _faults(choice, samples, f"{at}/{operator}/{index}")
    elif operator in ("$contains", "$in_order", "$any_order"):
        is_one = not isinstance(pattern[operator], list)
        yield from _faults(pattern[operator], _elements(samples) if is_one else samples, f"{at}/{operator}")
    elif isinstance(pattern, dict) and not operator:
        objects = [sample for sample in samples if isinstance(sample, dict)]
        anything = [_ANYTHING] if any(sample is _ANYTHING for sample in samples) else []
        for name, member in pattern.items():
            held = [sample[name] for sample in objects if name in sample]
            if not held and (problem := _unknown(name, objects, is_free_form=bool(anything))):
                yield at, problem
            yield from _faults(member, [*held, *anything], at + pointers.join([name]))


def _elements(samples: list[Json]) -> list[Json]:
    lists = ([sample] if sample is _ANYTHING else sample for sample in samples)
    return [element for found in lists if isinstance(found, list) for element in found]


def _unknown(name: str, objects: list[JsonObject], *, is_free_form: bool) -> str:
    """What is wrong with a member that none of the objects has; nothing, if a write may well add it."""
    if name in OPERATORS:
        return f"{quoted(name)} must be the only member of its object"
    operator = difflib.get_close_matches(name, OPERATORS, n=1, cutoff=_NEAR)
    if name.startswith("$") or (operator and not objects):
        hint = f"did you mean {quoted(operator[0])}?" if operator else f"there are: {', '.join(OPERATORS)}"
        return f"there is no operator {quoted(name)}; {hint}"
    known = sorted({member for found in objects for member in found})
    close = difflib.get_close_matches(name, known, n=1, cutoff=_NEAR)
    if is_free_form and not close:
        return ""
    hint = f"did you mean {quoted(close[0], 200)}?" if close else f"it has: {', '.join(known[:40]) or 'none'}"
    remedy = " For a new member, give the whole object in `$exactly`" if is_free_form else ""
    return f"has no field {quoted(name, 200)}; {hint}{remedy}"
