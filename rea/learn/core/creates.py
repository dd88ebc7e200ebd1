"""A create's plan, from its first successful call."""

import dataclasses
import re
from collections.abc import Sequence

from msgspec.structs import replace

from rea.engine.snapshot import Snapshot
from rea.engine.store import Store
from rea.learn.core.bodies import object_body
from rea.learn.core.replies import reply_of
from rea.learn.observations.observer import Write
from rea.learn.search.samples import scope_of
from rea.learn.writes.no_plan import NoPlan
from rea.learn.writes.path_values import constants_in
from rea.model.model import Model
from rea.model.plans import FieldRule, Member, WritePlan
from rea.rules import tables
from rea.rules.expression import Constant, Expression, Scope
from rea.rules.generated import sequences
from rea.rules.inputs import Own, Sent, members_read
from rea.rules.transforms import Transform
from rea.values import exact, pointers
from rea.values.exact import Json, JsonObject

Explanation = tuple[str, Expression]  # a rule's name, and the value that it gives


def plan_create(model: Model, aim: WritePlan, writes: Sequence[Write]) -> WritePlan:
    exemplar = writes[0]
    body, observed = object_body(exemplar), exemplar.after
    if observed is None or exemplar.key is None:
        raise NoPlan("no-observation")
    id_field, call = model.type[aim.type].id_field, exemplar.event.request
    scope = scope_of(model, exemplar, body)
    scope.path = dict(zip(call.tool.params, call.values, strict=True))
    later = [write.after for write in writes[1:] if write.after]
    explained = _explain(observed, id_field, scope, _forgetting_deletes(model, exemplar), later)
    read = {member for _, expression in explained.values() for member in members_read(expression)}
    transformed = {name for name in body if name in observed and not exact.same(body[name], observed[name])}
    if id_field in body and exact.spell(body[id_field]) == exemplar.key[2]:
        transformed.discard(id_field)
    members = {
        name: Member((exact.kind_of(value),), value, required=True)
        for name, value in body.items()
        if name in read and name not in transformed
    }
    rules = []
    for name, (rule, expression) in explained.items():
        # A rule that reads a member which is not accepted can only ever give what it gave.
        unreadable = any(member not in members for member in members_read(expression))
        rules.append(FieldRule(name, rule, Constant(observed[name]) if unreadable else expression))
    tied = any(_keeps_a_path_value(rule.value, exemplar) for rule in rules)
    return replace(
        aim,
        members=members,
        rules=tuple(rules),
        tied_to=exemplar.key[1] if tied else None,
        reply=reply_of(model, aim, exemplar),
    )


def _forgetting_deletes(model: Model, write: Write) -> Scope:
    """The write among only the entities that stood: some applications give a deleted number again."""
    assert write.key
    standing = write.store.entities(write.key[0]) if write.store else ()
    return scope_of(model, dataclasses.replace(write, store=Store(Snapshot(standing, ()))), {})


def _explain(
    observed: JsonObject, id_field: str, scope: Scope, standing: Scope, later: Sequence[JsonObject]
) -> dict[str, Explanation]:
    """Each field's rule, in an order in which they can be applied. `later` is what other calls created."""
    explained: dict[str, Explanation] = {}
    for scope.name, value in observed.items():
        if scope.name == id_field:
            found = _explain_identity(value, scope, observed)
        else:
            found = tables.first_explanation(tables.FROM_THE_CALL + tables.GENERATED, value, scope)
            standing.name = scope.name
            found = found or tables.first_explanation((("sequence", sequences),), value, standing)
        if found and not (found[0] == "unique" and any(other.get(scope.name) == value for other in later)):
            explained[scope.name] = found
    for name, (rule, _) in list(explained.items()):
        if rule == "unique" and observed[name] == observed[id_field]:
            del explained[name]
            explained[name] = rule, Own(pointers.join([id_field]))
    generated = [name for name, (_, expression) in explained.items() if expression.generates]
    scope.fields = {name: observed[name] for name in [id_field, *generated]}
    for scope.name, value in observed.items():
        if scope.name not in explained:
            found = tables.first_explanation(tables.AROUND_GENERATED, value, scope)
            explained[scope.name] = found or ("constant", Constant(value))
    return explained


def _explain_identity(id: Json, scope: Scope, observed: JsonObject) -> Explanation | None:
    sent = scope.body.get(scope.name)
    if type(sent) in (str, int) and type(sent) is not type(id) and str(sent) == str(id):
        return "echo", Transform(Sent(pointers.join([scope.name])), "text" if type(id) is str else "number")
    found = tables.first_explanation(tables.FROM_THE_CALL, id, scope)
    # The first task of project 1 has the id 1 by chance; as a rule, it would allow one task a project.
    if found and not (found[0] == "path" and str(id).isdecimal()):
        return found
    for name, value in scope.body.items():
        if type(value) is str and value == id and name not in observed:
            return "copy", Sent(pointers.join([name]))
    return tables.first_explanation(tables.FOR_THE_IDENTITY, id, scope)


def _keeps_a_path_value(expression: Expression, write: Write) -> bool:
    """As `mentions_path`, but also in a number or a host name: a doubtful tie only refuses more calls."""
    call = write.event.request
    texts = [str(value) for value in constants_in(expression) if type(value) in (str, int)]
    tokens = [re.compile(rf"(?<![^\W_]){re.escape(t)}(?![^\W_])") for t in (*call.values, *call.spelled)]
    return any(token.search(text) for text in texts for token in tokens)
