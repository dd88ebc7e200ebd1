"""A recorded write, applied to the copy: by the engine that would serve it, or else from its outcome."""

import dataclasses
from collections.abc import Sequence

from msgspec.structs import replace

from rea.engine import effects, unsettling, writes
from rea.engine.draft import Draft
from rea.engine.effects import Effect
from rea.engine.predicates import situation_of
from rea.engine.rejecting import rejected
from rea.errors import Refusal
from rea.learn.gate.by_value.evidence import Call, OwnEffect
from rea.learn.gate.by_value.recorded_values import RecordedValues
from rea.learn.gate.by_value.trial import Trial
from rea.learn.observations.observer import Write
from rea.learn.recordings.timeline import Event
from rea.learn.state.tracking import held, take_outcome
from rea.model.plans import WritePlan
from rea.model.state import Entity, Key
from rea.rules.inputs import Item, PathValue, Sent, members_read
from rea.rules.structures import Added, Merged, Removed
from rea.values import clocks, exact, pointers
from rea.values.exact import JsonObject
from rea.values.pointers import ABSENT

_PLAIN_STORING = Sent | PathValue | Item | Merged | Added | Removed


def replay_write(trial: Trial, event: Event, observed: Sequence[Write]) -> None:
    observed = [write for write in observed if not write.follows]
    plan = trial.model.plan[event.call.tool.name] if event.call and event.ok else None
    if plan and plan.creating and observed and observed[0].effect == "create":
        plan = plan.creating
    try:
        if plan is None or plan.reason:
            raise Refusal("no plan")
        if plan.effect == "create" and (not observed or observed[0].after is None):
            raise Refusal("nothing shows the new entity")
        _by_plan(trial, plan, event, observed)
    except Refusal:
        _from_outcome(trial, plan, event, observed)


def _from_outcome(trial: Trial, plan: WritePlan | None, event: Event, observed: Sequence[Write]) -> None:
    """The call tests no plan. It leaves what the recording shows of it, so it contradicts no other call."""
    is_shown = bool(observed) and all(
        w.key and (w.after is not None or w.effect == "delete") for w in observed
    )
    if not is_shown:
        trial.uncertainty.cast(event, trial.store)
    for write in observed:
        if write.key:
            old = held(trial.store, write.renamed_from or write.key)
            trial.effects.pop(old.key if old else write.key, None)
            take_outcome(trial.model, trial.store, write)
    call = Call(event, None, names=_names_in(event))
    if is_shown and plan and plan.rejections and not plan.reason:
        # A call that its plan only doubts is a suspect like its others, and no excuse for every difference.
        keys = frozenset(write.key for write in observed if write.key)
        call = Call(event, (plan.tool, plan.effect), plan.type, keys=keys, names=call.names)
    trial.evidence.calls.append(call)


def _names_in(event: Event) -> frozenset[str]:
    """None for a call such as `/recalculate`, which may be about anything."""
    return unsettling.names_given(event.request, ()) if event.call and event.call.values else frozenset()


def _by_plan(trial: Trial, plan: WritePlan, event: Event, observed: Sequence[Write]) -> None:
    request = replace(event.request, body=ABSENT) if plan.body == "none" else event.request
    draft = Draft(trial.model, trial.store, event.record.started_ns or trial.model.write_clock)
    found: list[Entity] = []
    if plan.effect in ("update", "delete"):
        names, found = effects.targets(plan, request, draft)
        if names and not found:
            raise Refusal("the copy holds no such entity")
    aimed_at: Sequence[Entity | None] = found or [None]
    for entity in aimed_at:  # So far there are only doubts, which raise.
        rejected(plan, situation_of(plan, request, entity, draft))
    effect = writes.perform(plan, request, found, draft, RecordedValues(trial, plan, observed).produce)
    if any(link.touches for link in trial.model.links):
        trial.comparison.guessed.add((draft.now or 0) // clocks.SECOND)
    if any(
        write.renamed_from and write.key[2] != effect.entity.id
        for write in observed
        if write.key and effect.entity
    ):
        raise Refusal("the plan gives it another name")
    written = _written(plan, effect, found, draft)
    for key, was in draft.renamed.items():
        trial.effects[key] = trial.effects.pop(was, [])
    names_given = unsettling.names_given(request, [*found, *filter(None, [effect.entity])])
    call = Call(
        event, (plan.tool, plan.effect), plan.type, effect.scope.body, frozenset(written), names_given
    )
    trial.evidence.calls.append(call)
    by_id = {write.key[2]: write for write in observed if write.key}
    for key, (before, after) in written.items():
        write = observed[0] if len(observed) == 1 else by_id.get(key[2])
        _note(trial, key, _own_effect(call, plan, effect, before, after, write), effect.written)
    for key, (old, new) in draft.changes.items():
        if old and not new and key not in written:
            gone = _own_effect(call, plan, effect, old.fields, None, None)
            trial.effects[key] = [dataclasses.replace(gone, is_aimed=False)]
    for key in {*draft.changes, *written}:
        trial.note_running(event, key, key[:2])
    draft.commit()
    trial.store.writes += 1


def _written(
    plan: WritePlan, effect: Effect, found: Sequence[Entity], draft: Draft
) -> dict[Key, tuple[JsonObject | None, JsonObject | None]]:
    """The fields of all that the call was aimed at, before it and after."""
    if plan.effect == "document":
        old, new = (pointers.get(side.value, plan.pointer) for side in draft.documents[effect.path])
        return {("", effect.path, ""): (old, new)}
    aimed = {
        e.key: draft.changes[e.key] for e in found or filter(None, [effect.entity]) if e.key in draft.changes
    }
    for key, was in draft.renamed.items():
        if was in aimed:
            aimed[key] = aimed.pop(was)[0], draft.get(key)
    return {
        key: (old.fields if old else None, new.fields if new else None) for key, (old, new) in aimed.items()
    }


def _own_effect(
    call: Call,
    plan: WritePlan,
    effect: Effect,
    before: JsonObject | None,
    after: JsonObject | None,
    write: Write | None,
) -> OwnEffect:
    old, new = before or {}, after or {}
    rules = [rule for rule in plan.rules if rule.field in effect.written and not rule.view]
    sent = effect.scope.body
    stored = {r.field for r in rules if r.field in sent or not sent.keys().isdisjoint(members_read(r.value))}
    copied = {
        rule.field
        for rule in rules
        if all(isinstance(part, _PLAIN_STORING) for part in rule.value.walk())
        and (rule.field in stored or not rule.when_sent)
    }
    return OwnEffect(
        call,
        appears_or_goes=before is None or after is None,
        before=old,
        stored=stored,
        copied=copied,
        changed={name for name in old | new if not exact.same(old.get(name, ABSENT), new.get(name, ABSENT))},
        answered=(write and write.answered) or {},
        observed=(write and write.after) or {},
        fitted_to=write.learned_from if write else None,
        pointer=plan.pointer,
    )


def _note(trial: Trial, key: Key, own: OwnEffect, written: Sequence[str]) -> None:
    earlier = [] if own.appears_or_goes else trial.effects.get(key, [])
    for effect in earlier:
        if effect.pointer == own.pointer:
            for fields in (effect.stored, effect.copied, effect.changed):
                fields.difference_update(written)
    trial.effects[key] = [*(e for e in earlier if e.appears_or_goes or e.changed or e.stored), own]
