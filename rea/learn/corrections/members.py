"""Which members a call must send: those that are `required`, and none that has a default."""

from msgspec.structs import replace

from rea.learn.hints.corrected_tools import Corrected
from rea.learn.hints.corrections_file import CorrectionsFile
from rea.learn.writes.rejections.attempts import Attempts
from rea.model.plans import WritePlan
from rea.model.rejections import Missing


def with_optional(file: CorrectionsFile, one: Corrected, attempts: Attempts) -> WritePlan:
    """A member that has a default may be left out."""
    plan = attempts.plan
    for rule in (rule for rule in plan.rules if rule.otherwise and rule.field in one.says.fields):
        if not one.says.fields[rule.field].has_default:
            continue
        optional = {
            name: replace(plan.members[name], required=False)
            for name in rule.when_sent
            if name in plan.members
        }
        plan = replace(plan, members=plan.members | optional)
        lacking = [(Missing(name),) for name in rule.when_sent]
        for each in (each for each in plan.rejections if each.when in lacking and not each.assumed):
            for attempt in (one for one in attempts.rejected if each.reply and one.meets(each.when)):
                how = f"it was rejected for lack of {each.member}"
                raise file.contradicted([*one.at, "fields", rule.field], attempt.event.record, how)
        plan = replace(plan, rejections=tuple(each for each in plan.rejections if each.when not in lacking))
    return plan


def with_required(file: CorrectionsFile, one: Corrected, plan: WritePlan, attempts: Attempts) -> WritePlan:
    for index, name in enumerate(one.says.required):
        at = [*one.at, "required", index]
        if any(
            says.has_default and (says.member or field) == name for field, says in one.says.fields.items()
        ):
            raise file.mistake(at, f"{name} is required and has a default; remove one of the two")
        for attempt in (each for each in attempts.accepted if name not in each.body):
            if any(name in each.body for each in attempts.accepted) or name in plan.members:
                raise file.contradicted(at, attempt.event.record, f"it succeeded without {name}")
        if name in plan.members:
            plan = replace(plan, members=plan.members | {name: replace(plan.members[name], required=True)})
        elif not plan.reason:
            raise file.unknown(at, name, f"member of {plan.tool}", plan.members)
    return plan
