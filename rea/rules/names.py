"""The name under which a field's rule is reported."""

from rea.rules import (
    generated,
    inputs,
    numbers,
    references,
    series,
    structures,
    templates,
    transforms,
    untested,
)
from rea.rules.expression import Constant, Expression, Omitted
from rea.values import pointers

_NAMES: dict[type[Expression], str] = {
    Constant: "constant",
    Omitted: "constant",
    inputs.Sent: "copy",
    inputs.Own: "copy",
    inputs.PathValue: "path",
    generated.Clock: "clock",
    generated.Sequence: "sequence",
    generated.Uuid: "unique",
    generated.Token: "token",
    transforms.Increment: "increment",
    templates.Template: "template",
    references.Related: "reference",
    structures.Members: "built",
    structures.Elements: "built",
    structures.Each: "each",
    structures.Added: "add",
    structures.Removed: "remove",
    structures.Swapped: "rename",
    structures.Merged: "merge",
    structures.Table: "table",
    numbers.Arithmetic: "arithmetic",
    numbers.Total: "arithmetic",
    series.NextInSeries: "sequence",
    series.NextPosition: "sequence",
    untested.Unknown: "unknown",
}


def rule_name(field: str, expression: Expression) -> str:
    if isinstance(expression, untested.Assumption | untested.Rendered):
        return rule_name(field, expression.of)
    if isinstance(expression, structures.Except):
        return rule_name(field, expression.usually)
    if expression == inputs.Sent(pointers.join([field])):
        return "echo"
    if isinstance(expression, transforms.Transform) and expression.name.endswith("slug"):
        return "slug"
    return _NAMES.get(type(expression), "transform")
