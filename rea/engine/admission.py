"""Whether a write's plan covers a call: its query, and its body member by member."""

import re

from rea.engine.calls import Call
from rea.errors import Refusal
from rea.model.plans import ONLY_ELEMENT, Member, WritePlan
from rea.rules.expression import Scope, quoted
from rea.rules.inputs import Sent
from rea.values import exact, pointers
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT


def check_query(plan: WritePlan, call: Call) -> None:
    sent = dict(call.query)
    for name in plan.required_query:
        if name not in sent:
            raise Refusal(f"{plan.tool} needs the argument {name}", "missing_argument", True)
    for name, value in call.query:
        if name not in plan.query:
            raise Refusal(f"no successful call of {plan.tool} was recorded with {name}", "unrecorded_value")
        if plan.query[name] and value not in plan.query[name]:
            recorded = ", ".join(map(quoted, plan.query[name]))
            raise Refusal(f"{plan.tool} was recorded only with {name} = {recorded}", "unrecorded_value")


def members_of(plan: WritePlan, body: Json) -> JsonObject:
    """The body's members, out of their request envelope."""
    if plan.body == "none":
        if body is not ABSENT and body not in ({}, None):
            raise Refusal(f"{plan.tool} takes no body", "invalid_body", True)
        return {}
    if body is ABSENT and not plan.needs_a_member and plan.body == "object":
        body = {}
    if plan.wrapper == ONLY_ELEMENT:
        if type(body) is not list or len(body) != 1:
            raise Refusal(
                f"the body of {plan.tool} must be an array of one object",
                "invalid_body",
                type(body) is not list,
            )
        body = {ONLY_ELEMENT: body[0]}
    if type(body) is not dict:
        raise Refusal(f"the body of {plan.tool} must be a JSON object", "invalid_body", True)
    if not plan.wrapper:
        return body
    inner = body.get(plan.wrapper, {})
    if type(inner) is not dict or body.keys() - {plan.wrapper, *plan.options}:
        raise Refusal(f'the body of {plan.tool} must be {{"{plan.wrapper}": {{...}}}}', "invalid_body", True)
    for name, option in plan.options.items():
        if name in body:
            _check_choice(name, option, body[name])
            _check_type(name, option, body[name])
        elif option.required:
            raise Refusal(f"{plan.tool} requires {name} beside {plan.wrapper}", "missing_member", True)
    return inner


def check_members(plan: WritePlan, scope: Scope, id: str | None = None) -> None:
    _check_usual(plan, scope)
    if plan.body != "object":
        return
    sent, accepted = scope.body, plan.members
    if unknown := [name for name in sent if name not in accepted]:
        raise Refusal(
            f"{plan.tool} does not accept {', '.join(map(quoted, unknown[:8]))}: the recording does not show "
            f"the effect. It accepts: {', '.join(accepted) or 'no members'}",
            "member_not_accepted",
        )
    if lacking := [name for name, member in accepted.items() if member.required and name not in sent]:
        raise Refusal(f"{plan.tool} requires the body members: {', '.join(lacking)}", "missing_member", True)
    if plan.needs_a_member and not sent:
        raise Refusal(f"{plan.tool} requires at least one of: {', '.join(accepted)}", "missing_member", True)
    for name, value in sent.items():
        _check_member(plan, name, accepted[name], value, scope, id)
        if type(value) is dict and plan.effect == "create":
            _check_copied_parts(plan, name, value)


def _check_usual(plan: WritePlan, scope: Scope) -> None:
    for odd in plan.set_aside:
        given = scope.body | {f"{{{name}}}": value for name, value in scope.path.items()}
        if all(exact.same(given.get(name, ABSENT), value) for name, value in odd.items()):
            raise Refusal(
                f"a recorded call of {plan.tool} with {quoted(odd, 120)} did what no rule explains",
                "unrecorded_value",
            )


def _check_copied_parts(plan: WritePlan, name: str, value: JsonObject) -> None:
    """What a rule copies out of an object must be there, and of the recorded type."""
    for rule in plan.rules:
        at = (
            rule.value.pointer if isinstance(rule.value, Sent) and rule.value.pointer.count("/") > 1 else None
        )
        recorded = pointers.get({name: plan.members[name].example}, at) if at else ABSENT
        if at and recorded is not ABSENT and recorded is not None:
            found = pointers.get({name: value}, at)
            if found is ABSENT or exact.kind_of(found) != exact.kind_of(recorded):
                raise Refusal(f"the body needs a {exact.kind_of(recorded)} at {at}", "wrong_type", True)


def _check_member(
    plan: WritePlan, name: str, member: Member, value: Json, scope: Scope, id: str | None
) -> None:
    if value is None and member.clears:
        scope.by_convention = True
        return
    _check_type(name, member, value)
    if member.is_identity and exact.spell(value) != id:
        raise Refusal(f"{name} must be the id that the call names, {quoted(id)}", "member_not_accepted")
    _check_choice(name, member, value)
    elements = value if type(value) is list else [value]
    if member.element_types and any(exact.kind_of(e) not in member.element_types for e in elements):
        raise Refusal(
            f"each of {name} must be of type {' or '.join(member.element_types)}", "wrong_type", True
        )
    if member.pattern and type(value) is str and not re.fullmatch(member.pattern, value):
        raise Refusal(f"{name} must have the form of {quoted(member.example)}", "unrecorded_value")
    if member.refers_to:
        for element in elements:
            if element not in (None, 0, "") and scope.world.lookup(*member.refers_to, element) is None:
                raise Refusal(
                    f"{name}: {member.refers_to[0]} holds no {quoted(element)}", "unknown_reference"
                )
    scope.by_convention |= member.by_convention


def _check_type(name: str, member: Member, value: Json) -> None:
    if exact.kind_of(value) not in member.types:
        kinds = " or ".join(member.types)
        raise Refusal(f"{name} must be of type {kinds}, not {exact.kind_of(value)}", "wrong_type", True)


def _check_choice(name: str, member: Member, value: Json) -> None:
    if member.choices and not any(exact.same(value, choice) for choice in member.choices):
        choices = ", ".join(map(quoted, member.choices))
        raise Refusal(f"the recording shows the effect of {name} only for: {choices}", "unrecorded_value")
