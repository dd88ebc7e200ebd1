"""How often each kind of assumption is right: `python -m tests.quality.assumptions [APPLICATION...]`.

Rules are learned from one recording of an application, and held against the writes in its other recordings.
The capture teaches, and so does each probe, which like a casual recording makes most writes just once.
"""

import dataclasses
import sys
from collections import Counter

from harness.showcases import every_showcase, named
from rea.capture.evidence import admit
from rea.capture.sources import read_capture
from rea.errors import Refusal
from rea.learn.options import Options
from rea.learn.pipeline import learn_model
from rea.learn.search.samples import call_sample
from rea.learn.writes.changes import is_unchanged
from rea.rules.inputs import Sent
from rea.rules.structures import Members
from rea.rules.untested import Assumption, Unknown, may_be_unknown
from rea.values import exact, pointers
from rea.values.budget import ANALYSIS_MIB, Budget
from rea.values.pointers import ABSENT


def learned(captures):
    return learn_model(captures, Options(), Budget(ANALYSIS_MIB))


def trials(captures, teachers):
    """For each value of a call that its rule was not fitted to: its kind, and whether it was right."""
    pooled = learned(captures)
    for teacher in teachers:
        model = learned([captures[teacher]]).model
        for write in pooled.writes:
            whole = model.plan.get(write.event.request.tool.name)
            plan = next((b for b in whole.branches if b.effect == write.effect), None) if whole else None
            is_usable = (
                write.store and write.after and not write.doubtful and write.event.recording != teacher
            )
            if plan and not plan.reason and is_usable and (write.before or plan.effect == "create"):
                scope = call_sample(pooled.model, plan, write).scope
                if plan.type == write.key[0] and scope.body.keys() <= plan.members.keys():
                    yield from _of_call(plan, scope, write.after)
                    yield from _of_other_fields(plan, write, scope)


def _of_call(plan, scope, after):
    for rule in plan.rules:
        if rule.view or rule.field not in after:
            continue
        expression, kind = rule.value, rule.assumption
        if not _applies(rule, plan, scope):
            expression, kind = rule.otherwise, rule.otherwise_assumption
        if (expression is not None and expression != Sent(pointers.join([rule.field]))) or kind:
            yield from _of_value(
                expression, kind, after[rule.field], dataclasses.replace(scope, name=rule.field)
            )


def _of_other_fields(plan, write, scope):
    """Whether the fields without a rule stayed as they were, in an update with a member that is new to it."""
    if any(plan.members[name].by_convention for name in scope.body):
        ruled = {rule.field for rule in plan.rules if _applies(rule, plan, scope) or rule.otherwise}
        ruled |= {pointers.split(at)[0] for one in plan.unsettles if one.is_own for at in one.pointers}
        for name in write.after.keys() & scope.before.keys() - ruled:
            yield (
                "other fields stay, beside a member never sent",
                is_unchanged(write.before, name, write.after[name]),
            )


def _applies(rule, plan, scope):
    if rule.when_changed:
        return any(
            not exact.same(scope.before.get(name), scope.fields.get(name)) for name in rule.when_changed
        )
    return (all if plan.effect == "create" else any)(
        name in scope.body for name in rule.when_sent
    ) or not rule.when_sent


def _of_value(expression, kind, value, scope):
    if isinstance(expression, Unknown) and expression.guess:
        yield from _of_value(expression.guess, kind, value, scope)
    elif isinstance(expression, Assumption):
        yield from _of_value(expression.of, expression.kind, value, scope)
    elif isinstance(expression, Members) and type(value) is dict:
        for name, part in expression.members.items():
            yield from _of_value(part, kind, value.get(name, ABSENT), scope)
    elif not expression.is_generated() and not may_be_unknown(expression):
        try:
            expression.produce(scope)
        except Refusal:
            return
        yield kind or "(a rule that is known)", expression.fits(value, scope)


def main(names):
    tally, applications = Counter(), {}
    for showcase in map(named, names) if names else every_showcase():
        paths = [showcase.capture, *(showcase.folder / f"probe-{name}.har.gz" for name in ("crud", "query"))]
        for kind, is_right in trials([admit(read_capture(path)) for path in paths], range(len(paths))):
            tally[kind, is_right] += 1
            applications.setdefault(kind, set()).add(showcase.name)
    print("| Kind | Applications | Values | Right |\n|---|--:|--:|--:|")
    for kind, among in sorted(applications.items()):
        count = tally[kind, True] + tally[kind, False]
        print(f"| {kind} | {len(among)} | {count:,} | {tally[kind, True] / count:.0%} |")


if __name__ == "__main__":
    main(sys.argv[1:])
