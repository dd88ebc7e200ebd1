"""An update's or an action's plan, from all its calls."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rea.engine.predicates import magnitude
from rea.learn.observations.observer import Write
from rea.learn.search.samples import Population, call_sample
from rea.learn.writes.changes import Changes
from rea.learn.writes.members import member_of, recorded_values, takes_any_value
from rea.learn.writes.no_plan import NoPlan
from rea.learn.writes.trust import with_untested_rules_marked
from rea.learn.writes.update_rules import UpdateRules
from rea.model.model import Model
from rea.model.plans import FieldRule, Member, WritePlan
from rea.rules.inputs import Before, Sent, members_read
from rea.rules.structures import Added, Except, Table, case_of
from rea.rules.untested import Unknown
from rea.values import exact, words
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT


class PlannedUpdate(NamedTuple):
    plan: WritePlan
    tested: dict[str, list[JsonObject]]  # by field: the entities just after a call gave it a new value


def plan_update(
    model: Model, aim: WritePlan, writes: Sequence[Write], population: Population
) -> PlannedUpdate:
    calls = {w: call_sample(model, aim, w) for w in writes if w.store and w.before and w.after is not None}
    if not calls:
        raise NoPlan("no-observation")
    changes = Changes(model, aim, calls)
    plan = _plan(changes, UpdateRules(changes, population).find(), population)
    plan = with_untested_rules_marked(plan, list(calls.values()), population)
    plan = replace(plan, rules=tuple(_only_from_nothing(rule, changes) for rule in plan.rules))
    return PlannedUpdate(
        plan, {name: [calls[w].scope.fields for w in changes.of(name)] for name in changes.fields}
    )


def _only_from_nothing(rule: FieldRule, changes: Changes) -> FieldRule:
    """An action that was only seen to fill an empty list or a sum of 0, as a first payment does, may add."""
    name, value = rule.field, rule.value
    samples = changes.samples(name, changes.of(name))
    held = [sample.scope.before.get(name) for sample in samples]
    is_empty = samples and all(not one or magnitude(one, by_length=False) == 0 for one in held)
    is_empty = is_empty and all(_may_be_a_sum(sample.value) for sample in samples)
    is_an_action = changes.model.tool[changes.aim.tool].method == "POST" and not changes.is_at_item
    stores_its_input = set(members_read(value)) - {name} and not isinstance(value, Added | Table)
    stores_its_input = stores_its_input and not words.names_identity(name)
    if is_empty and is_an_action and stores_its_input and Before() not in value.walk():
        blanks = map(case_of, (ABSENT, None, 0, [], *held))
        return replace(rule, value=Except(Unknown(), Before(), dict.fromkeys(blanks, value)))
    return rule


def _may_be_a_sum(value: Json) -> bool:
    """Money is often text, as `25.50` is. Text with no point is more likely a code."""
    is_decimal = type(value) is str and "." in value and magnitude(value, by_length=False) is not None
    return is_decimal or type(value) in (int, float, list)


def _plan(changes: Changes, rules: list[FieldRule], population: Population) -> WritePlan:
    aim, bodies = changes.aim, [call.scope.body for call in changes.calls.values()]
    tool = changes.model.tool[aim.tool]
    sent = dict.fromkeys(name for body in bodies for name in body)
    is_whole = any(part == Sent("") for rule in rules for part in rule.value.walk())
    # A PUT is taken to replace unless the calls show that it merges, and an action to need all it was sent.
    at_item = changes.is_at_item
    needs_all = all(body.keys() == sent.keys() for body in bodies) and (tool.method == "PUT" or not at_item)
    if at_item and len(bodies) == 1 and any(name not in sent for name in changes.written_at_creation()):
        needs_all = False
    members = {}
    for name in () if is_whole else sent:
        is_read = any(name in rule.when_sent or name in members_read(rule.value) for rule in rules)
        always = all(name in body for body in bodies)
        required = always and (needs_all or name == changes.naming or (not is_read and len(bodies) > 1))
        members[name] = replace(_member(name, changes, rules, population, is_read), required=required)
    takes_none = not sent and all(write.event.sent is ABSENT for write in changes.calls)
    says_delete = words.words(tool.path_template)[-1:] == ("delete",)
    return replace(
        aim,
        effect="update",
        body="value" if is_whole else "none" if takes_none else "object",
        members=members,
        needs_a_member=bool(sent) and all(bodies),
        rules=tuple(rules),
        only_once=bool(rules)
        and sent.keys() <= {changes.naming}
        and (tool.method == "DELETE" or says_delete),
    )


def _member(
    name: str, changes: Changes, rules: Sequence[FieldRule], population: Population, is_read: bool
) -> Member:
    calls = list(changes.calls.values())
    member = member_of(name, calls, rules, population)
    if name == changes.naming:
        return member
    if name == changes.type.id_field and not changes.of(name):
        return replace(member, is_identity=True)
    sending = [call.scope for call in calls if name in call.scope.body]
    is_sent_back = all(exact.same(scope.body[name], scope.before.get(name, ABSENT)) for scope in sending)
    if is_sent_back and not is_read and any(rule.field == name for rule in rules):
        # An edit form returns what the application then sets anew.
        return replace(member, by_convention=True)
    # A member that shows nowhere could do anything with another value; secrets and prose aside.
    values = recorded_values(name, calls)
    if is_read or takes_any_value(name, values):
        return member
    if len(values) > 1 and changes.is_at_item and changes.model.tool[changes.aim.tool].method != "POST":
        return replace(member, by_convention=True)  # Whatever it does, it did for several values.
    return replace(member, choices=values)
