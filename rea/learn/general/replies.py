"""How a write answers, over all its calls: the entity's own fields, and rules for everything else."""

import dataclasses
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.general.envelopes import members_around
from rea.learn.general.question import Setting
from rea.learn.general.samples import Population, Sample, call_sample
from rea.learn.general.search import explain
from rea.learn.plans.observations import Write
from rea.learn.plans.scopes import NoPlan
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.views import Reply
from rea.rules.expression import Constant, Expression
from rea.rules.inputs import Own
from rea.values import exact, pointers
from rea.values.pointers import ABSENT


def reply_for(
    model: Model, plan: WritePlan, writes: Sequence[Write], of_type: Sequence[Write], population: Population
) -> Reply:
    """`of_type` are all the writes to the type, whose responses may bear out a member that no read shows."""
    answered = [
        w
        for w in writes
        if w.event.response and w.store and (w.after is not None or (w.effect == "delete" and w.before))
    ]
    answered = answered or [w for w in writes if w.event.response and w.store and w.effect == "delete"]
    if not answered:
        raise NoPlan("body-unusable", "its response was not kept")
    usual = Counter((w.event.record.status, w.answered_at) for w in answered).most_common(1)[0][0]
    answered = [w for w in answered if (w.event.record.status, w.answered_at) == usual]
    calls = [call_sample(model, plan, write) for write in answered]
    first, at = answered[0], usual[1]
    assert first.event.response
    response = first.event.response
    setting = Setting(model, population, tuple(calls[0].scope.fields), creating=False, in_reply=True)
    headers = _headers(setting, calls, answered)
    response = replace(
        response,
        headers={
            n: v
            for n, v in response.headers.items()
            if all(dict(w.event.record.headers).get(n) == v for w in answered)
        },
    )
    if at is None:
        samples = [
            call.at(w.event.response.body if w.event.response else None)
            for call, w in zip(calls, answered, strict=True)
        ]
        body = _explained(setting, "", samples)
        values = {} if isinstance(body, Constant) else {"": body}
        reply = Reply(
            response, "identity" if first.id_at is not None else "recorded", values=values, headers=headers
        )
        return reply if response.content_type else replace(reply, kind="empty")
    values, stored = {}, []
    for name in dict.fromkeys(name for write in answered for name in write.answered or ()):
        samples = [
            call.at((w.answered or {}).get(name, ABSENT), name=name)
            for call, w in zip(calls, answered, strict=True)
        ]
        if all(_is_stored(model, plan, name, sample) for sample in samples):
            stored.append(name)
        else:
            values[at + pointers.join([name])] = _unstored(setting, plan, name, samples, of_type)
    for place in dict.fromkeys(p for write in answered for p in members_around(write.event.json, at)):
        samples = [
            call.at(pointers.get(w.event.json, place)) for call, w in zip(calls, answered, strict=True)
        ]
        found = (
            Own(pointers.join([place]))
            if place in calls[0].scope.fields
            else _explained(setting, place, samples)
        )
        if not isinstance(found, Constant):
            values[place] = found
    views = [view for view in model.views if view.type == plan.type]
    omissible = [
        n
        for view in views
        for n in view.fields
        if n not in view.required and not any(n in v.required for v in views)
    ]
    # Fields that some entities have and these did not are shown too, as a read would show them.
    fields = tuple(
        dict.fromkeys([*stored, *(n for n in omissible if all(n not in call.scope.fields for call in calls))])
    )
    optional = tuple(
        n for n in fields if n in omissible or any(n not in (w.answered or {}) for w in answered)
    )
    frame = replace(response, body=pointers.put(first.event.json, at, None))
    return Reply(frame, "entity", at, fields, optional, values=values, headers=headers)


def _is_stored(model: Model, plan: WritePlan, name: str, sample: Sample) -> bool:
    held = sample.scope.fields.get(name, ABSENT)
    if exact.same(held, sample.value):
        return True
    is_copy = any((link.holder, link.field) == (plan.type, name) and link.member for link in model.links)
    return held is not ABSENT and (
        name in model.type[plan.type].volatile_fields or (is_copy and plan.effect == "delete")
    )


def _explained(setting: Setting, at: str, samples: Sequence[Sample]) -> Expression:
    found = explain(dataclasses.replace(setting, at=at), samples)
    if found is None:
        raise NoPlan("unexplained-change", f"no rule explains {at or 'the body'} in its answer")
    return found


def _unstored(
    setting: Setting, plan: WritePlan, name: str, samples: Sequence[Sample], of_type: Sequence[Write]
) -> Expression:
    """A member that the reply shows otherwise than the reads do, or that they never show."""
    at = pointers.join([name])
    if plan.effect == "create":
        return _explained(setting, at, samples)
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
        kept = (part.value for part in found.walk() if isinstance(part, Constant)) if found else ()
        # Text that was seen for one entity only may be that entity's own.
        is_particular = any(type(value) in (str, dict, list) and value for value in kept)
        if found and (len(entities) > 1 or not is_particular):
            return found
    raise NoPlan("incomplete-entities", name)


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
