"""Checks of list reads."""

import dataclasses

from msgspec.structs import replace

from rea.engine import lists, rendering
from rea.engine.lists import Listing
from rea.engine.store import Store
from rea.learn.gate.comparison import agrees_on
from rea.learn.gate.items import shows
from rea.learn.gate.ledger import Change, Subject
from rea.learn.gate.list_differences import compare_list, differences_in_known_rows
from rea.learn.gate.run import Run
from rea.learn.recordings.timeline import Event
from rea.learn.resources.history import Sighting
from rea.learn.state.tracking import take_sighting
from rea.learn.writes.positions import insert_candidates
from rea.model.views import View
from rea.values import words
from rea.values.pointers import ABSENT


def check_list(run: Run, view: View, read: Event) -> None:
    collections = _collections(run, view, read)
    subjects: list[Subject] = [(view.type, name) for name in collections]
    if not subjects or not read.ok or read.json is ABSENT or run.overlaps_a_write(read, *subjects):
        return
    sightings = run.history.of_read.get(read.index, [])
    if read.request.asks_for_some_fields and any(
        not set(view.required) <= (s.fields or {}).keys() for s in sightings
    ):
        return
    if run.model.cautious and any(
        run.uncertainty.membership_is_unknown(view.type, name) for name in collections
    ):
        _check_sent_members(run, view, read, subjects, sightings)
        return _take_list(run, view, read, collections, sightings)
    if run.abandoned.intersection(subjects) or any(
        _was_written_blindly(run, view, name) for name in collections
    ):
        return None
    for sighting in sightings if not read.request.asks_for_some_fields else ():
        if sighting.fields is not None and run.store.get(*sighting.key) and not run.model.cautious:
            run.relax(run.views[view.tool], sighting.fields)
    _check(run, run.views[view.tool], read, subjects, sightings)
    return None


def _collections(run: Run, view: View, read: Event) -> list[str]:
    if view.query:
        return lists.rows_of(view, read.request, run.store)[0]
    line = lists.choose_line(view, read.request)
    return [line.target] if line else []


def _was_written_blindly(run: Run, view: View, collection: str) -> bool:
    return not run.model.cautious and run.uncertainty.on_path(view.type, collection) >= 0


def _check(run: Run, view: View, read: Event, subjects: list[Subject], sightings: list[Sighting]) -> None:
    pending = run.ledger.pending(*subjects)
    store, doubted = _with_unknown_entities_as_shown(run, view, subjects, sightings)
    # An unmodelled write that followed may explain whatever the list shows of these.
    overtaken = {change for change in pending if change.event.index < doubted}
    latest = {change.branch: change for change in pending}
    pending = [change for change in pending if latest[change.branch] not in overtaken]
    listing, found = compare_list(run, view, read, store)
    if listing is None and not found and view.unfinished:
        found = differences_in_known_rows(run, view, sightings, store)
    if listing is None and not found:
        return
    if found and (revised := _revise_insert(run, view, read, store, pending)):
        listing, found = revised, []
    if found or listing is None:
        if pending or not overtaken:
            run.fail(read, subjects, pending, found)
        run.ledger.settle(read, subjects)
        if run.model.cautious:
            _take_list(run, view, read, [subject[1] for subject in subjects], sightings)
        else:
            run.abandoned.update(subjects)
        return
    listed = {entity.key for entity in listing.entities}
    unfiltered = listing.is_whole or _lists_all_by_default(run, view, read, len(listed))
    newest = max((change.event.index for change in pending), default=-1) if run.model.cautious else -1
    showing = [
        change
        for change in pending
        if (
            change.key in listed
            or (unfiltered and _explains_absence(change, store))
            or (change.event.index == newest and _left_this_list(run, view, read, change, store))
        )
        and shows(run, view, read, change)
    ]
    run.ledger.confirm((change for change in showing if change.direct), read)
    if len(listed) > 1:
        run.relied_on |= {change.branch for change in pending if change.membership and change.key in listed}
    run.ledger.settle(read, subjects, leaving=set(pending) - set(showing))
    if overtaken and not run.model.cautious:
        run.abandoned.update(subjects)


def _lists_all_by_default(run: Run, view: View, read: Event, listed: int) -> bool:
    return view.query is not None and view.query.keeps_every_row(
        lists.list_call(run.model, view, read.request), listed
    )


def _left_this_list(run: Run, view: View, read: Event, change: Change, store: Store) -> bool:
    """Whether the same call, for one parent's entities, listed the entity just before it was deleted."""
    following = run.timeline.next_change(change.event)
    if store.get(*change.key) or not view.query or (following and following.index < read.index):
        return False
    parents = [link.field for link in run.model.links if link.holder == view.type]
    parents += [view.partition.argument] if view.partition else []
    filters = (name for name, value in read.request.query if view.query.selection.narrows(name, value))
    # An entity that was only archived would leave a list of one state in the same way.
    if read.line.body or not all(any(words.akin(name, parent) for parent in parents) for name in filters):
        return False
    earlier = (seen.read for seen in reversed(run.history.of(change.key)) if seen.read.line == read.line)
    last = next((one for one in earlier if one.index < change.event.index), None)
    return last is not None and run.timeline.next_change(last) is change.event


def _explains_absence(change: Change, store: Store) -> bool:
    """A delete does; so does an update, when the list leaves its entity out by default."""
    return (store.get(*change.key) is None) == change.membership


def _check_sent_members(
    run: Run, view: View, read: Event, subjects: list[Subject], sightings: list[Sighting]
) -> None:
    """While the list is in doubt it still shows whether later writes did as they were asked."""
    shown = {sighting.key: sighting.fields or {} for sighting in sightings}
    # Unless just the rest are there, the unmodelled write may have had a hand in what is gone.
    kept = {entity.key for subject in subjects for entity in run.store.members(view.type, subject[1])}
    has_the_rest = bool(shown) and kept == shown.keys()
    for change in run.ledger.pending(*subjects):
        entity = run.store.get(*change.key)
        is_later = change.event.index > run.uncertainty.on_entity(change.key)
        if entity and change.key in shown and change.direct and is_later and shows(run, view, read, change):
            held = rendering.show(entity, view.tool, view.fields, view.clock_formats)
            sent = [
                name for name in change.sent if (name,) in change.places & change.changed and name in held
            ]
            if sent and agrees_on(sent, shown[change.key], held):
                run.ledger.confirm([change], read)
        is_gone = change.branch[1] == "delete" and change.direct and not entity and change.key not in shown
        if is_gone and is_later and has_the_rest and _lists_all_by_default(run, view, read, len(shown)):
            run.ledger.confirm([change], read)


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
            take_sighting(store, sighting if run.model.cautious else _less_what_was_sent(run, sighting))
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
    created = [
        change for change in pending if change.branch[1] == "create" and change.direct and change.membership
    ]
    branches = {change.branch for change in created}
    if len(branches) != 1 or branches & run.relied_on or view.query:
        return None
    plan = run.model.plan[created[0].branch[0]]
    for rule in insert_candidates(run.model, plan.creating or plan):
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


def _take_list(run: Run, view: View, read: Event, collections: list[str], sightings: list[Sighting]) -> None:
    """The copy takes what the list shows, and loses what it would have shown and does not."""
    for sighting in sightings:
        take_sighting(run.store, sighting)
        run.uncertainty.show(sighting.key, read)
        run.ledger.settle(read, [sighting.key])
    listing, _ = compare_list(run, replace(view, required=()), read, run.store)
    shown = {sighting.key for sighting in sightings}
    if listing and (not read.has_arguments or _lists_all_by_default(run, view, read, len(shown))):
        for entity in listing.entities:
            if entity.key not in shown:
                run.store.remove(entity)
        for name in collections:
            run.uncertainty.show_collection(view.type, name, read)
    run.ledger.settle(read, [(view.type, name) for name in collections])
