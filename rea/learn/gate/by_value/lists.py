"""Checks of lists: first each row's fields, then which rows there are, their order and the envelope."""

from collections.abc import Sequence

from rea.engine import lists, values
from rea.engine.lists import Listing
from rea.errors import Refusal
from rea.learn.gate.by_value import blame
from rea.learn.gate.by_value.entities import check_sighting, confirm
from rea.learn.gate.by_value.evidence import Call, OwnEffect
from rea.learn.gate.by_value.trial import Trial
from rea.learn.gate.comparison import skipping
from rea.learn.gate.differences import compare_list, listed_collections
from rea.learn.recordings.timeline import Event
from rea.learn.resources.history import path_of
from rea.learn.state.tracking import held
from rea.model.plans import Difference
from rea.model.state import RETIRED, Key
from rea.model.views import View
from rea.values import pointers, words
from rea.values.pointers import ABSENT


def check_list(trial: Trial, view: View, read: Event) -> None:
    subjects = [(view.type, name) for name in listed_collections(view, read, trial.store)]
    if not subjects or not read.ok or read.json is ABSENT or trial.overlaps_a_write(read, *subjects):
        return
    sightings = trial.history.of_read.get(read.index, [])
    strangers = [s.key for s in sightings if not held(trial.store, s.key) and s.key not in trial.effects]
    is_whole = not (read.request.asks_for_some_fields or _is_projected(view, read))
    for sighting in sightings:
        check_sighting(trial, view, sighting, is_whole=is_whole and not sighting.source.restyled_by(read))
    shown = [entity.key for sighting in sightings if (entity := held(trial.store, sighting.key))]
    if strangers and (parent := _new_parent(trial, strangers[0])):
        made = trial.effects[parent][0].call
        blame.for_answer(trial, view, read, [""], trial.calls_since(made.event.index - 1), parent)
    listing, found = compare_list(trial, view, read, trial.store)
    if listing:
        since = max(trial.last_check(subject, tool=view.tool) for subject in subjects)
        calls = trial.calls_since(since)
        if _has_rows(trial, view):
            _confirm_absences(trial, view, read, listing, set(shown), calls)
        if (
            strangers
            and since >= 0
            and _lists_all(trial, view, read, listing)
            and subjects[0] in trial.listed_whole
        ):
            blame.for_answer(trial, view, read, [""], calls, strangers[0])
        _check_rows_and_envelope(trial, view, read, listing, shown, found, calls)
        if _lists_all(trial, view, read, listing):
            trial.listed_whole.update(subjects)
    trial.note_checked(read, [*shown, *(subjects if listing else ())])


def _new_parent(trial: Trial, child: Key) -> Key | None:
    """The entity above the child's path, if a recorded call created it."""
    above = path_of(child)[:-1]
    links = (link for link in trial.model.links_of[child[0]] if link.holder == child[0] and not link.field)
    parents = (
        entity.key for link in links for id in above for entity in trial.store.with_id(link.target, id)
    )
    own = (key for key in parents if above[: len(path_of(key))] == path_of(key))
    return next(
        (key for key in own if any(one.appears_or_goes for one in trial.effects.get(key, ())[:1])), None
    )


def note_starting_list(trial: Trial, view: View, read: Event) -> None:
    """Whatever the list gets wrong from the start is no write's doing."""
    listing, found = compare_list(trial, view, read, trial.store) if read.ok else (None, [])
    if listing and not trial.calls_since(-1):
        shown = [sighting.key for sighting in trial.history.of_read.get(read.index, ())]
        _check_rows_and_envelope(trial, view, read, listing, shown, found, calls=())
        subjects = [(view.type, name) for name in listing.collections]
        trial.note_checked(read, subjects)
        if _lists_all(trial, view, read, listing):
            trial.listed_whole.update(subjects)


def _is_projected(view: View, read: Event) -> bool:
    projection = view.query.projection if view.query else None
    return projection is not None and (projection.name in dict(read.request.query) or bool(read.line.body))


def _lists_all(trial: Trial, view: View, read: Event, listing: Listing) -> bool:
    """Whether the call had no filter of its own, and did not fill its page."""
    if listing.is_whole and not read.has_arguments:
        return True
    call = lists.list_call(trial.model, view, read.request) if view.query else None
    return bool(view.query and call and view.query.keeps_every_row(call, len(listing.entities)))


def _check_rows_and_envelope(
    trial: Trial,
    view: View,
    read: Event,
    listing: Listing,
    shown: list[Key],
    found: Sequence[Difference],
    calls: Sequence[Call],
) -> None:
    """The copy cannot take such a difference, so it counts only when it is a new one."""
    served, subject = [entity.key for entity in listing.entities], (view.tool, *listing.collections)
    if not _has_rows(trial, view):
        shown = served  # It only counts them.
    extra = set(served) - set(shown)
    if extra and any(call.branch is None for call in calls) and _lists_all(trial, view, read, listing):
        for entity in listing.entities:
            if entity.key in extra:
                trial.store.remove(entity)  # The call that is not modelled may have deleted it.
        return
    known = trial.misplaced.setdefault(subject, set())
    misplaced = set(served) ^ set(shown)
    if not misplaced and not view.any_order:
        misplaced = {ours for ours, theirs in zip(served, shown, strict=False) if ours != theirs}
    if misplaced:
        if not known and calls:
            own = [call for call in calls if call.keys & misplaced or call.branch is None]
            blame.for_answer(trial, view, read, [""], own or calls)
        elif any(call.keys & misplaced - known for call in calls):
            blame.for_answer(
                trial, view, read, [""], [c for c in calls if c.keys & misplaced or not c.branch]
            )
        known |= misplaced
        return
    rows = "" if type(read.json) is list else view.pointer
    around = {d.pointer: _gap(read, listing, d) for d in found if not d.pointer.startswith(f"{rows}/")}
    line = (*subject, repr(read.line))
    earlier = trial.astray.get(line)
    trial.astray[line] = around
    if calls:
        news = [at for at, gap in around.items() if type(earlier) is not dict or earlier.get(at) != gap]
        blame.for_answer(trial, view, read, news, calls)


def _has_rows(trial: Trial, view: View) -> bool:
    return any(trial.history.of_read.get(read.index) for read in trial.timeline.of_tool[view.tool])


def _gap(read: Event, listing: Listing, difference: Difference) -> object:
    theirs, ours = (pointers.get(body, difference.pointer) for body in (read.json, listing.answer.body))
    return theirs - ours if type(theirs) is type(ours) is int else difference.recorded


def _confirm_absences(
    trial: Trial, view: View, read: Event, listing: Listing, shown: set[Key], calls: Sequence[Call]
) -> None:
    """A list that would have held an entity confirms the call that deleted it, or took it off the list."""
    served, lists_all = {entity.key for entity in listing.entities}, _lists_all(trial, view, read, listing)
    if any(call.branch is None for call in calls) and not (shown and shown == served):
        return  # Unless just the rest are there, the unmodelled call may have had a hand in it.
    for key in {key for call in calls for key in call.keys} - served - shown:
        effects = trial.effects.get(key)
        if not effects or key[0] != view.type or key[1] not in listing.collections:
            continue
        last, is_gone = effects[-1], trial.store.get(*key) is None
        may_hide = not last.appears_or_goes and bool(last.changed & {*view.fields, RETIRED})
        is_told = (lists_all and (is_gone or may_hide)) or (
            is_gone and _left_this_list(trial, view, read, key, last)
        )
        if is_told and last.fitted_to is not read and blame.is_undisturbed(trial, key, last):
            confirm([last], read)


def _left_this_list(trial: Trial, view: View, read: Event, key: Key, effect: OwnEffect) -> bool:
    """Whether the same call, for one parent's entities, listed it, and only the delete touched it since."""
    write = effect.call.event
    following = trial.timeline.next_change(write)
    if not view.query or (following and following.index < read.index):
        return False
    parents = [link.field for link in trial.model.links if link.holder == view.type]
    parents += [view.partition.argument] if view.partition else []
    filters = (name for name, value in read.request.query if view.query.selection.narrows(name, value))
    # An entity that was only archived would leave a list of one state in the same way.
    if read.line.body or not all(any(words.akin(name, parent) for parent in parents) for name in filters):
        return False
    earlier = (seen.read for seen in reversed(trial.history.of(key)) if seen.read.line == read.line)
    last = next((one for one in earlier if one.index < write.index), None)
    if last is None:
        return False
    between = (call for call in trial.calls_since(last.index) if call.event.index < write.index)
    return not any(call.branch is None or key in call.keys for call in between)


def check_values(trial: Trial, view: View, read: Event) -> None:
    """A list of values confirms no write by itself."""
    if not read.ok or read.json is ABSENT or read.line.query not in view.queries:
        return
    try:
        served = values.render(view, read.request, trial.store)
    except Refusal:
        return
    subject = (view.type, view.tool)
    found = trial.comparison.differences(
        read.json, served, skipping("", (), listed=False, places=view.minted)
    )
    if found and found != trial.astray.get(subject):
        places = {"" if d.pointer.startswith(view.pointer) else d.pointer for d in found}
        blame.for_answer(trial, view, read, sorted(places), trial.calls_since(trial.last_check(subject)))
    trial.astray[subject] = found
    trial.note_checked(read, [subject])
