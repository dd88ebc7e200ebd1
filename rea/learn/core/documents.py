"""A document write's plan: its members are merged into, or replace, one object of the document."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.recordings.timeline import Event
from rea.learn.writes.documents import document_for, document_reply, written_object
from rea.learn.writes.no_plan import NoPlan
from rea.model.model import Model
from rea.model.plans import FieldRule, Member, WritePlan
from rea.rules.inputs import Sent
from rea.values import exact, pointers
from rea.values.pointers import ABSENT


def plan_document(model: Model, aim: WritePlan, events: Sequence[Event]) -> WritePlan:
    calls = [(event, document) for event in events if (document := document_for(model, aim, event))]
    # Calls at other paths give a plan too, but the gate has nothing to confirm it with.
    calls = calls or [(events[0], next(held for held in model.documents if held.tool == aim.document_tool))]
    exemplar, document = calls[0]
    if type(exemplar.sent) is not dict:
        raise NoPlan("body-unusable")
    pointer, held = written_object(document.value, exemplar.sent)
    replaces = exemplar.record.method == "PUT"
    members: dict[str, Member] = {}
    bodies = [event.sent for event, _ in calls if event.sent is not ABSENT]
    if any(type(body) is not dict for body in bodies):
        raise NoPlan("unexplained-change", "a call sent a body that is not an object")
    for body in bodies:
        for name, value in body.items():
            kind = exact.kind_of(value)
            if name not in members:
                members[name] = Member((kind,), value, required=replaces and all(name in b for b in bodies))
            member = members[name]
            if kind not in member.types or (held.get(name) is not None and exact.kind_of(held[name]) != kind):
                raise NoPlan("unexplained-change", f"{name} was sent as another type than the document holds")
    rules = tuple(FieldRule(name, "echo", Sent(pointers.join([name])), when_sent=(name,)) for name in members)
    return replace(
        aim,
        pointer=pointer,
        replaces=replaces,
        members=members,
        needs_a_member=not replaces,
        rules=rules,
        reply=document_reply(
            exemplar, held | exemplar.sent if not replaces else exemplar.sent, exemplar.sent
        ),
    )
