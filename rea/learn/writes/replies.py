"""How a write answers, over all its calls: the entity's own fields, and rules for everything else."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from rea.learn.observations.observer import Write
from rea.learn.resources.envelopes import members_around
from rea.learn.search.explaining import as_far_as_known, explain
from rea.learn.search.question import Setting
from rea.learn.search.samples import Population, Sample, call_sample
from rea.learn.writes.no_plan import NoPlan
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.tools import Response
from rea.model.views import Reply
from rea.rules.expression import Constant, Expression
from rea.rules.inputs import Own, Sent, members_read
from rea.rules.structures import Members
from rea.rules.untested import Unknown
from rea.values import exact, pointers
from rea.values.exact import Json
from rea.values.pointers import ABSENT


def reply_for(
    model: Model, plan: WritePlan, writes: Sequence[Write], of_type: Sequence[Write], population: Population
) -> Reply:
    """`of_type` are all the writes to the type, whose responses may bear out a member that no read shows."""
    answered = _usual_answers(writes)
    calls = [call_sample(model, plan, write) for write in answered]
    setting = Setting(model, population, tuple(calls[0].scope.fields), creating=False, in_reply=True)

    def sampled(part: Callable[[Write], Json], **changes: Json) -> list[Sample]:
        return [call.at(part(write), **changes) for call, write in zip(calls, answered, strict=True)]

    first, at = answered[0], answered[0].answered_at
    response, headers = _with_steady_headers(answered), _headers(setting, calls, answered)
    if at is None:
        body = _explained(setting, "", sampled(_body_of))
        values = {} if isinstance(body, Constant) else {"": body}
        reply = Reply(
            response, "recorded" if first.id_at is None else "identity", values=values, headers=headers
        )
        return reply if response.content_type else replace(reply, kind="empty")
    values, stored = {}, []
    for name in dict.fromkeys(name for write in answered for name in write.answered or ()):
        place = at + pointers.join([name])
        samples = sampled(partial(_answered_at, place), name=name)
        # A call that no item read followed may have left the stored form of this field unseen.
        samples = [sample for sample in samples if name in sample.scope.fields] or samples
        if all(_is_stored(model, plan, name, sample) for sample in samples):
            stored.append(name)
        else:
            values[place] = _unstored(setting, plan, name, samples, of_type)
    for place in dict.fromkeys(p for write in answered for p in members_around(write.event.json, at)):
        if place in calls[0].scope.fields:
            values[place] = Own(pointers.join([place]))
        elif not isinstance(
            found := _explained(setting, place, sampled(partial(_answered_at, place))), Constant
        ):
            values[place] = found
    omissible = _omissible_fields(model, plan.type)
    # Fields that some entities have and these did not are shown too, as a read would show them.
    unseen = (name for name in omissible if all(name not in call.scope.fields for call in calls))
    is_a_summary = any(n in calls[0].scope.fields and n not in (first.answered or {}) for n in omissible)
    fields = tuple(dict.fromkeys([*stored, *(() if is_a_summary else unseen)]))
    optional = tuple(
        n for n in fields if n in omissible or any(n not in (w.answered or {}) for w in answered)
    )
    frame = replace(response, body=pointers.put(first.event.json, at, None))
    return Reply(frame, "entity", at, fields, optional, values=values, headers=headers)


def _usual_answers(writes: Sequence[Write]) -> list[Write]:
    """The calls with a known outcome that answered in the commonest way."""
    kept = [write for write in writes if write.event.response and write.store]
    known = [w for w in kept if w.after is not None or (w.effect == "delete" and w.before)]
    by_way: dict[tuple[int, str | None], list[Write]] = {}
    for write in known or [write for write in kept if write.effect == "delete"]:
        by_way.setdefault((write.event.record.status, write.answered_at), []).append(write)
    if not by_way:
        raise NoPlan("body-unusable", "its response was not kept")
    return max(by_way.values(), key=len)


def _with_steady_headers(writes: Sequence[Write]) -> Response:
    response = writes[0].event.response
    assert response
    shown = [dict(write.event.record.headers) for write in writes]
    steady = {n: value for n, value in response.headers.items() if all(one.get(n) == value for one in shown)}
    return replace(response, headers=steady)


def _body_of(write: Write) -> Json:
    return write.event.response.body if write.event.response else None


def _answered_at(place: str, write: Write) -> Json:
    return pointers.get(write.event.json, place)


def _omissible_fields(model: Model, type: str) -> list[str]:
    views = [view for view in model.views if view.type == type]
    required = {name for view in views for name in view.required}
    return [name for view in views for name in view.fields if name not in required]


def _is_stored(model: Model, plan: WritePlan, name: str, sample: Sample) -> bool:
    held = sample.scope.fields.get(name, ABSENT)
    if exact.same(held, sample.value):
        return True
    is_copy = any((link.holder, link.field) == (plan.type, name) and link.member for link in model.links)
    return held is not ABSENT and (
        name in model.type[plan.type].volatile_fields or (is_copy and plan.effect == "delete")
    )


def _explained(setting: Setting, at: str, samples: Sequence[Sample]) -> Expression:
    found = as_far_as_known(dataclasses.replace(setting, at=at), samples)
    if found == Unknown() and not at:
        raise NoPlan("unexplained-change", "no rule explains its answer")
    return found


def _unstored(
    setting: Setting, plan: WritePlan, name: str, samples: Sequence[Sample], of_type: Sequence[Write]
) -> Expression:
    """A member that the reply shows otherwise than the reads do, or that they never show."""
    at = pointers.join([name])
    if plan.effect == "create":
        return _explained(setting, at, samples)
    if all(Sent("").fits(sample.value, sample.scope) for sample in samples):
        return Sent("")
    its_id = Own(f"{at}/id")  # of what the reads show whole
    if all(
        type(sample.value) in (int, str) and its_id.fits(sample.value, sample.scope) for sample in samples
    ):
        return its_id
    # The reply is about an entity that the recording may not have made, so the rule may not read the call.
    others = [
        w for w in of_type if w.store and name in (w.answered or {}) and w.effect != "delete" and w.after
    ]
    wider = [call_sample(setting.model, plan, w).at((w.answered or {})[name], name=name) for w in others]
    id_field = setting.model.type[plan.type].id_field
    for chosen in ([*samples, *wider], samples):
        found = explain(
            dataclasses.replace(setting, at=at), [sample.at(sample.value, body={}) for sample in chosen]
        )
        entities = {exact.spell(sample.scope.fields.get(id_field)) for sample in chosen}
        if found and (len(entities) > 1 or not _is_particular(found)):
            return found
    # Unless it is an object that gives back what this call sent, which no read would show.
    found = explain(dataclasses.replace(setting, at=at), samples)
    if isinstance(found, Members) and members_read(found) and not _is_particular(found):
        return found
    return Unknown()


def _is_particular(rule: Expression) -> bool:
    """Text that was seen for one entity only may be that entity's own."""
    kept = (part.value for part in rule.walk() if isinstance(part, Constant))
    return any(type(value) in (str, dict, list) and value for value in kept)


def _headers(setting: Setting, calls: Sequence[Sample], writes: Sequence[Write]) -> dict[str, Expression]:
    found = {}
    for name in dict(writes[0].event.record.headers):
        samples = [
            call.at(dict(w.event.record.headers).get(name)) for call, w in zip(calls, writes, strict=True)
        ]
        rule = explain(setting, samples, or_constant=False)
        if rule and all(sample.value for sample in samples):
            found[name] = rule
    return found
