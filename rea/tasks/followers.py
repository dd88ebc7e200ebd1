"""Which fields a write works out from the same input as another, as a slug is from a title."""

from collections.abc import Iterable, Iterator

from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.rules.expression import Expression
from rea.rules.inputs import Own, Sent
from rea.rules.structures import Members, Merged
from rea.tasks.portable.patterns import overlaps
from rea.tasks.provenance import inputs_of, served_plans, stored_rules
from rea.values import pointers


def followers(model: Model, verb: str, type: str, sources: list[str]) -> dict[str, list[str]]:
    """By pointer, the fields that need no other input than those places do, and the places each follows."""
    found: dict[str, list[str]] = {}
    for plan in served_plans(model):
        if plan.type != type or (plan.effect == "create" and verb != "create"):
            continue
        inputs = {at: inputs_of(plan, pointers.split(at)[0]) for at in sources}
        given = set().union(*inputs.values())
        for rule in stored_rules(plan):
            at, needed = pointers.join([rule.field]), inputs_of(plan, rule.field)
            if not overlaps(at, sources) and needed <= given:
                for source in sources:
                    # Inputs are whole members of the body, and two fields may take different parts of one.
                    takes_a_value = any(isinstance(part, Sent) for part in makings(plan, at))
                    if needed & inputs[source] and (not takes_a_value or shares_input(plan, at, [source])):
                        found.setdefault(at, []).append(source)
    return {at: list(dict.fromkeys(followed)) for at, followed in found.items()}


def shares_input(plan: WritePlan, at: str, others: Iterable[str]) -> bool:
    """Whether the value at one place is made from something sent that one of the others is made from."""
    theirs = [part.pointer for other in others for part in makings(plan, other) if isinstance(part, Sent)]
    return any(isinstance(part, Sent) and overlaps(part.pointer, theirs) for part in makings(plan, at))


def makings(plan: WritePlan, at: str, seen: tuple[str, ...] = ()) -> Iterator[Expression]:
    """The expressions that go into the value at a place, directly or through other fields."""
    steps = pointers.split(at)
    for rule in stored_rules(plan):
        if steps[:1] not in ([], [rule.field]) or rule.field in seen:
            continue
        others = [pointers.join([field]) for field in rule.when_changed]
        for expression in filter(None, (rule.value, rule.otherwise)):
            for part in _narrowed(expression, steps[1:]).walk():
                yield part
                others += [part.pointer] if isinstance(part, Own) else []
        for other in others:
            yield from makings(plan, other, (*seen, rule.field))


def _narrowed(expression: Expression, steps: list[str]) -> Expression:
    """As much of the expression as the member that the steps lead to needs."""
    if not steps:
        return expression
    if isinstance(expression, Merged):
        return _narrowed(expression.of, steps)
    if isinstance(expression, Members):
        return _narrowed(expression.members.get(steps[0], Members({})), steps[1:])
    if isinstance(expression, Sent | Own):
        return type(expression)(expression.pointer + pointers.join(steps))
    return expression
