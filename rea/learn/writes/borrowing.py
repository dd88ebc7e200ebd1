"""Members that one write tool proved, offered by convention to the type's other write tools."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.hints.fields import IMMUTABLE_FIELDS
from rea.model.model import Model
from rea.model.plans import FieldRule, WritePlan
from rea.rules.expression import Constant, Omitted
from rea.rules.inputs import members_read
from rea.values import paths

_STORING = frozenset({"echo", "copy", "transform", "reference", "each", "built"})


def borrow_members(plans: Sequence[WritePlan], model: Model) -> list[WritePlan]:
    branches = [branch for plan in plans for branch in plan.branches if is_plain(branch, model)]

    def borrowing(plan: WritePlan) -> WritePlan:
        plan = replace(plan, creating=borrowing(plan.creating)) if plan.creating else plan
        if not is_plain(plan, model):
            return plan
        for lender in (b for b in branches if b.type == plan.type and b.effect != plan.effect):
            for name in sorted(lender.members.keys() - plan.members.keys()):
                if plan.effect == "create":
                    plan = _into_create(plan, lender, name)
                else:
                    plan = _into_update(plan, lender, name, model)
        return plan

    return [borrowing(plan) for plan in plans]


def is_plain(plan: WritePlan, model: Model) -> bool:
    """A create, or an update at the entity's own path; not an action."""
    tool = model.tool[plan.tool]
    at_item = plan.address is not None and (plan.address.source, plan.address.name) == ("path", "id")
    is_update = plan.effect == "update" and at_item and paths.ends_in_parameter(tool.path_template)
    return (
        plan.reason is None
        and plan.body == "object"
        and tool.method != "DELETE"
        and (plan.effect == "create" or is_update)
    )


def _sole_rule(plan: WritePlan, name: str) -> FieldRule | None:
    """The one rule that stores the member. Other fields may follow from it."""
    readers = [rule for rule in plan.rules if name in members_read(rule.value) and not rule.view]
    readers = [rule for rule in readers if rule.field == name] or readers
    if len(readers) != 1 or members_read(readers[0].value) != (name,) or readers[0].rule not in _STORING:
        return None
    return replace(readers[0], assumption="a member that another write proved")


def _into_create(create: WritePlan, update: WritePlan, name: str) -> WritePlan:
    rule = _sole_rule(update, name)
    held = next((own for own in create.rules if rule and own.field == rule.field and not own.view), None)
    has_followers = any(
        name in (*own.when_changed, *own.when_sent) and own.field != name
        for own in update.rules
        if rule and own.field != rule.field and not own.value.is_generated()
    )
    if rule is None or has_followers or (held and not isinstance(held.value, Constant)):
        return create
    rules = [own for own in create.rules if own is not held]
    rules.append(
        replace(
            rule,
            otherwise=held.value if held else Omitted(),
            otherwise_assumption=held.assumption if held else "",
        )
    )
    return _with(create, update, name, rules)


def _into_update(update: WritePlan, create: WritePlan, name: str, model: Model) -> WritePlan:
    rule = _sole_rule(create, name)
    if rule is None or _is_for_life(name, rule, update, model):
        return update
    if any(own.field == rule.field for own in update.rules):
        return update
    borrowed = replace(rule, otherwise=None, otherwise_assumption="")
    return _with(update, create, name, [borrowed, *update.rules])


def _is_for_life(name: str, rule: FieldRule, update: WritePlan, model: Model) -> bool:
    """Identities and kinds are commonly fixed at creation."""
    assert update.address
    keys = (model.type[update.type].id_field, *update.address.keys)
    return rule.field in keys or name.lower() in IMMUTABLE_FIELDS


def _with(plan: WritePlan, lender: WritePlan, name: str, rules: Sequence[FieldRule]) -> WritePlan:
    member = replace(lender.members[name], required=False, by_convention=True)
    return replace(plan, members=plan.members | {name: member}, rules=tuple(rules))
