"""An update's plan: each call says how it treats each member, and all calls must agree."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from rea.learn import shapes
from rea.learn.plans.observations import Write
from rea.learn.plans.replies import reply_of
from rea.learn.plans.scopes import NoPlan, object_body, scope_of
from rea.model.model import Model
from rea.model.plans import FieldRule, Member, WritePlan
from rea.model.state import Entity
from rea.rules import tables
from rea.rules.expression import Constant, Scope
from rea.rules.generated import Clock
from rea.rules.inputs import Sent, members_read
from rea.values import clocks, exact, pointers
from rea.values.exact import Json, JsonObject

_CLOCK_SLACK = 2 * clocks.SECOND


@dataclass
class _Findings:
    members: dict[str, Member] = field(default_factory=dict)
    rules: dict[str, FieldRule] = field(default_factory=dict)

    def member(self, name: str, found: Member) -> None:
        known = self.members.setdefault(name, found)
        if known.is_identity != found.is_identity or not exact.same(list(known.choices), list(found.choices)):
            raise NoPlan("unexplained-change", f"its calls treat the member {name} in different ways")
        self.members[name] = replace(known, types=tuple(dict.fromkeys(known.types + found.types)))

    def rule(self, found: FieldRule) -> None:
        known = self.rules.setdefault(found.field, found)
        if exact.encode(known) != exact.encode(found):
            raise NoPlan("unexplained-change", f"its calls set {found.field} in different ways")


def plan_update(model: Model, aim: WritePlan, writes: Sequence[Write]) -> WritePlan:
    exemplar, entity_type = writes[0], model.type[aim.type]
    sent = object_body(exemplar)
    _check_identity(exemplar, entity_type.id_field)
    if exemplar.after is None:
        raise NoPlan("no-observation")
    observed = [write for write in writes if write.after is not None and type(write.event.sent) is dict]
    findings = _Findings()
    for write in writes:
        _check_identity(write, entity_type.id_field)
    for write in observed:
        echoed = _read_members(write, entity_type.id_field, findings)
        _check_nothing_dropped(model, write)
        _read_unsent_changes(write, scope_of(model, write, echoed), entity_type.volatile_fields, findings)
    for write in observed:
        _check_derived(findings, write, scope_of(model, write, object_body(write)))
    is_put = exemplar.event.record.method == "PUT"
    members = {name: replace(m, required=is_put and name in sent) for name, m in findings.members.items()}
    rules = sorted(findings.rules.values(), key=lambda rule: rule.rule not in ("echo", "constant"))
    reply = reply_of(model, aim, exemplar)
    return replace(aim, members=members, needs_a_member=not is_put, rules=tuple(rules), reply=reply)


def _check_identity(write: Write, id_field: str) -> None:
    if write.key and write.answered_at is None and (found := shapes.locate(write.event.json, id_field)):
        sent = write.event.sent
        if found[0] == "" or (type(sent) is dict and sent.keys() & found[1].keys()):
            raise NoPlan("unexplained-change", f"it changed the entity's {id_field}")


def _read_members(write: Write, id_field: str, findings: _Findings) -> JsonObject:
    """Note what the application did with each member; returns those that it echoed."""
    assert write.after is not None and write.key
    echoed = {}
    for name, value in object_body(write).items():
        member = Member((exact.kind_of(value),), value)
        if name == id_field:
            is_identity = exact.spell(value) == write.key[2]
            findings.member(
                name, replace(member, is_identity=is_identity, choices=() if is_identity else (value,))
            )
        elif name in write.after and exact.same(write.after[name], value):
            echoed[name] = value
            findings.member(name, member)
            findings.rule(FieldRule(name, "echo", Sent(pointers.join([name])), when_sent=(name,)))
        elif name in write.after:
            findings.member(name, replace(member, choices=(value,)))
            findings.rule(FieldRule(name, "constant", Constant(write.after[name]), when_sent=(name,)))
    return echoed


def _check_nothing_dropped(model: Model, write: Write) -> None:
    if write.learned_from and write.before and write.after is not None and not write.doubtful:
        shown = model.view[write.learned_from.request.tool.name].fields
        if dropped := [name for name in shown if name in write.before.fields and name not in write.after]:
            raise NoPlan("unexplained-change", f"it dropped {', '.join(dropped)}")


def is_unchanged(before: Entity, name: str, value: Json) -> bool:
    held = [fields[name] for fields in (before.fields, *before.view_fields.values()) if name in fields]
    return any(exact.same(value, other) or clocks.same_instant(value, other) for other in held)


def _read_unsent_changes(write: Write, scope: Scope, volatile: Sequence[str], findings: _Findings) -> None:
    for scope.name, value in (write.after or {}).items():
        name = scope.name
        if (
            name in write.event.sent
            or name in volatile
            or (write.before and is_unchanged(write.before, name, value))
        ):
            continue
        found = tables.first_explanation(tables.UNSENT_CHANGES, value, scope)
        if name not in scope.before:
            # With no earlier value, only a clock that was set during the call is seen to have changed.
            reading, started = clocks.read(value), write.event.record.started_ns
            if not (found and reading and started and reading.instant >= started - _CLOCK_SLACK):
                continue
        if found:
            findings.rule(FieldRule(name, *found, when_sent=members_read(found[1])))
        elif not write.doubtful:
            raise NoPlan("unexplained-change", f"it changed {name} without being sent it")


def _check_derived(findings: _Findings, write: Write, scope: Scope) -> None:
    """A derived rule applies to every call that could take it, so it must give what each recorded."""
    assert write.after is not None
    for scope.name, rule in findings.rules.items():
        applies = all(member in scope.body for member in rule.when_sent) and rule.field in write.after
        if rule.rule in ("echo", "constant") or not applies:
            continue
        unknown_before = rule.rule == "increment" and (write.doubtful or rule.field not in scope.before)
        if not unknown_before and not rule.value.fits(write.after[rule.field], scope):
            what = "the time" if isinstance(rule.value, Clock) else rule.value.in_words()
            raise NoPlan("unexplained-change", f"some calls set {rule.field} to {what}, and some do not")
