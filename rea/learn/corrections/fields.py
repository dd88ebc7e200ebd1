"""A field's rule or default, in place of the learned one.

No correction was fitted to a recorded call. So one that a call bears out is known, and any other is assumed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from rea.errors import Refusal
from rea.learn.corrections.expressions import expression_of
from rea.learn.corrections.slips import check_quotes, check_spelling
from rea.learn.hints.corrections import FieldCorrection
from rea.learn.hints.corrections_file import CorrectionsFile, Keys
from rea.learn.observations.observer import Write
from rea.learn.search.samples import Sample, call_sample
from rea.model.model import Model
from rea.model.plans import FieldRule, Member, WritePlan
from rea.rules import generated
from rea.rules.expression import Constant, Expression, quoted
from rea.rules.inputs import Sent, fields_read, members_read
from rea.rules.names import rule_name
from rea.rules.transforms import Increment
from rea.rules.untested import Unknown
from rea.values import basis, exact, pointers
from rea.values.exact import Json, JsonObject

CORRECTION = "a correction"  # as a kind of assumption
_ANY_TYPE = ("string", "number", "boolean", "array", "object")


@dataclass(frozen=True)
class FieldCorrector:
    """For one branch of a write."""

    file: CorrectionsFile
    model: Model
    writes: Sequence[Write]  # the branch's recorded calls
    rows: Sequence[JsonObject]  # as reads showed what it writes to

    @cached_property
    def _fields(self) -> list[str]:
        shown = [*self.rows, *(write.after or {} for write in self.writes)]
        return list(dict.fromkeys(name for row in shown for name in row))

    def corrected(self, plan: WritePlan, name: str, says: FieldCorrection, at: Keys) -> WritePlan:
        held = [row[name] for row in self.rows if row.get(name) is not None]
        value = expression_of(self.file, at, says, held)
        for field in (name, *(fields_read(value) if value else ())):
            if field not in self._fields:
                raise self.file.unknown(at, field, f"field of what {plan.tool} writes", self._fields)
        if value and name in fields_read(value) and plan.effect == "create":
            raise self.file.mistake(at, f"{name} cannot be made from itself")
        if says.member:
            check_spelling(self.file, at, says.member, plan.members, self._fields)
        if isinstance(value, Constant):
            check_quotes(self.file, at, name, value.value, held)
        learned = next((rule for rule in plan.rules if rule.field == name and not rule.view), None)
        rule = self._with_rule(plan, name, value, learned, at) if value else learned
        if says.has_default:
            default = self.file.json(at, says.default)
            check_quotes(self.file, at, name, default, held)
            rule = self._with_default(plan, name, Constant(default), rule, at)
        assert rule
        members = plan.members | self._members(
            plan, rule, held, is_new=bool(value), has_default=says.has_default
        )
        return replace(plan, rules=self._in_order(plan.rules, rule, at), members=members)

    def _with_rule(
        self, plan: WritePlan, name: str, value: Expression, learned: FieldRule | None, at: Keys
    ) -> FieldRule:
        read = members_read(value)
        rule = FieldRule(name, rule_name(name, value), value, read)
        if plan.effect != "create" and name not in fields_read(value):
            rule = replace(rule, when_changed=() if read else fields_read(value))
        if read and learned and learned.when_sent == read:
            rule = replace(
                rule, otherwise=learned.otherwise, otherwise_assumption=learned.otherwise_assumption
            )
        elif read and plan.effect == "create":
            rule = replace(rule, otherwise=Unknown())
        is_tested = self._is_borne_out(plan, rule, value, at, where_it_applies=True)
        return replace(rule, assumption="" if is_tested else CORRECTION)

    def _with_default(
        self, plan: WritePlan, name: str, default: Expression, rule: FieldRule | None, at: Keys
    ) -> FieldRule:
        if plan.effect != "create" and not (rule and rule.when_sent):
            raise self.file.mistake(at, f"{plan.tool} stores no member in {name}; give a value or a member")
        if not (rule and rule.when_sent):
            if rule and members_read(rule.value):
                rule = replace(rule, when_sent=members_read(rule.value))
            elif name in plan.members:  # What it stores of that member stays as it was learned.
                rule = replace(rule or FieldRule(name, "unknown", Unknown()), when_sent=(name,))
            else:
                return self._with_rule(plan, name, default, None, at)
        is_tested = self._is_borne_out(plan, rule, default, at, where_it_applies=False)
        return replace(rule, otherwise=default, otherwise_assumption="" if is_tested else CORRECTION)

    def _is_borne_out(
        self, plan: WritePlan, rule: FieldRule, value: Expression, at: Keys, *, where_it_applies: bool
    ) -> bool:
        """Whether any call tested the value. Raises at the first that it does not fit."""
        is_tested = False
        for write in self.writes:
            if not _can_test(write, rule) or rule.field not in (write.after or {}):
                continue
            call = call_sample(self.model, plan, write)
            if _applies(rule, call, plan) != where_it_applies:
                continue
            sample = call.at(call.scope.fields[rule.field], name=rule.field)
            if not value.fits(sample.value, sample.scope):
                how = f"{rule.field} became {quoted(sample.value)}, and not {_outcome(value, sample)}"
                raise self.file.contradicted(at, write.event.record, how)
            is_tested = True
        return is_tested

    def _members(
        self, plan: WritePlan, rule: FieldRule, held: Sequence[Json], *, is_new: bool, has_default: bool
    ) -> dict[str, Member]:
        """Those that the rule reads. Their effect is now known for any value."""
        found = {}
        for name in rule.when_sent:
            is_stored = rule.value == Sent(pointers.join([name])) and bool(held)
            types = tuple(dict.fromkeys(map(exact.kind_of, held))) if is_stored else _ANY_TYPE
            member = plan.members.get(name) or Member(types, held[0] if is_stored else None)
            member = replace(member, choices=(), by_convention=False) if is_new else member
            found[name] = replace(member, required=False) if has_default else member
        return found

    def _in_order(self, rules: Sequence[FieldRule], corrected: FieldRule, at: Keys) -> tuple[FieldRule, ...]:
        """A rule runs after those of the fields that it reads."""
        waiting = [corrected if (r.field, r.view) == (corrected.field, "") else r for r in rules]
        waiting += [] if corrected in waiting else [corrected]
        done: list[FieldRule] = []
        while waiting:
            unset = {rule.field for rule in waiting if not rule.view}
            ready = next((rule for rule in waiting if unset.isdisjoint(_needs(rule))), None)
            if ready is None and corrected in waiting and not unset.isdisjoint(_needs(corrected)):
                raise self.file.mistake(
                    at, f"{corrected.field} and a field that it reads depend on each other"
                )
            done.append(waiting.pop(waiting.index(ready) if ready else 0))
        return tuple(done)


def _needs(rule: FieldRule) -> set[str]:
    otherwise = fields_read(rule.otherwise) if rule.otherwise else ()
    return {*fields_read(rule.value), *otherwise, *rule.when_changed} - {rule.field}


def _can_test(write: Write, rule: FieldRule) -> bool:
    """The state that a call met is not always known, and is kept only for a tool's first calls."""
    if isinstance(rule.value, generated.Sequence) and not write.store:
        return False
    reads_the_entity = rule.when_changed or fields_read(rule.value) or isinstance(rule.value, Increment)
    return write.effect == "create" or bool(write.before) or not reads_the_entity


def _applies(rule: FieldRule, call: Sample, plan: WritePlan) -> bool:
    scope = call.scope
    if rule.when_changed:
        return any(not exact.same(scope.before.get(n), scope.fields.get(n)) for n in rule.when_changed)
    sent = [name in scope.body for name in rule.when_sent]
    return all(sent) or (plan.effect != "create" and any(sent))


def _outcome(value: Expression, sample: Sample) -> str:
    try:
        return value.in_words() if value.is_generated() else quoted(basis.plain(value.produce(sample.scope)))
    except Refusal:
        return value.in_words()
