"""What a read shows of one entity or document, held against the copy and then taken into it."""

from collections.abc import Iterable

from msgspec.structs import replace

from rea.engine import items, lists
from rea.engine.draft import Draft
from rea.errors import Refusal
from rea.learn.gate.by_value import blame
from rea.learn.gate.by_value.evidence import OwnEffect
from rea.learn.gate.by_value.trial import Trial
from rea.learn.gate.comparison import skipping
from rea.learn.gate.differences import item_differences, stated
from rea.learn.recordings.timeline import Event
from rea.learn.resources.history import Sighting
from rea.learn.state.tracking import held, take_sighting
from rea.model.plans import Difference
from rea.model.state import Entity, Key
from rea.model.views import View
from rea.values import basis, pointers
from rea.values.exact import JsonObject
from rea.values.pointers import ABSENT


def check_item(trial: Trial, view: View, read: Event) -> None:
    if not read.shows_absence and not (read.ok and read.json is not ABSENT):
        return
    sighting = next(iter(trial.history.of_read.get(read.index, ())), None)
    try:
        _, entity = items.named(view, read.request, trial.store)
    except Refusal:
        return
    key = entity.key if entity else sighting.key if sighting else None
    is_served = read.shows_absence or items.has_recorded_query(view, read.request)
    if key is None or not is_served or trial.overlaps_a_write(read, key):
        return
    if read.shows_absence:
        _check_absence(trial, view, read, key, entity)
    elif sighting and sighting.fields is not None:
        check_sighting(trial, view, sighting, is_whole=not read.request.asks_for_some_fields)
        _check_frame(trial, trial.views[view.tool], read, key)
    trial.note_checked(read, [key])
    if view.read_sets and (entity := trial.store.get(*key)):
        items.mark_read(Draft(trial.model, trial.store, read.record.started_ns), view, entity)


def _check_absence(trial: Trial, view: View, read: Event, key: Key, entity: Entity | None) -> None:
    if entity is None:
        confirm(
            (e for e in trial.effects.get(key, ()) if e.call.branch and e.call.branch[1] == "delete"), read
        )
    else:
        blame.for_existence(
            trial, view, read, key, Difference("", f"status {read.record.status}", "the entity")
        )
        trial.store.remove(entity)
    trial.effects.pop(key, None)


def _check_frame(trial: Trial, view: View, read: Event, key: Key) -> None:
    """The members around the entity."""
    entity = trial.store.get(*key)
    if entity and view.pointer and not read.request.asks_for_some_fields:
        found = item_differences(trial, view, read, entity)
        around = [one for one in found if one.pointer and not one.pointer.startswith(f"{view.pointer}/")]
        calls = trial.calls_since(trial.last_check(key, tool=view.tool))
        if trial.astray.get(key) != around and (trial.has_shown(view.tool, key) or key in trial.effects):
            blame.for_answer(trial, view, read, [one.pointer for one in around], calls, key)
        trial.astray[key] = around


def check_sighting(trial: Trial, view: View, sighting: Sighting, *, is_whole: bool) -> None:
    """`is_whole`: the read shows all the view's fields that the entity has."""
    shown, read, entity = sighting.fields or {}, sighting.read, held(trial.store, sighting.key)
    if entity is None:
        if sighting.key in trial.effects:
            difference = Difference("", f"the entity {sighting.key[2]}", "no such entity")
            blame.for_existence(trial, view, read, sighting.key, difference)
            del trial.effects[sighting.key]
    else:
        if is_whole and view.shape == "item":
            trial.relax(view.type, set(view.required) - shown.keys())
            view = trial.views[view.tool]
        found, compared = _differences(trial, view, entity, shown, is_whole=is_whole)
        for difference in found:
            blame.for_value(trial, view, read, entity.key, difference, shown)
        agreeing = compared - {pointers.split(difference.pointer)[0] for difference in found}
        confirm((e for e in trial.effects.get(entity.key, ()) if _is_shown(e, read, agreeing)), read)
    _take(trial, view, sighting, is_whole=is_whole)


def _differences(
    trial: Trial, view: View, entity: Entity, shown: JsonObject, *, is_whole: bool
) -> tuple[list[Difference], set[str]]:
    """How the fields differ, and the names of those that say something of a write."""
    try:
        served, marks = basis.separated(items.shown_by(trial.model, view, entity, trial.store)[0])
    except Refusal:
        return [], set()
    if served == shown and entity.key not in trial.effects:
        return [], set()
    shown = stated(shown, marks.unknown)
    names = {name for name in view.fields if name in shown or name in served}
    names -= set(trial.model.type[view.type].volatile_fields)
    effects = trial.effects.get(entity.key, ())
    if not is_whole:
        names &= shown.keys() & served.keys()
    if not trial.has_shown(view.tool, entity.key) and not any(e.appears_or_goes for e in effects):
        # The view has a first sight of the entity, so only what a write changed can be held against it.
        names &= {name for effect in effects for name in effect.changed} | _shown_alike(trial, view, entity)
    theirs, ours = (
        {name: side[name] for name in view.fields if name in names and name in side}
        for side in (shown, served)
    )
    return trial.comparison.differences(theirs, ours, lambda _: False), names


def _shown_alike(trial: Trial, view: View, entity: Entity) -> set[str]:
    """The entity's plain fields that the view shows just as they are held."""
    own_forms = trial.own_forms.get(view.type, ())
    plain = (name for name, value in entity.fields.items() if type(value) not in (dict, list))
    return {name for name in plain if name not in own_forms and name not in view.fills}


def _is_shown(effect: OwnEffect, read: Event, agreeing: set[str]) -> bool:
    """A read that proposed the rules confirms only what needed no rule: a member stored as it was sent."""
    if effect.fitted_to is read:
        return bool(effect.copied & effect.changed & agreeing)
    return effect.appears_or_goes or bool(effect.changed & agreeing)


def confirm(effects: Iterable[OwnEffect], read: Event) -> None:
    """Each tool's first sight of an effect counts."""
    for effect in effects:
        if read.request.tool.name not in effect.shown_by:
            effect.shown_by.add(read.request.tool.name)
            effect.call.confirmed_by.append(read.record.ordinal)


def _take(trial: Trial, view: View, sighting: Sighting, *, is_whole: bool) -> None:
    take_sighting(trial.store, sighting)
    entity, shown = held(trial.store, sighting.key), sighting.fields or {}
    if entity is None or not is_whole or view.shape != "item":
        return
    kept = {name: value for name, value in entity.fields.items() if name in shown or name not in view.fields}
    if len(kept) < len(entity.fields):
        trial.store.put(replace(entity, fields=kept))


def check_document(trial: Trial, view: View, read: Event) -> None:
    line = lists.choose_line(view, read.request)
    document = trial.store.document(line.target) if line else None
    if document is None or not read.ok or read.json is ABSENT:
        return
    key = ("", document.path, "")
    if trial.overlaps_a_write(read, key):
        return
    skip = skipping("", (), listed=False, places=view.minted)
    found = trial.comparison.differences(stated(read.json, document.unknown), document.value, skip)
    for difference in found:
        if difference.pointer:
            blame.for_value(trial, view, read, key, difference, read.json)
        else:
            blame.for_answer(trial, view, read, [""], trial.calls_since(trial.last_check(key)), key)
    for effect in trial.effects.get(key, ()):
        places = (effect.pointer + pointers.join([name]) for name in effect.changed)
        # A member that holds all that was sent, and defaults besides, was stored.
        differing = [d.pointer + "/" for d in found if d.served != "nothing"]
        if any(
            not skip(at) and not any(d.startswith(f"{at}/") or d == "/" for d in differing) for at in places
        ):
            confirm([effect], read)
    trial.note_checked(read, [key])
    trial.store.put_document(document.holding(read.json))
