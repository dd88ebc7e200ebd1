"""What a replayed write changed, entered in the ledger for later reads to check."""

from collections.abc import Sequence

from rea.engine.draft import Draft
from rea.engine.effects import Effect
from rea.learn.gate.policy import Branch
from rea.learn.gate.specification.ledger import Change, Place
from rea.learn.gate.specification.run import Run
from rea.learn.observations.observer import Write
from rea.learn.recordings.timeline import Event
from rea.model.plans import WritePlan
from rea.model.state import Entity
from rea.rules.transforms import Increment
from rea.values import exact, pointers
from rea.values.pointers import ABSENT


def note_entities(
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
        places: set[Place] = {(name,) for name in written} if after else set()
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
        run.ledger.add(change, key, key[:2])
        run.note_running(event, key, key[:2])
        if membership and key in aimed:
            # Nothing that came before a create or a delete is left of the entity.
            run.uncertainty.show(key, event)


def note_document(
    run: Run, plan: WritePlan, branch: Branch, event: Event, effect: Effect, draft: Draft
) -> None:
    at, key = tuple(pointers.split(plan.pointer)), ("", effect.path, "")
    old, new = (pointers.get(document.value, plan.pointer) for document in draft.documents[effect.path])
    written = {*effect.written, *(old if plan.replaces else ())}
    changed = {name for name in written if not exact.same(old.get(name, ABSENT), new.get(name, ABSENT))}
    run.ledger.erase(key, [at] if plan.replaces else [(*at, name) for name in written])
    places, differing = ({(*at, name) for name in names} for names in (written, changed))
    run.ledger.add(Change(branch, event, key, places, differing, set(effect.scope.body)), key)
    run.note_running(event, key)
