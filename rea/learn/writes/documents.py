"""A document write under the general rules: request envelopes, deep merges, and a `PUT` that merges."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.hints.fields import REVISION_WORDS, says_modified
from rea.learn.observations.targets import unwrapped
from rea.learn.recordings import shapes
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.search.generators import token_of
from rea.learn.writes.no_plan import NoPlan
from rea.learn.writes.unsent_members import is_the_callers
from rea.model.model import Model
from rea.model.plans import FieldRule, Member, WritePlan
from rea.model.state import Document
from rea.model.views import Reply
from rea.rules.generated import Clock
from rea.rules.inputs import Own, Sent
from rea.rules.names import rule_name
from rea.rules.structures import Merged
from rea.rules.transforms import Increment
from rea.rules.untested import Unknown
from rea.values import clocks, exact, pointers, words
from rea.values.exact import Json, JsonObject


def plan_document(model: Model, aim: WritePlan, events: Sequence[Event], timeline: Timeline) -> WritePlan:
    calls = [(event, document) for event in events if (document := document_for(model, aim, event))]
    if not calls:
        raise NoPlan("no-state-target", "it was recorded only at paths that were not read first")
    exemplar, document = calls[0]
    if type(exemplar.sent) is not dict:
        raise NoPlan("body-unusable")
    wrapper = _wrapper([event.sent for event, _ in calls], document.value)
    shown = (read.json for read in timeline.of_tool[aim.document_tool] if type(read.json) is dict and read.ok)
    if wrapper not in document.value and any(wrapper in later for later in shown):
        wrapper = ""  # The write added it as a member.
    sent = unwrapped(exemplar, wrapper)
    pointer, held = written_object(document.value, sent)
    if wrapper and not held.keys() & sent.keys() and type(document.value.get(wrapper)) is dict:
        pointer, held = pointers.join([wrapper]), document.value[wrapper]

    def outcome(event: Event, written: Document) -> JsonObject:
        later = (
            r for r in timeline.after(event) if r.call and r.call.tool.name == aim.document_tool and r.ok
        )
        read = next((r for r in later if document_for(model, aim, r) is written), None)
        shown = pointers.get(read.json, pointer) if read else None
        return shown if type(shown) is dict else held | unwrapped(event, wrapper)

    after = outcome(exemplar, document)
    replaces = exemplar.record.method == "PUT" and not (held.keys() - sent.keys()) & after.keys()
    keeps_some = bool(held.keys() - sent.keys()) and not replaces
    members: dict[str, Member] = {}
    rules = []
    for event, written in calls:
        for name, value in unwrapped(event, wrapper).items():
            if name not in members:
                before = None if replaces else held.get(name)
                rules.append(_member_rule(name, value, before, outcome(event, written).get(name)))
            required = event is exemplar and exemplar.record.method == "PUT" and not keeps_some
            known = members.setdefault(name, Member((), value, required))
            members[name] = replace(known, types=tuple(dict.fromkeys([*known.types, exact.kind_of(value)])))
    unsent = (
        _unsent_rule(name, held.get(name), value) for name, value in after.items() if name not in members
    )
    rules += filter(None, unsent)
    if not replaces and members.keys() <= held.keys():
        for name, value in held.items():
            if (
                name not in members
                and all(rule.field != name for rule in rules)
                and is_the_callers(name, [value])
            ):
                members[name] = Member((exact.kind_of(value),), value, by_convention=True)
                rules.append(
                    FieldRule(
                        name,
                        "echo",
                        Sent(pointers.join([name])),
                        (name,),
                        assumption="a field that no write was sent",
                    )
                )
    names = dict(exemplar.request.query) if "?" in document.path else {}
    return replace(
        aim,
        wrapper=wrapper,
        pointer=pointer,
        replaces=replaces,
        members=members,
        needs_a_member=not replaces,
        query=dict.fromkeys(names, ()),
        rules=tuple(rules),
        reply=document_reply(exemplar, after, sent),
    )


def _wrapper(bodies: Sequence[exact.Json], document: exact.Json) -> str:
    name = next(iter(bodies[0]), "")
    if not all(type(body) is dict and body.keys() == {name} and type(body[name]) is dict for body in bodies):
        return ""
    objects = [at for at, _ in shapes.places(document) if at]
    return str(name) if name == "data" or name not in document or objects == [pointers.join([name])] else ""


def _member_rule(name: str, given: exact.Json, held: exact.Json, stored: exact.Json) -> FieldRule:
    value = Sent(pointers.join([name]))
    if type(given) is dict and not exact.same(given, stored):
        return FieldRule(name, rule_name(name, Merged(value)), Merged(value), (name,))
    was_replaced = type(given) is dict and type(held) is dict and not held.keys() <= given.keys()
    return FieldRule(
        name, rule_name(name, value), value, (name,), may_merge=type(held) is dict and not was_replaced
    )


def _unsent_rule(name: str, before: exact.Json, after: exact.Json) -> FieldRule | None:
    reading = clocks.read(after)
    if reading and says_modified(name) and not exact.same(after, before):
        return FieldRule(name, "clock", Clock(reading.format))
    if type(after) is type(before) is int and after > before and words.nouns(name) & REVISION_WORDS:
        value = Increment() if after == before + 1 else Unknown()
        return FieldRule(name, rule_name(name, value), value)
    if type(after) is type(before) is str and after != before and words.names_checksum(name):
        return FieldRule(name, "token", token_of([after, before]))
    return None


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
