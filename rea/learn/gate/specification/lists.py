"""Checks of list reads."""

import dataclasses

from rea.engine.lists import Listing
from rea.engine.store import Store
from rea.learn.gate.differences import compare_list, listed_collections
from rea.learn.gate.policy import Subject
from rea.learn.gate.specification.items import shows
from rea.learn.gate.specification.ledger import Change
from rea.learn.gate.specification.run import Run
from rea.learn.recordings.timeline import Event
from rea.learn.resources.history import Sighting
from rea.learn.state.tracking import take_sighting
from rea.learn.writes.positions import insert_candidates
from rea.model.views import View
from rea.values.pointers import ABSENT


def check_list(run: Run, view: View, read: Event) -> None:
    collections = listed_collections(view, read, run.store)
    subjects: list[Subject] = [(view.type, name) for name in collections]
    if not subjects or not read.ok or read.json is ABSENT or run.overlaps_a_write(read, *subjects):
        return
    sightings = run.history.of_read.get(read.index, [])
    if read.request.asks_for_some_fields and any(
        not set(view.required) <= (s.fields or {}).keys() for s in sightings
    ):
        return
    if run.abandoned.intersection(subjects) or any(
        run.uncertainty.on_path(view.type, name) >= 0 for name in collections
    ):
        return
    for sighting in sightings if not read.request.asks_for_some_fields else ():
        if sighting.fields is not None and run.store.get(*sighting.key):
            run.relax_to(run.views[view.tool], sighting.fields)
    _check(run, run.views[view.tool], read, subjects, sightings)


def _check(run: Run, view: View, read: Event, subjects: list[Subject], sightings: list[Sighting]) -> None:
    pending = run.ledger.pending(*subjects)
    store, doubted = _with_unknown_entities_as_shown(run, view, subjects, sightings)
    # An unmodelled write that followed may explain whatever the list shows of these.
    overtaken = {change for change in pending if change.event.index < doubted}
    latest = {change.branch: change for change in pending}
    pending = [change for change in pending if latest[change.branch] not in overtaken]
    listing, found = compare_list(run, view, read, store)
    if listing is None and not found:
        return
    if found and (revised := _revise_insert(run, view, read, store, pending)):
        listing, found = revised, []
    if found or listing is None:
        if pending or not overtaken:
            run.fail(read, subjects, pending, found)
        run.ledger.settle(read, subjects)
        run.abandoned.update(subjects)
        return
    listed = {entity.key for entity in listing.entities}
    showing = [
        change
        for change in pending
        if (change.key in listed or (listing.is_whole and _explains_absence(change, store)))
        and shows(run, view, read, change)
    ]
    run.ledger.confirm(showing, read)
    if len(listed) > 1:
        run.relied_on |= {change.branch for change in pending if change.membership and change.key in listed}
    run.ledger.settle(read, subjects, leaving=set(pending) - set(showing))
    if overtaken:
        run.abandoned.update(subjects)


def _explains_absence(change: Change, store: Store) -> bool:
    """A delete does; so does an update, when the list leaves its entity out by default."""
    return (store.get(*change.key) is None) == change.membership


def _with_unknown_entities_as_shown(
    run: Run, view: View, subjects: list[Subject], sightings: list[Sighting]
) -> tuple[Store, int]:
    """A store that cannot differ where nothing is known, and when doubt last fell on the list."""
    if run.uncertainty.latest < 0:
        return run.store, -1
    held = [entity for subject in subjects for entity in run.store.members(view.type, subject[1])]
    doubted = max((run.uncertainty.on_entity(entity.key) for entity in held), default=-1)
    unknown = {entity.key: entity for entity in held if run.uncertainty.is_unknown(entity.key)}
    wide = any(run.uncertainty.on_members(view.type, subject[1]) >= 0 for subject in subjects)
    strangers = [s for s in sightings if wide and not run.store.get(*s.key) and not run.ledger.pending(s.key)]
    if not unknown and not strangers:
        return run.store, doubted
    store = run.store.fork()
    for sighting in sightings:
        if unknown.pop(sighting.key, None) or sighting in strangers:
            take_sighting(store, _less_what_was_sent(run, sighting))
    for entity in unknown.values() if view.membership == "all" else ():
        store.remove(entity)
    return store, doubted


def _less_what_was_sent(run: Run, sighting: Sighting) -> Sighting:
    """What a write sent since the entity became unknown is known, and so is still compared."""
    doubted = run.uncertainty.on_entity(sighting.key)
    later = (
        c for c in run.ledger.pending(sighting.key[:2]) if c.key == sighting.key and c.event.index > doubted
    )
    sent = {name for change in later for name in change.sent if (name,) in change.places}
    fields = {name: value for name, value in (sighting.fields or {}).items() if name not in sent}
    return dataclasses.replace(sighting, fields=fields)


def _revise_insert(run: Run, view: View, read: Event, store: Store, pending: list[Change]) -> Listing | None:
    """If the list differs only in where one create placed its entities, take the rule that fits."""
    created = [change for change in pending if change.branch[1] == "create" and change.membership]
    branches = {change.branch for change in created}
    if len(branches) != 1 or branches & run.relied_on:
        return None
    plan = run.model.plan[created[0].branch[0]]
    for rule in insert_candidates(run.model, plan):
        trial = store.fork()
        for attempt in (trial, run.store):
            entities = [entity for change in created if (entity := attempt.get(*change.key))]
            for entity in entities:
                attempt.remove(entity)
            for entity in entities:
                attempt.put(entity, rule)
            if attempt is trial:
                listing, found = compare_list(run, view, read, trial)
                if found or listing is None:
                    break
        else:
            run.inserts[created[0].branch] = rule
            return listing
    return None
