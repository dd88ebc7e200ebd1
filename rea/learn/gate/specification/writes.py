"""A recorded write, applied to the gate's copy by the engine that would serve it."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.engine import effects, writes
from rea.engine.draft import Draft
from rea.errors import Refusal
from rea.learn.gate.specification.generated_values import GeneratedValues
from rea.learn.gate.specification.run import Run
from rea.learn.gate.specification.traces import note_document, note_entities
from rea.learn.observations.observer import Write
from rea.learn.recordings.timeline import Event
from rea.learn.state.tracking import held, take_outcome
from rea.learn.writes.changes import is_unchanged
from rea.model.plans import WritePlan
from rea.model.state import Entity
from rea.rules.generated import Token, Uuid
from rea.rules.inserts import LAST
from rea.values import exact
from rea.values.exact import JsonObject
from rea.values.pointers import ABSENT


def replay_write(run: Run, event: Event, observed: Sequence[Write]) -> None:
    plan = run.model.plan[event.call.tool.name] if event.call and event.ok else None
    if (
        plan is None
        or plan.reason
        or (
            plan.effect == "create" and observed[0].after is None and not _is_foreseen(run, plan, observed[0])
        )
    ):
        return run.uncertainty.cast(event, run.store)
    try:
        _apply(run, plan, event, observed)
    except Refusal:
        _unexplained(run, plan, event, observed)
    return None


def _is_foreseen(run: Run, plan: WritePlan, write: Write) -> bool:
    """Whether a create that nothing shows can be replayed: its id is known, and nothing else is random."""
    id_field = run.model.type[plan.type].id_field
    random = (rule.field for rule in plan.rules if isinstance(rule.value, Uuid | Token))
    return write.id_at is not None and set(random) <= {id_field}


def _unexplained(run: Run, plan: WritePlan, event: Event, observed: Sequence[Write]) -> None:
    """A call that serving would refuse brings its entity to the recorded outcome, and tests nothing."""
    write = observed[0] if observed else None
    if write is None or write.key is None or (write.after is None and plan.effect != "delete"):
        return run.uncertainty.cast(event, run.store)
    old = held(run.store, write.key)
    take_outcome(run.model, run.store, write)
    new = held(run.store, write.key)
    if entity := new or old:
        run.ledger.erase(entity.key, None, membership=not (new and old))
        run.ledger.note_outcome(event, entity.key, entity.key[:2])
        run.note_running(event, entity.key, entity.key[:2])
    if new and not old:
        run.store.remove(new)
        run.store.put(new, run.inserts.get((plan.tool, plan.effect)) or plan.insert or LAST)
        if plan.effect != "create":
            run.abandoned.add(new.key[:2])
    return None


def _apply(run: Run, plan: WritePlan, event: Event, observed: Sequence[Write]) -> None:
    branch, call = (plan.tool, plan.effect), event.request
    draft = Draft(run.model, run.store, event.record.started_ns or run.model.write_clock)
    found: list[Entity] = []
    if plan.effect in ("update", "delete"):
        names, found = effects.targets(plan, call, draft)
        if names and not found:
            raise Refusal("the copy holds no such entity")
    sent = call.body
    plan = replace(plan, insert=run.inserts.get(branch, plan.insert))
    if plan.body == "none":
        call = replace(call, body=ABSENT)
    elif type(sent) is dict:
        plan, call = _as_recorded(plan, sent), replace(call, body=_accepted(plan, sent, observed))
    generated = GeneratedValues(run, plan, event, observed, sent if type(sent) is dict else {})
    effect = writes.perform(plan, call, found, draft, generated.produce)
    if len(observed) == 1 and effect.entity and plan.effect != "delete":
        if plan.effect == "update" and call.body != sent and not _gives(run, effect.entity, observed[0]):
            raise Refusal("a member that the plan does not accept had an effect")
        generated.check_outcome(effect.entity.fields)
    run.ledger.note_call(branch, event)
    if draft.documents:
        note_document(run, plan, branch, event, effect, draft)
    note_entities(run, plan, event, effect, draft, found, observed)
    draft.commit()
    run.store.writes += 1


def _gives(run: Run, entity: Entity, write: Write) -> bool:
    """Whether the plan brought the entity to the recorded outcome, as far as both are known."""
    if write.doubtful or write.after is None:
        return True
    known = write.after.keys() & entity.fields.keys() - set(run.model.type[entity.type].volatile_fields)
    return all(is_unchanged(entity, name, write.after[name]) for name in known)


def _as_recorded(plan: WritePlan, sent: JsonObject) -> WritePlan:
    return replace(plan, needs_a_member=False) if sent else plan


def _accepted(plan: WritePlan, sent: JsonObject, observed: Sequence[Write]) -> JsonObject:
    """Less the members that the application transformed or did not show, as it did in the exemplar."""
    after = (observed[0].after if observed else None) or {}
    shown = {rule.field for rule in plan.rules}
    return {
        name: value
        for name, value in sent.items()
        if name in plan.members
        or not observed
        or (name in after and (name not in shown or exact.same(after[name], value)))
    }
