"""A recorded write, applied to the gate's copy by the engine that would serve it."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.engine import effects, writes
from rea.engine.admission import Objected
from rea.engine.draft import Draft
from rea.engine.effects import Effect
from rea.errors import Refusal
from rea.learn.gate.comparison import agrees_on
from rea.learn.gate.ledger import Branch, Change
from rea.learn.gate.run import Run
from rea.learn.plans.observations import Write
from rea.learn.plans.tracking import held, take_outcome
from rea.learn.timeline import Event
from rea.model.plans import FieldRule, WritePlan
from rea.model.state import Entity
from rea.rules.expression import Expression, Scope, quoted
from rea.rules.inserts import LAST
from rea.rules.transforms import Increment
from rea.values import clocks, exact, pointers
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT


def replay_write(run: Run, event: Event, observed: Sequence[Write]) -> None:
    plan = run.model.plan[event.call.tool.name] if event.call and event.ok else None
    if plan and plan.creating and observed and observed[0].effect == "create":
        plan = plan.creating
    if (
        plan is None
        or plan.reason
        or any(write.renames for write in observed)
        or (plan.effect == "create" and observed[0].after is None)
    ):
        return _unmodelled(run, event, observed)
    try:
        _apply(run, plan, event, observed)
    except (Refusal, Objected):
        _unexplained(run, plan, event, observed)
    return None


def _unmodelled(run: Run, event: Event, observed: Sequence[Write]) -> None:
    if not run.model.cautious:
        return run.doubts.cast(event, run.store)
    if not observed or any(write.key is None for write in observed):
        run.doubts.cast(event, run.store)
    types = {write.key[0] for write in observed if write.key}
    for write in observed:
        take_outcome(run.model, run.store, write)
        if write.key:
            run.ledger.erase(write.key, None, membership=write.effect != "update")
    # Whatever made the write inexplicable may have reached its siblings and all that they are linked with.
    linked = (
        end
        for link in run.model.links
        if types & {link.holder, link.target}
        for end in (link.holder, link.target)
    )
    for type in {*types, *linked}:
        run.doubts.cast_on_type(type, event)
    return None


def _unexplained(run: Run, plan: WritePlan, event: Event, observed: Sequence[Write]) -> None:
    """A call that serving would refuse brings its entity to the recorded outcome, and tests nothing."""
    write = observed[0] if observed else None
    if (
        run.model.cautious
        or write is None
        or write.key is None
        or (write.after is None and plan.effect != "delete")
    ):
        return _unmodelled(run, event, observed)
    old = held(run.store, write.key)
    take_outcome(run.model, run.store, write)
    new = held(run.store, write.key)
    if entity := new or old:
        run.ledger.erase(entity.key, None, membership=not (new and old))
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
    elif not run.model.cautious and type(sent) is dict:
        plan, call = _as_recorded(plan, sent), replace(call, body=_accepted(plan, sent, observed))
    pins = _Pins(run, plan, event, observed, sent if type(sent) is dict and not run.model.cautious else {})
    effect = writes.perform(plan, call, found, draft, pins.produce)
    if len(observed) == 1 and effect.entity and plan.effect != "delete":
        pins.check_outcome(effect.entity.fields)
    if any(link.touches for link in run.model.links):
        run.comparison.guessed.add((draft.now or 0) // clocks.SECOND)
    run.ledger.note_call(branch, event)
    if draft.document:
        _note_document(run, plan, branch, event, effect, draft)
    _note_entities(run, plan, event, effect, draft, found, observed)
    draft.commit()
    run.store.writes += 1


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


class _Pins:
    """Gives generated and transformed fields the values that the application gave them."""

    def __init__(
        self, run: Run, plan: WritePlan, event: Event, observed: Sequence[Write], sent: JsonObject
    ) -> None:
        self._run, self._plan, self._event, self._sent = run, plan, event, sent
        self._observed = observed
        self._verdict = run.ledger.verdict((plan.tool, plan.effect))

    def _write(self, scope: Scope) -> Write | None:
        if len(self._observed) < 2:
            return self._observed[0] if self._observed else None
        id = exact.spell(scope.before.get(self._run.model.type[self._plan.type].id_field))
        return next((write for write in self._observed if write.key and write.key[2] == id), None)

    def produce(self, rule: FieldRule, expression: Expression, scope: Scope) -> Json:
        write = self._write(scope)
        after = (write.views_after.get(rule.view) if rule.view else write.after) if write else None
        recorded = (after or {}).get(rule.field, ABSENT)
        transformed = rule.field in self._sent and rule.field not in self._plan.members
        if recorded is not ABSENT and transformed:
            return recorded
        if not expression.is_generated():
            return expression.produce(scope)
        if recorded is ABSENT:
            self._run.comparison.guessed.add((scope.world.now() or 0) // clocks.SECOND)
            return expression.produce(scope)
        if not expression.fits(recorded, scope) and not (write and write.doubtful):
            self._fault(f"record {self._event.record.ordinal} gave {rule.field} a value of another form")
        return recorded

    def check_outcome(self, fields: JsonObject) -> None:
        """An outcome that the plan misses counts against it even when no later read repeats it."""
        write, volatile = self._observed[0], self._run.model.type[self._plan.type].volatile_fields
        ruled = [rule.field for rule in self._plan.rules if not rule.view and rule.field not in volatile]
        for name in ruled if write.after and not write.doubtful and not self._run.model.cautious else ():
            if write.after and not agrees_on([name], write.after, fields):
                self._verdict.mismatch = (
                    f"record {self._event.record.ordinal} gave {name} {quoted(write.after[name])}"
                )

    def _fault(self, detail: str) -> None:
        self._verdict.fault = self._verdict.fault or detail


def _note_entities(
    run: Run,
    plan: WritePlan,
    event: Event,
    effect: Effect,
    draft: Draft,
    found: list[Entity],
    observed: Sequence[Write],
) -> None:
    aimed = {entity.key for entity in found or filter(None, [effect.entity])}
    adding = {rule.field for rule in plan.rules if isinstance(rule.value, Increment)}
    learned_from = observed[0].learned_from if observed else None
    for key, (before, after) in draft.changes.items():
        old, new = (entity.fields if entity else {} for entity in (before, after))
        changed = {
            name
            for name in old.keys() | new.keys()
            if not exact.same(old.get(name, ABSENT), new.get(name, ABSENT))
        }
        written = changed | set(effect.written if key in aimed else ())
        membership = before is None or after is None
        if key in aimed or membership:
            run.ledger.erase(
                key, None if membership else [(name,) for name in written - adding], membership=membership
            )
        sent = (
            {rule.field for rule in plan.rules if rule.field in effect.scope.body} if key in aimed else set()
        )
        if run.model.cautious and key in aimed:
            sent = {
                r.field
                for r in plan.rules
                if r.field in written - adding and not r.value.is_generated() and not r.view
            }
        places = {(name,) for name in written} if after else set()
        change = Change(
            (plan.tool, plan.effect),
            event,
            key,
            places,
            {(name,) for name in changed},
            sent,
            membership,
            learned_from,
        )
        change.direct = key in aimed
        run.ledger.add(change, key, key[:2])
        run.note_running(event, key, key[:2])


def _note_document(
    run: Run, plan: WritePlan, branch: Branch, event: Event, effect: Effect, draft: Draft
) -> None:
    assert draft.document
    at, key = tuple(pointers.split(plan.pointer)), ("", effect.path, "")
    old, new = (pointers.get(document.value, plan.pointer) for document in draft.document)
    written = {*effect.written, *(old if plan.replaces else ())}
    changed = {name for name in written if not exact.same(old.get(name, ABSENT), new.get(name, ABSENT))}
    run.ledger.erase(key, [at] if plan.replaces else [(*at, name) for name in written])
    places, differing = ({(*at, name) for name in names} for names in (written, changed))
    run.ledger.add(Change(branch, event, key, places, differing, set(effect.scope.body)), key)
    run.note_running(event, key)
