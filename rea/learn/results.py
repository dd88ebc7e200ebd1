"""A model as the `environment-state` view reports it."""

import msgspec

from rea.model.model import Model
from rea.model.plans import FieldRule, WritePlan
from rea.model.views import View
from rea.rules.inserts import Insert
from rea.values import clocks
from rea.values.exact import Json, JsonObject

_UNKNOWNS = (
    "authorization: the twin answers every caller alike",
    "response semantics: values copied outside entities, and derived values, follow only the rules listed",
    "write effects: only those that a recorded read confirms are modelled",
)


def state_result(model: Model, *, is_timed: bool) -> JsonObject:
    result = {
        "origin": model.origin,
        "timeline": "recorded-start-time" if is_timed else "record-order",
        "write_clock": clocks.write(model.write_clock, clocks.ClockFormat("iso", "T", 3, "Z")),
        "types": model.types,
        "entities": [
            {"view_fields": {}, "record_ordinals": ()} | msgspec.to_builtins(e) for e in model.entities
        ],
        "documents": model.documents,
        "views": [_view(view) for view in model.views],
        "writes": [_write(plan) for plan in model.writes],
        "unknowns": _UNKNOWNS,
    }
    return result | {"links": model.links} if model.links else result


def _view(view: View) -> JsonObject:
    found: JsonObject = {"tool": view.tool, "shape": view.shape}
    if view.shape == "recorded":
        return found | {"reason": view.reason}
    if view.shape == "document":
        return found | {"paths": list(dict.fromkeys(line.target for line in view.lines))}
    found |= {
        "type": view.type,
        "pointer": view.pointer,
        "fields": view.fields,
        "required_fields": view.required,
        "clock_formats": view.clock_formats,
    }
    if view.shape == "item":
        return found | {"projected_record_ordinals": view.projected_record_ordinals}
    found["membership"] = view.membership
    found["checked_record_ordinals"] = [line.response.record_ordinal for line in view.lines]
    return found | {"query": view.query.describe()} if view.query else found


def _write(whole: WritePlan) -> JsonObject:
    # A tool that can create or update is reported by the branch that is served.
    plan = next((branch for branch in whole.branches if branch.reason is None), whole)
    found = _branch(plan)
    others = [_branch(branch) for branch in whole.branches if branch is not plan]
    return found | {"otherwise": others[0]} if others else found


def _branch(plan: WritePlan) -> JsonObject:
    return {
        "tool": plan.tool,
        "effect": plan.effect,
        "type": plan.type or None,
        "served": plan.reason is None,
        "reason": plan.reason,
        "detail": plan.detail,
        "rules": [_rule(rule) for rule in plan.rules],
        "required_members": [name for name, member in plan.members.items() if member.required],
        "accepted_members": list(plan.members),
        "response": plan.reply.kind if plan.reply else None,
        "insert": _insert(plan.insert),
        "checked_record_ordinals": plan.checked_record_ordinals,
        "contradicted_by": plan.contradiction.record_ordinal if plan.contradiction else None,
    }


def _rule(rule: FieldRule) -> JsonObject:
    return {
        "field": rule.field,
        "rule": rule.rule,
        "in_words": rule.value.in_words(),
        "expression": rule.value,
    }


def _insert(rule: Insert | None) -> Json:
    if rule is None or not rule.field:
        return rule and rule.rule
    return {"sorted_by": rule.field, "order": rule.rule}
