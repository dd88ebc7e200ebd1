"""An update's or an action's plan: for each field, when it changes and to what, over all the calls."""

import dataclasses
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rea.engine.links import names
from rea.learn.general import generators
from rea.learn.general.members import member_of
from rea.learn.general.samples import Population, Sample, call_sample
from rea.learn.general.search import Search
from rea.learn.general.tables import table_by
from rea.learn.plans.observations import Write
from rea.learn.plans.scopes import NoPlan
from rea.learn.plans.updates import is_unchanged
from rea.model.model import Model
from rea.model.plans import FieldRule, Member, WritePlan
from rea.model.state import Entity
from rea.rules.expression import Constant, Expression, constant
from rea.rules.generated import Clock
from rea.rules.inputs import Sent, fields_read, members_read
from rea.rules.names import rule_name
from rea.rules.structures import Added, Merged, Removed, Table, case_of
from rea.rules.transforms import Increment, Transform
from rea.values import clocks, exact, pointers, words
from rea.values.exact import Json
from rea.values.pointers import ABSENT


class Unexplained(Exception):
    def __init__(self, field: str, writes: Sequence[Write]) -> None:
        self.field, self.writes = field, writes


def plan_update(
    model: Model, aim: WritePlan, writes: Sequence[Write], population: Population
) -> tuple[WritePlan, set[str]]:
    """The plan, and the members that it leaves out because calls that sent them did the inexplicable."""
    sampled = [write for write in writes if write.store and write.before]
    calls = {write: call_sample(model, aim, write) for write in sampled}
    usable = [write for write in sampled if write.after is not None]
    lost = [write for write in sampled if write.after is None and _names_anew(model, write, calls[write])]
    if not usable:
        raise NoPlan("no-observation")
    refused = {model.type[aim.type].id_field} if lost else set()
    while True:
        try:
            return _plan(model, aim, {write: calls[write] for write in usable}, population), refused
        except Unexplained as fault:
            usable = [write for write in usable if write not in fault.writes]
            kept = {name for write in usable for name in calls[write].scope.body}
            culprits = [calls[write].scope.body.keys() - kept for write in fault.writes]
            if not usable or not all(culprits):
                raise NoPlan("unexplained-change", f"no rule explains how it changed {fault.field}") from None
            refused = refused.union(*culprits)


def _names_anew(model: Model, write: Write, call: Sample) -> bool:
    assert write.key
    return exact.spell(call.scope.body.get(model.type[write.key[0]].id_field, write.key[2])) != write.key[2]


def _plan(model: Model, aim: WritePlan, calls: dict[Write, Sample], population: Population) -> WritePlan:
    assert aim.address
    finder = _Finder(model, aim, calls, population)
    rules = finder.rules()
    samples = list(calls.values())
    sent = dict.fromkeys(name for call in samples for name in call.scope.body)
    whole = any(part == Sent("") for rule in rules for part in rule.value.walk())
    members = {} if whole else {name: finder.member(name, rules) for name in sent}
    naming = aim.address.name if aim.address.source == "body" else None
    replaces = next(iter(calls)).event.record.method == "PUT" and not finder.keeps_unsent_fields()
    for name, member in members.items():
        always = all(name in call.scope.body for call in samples)
        unread = not any(name in rule.when_sent for rule in rules)
        is_action = (aim.address.source != "path" and len(sent) <= 2) or (
            aim.address.name != "id" and aim.address.source == "path"
        )
        members[name] = replace(
            member,
            required=always and (replaces or is_action or name == naming or (unread and len(samples) > 1)),
        )
    takes_none = not sent and all(write.event.sent is ABSENT for write in calls)
    return replace(
        aim,
        effect="update",
        body="value" if whole else "none" if takes_none else "object",
        members=members,
        needs_a_member=bool(sent) and all(call.scope.body for call in samples),
        rules=tuple(rules),
        only_once=not sent and next(iter(calls)).event.record.method == "DELETE",
    )


class _Finder:
    def __init__(
        self, model: Model, aim: WritePlan, calls: dict[Write, Sample], population: Population
    ) -> None:
        self._model, self._aim, self._calls, self._population = model, aim, calls, population
        self._type = model.type[aim.type]
        self._links = {link.field: link for link in model.links if link.holder == aim.type and link.member}
        self._touched = {name for link in model.links if link.target == aim.type for name in link.touches}
        self._fixed: dict[str, list[Json]] = {}  # members that are accepted only with these values
        self._found: dict[str, FieldRule] = {}

    def rules(self) -> list[FieldRule]:
        shown = dict.fromkeys(name for write in self._calls for name in write.after or ())
        sent = {name for call in self._calls.values() for name in call.scope.body}
        changing = [n for n in shown if n not in self._type.volatile_fields and self._changed(n)]
        todo = [
            n
            for n in shown
            if n != self._type.id_field and (n in sent or n in changing or self._may_be_stamped(n))
        ]
        for final in (False, False, True):
            for name in [n for n in todo if n not in self._found]:
                if rule := next((r for r in self._candidates(name, final) if self._holds(r)), None):
                    self._found[name] = rule
        for name in changing:
            if name not in self._found and name not in self._touched:
                raise Unexplained(name, self._changed(name))
        return list(self._found.values())

    def _changed(self, name: str) -> list[Write]:
        return [write for write in self._calls if self._has_changed(write, name)]

    def _has_changed(self, write: Write, name: str) -> bool:
        assert write.before and write.after is not None
        if name not in write.after or (write.doubtful and name not in self._calls[write].scope.body):
            return False
        value = write.after[name]
        if name not in write.before.fields:
            # Either it is new, or no read had shown it for this entity.
            views = [
                view for view in self._model.views if view.type == self._aim.type and name in view.fields
            ]
            return (
                value is not ABSENT
                and all(name not in view.required for view in views)
                and (name in self._calls[write].scope.body or self._was_seen_whole(write))
            )
        if link := self._links.get(name):
            return names(link, write.before) != names(link, Entity(*write.before.key, write.after))
        return not is_unchanged(write.before, name, value)

    def _was_seen_whole(self, write: Write) -> bool:
        assert write.before
        views = [view for view in self._model.views if view.type == self._aim.type]
        return all(set(view.required) <= write.before.fields.keys() for view in views)

    def _may_be_stamped(self, name: str) -> bool:
        """A coarse clock does not move for a write in the same second as the last."""
        return generators.says_modified(name) and all(
            clocks.read((w.after or {}).get(name)) for w in self._calls
        )

    def _samples(self, name: str, writes: Sequence[Write] | None = None) -> list[Sample]:
        chosen = self._calls if writes is None else writes
        return [
            self._calls[w].at((w.after or {})[name], name=name) for w in chosen if name in (w.after or {})
        ]

    def _search(self, name: str, own: Sequence[str] = ()) -> Search:
        return Search(self._model, self._population, tuple(own), creating=False, at=pointers.join([name]))

    def _candidates(self, name: str, final: bool) -> Iterator[FieldRule]:
        samples, changed = self._samples(name), self._changed(name)
        bodies = [self._calls[write].scope.body for write in changed]
        members = [
            m
            for m in dict.fromkeys(m for s in samples for m in s.scope.body)
            if m == name or (bodies and all(m in b for b in bodies))
        ]
        members.sort(key=lambda member: (member != name, not words.akin(member, name)))
        is_action = not any(
            sample.scope.body.keys() - {self._aim.address and self._aim.address.name} for sample in samples
        )
        if name in members:
            yield from self._from_member(name, name)
        was_set = all(sample.scope.before.get(name) is not None for sample in samples)
        if was_set or is_action or generators.says_modified(name):
            for clock in generators.clock_of(samples, self._population, name):
                if isinstance(clock, Clock) and clock.format.kind != "date":
                    yield FieldRule(name, "clock", clock)
        if not changed:
            return
        yield FieldRule(name, "increment", Increment())
        settled = [n for n, rule in self._found.items() if not isinstance(rule.value, Clock)]
        if settled:
            yield from self._from_fields(name, samples, settled)
        for member in members:
            if words.akin(member, name) or self._found:
                yield from self._from_member(name, member)
        if final:
            yield from self._last_resorts(name, samples, changed, members, is_action)

    def _from_member(self, name: str, member: str) -> Iterator[FieldRule]:
        sending = self._samples(name, [w for w, call in self._calls.items() if member in call.scope.body])
        others = self._samples(
            name, [w for w in self._changed(name) if member not in self._calls[w].scope.body]
        )
        # What a replacing write stores when the member is left out.
        otherwise = (
            constant(others[0].value) if others and others[0].value in (None, ABSENT, "", [], {}, 0) else None
        )
        for value in self._values(name, sending) if sending else ():
            if member in members_read(value) or value == Sent(""):
                yield FieldRule(name, rule_name(name, value), value, members_read(value), otherwise=otherwise)

    def _values(self, name: str, samples: Sequence[Sample]) -> Iterator[Expression]:
        search = self._search(name)
        if type(samples[0].value) is dict and name in samples[0].scope.body:
            merged = Merged(Sent(pointers.join([name])))
            if not all(Sent(pointers.join([name])).fits(sample.value, sample.scope) for sample in samples):
                yield merged
        lists = all(type(sample.value) is list for sample in samples)
        held = [sample.scope.before.get(name) or [] for sample in samples]
        if lists and name in self._links:
            key = self._links[name].member
            same = lambda a, b: a.get(key) == b.get(key)
        else:
            same = exact.same
        found = search.explain(samples, or_constant=False)
        if found and not (lists and self._adds(name)):
            yield found
        if lists:
            added = [
                s.at([e for e in s.value if not any(same(e, h) for h in old)])
                for s, old in zip(samples, held, strict=True)
            ]
            gone = [
                s.at([h for h in old if not any(same(e, h) for e in s.value)])
                for s, old in zip(samples, held, strict=True)
            ]
            for kind, parts in ((Added, added), (Removed, gone)):
                single = all(len(part.value) == 1 for part in parts)
                ones = [part.at(part.value[0]) for part in parts] if single else []
                for operand in (
                    search.explain(parts, or_constant=False),
                    ones and search.explain(ones, or_constant=False),
                ):
                    if operand and any(part.value for part in parts):
                        yield kind(operand)
                        yield Transform(kind(operand), "sorted")
        if found:
            yield found

    def _adds(self, name: str) -> bool:
        """A POST below an entity's path adds to the list that it names."""
        tool = self._model.tool[self._aim.tool]
        return tool.method == "POST" and words.akin(tool.path_template.rstrip("/").rpartition("/")[2], name)

    def _from_fields(
        self, name: str, samples: Sequence[Sample], settled: Sequence[str]
    ) -> Iterator[FieldRule]:
        steady = [
            n for n in samples[0].scope.fields if n not in self._found and n != name and not self._changed(n)
        ]
        changed = self._samples(name, self._changed(name))
        for chosen in (samples, changed):
            found = self._search(name, [*settled, *steady]).explain(chosen, or_constant=False)
            causes = tuple(n for n in fields_read(found) if n in settled) if found else ()
            if found and causes and not members_read(found):
                yield FieldRule(name, rule_name(name, found), found, when_changed=fields_read(found))
        for cause in settled:
            if table := table_by(name, cause, changed, self._population):
                yield FieldRule(name, "table", table, when_changed=(cause,))

    def _last_resorts(
        self,
        name: str,
        samples: Sequence[Sample],
        changed: Sequence[Write],
        members: Sequence[str],
        is_action: bool,
    ) -> Iterator[FieldRule]:
        for made in generators.made_up(samples, self._population, name, creating=False):
            yield FieldRule(name, rule_name(name, made), made)
        for member in dict.fromkeys(m for write in changed for m in self._calls[write].scope.body):
            sending = [sample for sample in samples if member in sample.scope.body]
            blank = [
                sample.value
                for sample in samples
                if member not in sample.scope.body and sample.value in (None, "")
            ]
            for made in (
                generators.made_up(sending, self._population, name, creating=False)
                if words.akin(member, name)
                else ()
            ):
                yield FieldRule(
                    name,
                    rule_name(name, made),
                    made,
                    (member,),
                    otherwise=Constant(blank[0]) if blank else None,
                )
        if is_action:
            steady = [n for n in samples[0].scope.fields if not self._changed(n)]
            for value in self._values(name, samples):
                yield FieldRule(name, rule_name(name, value), value)
            found = self._search(name, steady).explain(samples)
            # A number that an action changes is more likely counted or computed than set.
            is_setting = (
                len(samples) > 1
                or type(samples[0].value) not in (int, float)
                or samples[0].value == 0
                or words.nouns(name) & {"status", "state"}
            )
            if found and (is_setting or not isinstance(found, Constant)):
                yield FieldRule(name, rule_name(name, found), found)
        for member in members:
            sending = [sample for sample in samples if member in sample.scope.body]
            values = [sample.scope.body[member] for sample in sending]
            if member == name or (words.akin(member, name) and all(type(v) is bool for v in values)):
                self._fixed[member] = values
                cases = {
                    case_of(value): constant(sample.value)
                    for value, sample in zip(values, sending, strict=True)
                }
                yield FieldRule(name, "constant", Table(Sent(pointers.join([member])), cases), (member,))
                del self._fixed[member]

    def _holds(self, rule: FieldRule) -> bool:
        for write, call in self._calls.items():
            if rule.field not in (write.after or {}):
                continue
            scope = dataclasses.replace(call.scope, name=rule.field)
            if rule.when_changed:
                applies = any(self._has_changed(write, cause) for cause in rule.when_changed)
            else:
                applies = not rule.when_sent or any(member in scope.body for member in rule.when_sent)
            expression = rule.value if applies else rule.otherwise
            if expression is None and self._has_changed(write, rule.field):
                return False
            if (
                expression
                and not write.doubtful
                and not expression.fits((write.after or {})[rule.field], scope)
            ):
                return False
        return True

    def member(self, name: str, rules: Sequence[FieldRule]) -> Member:
        assert self._aim.address
        samples = list(self._calls.values())
        member = member_of(name, samples, rules, self._model, self._population)
        values = [sample.scope.body[name] for sample in samples if name in sample.scope.body]
        if (self._aim.address.source, self._aim.address.name) == ("body", name):
            return member
        if name == self._type.id_field:
            return replace(member, is_identity=True)
        read = any(name in rule.when_sent or name in members_read(rule.value) for rule in rules)
        # A member that shows nowhere could do anything with another value; a secret is the exception.
        is_secret = bool(words.nouns(name) & {"password", "secret", "token"})
        if name in self._fixed or not (read or is_secret):
            return replace(member, choices=tuple({case_of(value): value for value in values}.values()))
        return member

    def keeps_unsent_fields(self) -> bool:
        """Whether some call left out a member that another sent, or sent few of the entity's fields."""
        sent = {name for call in self._calls.values() for name in call.scope.body}
        return any(sent - call.scope.body.keys() for call in self._calls.values())
