"""Members that one write tool proved, offered by convention to the type's other write tools."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.hints.fields import IMMUTABLE_FIELDS
from rea.model.model import Model
from rea.model.plans import FieldRule, WritePlan
from rea.rules.expression import Constant, Omitted
from rea.rules.inputs import fields_read, members_read
from rea.values import paths

_STORING = frozenset({"echo", "copy", "transform", "reference", "each"})


def borrow_members(plans: Sequence[WritePlan], model: Model, refused: dict[str, set[str]]) -> list[WritePlan]:
    """`refused` has, by type, the members whose recorded effect no rule explains."""
    branches = [branch for plan in plans for branch in plan.branches if _is_plain(branch, model)]

    def borrowing(plan: WritePlan) -> WritePlan:
        plan = replace(plan, creating=borrowing(plan.creating)) if plan.creating else plan
        if not _is_plain(plan, model):
            return plan
        for lender in (b for b in branches if b.type == plan.type and b.effect != plan.effect):
            for name in sorted(lender.members.keys() - plan.members.keys() - refused.get(plan.type, set())):
                if plan.effect == "create":
                    plan = _into_create(plan, lender, name)
                else:
                    plan = _into_update(plan, lender, name, model)
        return plan

    return [borrowing(plan) for plan in plans]


def _is_plain(plan: WritePlan, model: Model) -> bool:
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
    """The one rule that stores the member, if no other field depends on it."""
    readers = [rule for rule in plan.rules if name in members_read(rule.value)]
    if len(readers) != 1 or members_read(readers[0].value) != (name,) or readers[0].rule not in _STORING:
        return None
    causes = {field for rule in plan.rules for field in (*rule.when_changed, *fields_read(rule.value))}
    return None if readers[0].field in causes else readers[0]


def _into_create(create: WritePlan, update: WritePlan, name: str) -> WritePlan:
    rule = _sole_rule(update, name)
    held = next((own for own in create.rules if rule and own.field == rule.field and not own.view), None)
    if rule is None or (held and not isinstance(held.value, Constant)):
        return create
    rules = [own for own in create.rules if own is not held]
    rules.append(replace(rule, otherwise=held.value if held else Omitted(), otherwise_by_convention=False))
    return _with(create, update, name, rules)


def _into_update(update: WritePlan, create: WritePlan, name: str, model: Model) -> WritePlan:
    rule = _sole_rule(create, name)
    if rule is None or _is_for_life(name, rule, update, model):
        return update
    if any(own.field == rule.field for own in update.rules):
        return update
    borrowed = replace(rule, otherwise=None, otherwise_by_convention=False)
    return _with(update, create, name, [borrowed, *update.rules])


def _is_for_life(name: str, rule: FieldRule, update: WritePlan, model: Model) -> bool:
    """Identities and kinds are commonly fixed at creation."""
    assert update.address
    keys = (model.type[update.type].id_field, *update.address.keys)
    return rule.field in keys or name.lower() in IMMUTABLE_FIELDS


def _with(plan: WritePlan, lender: WritePlan, name: str, rules: Sequence[FieldRule]) -> WritePlan:
    member = replace(lender.members[name], required=False, by_convention=True)
    return replace(plan, members=plan.members | {name: member}, rules=tuple(rules))


def with_derived_fields(update: WritePlan, plans: Sequence[WritePlan], untested: set[str]) -> WritePlan:
    """What a create derives from a field, an update derives anew, unless a call showed otherwise."""
    sound = (branch for plan in plans for branch in plan.branches if branch.reason is None)
    create = next(
        (branch for branch in sound if (branch.effect, branch.type) == ("create", update.type)), None
    )
    if create is None or update.effect != "update" or update.reason:
        return update
    rules, members = list(update.rules), dict(update.members)
    for rule in (rule for rule in create.rules if not rule.view and not rule.value.is_generated()):
        causes = {*fields_read(rule.value), *members_read(rule.value)}
        is_free = all(own.field != rule.field for own in rules)
        if is_free and causes & untested and set(members_read(rule.value)) <= untested:
            rules.append(FieldRule(rule.field, rule.rule, rule.value, when_changed=tuple(sorted(causes))))
            members |= {name: replace(members[name], by_convention=True) for name in causes & members.keys()}
    return replace(update, rules=tuple(rules), members=members)
