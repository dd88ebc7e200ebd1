"""An update's plan: each call says how it treats each member, and all calls must agree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

import msgspec
from msgspec.structs import replace

from rea.learn.core.bodies import object_body
from rea.learn.core.replies import reply_of
from rea.learn.observations.observer import Write
from rea.learn.recordings import shapes
from rea.learn.recordings.timeline import Event, precedes
from rea.learn.resources.history import History, Sighting
from rea.learn.search.samples import scope_of
from rea.learn.writes.changes import is_unchanged
from rea.learn.writes.no_plan import NoPlan
from rea.model.model import Model
from rea.model.plans import FieldRule, Member, WritePlan
from rea.rules import tables
from rea.rules.expression import Constant, Scope
from rea.rules.inputs import Sent, members_read
from rea.values import clocks, exact, pointers
from rea.values.exact import Json, JsonObject

_CLOCK_SLACK = 2 * clocks.SECOND


@dataclass
class _Findings:
    members: dict[str, Member] = field(default_factory=dict)
    rules: dict[str, FieldRule] = field(default_factory=dict)

    def add_members(self, call: "_Findings") -> None:
        for name, found in call.members.items():
            known = self.members.setdefault(name, found)
            if known.is_identity != found.is_identity or not exact.same([*known.choices], [*found.choices]):
                raise NoPlan("unexplained-change", f"its calls treat the member {name} in different ways")

    def add_rules(self, call: "_Findings") -> None:
        for name, found in call.rules.items():
            known = self.rules.setdefault(name, found)
            if exact.canonical(msgspec.to_builtins(known)) != exact.canonical(msgspec.to_builtins(found)):
                raise NoPlan("unexplained-change", f"its calls set {name} in different ways")


@dataclass(frozen=True)
class ItemReads:
    """What one view showed of an entity on either side of a write: an item view, or else a list."""

    earlier: JsonObject | None = None
    later: JsonObject | None = None
    tool: str = ""


def plan_update(
    model: Model, aim: WritePlan, writes: Sequence[Write], around: Mapping[Write, ItemReads] | None = None
) -> WritePlan:
    exemplar, id_field = writes[0], model.type[aim.type].id_field
    sent = object_body(exemplar)
    for write in writes:
        _check_identity(write, id_field)
    if exemplar.after is None:
        raise NoPlan("no-observation")
    findings, explained = _Findings(), []
    unexplained: list[tuple[Write, _Findings, NoPlan]] = []
    for write in writes:
        if write.after is None or type(write.event.sent) is not dict:
            continue
        call = _read_members(write, id_field)
        try:
            _read_unsent_changes(model, write, (around or {}).get(write, ItemReads()), call)
        except NoPlan as fault:
            if write is exemplar:
                raise
            unexplained.append((write, call, fault))
        else:
            findings.add_members(call)
            findings.add_rules(call)
            explained.append(write)
    for write, call, why in unexplained:
        findings.add_members(_Findings({n: m for n, m in call.members.items() if n in findings.members}))
        # Such a call does no harm only if it sent a member that no explained call did: serving refuses it.
        if write.event.sent.keys() <= findings.members.keys():
            raise why
    for write in explained:
        _check_derived(findings, write, scope_of(model, write, object_body(write)))
    is_put = exemplar.event.record.method == "PUT"
    members = {name: replace(m, required=is_put and name in sent) for name, m in findings.members.items()}
    rules = sorted(findings.rules.values(), key=lambda rule: rule.rule not in ("echo", "constant"))
    reply = reply_of(model, aim, exemplar)
    return replace(aim, members=members, needs_a_member=not is_put, rules=tuple(rules), reply=reply)


def _check_identity(write: Write, id_field: str) -> None:
    if write.before and write.after and not is_unchanged(write.before, id_field, write.after[id_field]):
        raise NoPlan("unexplained-change", f"it changed the entity's {id_field}")
    if write.key and write.answered_at is None and (found := shapes.locate(write.event.json, id_field)):
        sent = write.event.sent
        if found[0] == "" or (type(sent) is dict and sent.keys() & found[1].keys()):
            raise NoPlan("unexplained-change", f"it changed the entity's {id_field}")


def _read_members(write: Write, id_field: str) -> _Findings:
    """What the application did with each member that the call sent."""
    assert write.after is not None and write.key
    call = _Findings()
    for name, value in object_body(write).items():
        member = Member((exact.kind_of(value),), value)
        if name == id_field:
            is_identity = exact.spell(value) == write.key[2]
            call.members[name] = replace(
                member, is_identity=is_identity, choices=() if is_identity else (value,)
            )
        elif name in write.after and exact.same(write.after[name], value):
            call.members[name] = member
            call.rules[name] = FieldRule(name, "echo", Sent(pointers.join([name])), when_sent=(name,))
        elif name in write.after:
            call.members[name] = replace(member, choices=(value,))
            call.rules[name] = FieldRule(name, "constant", Constant(write.after[name]), when_sent=(name,))
    return call


def item_reads_around(model: Model, write: Write, until: Event | None, history: History) -> ItemReads:
    """`until` is the next write to the same entity."""
    if write.key is None or write.before is None or write.doubtful:
        return ItemReads()
    since = takewhile(lambda s: not until or precedes(s.read, until), history.after(write.key, write.event))
    whole = (sighting for sighting in since if not sighting.read.request.asks_for_some_fields)
    later = min(whole, key=lambda sighting: model.view[sighting.tool].shape != "item", default=None)
    if later is None:
        return ItemReads()
    before = [s for s in history.of(write.key) if s.read.index < write.event.index]
    earlier = next((s.fields for s in reversed(before) if s.read.line == later.read.line), None)
    # A list may never show a field that the entity holds, or may have last shown one that went since.
    if model.view[later.tool].shape != "item" and (earlier is None or _lost_a_field(before)):
        return ItemReads()
    return ItemReads(earlier, later.fields, later.tool)


def _lost_a_field(sightings: Sequence[Sighting]) -> bool:
    latest = {sighting.read.line: sighting.fields or {} for sighting in sightings}
    return any(name not in latest[s.read.line] for s in sightings for name in s.fields or ())


def _read_unsent_changes(model: Model, write: Write, reads: ItemReads, call: _Findings) -> None:
    """Give `call` a rule for each field that changed without being sent."""
    assert write.after is not None and write.key
    volatile, sent = model.type[write.key[0]].volatile_fields, object_body(write)
    scope = scope_of(model, write, {n: sent[n] for n, rule in call.rules.items() if rule.rule == "echo"})
    if reads.later is not None:
        held = (name for name in reads.earlier or model.view[reads.tool].fields if name in scope.before)
        if dropped := [name for name in held if name not in reads.later and name not in volatile]:
            raise NoPlan("unexplained-change", f"it dropped {', '.join(dropped)}")
    for name, value in write.after.items():
        if name in sent or name in volatile or (write.before and is_unchanged(write.before, name, value)):
            continue
        scope.name = name
        found = tables.first_explanation(tables.UNSENT_CHANGES, value, scope)
        if (
            name not in scope.before
            and not _appeared(name, reads)
            and not (found and _is_fresh(value, write))
        ):
            continue  # With no earlier value, nothing shows that it changed.
        if found:
            call.rules[name] = FieldRule(name, *found, when_sent=members_read(found[1]))
        elif not write.doubtful:
            raise NoPlan("unexplained-change", f"it changed {name} without being sent it")


def _appeared(name: str, reads: ItemReads) -> bool:
    return reads.earlier is not None and name not in reads.earlier and name in (reads.later or ())


def _is_fresh(value: Json, write: Write) -> bool:
    """Whether it is a clock that was set during the call."""
    reading, started = clocks.read(value), write.event.record.started_ns
    return reading is not None and started is not None and reading.instant >= started - _CLOCK_SLACK


def _check_derived(findings: _Findings, write: Write, scope: Scope) -> None:
    """An increment or a slug applies to every call that could take it, so it must give what each recorded."""
    assert write.after is not None
    for scope.name, rule in findings.rules.items():
        applies = all(member in scope.body for member in rule.when_sent) and rule.field in write.after
        if rule.rule not in ("increment", "slug") or not applies:
            continue
        unknown_before = rule.rule == "increment" and (write.doubtful or rule.field not in scope.before)
        if not unknown_before and not rule.value.fits(write.after[rule.field], scope):
            what = rule.value.in_words()
            raise NoPlan("unexplained-change", f"some calls set {rule.field} to {what}, and some do not")
