"""`assume`: a write that is served though no read confirms it."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.corrections.fields import CORRECTION
from rea.learn.hints.corrected_tools import Corrected
from rea.learn.hints.corrections_file import CorrectionsFile
from rea.learn.observations.targets import unwrapped
from rea.learn.recordings.timeline import Event
from rea.learn.writes.members import with_options
from rea.model.plans import FieldRule, Member, WritePlan
from rea.model.reasons import WRITE_REASONS
from rea.model.views import Reply
from rea.rules.inputs import Sent
from rea.rules.untested import Unknown
from rea.values import exact, pointers
from rea.values.exact import JsonObject
from rea.values.pointers import ABSENT


def assumed(
    file: CorrectionsFile, one: Corrected, plan: WritePlan, calls: Sequence[Event], rows: Sequence[JsonObject]
) -> WritePlan:
    """The plan, for the gate to serve unless a read contradicts it. `calls` are those that succeeded."""
    if plan.reason == "no-observation" and plan.effect == "update" and calls:
        plan = _storing_what_is_sent(plan, calls, {name for row in rows for name in row})
        if not (plan.rules or one.says.fields):
            raise file.mistake(
                [*one.at, "assume"], f"nothing shows what {plan.tool} changes; give its fields"
            )
    if plan.reason:
        cause, remedy = WRITE_REASONS[plan.reason]
        raise file.mistake([*one.at, "assume"], f"{plan.tool} cannot be assumed, as {cause}. {remedy}")
    return replace(plan, is_assumed=True)


def _storing_what_is_sent(plan: WritePlan, calls: Sequence[Event], fields: set[str]) -> WritePlan:
    """A member that is no field may do anything, so it takes only its recorded values."""
    bodies = [unwrapped(call, plan.wrapper) for call in calls]
    naming = plan.address.name if plan.address and plan.address.source == "body" else None
    members, rules = {}, []
    for name in dict.fromkeys(name for body in bodies for name in body):
        sent = [body[name] for body in bodies if name in body]
        choices = () if name in fields or name == naming else tuple(sent)
        members[name] = Member(tuple(dict.fromkeys(map(exact.kind_of, sent))), sent[0], choices=choices)
        if name in fields and name != naming:
            rules.append(FieldRule(name, "echo", Sent(pointers.join([name])), (name,), assumption=CORRECTION))
    takes_none = all(call.sent is ABSENT for call in calls)
    plan = replace(plan, reason=None, detail="", body="none" if takes_none else "object", members=members)
    reply = _reply(calls)
    return (
        with_options(replace(plan, rules=tuple(rules), reply=reply), calls)
        if reply
        else replace(plan, reason="body-unusable")
    )


def _reply(calls: Sequence[Event]) -> Reply | None:
    """Values that differed between the calls, or that hold a number, may be about the one call."""
    responses = [call.response for call in calls if call.response]
    if not responses:
        return None
    unknown = {
        at: Unknown()
        for at, value in pointers.leaves(responses[0].body)
        if at
        and (
            any(not exact.same(pointers.get(other.body, at), value) for other in responses)
            or any(map(str.isdigit, exact.spell(value)))
            or any(
                value == sent for _, sent in pointers.leaves([calls[0].sent, list(calls[0].request.values)])
            )
        )
    }
    first = replace(responses[0], headers={})
    return Reply(first, "recorded" if first.content_type else "empty", values=dict(unknown))
