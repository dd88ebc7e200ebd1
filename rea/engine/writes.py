"""Served writes: the whole effect and its reply are worked out first, and only then committed."""

import copy
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from rea.engine import admission, effects, items, links, lists, rendering, unsettling
from rea.engine.answers import Answer
from rea.engine.calls import Call
from rea.engine.draft import Draft
from rea.engine.effects import Effect, Produce
from rea.engine.index import Mentions
from rea.engine.predicates import situation_of
from rea.engine.rejecting import rejected
from rea.engine.store import Store
from rea.errors import Refusal
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.reasons import withheld_because
from rea.model.state import Entity
from rea.values.basis import Marks
from rea.values.exact import JsonObject
from rea.values.pointers import ABSENT


def write(model: Model, plan: WritePlan, call: Call, store: Store, room: int) -> Answer:
    """`room` is the bytes by which the state document may still grow."""
    draft = Draft.next_write(model, store)
    aimed = _aimed(plan, call, draft)
    if isinstance(aimed, Answer):
        return aimed
    plan, found = aimed
    if plan.reason is not None:
        raise Refusal(withheld_because(plan), "withheld")
    effect = perform(plan, call, found, draft)
    effect.scope.by_convention |= draft.by_convention or plan.is_assumed
    answer = _reply(model, plan, effect, store)
    if plan.reply and plan.reply.listed_by:
        listed = _list_after(draft, plan.reply.listed_by, call)
        marks = Marks(listed.state.get("unknown", ()), listed.state.get("assumed", ()))
        state = rendering.with_basis(_provenance(plan, effect), marks, all_assumed=effect.scope.by_convention)
        answer = replace(answer, body=listed.body, state=state)
    growth = draft.growth()
    if growth > 0 and store.growth + growth > room:
        raise Refusal(
            "this write would take the state past the 32 MiB that can be loaded", "resource_constraint"
        )
    draft.commit()
    store.growth += growth
    store.writes += 1
    return answer


def withheld(model: Model, plan: WritePlan, call: Call, store: Store) -> Answer:
    """What a write does may be unknown, and yet its errors be known."""
    if plan.answers_errors:
        with suppress(Refusal):
            if isinstance(error := _aimed(plan, call, Draft.next_write(model, store)), Answer):
                return error
    raise Refusal(withheld_because(plan), "withheld")


def _aimed(plan: WritePlan, call: Call, draft: Draft) -> tuple[WritePlan, list[Entity]] | Answer:
    """The branch that applies, and the entities that the call names; or the application's error."""
    model, store = draft.model, draft.store
    found: list[Entity] = []
    if (
        plan.effect in ("update", "delete")
        and plan.address
        and (plan.served or plan.address.source != "search")
    ):
        names, found = effects.targets(plan, call, draft)
        if plan.address.source == "element":
            _check_is_new_value(plan, call, store)
        if len(found) < len(set(names)) and _is_bulk(plan):
            draft.by_convention = True  # that a bulk write passes over ids which it does not find
        elif len(found) < len(set(names)):
            if plan.creating is None:
                error = rejected(plan, situation_of(plan, call, None, draft), before_lookup=True)
                return error or items.absence(model, plan.missing, plan.address, names[0], call, store)
            plan = plan.creating
    no_parent = plan.missing if plan.effect in ("create", "none", "document") else None
    if not found and (answer := items.missing_ancestor(model, call, store, no_parent)):
        return answer
    if plan.rejections:
        aimed_at: Sequence[Entity | None] = found or (None,)
        for entity in aimed_at:
            if error := rejected(plan, situation_of(plan, call, entity, draft)):
                return error
    return plan, found


def _reply(model: Model, plan: WritePlan, effect: Effect, store: Store) -> Answer:
    assert plan.reply
    entity = effect.entity
    if entity and not all(name in entity.fields for name in plan.reply.fields):
        # An entity that only a list showed is answered with as its item read would show it.
        needed = [name for name in plan.reply.fields if name not in plan.reply.optional]
        entity = links.rewritten(entity, items.filled(model, entity, needed, store))
    provenance = _provenance(plan, effect)
    return rendering.reply_with(
        plan.reply, effect.scope, provenance, entity, whole=not model.has_general_rules
    )


def _list_after(draft: Draft, tool: str, call: Call) -> Answer:
    """Read from a copy, since the write must not stand if its list cannot be shown."""
    model, trial = draft.model, copy.copy(draft)
    trial.store = draft.store.fork()
    trial.commit()
    read = Call.by_route(model.tool[tool], call.spelled[: len(model.tool[tool].params)], (), ABSENT)
    reader = items.read if model.view[tool].shape == "item" else lists.read
    return reader(model, model.view[tool], read, trial.store)


def _is_bulk(plan: WritePlan) -> bool:
    naming = plan.members.get(plan.address.name) if plan.address and plan.address.source == "body" else None
    return naming is not None and "array" in naming.types


def _check_is_new_value(plan: WritePlan, call: Call, store: Store) -> None:
    assert plan.address
    sent = [value for value in call.body.values() if type(value) is str] if type(call.body) is dict else []
    if any(store.having(plan.type, Mentions(plan.address.keys[0]), value) for value in sent):
        raise Refusal(
            f"the recording does not show {plan.tool} given a value that is already in use", "conflict"
        )


def perform(
    plan: WritePlan, call: Call, found: list[Entity], draft: Draft, produce: Produce = effects.produce_anew
) -> Effect:
    """Put the plan's effect into the draft. The gate replays recorded writes through this."""
    if any(one.spares for one in plan.unsettles):
        plan = unsettling.for_members(plan, effects.scope_for(plan, call, draft, "").body)
    effect = _own_effect(plan, call, found, draft, produce)
    if plan.unsettles:
        unsettling.elsewhere(plan, call, [*found, *filter(None, [effect.entity])], draft)
        if effect.entity:  # Its copies of other entities may have lost values.
            effect.entity = draft.get(effect.entity.key) or effect.entity
    return effect


def _own_effect(plan: WritePlan, call: Call, found: list[Entity], draft: Draft, produce: Produce) -> Effect:
    if plan.effect == "create":
        return effects.create(plan, call, draft, produce)
    if plan.effect == "document":
        return effects.write_document(plan, call, draft, produce)
    if not found:
        effect = Effect(effects.scope_for(plan, call, draft, ""))
        admission.check_members(plan, effect.scope)
        return effect
    for entity in found:
        if plan.effect == "delete":
            effect = effects.delete(plan, call, entity, draft)
        else:
            effect = effects.update(plan, call, entity, draft, produce)
    if effect.entity:
        effect.scope.fields = effect.entity.marked
    return effect


def _provenance(plan: WritePlan, effect: Effect) -> JsonObject:
    if plan.effect == "document":
        return {"source": "state", "view": "document-write", "path": effect.path}
    state = {"source": "state", "view": plan.effect, "type": plan.type}
    if effect.entity:
        state |= {"collection": effect.entity.collection, "id": effect.entity.id}
    return state
