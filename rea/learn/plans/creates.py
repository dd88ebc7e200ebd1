"""A create's plan, from its first successful call."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.plans.observations import Write
from rea.learn.plans.replies import reply_of
from rea.learn.plans.scopes import NoPlan, object_body, scope_of
from rea.model.model import Model
from rea.model.plans import FieldRule, Member, WritePlan
from rea.rules import tables
from rea.rules.expression import Constant, Expression, Scope
from rea.rules.inputs import members_read
from rea.rules.templates import token_spans
from rea.values import exact, pointers
from rea.values.exact import JsonObject


def plan_create(model: Model, aim: WritePlan, writes: Sequence[Write]) -> WritePlan:
    exemplar = writes[0]
    body, observed = object_body(exemplar), exemplar.after
    if observed is None or exemplar.key is None:
        raise NoPlan("no-observation")
    id_field = model.type[aim.type].id_field
    scope = scope_of(model, exemplar, body)
    scope.path = dict(zip(exemplar.event.request.tool.params, exemplar.event.request.values, strict=True))
    explained = _explain(observed, id_field, scope)
    transformed = {
        name for name, value in body.items() if name in observed and not exact.same(value, observed[name])
    }
    used = {member for _, expression in explained.values() for member in members_read(expression)}
    id = exact.spell(observed[id_field])
    members = {
        name: Member((exact.kind_of(value),), value, required=True)
        for name, value in body.items()
        if name in used and (name not in transformed or (name == id_field and exact.spell(value) == id))
    }
    rules = []
    for name, (rule, expression) in explained.items():
        # A rule that reads a member which is not accepted can only ever give what it gave.
        unreadable = any(member not in members for member in members_read(expression))
        rules.append(FieldRule(name, rule, Constant(observed[name]) if unreadable else expression))
    tied = any(mentions_path(rule.value, exemplar) for rule in rules)
    return replace(
        aim,
        members=members,
        rules=tuple(rules),
        tied_to=exemplar.key[1] if tied else None,
        reply=reply_of(model, aim, exemplar),
    )


def _explain(observed: JsonObject, id_field: str, scope: Scope) -> dict[str, tuple[str, Expression]]:
    explained: dict[str, tuple[str, Expression]] = {}
    for scope.name, value in observed.items():
        own = tables.FOR_THE_IDENTITY if scope.name == id_field else tables.GENERATED
        if found := tables.first_explanation(tables.FROM_THE_CALL + own, value, scope):
            explained[scope.name] = found
    generated = [name for name, (_, expression) in explained.items() if expression.generates]
    scope.fields = {name: observed[name] for name in [id_field, *generated]}
    for scope.name, value in observed.items():
        if scope.name not in explained:
            found = tables.first_explanation(tables.AROUND_GENERATED, value, scope)
            explained[scope.name] = found or ("constant", Constant(value))
    return explained


def mentions_path(expression: Expression, write: Write) -> bool:
    """Whether the expression keeps text that came from the path of this particular call."""
    call = write.event.request
    kept = (part.value for part in expression.walk() if isinstance(part, Constant))
    texts = [text for value in kept for _, text in pointers.leaves([value]) if type(text) is str]
    return any(token_spans(text, token) for text in texts for token in {*call.values, *call.spelled})
