"""Writes whose effect is known only for the very values that were recorded."""

from rea.model.plans import FieldRule, WritePlan
from rea.rules.inputs import members_read
from rea.rules.structures import Except, Table
from rea.rules.untested import Unknown

_BOTH_FLAGS = ((False, True), (True, False))


def is_limited(plan: WritePlan) -> bool:
    """Whether the tool is offered, and yet a caller can store no value of their own with it."""
    served = [branch for branch in plan.branches if branch.reason is None]
    return bool(served) and all(0 < len(limited_members(b)) == len(_chosen_members(b)) for b in served)


def limited_members(plan: WritePlan) -> list[str]:
    """The members with which any other value than a recorded one is refused, or has an unknown effect."""
    return [name for name in _chosen_members(plan) if _takes_only_recorded_values(plan, name)]


def _chosen_members(plan: WritePlan) -> list[str]:
    """Those that say what to store, and not which entity is meant."""
    naming = plan.address.name if plan.address and plan.address.source == "body" else None
    members = {} if plan.effect == "delete" else plan.members
    return [name for name, member in members.items() if name != naming and not member.is_identity]


def _takes_only_recorded_values(plan: WritePlan, name: str) -> bool:
    readers = [rule for rule in plan.rules if name in members_read(rule.value)]
    if not readers:
        return bool(plan.members[name].choices) and plan.members[name].choices not in _BOTH_FLAGS
    return all(map(_looks_its_member_up, readers))


def _looks_its_member_up(rule: FieldRule) -> bool:
    match rule.value:
        case Except(Unknown(), _, cases) | Table(_, cases, None | Unknown()):
            return not cases.keys() >= {"true", "false"} and not any(map(members_read, cases.values()))
    return False
