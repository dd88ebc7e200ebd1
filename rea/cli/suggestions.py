"""Lines for `rea.toml` that would settle what a twin withholds or does not know."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rea.model.model import Model
from rea.model.plans import FieldRule, WritePlan
from rea.rules.expression import Constant, Expression
from rea.rules.untested import Assumption, Unknown
from rea.values import exact
from rea.values.exact import Json


class Suggestion(NamedTuple):
    """A line with a blank to fill in, or with a guess that is often wrong, is commented out."""

    tool: str
    why: str
    line: str


def suggestions(model: Model) -> Iterator[Suggestion]:
    """Those that would serve a withheld write come first."""
    if not model.has_general_rules:
        return
    for plan in model.writes:
        if plan.reason == "unconfirmed" and not plan.served:
            yield Suggestion(plan.tool, "no read confirmed it", "assume = true")
        elif plan.reason == "no-observation" and plan.effect == "update" and not plan.served:
            yield Suggestion(
                plan.tool, "nothing showed its effect; say what else it sets in `fields`", "# assume = true"
            )
    for plan in model.writes:
        found = (
            _of_field(branch, rule) for branch in plan.branches if not branch.reason for rule in branch.rules
        )
        yield from dict.fromkeys(filter(None, found))


def as_toml(model: Model, chosen: list[Suggestion]) -> list[str]:
    lines: list[str] = []
    for tool in dict.fromkeys(each.tool for each in chosen):
        # Under its learned name, as a tool that `rea.toml` renames is found there.
        lines += ["", f"[tools.{_key(model.tool[tool].long_name or tool)}]"]
        lines += [f"{each.line}  # {each.why}" for each in chosen if each.tool == tool]
    return lines[1:]


def _of_field(plan: WritePlan, rule: FieldRule) -> Suggestion | None:
    key = f"# fields.{_key(rule.field)}"
    if rule.view or plan.effect == "delete":
        return None
    if isinstance(rule.value, Unknown):
        return Suggestion(plan.tool, "it is unknown", f"{key}.value = {_guess(rule.value)}")
    is_required = any(member.required for name, member in plan.members.items() if name in rule.when_sent)
    if isinstance(rule.otherwise, Unknown) and not is_required:
        return Suggestion(
            plan.tool, "it is unknown when left out", f"{key}.default = {_guess(rule.otherwise)}"
        )
    return None


def _guess(rule: Expression | None) -> str:
    if isinstance(rule, Unknown):
        return _guess(rule.guess)
    if isinstance(rule, Assumption):
        return _guess(rule.of)
    return _value(rule.value) if isinstance(rule, Constant) else "..."


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: Json) -> str:
    if type(value) is str:
        plain = (
            each if each.isprintable() and each not in '"\\' else f"\\U{ord(each):08X}" for each in value
        )
        return f'"{"".join(plain)}"'
    if type(value) is list:
        return f"[{', '.join(map(_value, value))}]"
    if type(value) is dict:
        return f"{{ {', '.join(f'{_key(name)} = {_value(each)}' for name, each in value.items())} }}"
    return "{ null = true }" if value is None else exact.spell(value)
