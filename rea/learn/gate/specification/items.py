"""Checks of item reads."""

from msgspec.structs import replace

from rea.engine import addressing, items
from rea.errors import Refusal
from rea.learn.gate.comparison import agrees_on
from rea.learn.gate.differences import item_differences
from rea.learn.gate.specification.ledger import Change
from rea.learn.gate.specification.run import Run
from rea.learn.recordings.timeline import Event
from rea.learn.state.tracking import take_sighting
from rea.model.plans import Difference
from rea.model.state import Entity, Key
from rea.model.views import View
from rea.rules.expression import quoted
from rea.values import pointers
from rea.values.exact import JsonObject
from rea.values.pointers import ABSENT


def check_item(run: Run, view: View, read: Event) -> None:
    if not read.shows_absence and (not read.ok or read.json is ABSENT):
        return
    call = read.request
    sighting = next(iter(run.history.of_read.get(read.index, ())), None)
    shown = sighting.fields if sighting else None
    try:
        name, entity = items.named(view, call, run.store)
    except Refusal:
        return
    key = entity.key if entity else _deleted(run, view, read, name) or (sighting.key if sighting else None)
    partial = (
        call.asks_for_some_fields
        and not read.shows_absence
        and not set(view.required) <= (shown or {}).keys()
    )
    if key is None or partial or run.overlaps_a_write(read, key):
        return
    if run.uncertainty.on_path(*key[:2]) >= 0:
        return
    pending = run.ledger.pending(key)
    if entity and shown is not None and not call.asks_for_some_fields:
        run.relax_to(view, shown)
        view = run.views[view.tool]
    if run.uncertainty.is_unknown(key):
        _check_sent_members(run, view, read, key, entity, shown, pending)
    elif entity is None and shown is not None and not pending:
        # The recording had not shown it before, so it says nothing of any write.
        return
    elif found := item_differences(run, view, read, entity):
        run.fail(read, [key], pending, found)
        run.ledger.settle(read, [key])
    else:
        showing = [change for change in pending if shows(run, view, read, change)]
        run.ledger.confirm(showing, read)
        run.ledger.settle(read, [key], leaving=set(pending) - set(showing))
        sighting = None
    if sighting:
        take_sighting(run.store, sighting)
        _drop_unshown(run, view, key, shown)


def _deleted(run: Run, view: View, read: Event, name: str) -> Key | None:
    """The entity that the read would have named, however it is spelled, but for a delete not yet checked."""
    held = addressing.collections(view.type, read.request, run.store)
    keys = ((view.type, collection, id) for collection in held for id in (name, read.request.spelled[-1]))
    return next((key for key in keys if run.ledger.pending(key)), None)


def shows(run: Run, view: View, read: Event, change: Change) -> bool:
    """Whether a read that passed, and showed the change's entity, showed something of the change."""
    if change.learned_from is read:
        return False
    volatile = run.model.type[view.type].volatile_fields
    visible = {place[0] for place in change.changed & change.places}
    return change.membership or any(name in view.fields and name not in volatile for name in visible)


def _check_sent_members(
    run: Run,
    view: View,
    read: Event,
    key: Key,
    entity: Entity | None,
    shown: JsonObject | None,
    pending: list[Change],
) -> None:
    """An unmodelled write may explain anything about the entity but what the modelled ones sent."""
    volatile = run.model.type[view.type].volatile_fields
    for change in pending if entity and shown is not None else ():
        assert entity and shown is not None
        sent = {name for name in change.sent if (name,) in change.places and name in shown} - set(volatile)
        if change.learned_from is read:
            continue
        if wrong := [name for name in sorted(sent) if not agrees_on([name], shown, entity.fields)]:
            at = view.pointer + pointers.join(wrong[:1])
            difference = Difference(at, quoted(shown[wrong[0]], 200), quoted(entity.fields[wrong[0]], 200))
            run.ledger.contradict([change], read, [difference])
        elif change.membership or any((name,) in change.changed for name in sent):
            run.ledger.confirm([change], read)
    if entity is None and read.shows_absence:
        run.ledger.confirm((change for change in pending if change.membership), read)
    run.uncertainty.show(key, read)
    run.ledger.settle(read, [key])


def _drop_unshown(run: Run, view: View, key: Key, shown: JsonObject | None) -> None:
    entity = run.store.get(*key)
    if (
        entity
        and shown is not None
        and any(name in entity.fields and name not in shown for name in view.fields)
    ):
        kept = {
            name: value for name, value in entity.fields.items() if name in shown or name not in view.fields
        }
        run.store.put(replace(entity, fields=kept))
