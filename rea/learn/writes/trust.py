"""Which rules are known, which only assumed, and which are guesses too poor to serve.

A rule is known if it stores what was sent, makes up a value in the recorded form, or gave a call or an entity
that it was not fitted to. `docs/fidelity.md` says how often each kind of assumption is right.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.search.samples import Population, Sample
from rea.model.plans import FieldRule, WritePlan
from rea.rules.expression import Constant, Expression, Omitted
from rea.rules.inputs import Own, PathValue, Sent, members_read
from rea.rules.structures import Members
from rea.rules.untested import Assumption, Unknown, may_be_unknown
from rea.values import exact, pointers
from rea.values.exact import Json
from rea.values.pointers import ABSENT

_STARTING_VALUES: tuple[Json, ...] = (ABSENT, None, "", [], {}, 0, 1)  # and so both flags


def with_untested_rules_marked(plan: WritePlan, calls: Sequence[Sample], population: Population) -> WritePlan:
    """`calls` are those that the plan was fitted to."""
    return replace(plan, rules=tuple(_judged(rule, plan, calls, population) for rule in plan.rules))


def _judged(rule: FieldRule, plan: WritePlan, calls: Sequence[Sample], population: Population) -> FieldRule:
    if rule.assumption or rule.view or (rule.value.is_generated() and not isinstance(rule.value, Members)):
        return rule
    at, sending = pointers.join([rule.field]), [c for c in calls if _is_sent(rule, c)]
    if plan.effect != "create":
        sending = [
            c
            for c in sending
            if not exact.same(*(side.get(rule.field) for side in (c.scope.before, c.scope.fields)))
        ]
    elif len(sending) == 1:
        rule = replace(rule, value=_constants_judged(rule.value, at, population))
    if isinstance(rule.value, Assumption):
        return replace(rule, value=rule.value.of, assumption=rule.value.kind)
    if isinstance(rule.value, Constant | Omitted):
        return replace(rule, assumption="set once") if plan.effect != "create" and len(sending) < 2 else rule
    results = {exact.canonical(call.scope.fields.get(rule.field)) for call in sending}
    if (
        len(results) > 1
        or _is_stored_as_sent(rule)
        or may_be_unknown(rule.value)
        or isinstance(rule.value, Members)
    ):
        return rule
    reads_the_entity = not members_read(rule.value) and any(
        isinstance(part, Own | PathValue) for part in rule.value.walk()
    )
    if reads_the_entity and population.support(rule.value, at) == 1:
        return rule
    return replace(rule, assumption="form seen once")


def _is_sent(rule: FieldRule, call: Sample) -> bool:
    return not rule.when_sent or not call.scope.body.keys().isdisjoint(rule.when_sent)


def _is_stored_as_sent(rule: FieldRule) -> bool:
    return isinstance(rule.value, PathValue) or rule.value in (Sent(""), Sent(pointers.join([rule.field])))


def _constants_judged(rule: Expression, at: str, population: Population) -> Expression:
    """One create cannot tell a default from a value that follows from its input. The other entities may."""
    if isinstance(rule, Constant) and type(rule.value) is dict and rule.value:
        parts = Members({name: Constant(value) for name, value in rule.value.items()})
        judged = _constants_judged(parts, at, population)
        return rule if judged == parts else judged
    if isinstance(rule, Members):
        return Members(
            {
                n: _constants_judged(part, at + pointers.join([n]), population)
                for n, part in rule.members.items()
            }
        )
    if not isinstance(rule, Constant):
        return rule
    held = [value for row in population.initial if (value := pointers.get(row, at)) is not ABSENT]
    alike = sum(exact.same(value, rule.value) for value in held)
    if held and alike == len(held):
        return rule
    if rule.value in _STARTING_VALUES:
        return Assumption(rule, "blank seen once")
    if alike or len({exact.canonical(value) for value in held}) < 2:
        return Assumption(rule, "usual value seen once")
    return Unknown(guess=Assumption(rule, "unique value seen once"))
