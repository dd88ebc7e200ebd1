"""A document write's plan: its members are merged into, or replace, one object of the document."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn import shapes
from rea.learn.plans.scopes import NoPlan
from rea.learn.timeline import Event
from rea.model.model import Model
from rea.model.plans import FieldRule, Member, WritePlan
from rea.model.state import Document
from rea.model.views import Reply
from rea.rules.inputs import Own, Sent
from rea.values import exact, pointers
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT


def document_for(model: Model, aim: WritePlan, event: Event) -> Document | None:
    call = event.request
    for line in model.view[aim.document_tool].lines:
        names_another = "?" in line.target and not set(line.query) <= set(call.query)
        if call.closeness(line.spelled) is not None and not names_another:
            return next(document for document in model.documents if document.path == line.target)
    return None


def written_object(value: Json, body: JsonObject) -> tuple[str, JsonObject]:
    """The object that holds most of the body's members: the root, unless a member holds more."""
    found = [place for place in shapes.places(value) if place[0] != "/0"]
    if not found:
        raise NoPlan("no-state-target")
    return max(found, key=lambda place: len(place[1].keys() & body.keys()))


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


def document_reply(event: Event, written: JsonObject, sent: JsonObject) -> Reply:
    """The written object, where the response shows it; otherwise the response as it was."""
    if event.response is None:
        raise NoPlan("body-unusable", "its response was not kept")
    for at, found in shapes.places(event.json):
        shown = found.keys() & sent.keys()
        if shown and all(exact.same(found[name], written.get(name)) for name in shown):
            if found.keys() <= written.keys():
                frame = replace(event.response, body=pointers.put(event.json, at, None))
                return Reply(frame, "entity", at, tuple(found))
            values = {at + pointers.join([n]): Own(pointers.join([n])) for n in found if n in written}
            return Reply(event.response, values=dict(values))
    return Reply(event.response, "recorded" if event.response.content_type else "empty")
