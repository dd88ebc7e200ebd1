"""The application's own error, for a write that it would reject."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.engine import rendering
from rea.engine.answers import Answer
from rea.engine.calls import Call
from rea.engine.draft import Draft, Surroundings
from rea.engine.predicates import Situation, met, situation_of
from rea.engine.store import Store
from rea.errors import Refusal
from rea.model import rejections as when
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.rejections import Rejection
from rea.rules.expression import Scope
from rea.values import pointers
from rea.values.exact import Json, JsonObject

Fault = tuple[Rejection, JsonObject]  # with what its conditions found

# The code of a doubt's refusal, by its first condition, and whether the call is malformed.
_REFUSALS: dict[type, tuple[str, bool]] = {
    when.Missing: ("missing_member", True),
    when.OfType: ("wrong_type", True),
    when.Dangling: ("unknown_reference", False),
    when.Taken: ("conflict", False),
    when.InUse: ("conflict", False),
    when.InState: ("conflict", False),
}


def rejected(plan: WritePlan, situation: Situation, *, before_lookup: bool = False) -> Answer | None:
    """None for a call that no rejection holds for. Raises `Refusal` where only a doubt does."""
    faults = _faults(plan, situation, before_lookup)
    answered = [fault for fault in faults if fault[0].reply]
    if answered:
        first, sent = answered[0][0], (situation.body or {}).keys()
        faulty = {rejection.member for rejection, _ in answered}
        unheard_of = sent - plan.members.keys() - faulty
        lacking = {name for name, member in plan.members.items() if member.required} - sent - faulty
        # An application that stops at one fault may find another before the one that is only assumed.
        if not (unheard_of and first.assumed and first.gathered_at is None):
            return _answer(answered, situation, not (unheard_of or lacking) and len(faults) == len(answered))
    for rejection, _ in faults:
        if rejection.because:
            raise Refusal(f"{plan.tool} is refused: {rejection.because}", "not_allowed")
        conditions = " and ".join(condition.in_words() for condition in rejection.when)
        raise Refusal(
            f"the application may reject {plan.tool} when {conditions}, and the recording does not show "
            "what it does then",
            *_REFUSALS.get(type(rejection.when[0]), ("unrecorded_value", False)),
        )
    return None


def rejected_read(model: Model, call: Call, store: Store) -> Answer | None:
    """As `rejected`, for a read. Only a correction rejects one in this way."""
    if not (rejections := model.notes_on(call.tool.name).rejections):
        return None
    plan = WritePlan(call.tool.name, "none", rejections=rejections)
    return rejected(plan, situation_of(plan, call, None, Draft(model, store, None)))


def _faults(plan: WritePlan, situation: Situation, before_lookup: bool) -> list[Fault]:
    faults: dict[str, Fault] = {}
    sent = situation.body or ()
    for rejection in plan.rejections:
        name = rejection.member
        if name in faults or (before_lookup and not rejection.before_lookup):
            continue
        if name and (name in sent) == (type(rejection.when[0]) is when.Missing):
            continue
        if (found := met(rejection.when, situation)) is not None:
            faults[name] = rejection, found
    return list(faults.values())


def _answer(faults: Sequence[Fault], situation: Situation, is_whole: bool) -> Answer:
    """The first fault's reply, with the others that the application lists beside it.

    `is_whole`: the call has nothing else that the application might find fault with.
    """
    first = faults[0][0]
    alike = [fault for fault in faults if _are_listed_together(first, fault[0])] or faults[:1]
    is_assumed = bool(first.assumed or (first.member and (len(faults) > 1 or not is_whole)))
    answer, *others = (_rendered(fault, situation, is_assumed) for fault in alike)
    if first.gathered_at is None or not others:
        return answer
    listed = pointers.get(answer.body, first.gathered_at)
    for other in others:
        listed = _joined(listed, pointers.get(other.body, first.gathered_at))
    body = pointers.put(answer.body, first.gathered_at, listed)
    if first.counted_at:
        more = f" (and {len(others)} more error{'s' * (len(others) > 1)})"
        body = pointers.put(body, first.counted_at, f"{pointers.get(body, first.counted_at)}{more}")
    return replace(answer, body=body)


def _are_listed_together(a: Rejection, b: Rejection) -> bool:
    assert a.reply and b.reply
    is_alike = (a.gathered_at, a.reply.response.status) == (b.gathered_at, b.reply.response.status)
    return is_alike and a.gathered_at is not None


def _joined(listed: Json, more: Json) -> Json:
    if type(listed) is type(more) is dict:
        return listed | more
    return listed + more if type(listed) is type(more) is list else listed


def _rendered(fault: Fault, situation: Situation, is_assumed: bool) -> Answer:
    (rejection, found), call, entity = fault, situation.call, situation.entity
    assert rejection.reply
    scope = Scope(
        Surroundings(situation.draft, call.tool.name, situation.type, ""),
        call.body if type(call.body) is dict else {},
        call.named_values,
        fields=entity.marked if entity else {},
        item=found | {"id": entity.id} if entity else found,
        by_convention=is_assumed,
    )
    return rendering.reply_with(rejection.reply, scope, {"source": "state", "view": "rejected"})
