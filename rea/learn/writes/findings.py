"""For each field that a write sets, the rules that the recordings leave standing."""

import dataclasses
from collections.abc import Iterator, Sequence
from itertools import islice

from rea.learn.observations.observer import Write
from rea.learn.search.explaining import proposals
from rea.learn.search.findings import Finding, Subject, select
from rea.learn.search.question import Question, Setting
from rea.learn.search.samples import Population, Sample, call_sample
from rea.model.model import Model
from rea.model.plans import FieldRule, WritePlan
from rea.rules.expression import Expression, constant
from rea.rules.untested import Unknown, may_be_unknown
from rea.values import exact, pointers

_MOST_RIVALS = 8


def field_findings(
    model: Model, writes: Sequence[Write], populations: dict[str, Population]
) -> Iterator[Finding[Expression]]:
    """A field that is unknown may have no survivor. Rivals are looked for only where the rule is untested."""
    observed: dict[tuple[str, str], list[Write]] = {}
    for write in writes:
        if write.store and write.after is not None:
            observed.setdefault((write.event.request.tool.name, write.effect), []).append(write)
    for plan in (branch for whole in model.writes for branch in whole.branches):
        calls = {
            write: call_sample(model, plan, write) for write in observed.get((plan.tool, plan.effect), ())
        }
        for rule in plan.rules if calls else ():
            if not rule.view:
                yield _finding(plan, rule, calls, Setting(model, populations[plan.type]))


def _finding(
    plan: WritePlan, rule: FieldRule, calls: dict[Write, Sample], setting: Setting
) -> Finding[Expression]:
    name = rule.field
    samples = {
        write.event.record.ordinal: call.at(write.after[name], name=name)
        for write, call in calls.items()
        if write.after and name in write.after and _applies(rule, call)
    }
    best = rule.value.guess if isinstance(rule.value, Unknown) else rule.value
    rules = [best] if best and not may_be_unknown(best) else []
    if samples and (rule.assumption or may_be_unknown(rule.value)):
        shown = list(samples.values())
        own = tuple(other for other in shown[0].scope.fields if other != name)
        setting = dataclasses.replace(
            setting, own=own, creating=plan.effect == "create", at=pointers.join([name])
        )
        rules += [*islice(proposals(Question(setting, shown)), _MOST_RIVALS), constant(shown[0].value)]
    return select(
        Subject("field", plan.tool, name), rules, samples, lambda one, s: one.fits(s.value, s.scope)
    )


def _applies(rule: FieldRule, call: Sample) -> bool:
    scope = call.scope
    if rule.when_changed:
        return any(
            not exact.same(scope.before.get(name), scope.fields.get(name)) for name in rule.when_changed
        )
    return not rule.when_sent or not scope.body.keys().isdisjoint(rule.when_sent)
