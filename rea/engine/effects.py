"""What a write does to a draft: create, update, delete, or write a document."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from rea.engine import addressing, admission, links, list_rows, lists, renaming, unsettling
from rea.engine.calls import Call
from rea.engine.draft import Draft, Surroundings
from rea.engine.index import Mentions
from rea.errors import BadInput, Refusal
from rea.model.plans import FieldRule, WritePlan
from rea.model.state import Document, Entity
from rea.rules import generated
from rea.rules.expression import Expression, Scope, quoted
from rea.rules.structures import Merged, Table
from rea.values import basis, exact, paths, pointers
from rea.values.basis import UNKNOWN
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

# Serving makes up generated values; the gate takes the ones that the application made up.
Produce: TypeAlias = Callable[[FieldRule, Expression, Scope], Json]


def produce_anew(rule: FieldRule, expression: Expression, scope: Scope) -> Json:
    return expression.produce(scope)


class Effect(Struct):
    scope: Scope
    entity: Entity | None = None  # as the reply shows it
    written: Sequence[str] = ()  # the fields that were set, changed or not
    path: str = ""  # of a document


def targets(plan: WritePlan, call: Call, draft: Draft) -> tuple[list[str], list[Entity]]:
    """The names that an update or delete asks for, and the held entities that they name."""
    address, store = plan.address, draft.store
    assert address
    if address.source == "search":
        view = draft.model.view[address.name]
        assert view.query
        _, held = list_rows.rows_of(view, call, store)
        rows = list_rows.as_rows(draft.model, view, held, store)
        chosen = set(map(id, view.query.select(lists.list_call(draft.model, view, call), rows)))
        return [], [entity for entity, row in zip(held, rows, strict=True) if id(row) in chosen]
    body = admission.members_of(plan, call.body) if address.source == "body" else None
    names = addressing.asked(address, call, body)
    if not names:
        needed = f"{address.name}={address.prefix}ID" if address.prefix else address.name
        raise Refusal(f"{plan.tool} needs {needed}, naming what to change", "missing_argument", True)
    if address.source == "element":
        return names, store.having(address.type, Mentions(address.keys[0]), names[0])
    found = (addressing.find(address, name, call, store) for name in dict.fromkeys(names))
    return names, [entity for entity in found if entity]


def scope_for(plan: WritePlan, call: Call, draft: Draft, collection: str) -> Scope:
    admission.check_query(plan, call)
    world = Surroundings(draft, plan.tool, plan.type, collection)
    return Scope(world, admission.members_of(plan, call.body), call.named_values)


def create(plan: WritePlan, call: Call, draft: Draft, produce: Produce = produce_anew) -> Effect:
    assert plan.address
    collection = addressing.collection_for(plan.type, call, draft.store)
    if plan.tied_to is not None and call.closeness(paths.match(plan.type, plan.tied_to) or ()) is None:
        raise Refusal(
            f"{plan.tool} is served only for {plan.tied_to}: the recorded entity holds values of that path",
            "other_collection",
        )
    scope = scope_for(plan, call, draft, collection)
    if "{" in plan.type:
        held = map(paths.decode, paths.match(plan.type, collection) or ())
        scope.path = {**scope.path, **dict(zip(call.tool.params, held, strict=False))}
    admission.check_members(plan, scope)
    values, view_fields = _apply_rules(plan.rules, scope, produce, creating=True)
    id = basis.bare(values.get(draft.model.type[plan.type].id_field))
    if type(id) not in (str, int) or id == "":
        raise Refusal(f"the new entity's identity would be {quoted(id)}", "missing_member", True)
    entity = Entity(plan.type, collection, exact.spell(id), {}).holding(scope.fields)
    entity = unsettling.own_entity(plan, _with_views(entity, view_fields))
    _admitted(entity.fields)
    if draft.store.get(*entity.key):
        raise Refusal(f"{collection} already holds the entity {quoted(entity.id)}", "conflict")
    draft.insert = plan.insert or draft.insert
    draft.drawn += [(entity, rule.field) for rule in plan.rules if _draws_a_number(rule.value)]
    links.change(draft, None, entity)
    return Effect(scope, draft.get(entity.key), list(values))


def _draws_a_number(rule: Expression) -> bool:
    cases = rule.cases.values() if isinstance(rule, Table) else (rule,)
    return any(isinstance(case, generated.Sequence) for case in cases)


def _with_views(entity: Entity, marked: dict[str, JsonObject]) -> Entity:
    for tool, values in marked.items():
        shown, marks = basis.separated(values)
        entity = replace(entity, view_fields=entity.view_fields | {tool: shown}) if shown else entity
        entity = unsettling.forgotten_in(entity, tool, marks.unknown) if marks.unknown else entity
    return entity


def update(
    plan: WritePlan, call: Call, entity: Entity, draft: Draft, produce: Produce = produce_anew
) -> Effect:
    entity = draft.get(entity.key) or entity
    scope = scope_for(plan, call, draft, entity.collection)
    scope.before = entity.marked
    scope.fields = scope.before.copy()
    admission.check_members(plan, scope, entity.id)
    values, _ = _apply_rules(plan.rules, scope, produce, creating=False)
    if plan.only_once and all(
        exact.same(entity.fields.get(rule.field), basis.plain(values[rule.field]))
        for rule in plan.rules
        if rule.field in values and values[rule.field] is not UNKNOWN and not rule.value.is_generated()
    ):
        raise Refusal(f"the recording does not show {plan.tool} repeated on one entity", "unrecorded_value")
    _admitted(basis.plain(values))
    changed = unsettling.own_entity(plan, links.rewritten(entity, values))
    key = renaming.change(draft, entity, changed).key
    if plan.insert:
        draft.moved.add(key)
    return Effect(scope, draft.get(key), list(values))


def delete(plan: WritePlan, call: Call, entity: Entity, draft: Draft) -> Effect:
    scope = scope_for(plan, call, draft, entity.collection)
    scope.before = scope.fields = entity.marked
    admission.check_members(plan, scope, entity.id)
    if current := draft.get(entity.key):
        links.change(draft, current, None)
    return Effect(scope, entity)


def write_document(plan: WritePlan, call: Call, draft: Draft, produce: Produce = produce_anew) -> Effect:
    document = held_document(plan, call, draft)
    held = pointers.get(document.marked, plan.pointer)
    if type(held) is not dict:
        raise Refusal(
            f"the document at {document.path} has no object at {plan.pointer or '/'}", "missing_field"
        )
    scope = scope_for(plan, call, draft, "")
    scope.before, scope.fields = held, {} if plan.replaces else held.copy()
    admission.check_members(plan, scope)
    values, _ = _apply_rules(plan.rules, scope, produce, creating=False)
    scope.fields = unsettling.own_fields(plan, scope.fields)
    written = document.holding(pointers.put(document.marked, plan.pointer, scope.fields))
    _admitted(written.value)
    draft.set_document(written)
    return Effect(scope, Entity("", document.path, "", {}).holding(scope.fields), list(values), document.path)


def held_document(plan: WritePlan, call: Call, draft: Draft) -> Document:
    lines = draft.model.view[plan.document_tool].lines
    own_query = [pair for pair in call.query if not plan.query.get(pair[0])]
    close = {
        line.target: fit
        for line in lines
        if (fit := call.closeness(line.spelled)) is not None and set(own_query) <= set(line.query)
    }
    document = draft.store.document(max(close, key=close.__getitem__)) if close else None
    if document is None:
        held = ", ".join(line.target for line in lines[:5])
        raise Refusal(f"{plan.tool} is served only where the state holds the document: {held}", "other_path")
    return document


def _apply_rules(
    rules: Sequence[FieldRule], scope: Scope, produce: Produce, *, creating: bool
) -> tuple[JsonObject, dict[str, JsonObject]]:
    """The marked values that the rules set, which also enter `scope.fields`; and those of single views."""
    values: JsonObject = {}
    views: dict[str, JsonObject] = {}
    for rule in rules:
        expression, is_assumed = rule.value, bool(rule.assumption)
        if not _applies(rule, scope, values, creating):
            if rule.otherwise is None:
                continue
            expression, is_assumed = rule.otherwise, bool(rule.otherwise_assumption)
        scope.name = rule.field
        value = scope.marked(partial(produce, rule, expression))
        if rule.may_merge and expression is rule.value:
            value = _merged_or_not(value, scope.marked(Merged(expression).produce))
        if is_assumed:
            value = basis.assumed(value)
        if rule.view:
            if value is not ABSENT:
                views.setdefault(rule.view, {})[rule.field] = value
            continue
        values[rule.field] = scope.fields[rule.field] = value
        if value is ABSENT:
            del scope.fields[rule.field]
    return values, views


def _merged_or_not(sent: Json, merged: Json) -> Json:
    """The object that was sent, in which the members that only a merge would keep are unknown."""
    if type(sent) is not dict or type(merged) is not dict:
        return sent
    return {n: _merged_or_not(sent[n], merged.get(n)) if n in sent else UNKNOWN for n in sent | merged}


def _applies(rule: FieldRule, scope: Scope, values: JsonObject, creating: bool) -> bool:
    if rule.when_changed:
        before = scope.before
        return any(
            n in values and not exact.same(basis.plain(values[n]), basis.plain(before.get(n, ABSENT)))
            for n in rule.when_changed
        )
    if creating:
        return all(name in scope.body for name in rule.when_sent)
    return not rule.when_sent or not scope.body.keys().isdisjoint(rule.when_sent)


def _admitted(fields: JsonObject) -> JsonObject:
    try:
        exact.check({name: value for name, value in fields.items() if value is not ABSENT})
    except BadInput as error:
        raise Refusal(f"the state could not hold the result: {error.message}", error.code, True) from None
    return fields
