"""For each field that an update changes: when it does so, and to what."""

import dataclasses
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rea.learn.hints.fields import REVISION_WORDS, WORKFLOW_WORDS, says_modified
from rea.learn.observations.observer import Write
from rea.learn.search import generators
from rea.learn.search.explaining import as_far_as_known, explain
from rea.learn.search.question import Setting
from rea.learn.search.samples import Population, Sample
from rea.learn.search.tables import table_by
from rea.learn.writes.changes import Changes
from rea.learn.writes.list_edits import added_or_removed, of_one_element
from rea.model.plans import FieldRule
from rea.rules.expression import Constant, Expression, constant
from rea.rules.generated import Clock
from rea.rules.inputs import Before, PathValue, Sent, fields_read, members_read
from rea.rules.names import rule_name
from rea.rules.numbers import Arithmetic
from rea.rules.structures import Elements, Except, Merged, case_of
from rea.rules.templates import Template
from rea.rules.transforms import Increment, Transform
from rea.rules.untested import Unknown, may_be_unknown
from rea.values import clocks, exact, paths, pointers, words
from rea.values.exact import Json
from rea.values.pointers import ABSENT

_SHORTEST_STEM = 4  # as `meta` is of `metadata`


def _rule(name: str, value: Expression, **conditions: Json) -> FieldRule:
    return FieldRule(name, rule_name(name, value), value, **conditions)


class UpdateRules:
    def __init__(self, changes: Changes, population: Population) -> None:
        self._changes, self._population = changes, population
        self._tool = changes.model.tool[changes.aim.tool]
        sent = dict.fromkeys(name for call in changes.calls.values() for name in call.scope.body)
        self._sent = [name for name in sent if name != changes.naming]
        self._tried: dict[str, list[str]] = {}
        self._found: dict[str, FieldRule] = {}

    def find(self) -> list[FieldRule]:
        changes = self._changes
        touched = {
            name for link in changes.model.links if link.target == changes.aim.type for name in link.touches
        }
        changed = [
            name for name in changes.fields if changes.of(name) and name not in changes.type.volatile_fields
        ]
        todo = [n for n in changes.fields if n in self._sent or n in changed or says_modified(n)]
        id_field = changes.type.id_field
        # In rounds, since one field may follow from another; the weakest hypotheses come last.
        direct = (self._element_in_path, self._as_sent, self._the_time, self._one_more)
        following = (self._from_fields, self._from_other_members)
        weak = (self._made_up, self._set_by_action, self._switched, self._reset, self._as_recorded)
        for hypotheses in (direct, following, weak, following):
            for name in [n for n in todo if n not in self._found and (n != id_field or changes.of(n))]:
                proposed = (rule for propose in hypotheses for rule in propose(name))
                if rule := next(filter(self._holds, proposed), None):
                    self._found[name] = rule
        for name in changed:
            if name not in self._found and name not in touched:
                self._found[name] = self._unexplained(name)
        # A rule that waits for another field's change is applied after that field's.
        ordered = sorted(
            self._found.values(), key=lambda rule: bool(rule.when_changed) and rule.rule == "increment"
        )
        return [replace(rule, may_merge=self._may_merge(rule)) for rule in ordered]

    def _unexplained(self, name: str) -> FieldRule:
        """Unknown after a call with any member that was not seen to leave the field as it was."""
        changes, changed = self._changes, self._changes.of(name)
        samples = changes.samples(name, changed)
        if name in self._sent and all(name in sample.scope.body for sample in samples):
            value = as_far_as_known(self._setting(name), changes.samples(name, changes.sending(name)))
            return _rule(name, value if may_be_unknown(value) else Unknown(), when_sent=(name,))
        if says_modified(name) and len(changed) == len(changes.calls):
            value = as_far_as_known(self._setting(name), samples)  # A time may stand in an object.
            if any(isinstance(part, Clock) for part in value.walk()):
                return _rule(name, value)
        # What an entity's first edit changes, a later one may leave as it finds it.
        edited = {write.key for write in changed}
        spared = {
            m
            for write, call in changes.calls.items()
            if write.key not in edited
            for m in call.scope.body
            if m not in changes.fields or write in changes.of(m)
        }
        causes = [member for member in self._sent if member not in spared]
        for body in (sample.scope.body for sample in samples):
            if body.keys().isdisjoint(causes):  # Then it depends on the value, or on the entity.
                causes += [member for member in self._sent if member in body]
        is_caused = spared - set(causes) and all(not s.scope.body.keys().isdisjoint(causes) for s in samples)
        parts = {at for s in samples for at in _differing(s.scope.before.get(name), s.value)}
        value = self._unless_blank(name, Unknown(parts=() if "" in parts else tuple(sorted(parts))))
        when_sent = tuple(causes) if is_caused else ()
        # Whatever becomes of the field in other calls, those that send it may store it.
        sending = changes.samples(name, changes.sending(name))
        member = Sent(pointers.join([name]))
        if any(write in changed for write in changes.sending(name)) and all(
            member.fits(sample.value, sample.scope) for sample in sending
        ):
            value = Except(member, member, {case_of(ABSENT): value})
            when_sent = tuple(dict.fromkeys([*when_sent, name])) if when_sent else ()
        return _rule(name, value, when_sent=when_sent)

    def _unless_blank(self, name: str, unknown: Expression) -> Expression:
        """A field that calls only ever cleared stays as it is where it is blank already."""
        left = [sample.value for sample in self._changes.samples(name, self._changes.of(name))]
        blank = left[0]
        if blank not in (None, "", [], {}) or any(value != blank for value in left):
            return unknown
        kept = sum(sample.scope.before.get(name, ABSENT) == blank for sample in self._changes.samples(name))
        return Except(unknown, Before(), {case_of(blank): constant(blank)}) if kept > 1 else unknown

    def _may_merge(self, rule: FieldRule) -> bool:
        if rule.value == Sent(""):
            return self._holds(replace(rule, value=Merged(rule.value)))
        if self._tool.method == "PUT" or rule.value != Sent(pointers.join([rule.field])):
            return False
        sent = (call.scope.body.get(rule.field) for call in self._changes.calls.values())
        return dict in map(type, sent) and self._holds(replace(rule, value=Merged(rule.value)))

    def _holds(self, rule: FieldRule) -> bool:
        for write, call in self._changes.calls.items():
            if not write.after or rule.field not in write.after:
                continue
            scope = dataclasses.replace(call.scope, name=rule.field)
            if rule.when_changed:
                applies = any(write in self._changes.of(cause) for cause in rule.when_changed)
            else:
                applies = not rule.when_sent or any(member in scope.body for member in rule.when_sent)
            expression = rule.value if applies else rule.otherwise
            if expression is None and write in self._changes.of(rule.field):
                return False
            is_known = not write.doubtful or rule.field in scope.body
            if expression and is_known and not expression.fits(write.after[rule.field], scope):
                return False
        return True

    def _setting(self, name: str, own: Sequence[str] = ()) -> Setting:
        return Setting(
            self._changes.model, self._population, tuple(own), creating=False, at=pointers.join([name])
        )

    def _element_in_path(self, name: str) -> Iterator[FieldRule]:
        """`/tags/red` is about that one element, even where the recorded lists held no other."""
        outline = paths.outline(self._tool.path_template)
        is_below = self._changes.aim.address is not None and self._changes.aim.address.name != "id"
        if is_below and outline[-1] == "{}" and words.akin(outline[-2], name):
            for as_integer in (False, True):
                for change in of_one_element(
                    self._changes, self._setting(name), name, PathValue("id", as_integer)
                ):
                    yield from (_rule(name, change), _rule(name, Transform(change, "sorted")))

    def _as_sent(self, name: str) -> Iterator[FieldRule]:
        if name in self._sent:
            yield from self._from_member(name, name)
        elif self._changes.of(name) and self._is_named_by_the_path(name):
            yield from [_rule(name, Sent(""))] if self._tool.method == "PUT" else ()
            yield from (_rule(name, merged) for merged in self._merges(name, Sent("")))

    def _merges(self, name: str, sent: Sent) -> Iterator[Expression]:
        """Where no entity holds a `null` in the object, sending one is likelier to remove a member."""
        holds_null = any(
            leaf is None for row in self._population.rows for _, leaf in pointers.leaves(row.get(name))
        )
        return (Merged(sent, null_removes=removes) for removes in (not holds_null, holds_null))

    def _is_named_by_the_path(self, name: str) -> bool:
        last = self._tool.path_template.rstrip("/").rpartition("/")[2]
        return words.akin(last, name) or (len(name) >= _SHORTEST_STEM and last.startswith(name))

    def _from_other_members(self, name: str) -> Iterator[FieldRule]:
        bodies = [self._changes.calls[write].scope.body for write in self._changes.of(name)]
        members = [m for m in self._sent if m != name and any(m in body for body in bodies)]
        for member in sorted(members, key=lambda member: not words.akin(member, name)):
            yield from self._from_member(name, member)

    def _from_member(self, name: str, member: str) -> Iterator[FieldRule]:
        sending = self._changes.sending(member)
        samples = self._changes.samples(name, sending)
        others = self._changes.samples(name, [w for w in self._changes.of(name) if w not in sending])
        otherwise = constant(others[0].value) if others and self._is_default(name, others[0].value) else None
        for value in self._values(name, samples) if samples else ():
            if member in members_read(value):
                yield _rule(name, value, when_sent=members_read(value), otherwise=otherwise)

    def _is_default(self, name: str, value: Json) -> bool:
        """Whether a write that replaces could store this for a member that it was not sent."""
        held = self._population.values(name)
        return (
            value is ABSENT
            or not value
            or bool(held and exact.same(self._population.commonest(held)[0], value))
        )

    def _values(self, name: str, samples: Sequence[Sample]) -> Iterator[Expression]:
        found = explain(self._setting(name), samples, or_constant=False)
        if isinstance(found, Elements) and any(isinstance(element, Constant) for element in found.elements):
            found = None  # The elements that one entity had are no part of a rule.
        are_lists = all(type(sample.value) is list for sample in samples)
        # A POST below an entity's path adds to the list that it names.
        adds = are_lists and self._tool.method == "POST" and self._is_named_by_the_path(name)
        # So does one that is sent a single element, even where the lists had been empty.
        adds |= isinstance(found, Elements) and not paths.ends_in_parameter(self._tool.path_template)
        # Where most lists had one element, an edit looks like a replacement with exceptions.
        adds |= are_lists and isinstance(found, Except)
        if type(samples[0].value) is dict and found != Sent(pointers.join([name])):
            yield from self._merges(name, Sent(pointers.join([name])))
        if found and not adds:
            yield found
        if are_lists:
            yield from added_or_removed(self._changes, self._setting(name), name, samples)
        if found and adds:
            yield found

    def _the_time(self, name: str) -> Iterator[FieldRule]:
        samples, changed = self._changes.samples(name), self._changes.of(name)
        was_set = all(sample.scope.before.get(name) is not None for sample in samples)
        if not samples or not (was_set or not self._sent or says_modified(name)):
            return
        # A coarse clock does not move for a write in the same second as the last.
        still = [w for w in self._changes.calls if w not in changed and _would_have_moved(name, w)]
        moving = self._changes.samples(name, [write for write in self._changes.calls if write not in still])
        spared = {member for write in still for member in self._changes.calls[write].scope.body}
        causes = tuple(
            m for m in self._sent if m not in spared and any(w in changed for w in self._changes.sending(m))
        )
        for clock in generators.clock_of(moving, self._population.values(name)) if moving else ():
            if clock.format.kind != "date" and (causes or not still):
                yield FieldRule(name, "clock", clock, when_sent=causes if still else ())

    def _one_more(self, name: str) -> Iterator[FieldRule]:
        if self._changes.of(name):
            yield _rule(name, Increment())
            stored = tuple(other for other in self._sent if other != name and other in self._changes.fields)
            if stored and words.nouns(name) & REVISION_WORDS:
                yield _rule(name, Increment(), when_changed=stored)
            if not self._sent and self._is_a_count(name):
                yield _rule(name, Arithmetic(Before(), "-", Constant(1)))

    def _is_a_count(self, name: str) -> bool:
        """A flag that an action clears also goes from 1 to 0."""
        return any(type(row.get(name)) is int and row[name] > 1 for row in self._population.rows)

    def _steady(self, name: str) -> list[str]:
        fields = next(iter(self._changes.calls.values())).scope.fields
        return [
            other
            for other in fields
            if other != name and other not in self._found and not self._changes.of(other)
        ]

    def _from_fields(self, name: str) -> Iterator[FieldRule]:
        settled = [
            other
            for other, rule in self._found.items()
            if not isinstance(rule.value, Clock) and not may_be_unknown(rule.value)
        ]
        changed = self._changes.samples(name, self._changes.of(name))
        if not settled or not changed:
            return
        if self._tried.get(name) == settled:
            return
        self._tried[name], every = settled, self._changes.samples(name)
        for samples in (every, changed) if len(changed) < len(every) else (every,):
            found = explain(self._setting(name, [*settled, *self._steady(name)]), samples, or_constant=False)
            if found and set(fields_read(found)) & set(settled) and not members_read(found):
                yield _rule(name, found, when_changed=fields_read(found))
        for cause in settled:
            if table := table_by(name, cause, changed, self._population):
                yield _rule(name, table, when_changed=(cause,))

    def _made_up(self, name: str) -> Iterator[FieldRule]:
        samples, held = self._changes.samples(name), self._population.values(name)
        if not self._changes.of(name):
            return
        yield from (_rule(name, made) for made in generators.made_up(samples, held, name, creating=False))
        for member in (member for member in self._sent if words.akin(member, name)):
            sending = [sample for sample in samples if member in sample.scope.body]
            blank = next(
                (Constant(s.value) for s in samples if s not in sending and s.value in (None, "")), None
            )
            for made in generators.made_up(sending, held, name, creating=False) if sending else ():
                yield _rule(name, made, when_sent=(member,), otherwise=blank)

    def _set_by_action(self, name: str) -> Iterator[FieldRule]:
        samples = self._changes.samples(name)
        if not self._changes.of(name) or (self._sent and not self._is_an_action_with_options()):
            return
        yield from (_rule(name, value) for value in self._values(name, samples))
        found = explain(self._setting(name, self._steady(name)), samples)
        kept = [part.value for part in found.walk() if isinstance(part, Constant)] if found else []
        is_text = isinstance(found, Template)
        is_a_flag = all(held in (0, 1, "0", "1") for held in (*kept, *self._population.values(name)))
        is_a_flag &= not words.names_identity(name)
        if found and (
            len(samples) > 1 or is_text or is_a_flag or all(_is_a_setting(name, value) for value in kept)
        ):
            yield _rule(name, found)

    def _switched(self, name: str) -> Iterator[FieldRule]:
        """An action that is sent a reason, say, and always leaves the same flag or state."""
        samples = self._changes.samples(name)
        if self._changes.of(name) and not self._changes.is_at_item and name not in self._sent:
            is_state = type(samples[0].value) is bool or bool(words.nouns(name) & WORKFLOW_WORDS)
            takes_one = any(
                type(call.scope.body.get(m)) is bool or words.akin(m, name)
                for call in self._changes.calls.values()
                for m in self._sent
            )
            if is_state and not takes_one:
                yield _rule(name, constant(samples[0].value))

    def _is_an_action_with_options(self) -> bool:
        """Whether the calls all sent the same, and none of it is a field. Only that is then accepted."""
        bodies = [[call.scope.body.get(m) for m in self._sent] for call in self._changes.calls.values()]
        are_alike = len(bodies) > 1 and all(exact.same(body, bodies[0]) for body in bodies)
        return are_alike and self._tool.method == "POST" and set(self._sent).isdisjoint(self._changes.fields)

    def _reset(self, name: str) -> Iterator[FieldRule]:
        changed = self._changes.samples(name, self._changes.of(name))
        is_telling = len(changed) > 1 or (
            changed and self._tool.method == "PUT" and len(self._changes.calls) > 1
        )
        if is_telling and name not in self._sent and self._is_default(name, changed[0].value):
            yield _rule(name, constant(changed[0].value))

    def _as_recorded(self, name: str) -> Iterator[FieldRule]:
        """A member that is stored in a form that no rule explains is known for the recorded values alone."""
        changed, link = self._changes.of(name), self._population.link(name)
        if link and link.member:  # The same id may be another entity's next time.
            return
        for member in self._sent if changed or name in self._sent else ():
            samples = self._changes.samples(name, self._changes.sending(member))
            pairs = [(sample.scope.body[member], sample.value) for sample in samples]
            are_flags = all(type(sent) is bool for sent, _ in pairs)
            # A field that kept its value, though it was sent another of the same kind, ignores the member.
            is_ignored = not changed and all(type(sent) is type(stored) for sent, stored in pairs)
            if pairs and not is_ignored and (member == name or (are_flags and words.akin(member, name))):
                cases = {case_of(sent): constant(stored) for sent, stored in pairs}
                yield FieldRule(
                    name, "constant", Except(Unknown(), Sent(pointers.join([member])), cases), (member,)
                )


def _differing(before: Json, after: Json, at: str = "") -> Iterator[str]:
    """The pointers to the members that changed, in objects that kept most of their names."""
    if (
        type(before) is dict
        and type(after) is dict
        and len(before.keys() & after.keys()) * 2 > len(before | after)
    ):
        for name in before | after:
            yield from _differing(
                before.get(name, ABSENT), after.get(name, ABSENT), at + pointers.join([name])
            )
    elif not exact.same(before, after):
        yield at


def _is_a_setting(name: str, value: Json) -> bool:
    """What one call stored may be that entity's own, unless it is a flag, a blank or the name of a state."""
    is_state = bool(words.nouns(name) & WORKFLOW_WORDS)
    return not value or type(value) is bool or is_state or (type(value) is str and value.isalpha())


def _would_have_moved(name: str, write: Write) -> bool:
    reading, started = clocks.read((write.after or {}).get(name), dates=True), write.event.record.started_ns
    if reading is None or started is None or write.before is None or name not in write.before.fields:
        return False
    is_coarse = reading.format.kind != "epoch-milliseconds" and not reading.format.fraction_digits
    return not is_coarse or abs(started - reading.instant) >= clocks.SECOND
