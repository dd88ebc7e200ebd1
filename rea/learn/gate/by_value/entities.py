"""What a read shows of one entity or document, held against the copy and then taken into it."""

from collections.abc import Iterable

from msgspec.structs import replace

from rea.engine import items, links, lists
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
from rea.values import basis, exact, pointers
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
        return take_sighting(trial.store, sighting)
    if is_whole and view.shape == "item":
        trial.relax(view.type, set(view.required) - shown.keys())
        view = trial.views[view.tool]
    try:
        served, marks = basis.separated(items.shown_by(trial.model, view, entity, trial.store)[0])
    except Refusal:
        return take_sighting(trial.store, sighting)
    effects = trial.effects.get(entity.key, [])
    if served == shown and not effects:
        return None
    if effects and _is_idle_delete(trial, effects[-1], entity):
        blame.contradict(effects[-1], read, Difference("", f"the entity {entity.id}", "no such entity"))
    compared = _compared(trial, view, entity) & (
        shown.keys() | served.keys() if is_whole else shown.keys() & served.keys()
    )
    theirs, ours = (
        {n: side[n] for n in view.fields if n in compared and n in side}
        for side in (stated(shown, marks.unknown), served)
    )
    differing, own_forms = set(), {*view.clock_formats, *view.recasts}
    own_forms |= {pointers.split(at)[0] for at in entity.view_unknown.get(view.tool, ())}
    for difference in trial.comparison.differences(theirs, ours, lambda _: False):
        name = pointers.split(difference.pointer)[0]
        differing.add(name)
        if (
            view.shape == "list"
            and effects
            and exact.same(effects[-1].observed.get(name), entity.fields.get(name, ABSENT))
        ):
            own_forms.add(name)  # Another read, or the write's answer, showed it as the copy holds it.
        blame.for_value(
            trial,
            view,
            read,
            entity.key,
            difference,
            shown,
            is_own_form=name in own_forms and view.shape == "list",
        )
    confirm((effect for effect in effects if _is_shown(effect, read, compared - differing)), read)
    news = {name: value for name, value in shown.items() if not exact.same(served.get(name, ABSENT), value)}
    news |= dict.fromkeys(differing - shown.keys(), ABSENT)
    return _take(trial, view, entity, news, own_forms | (news.keys() - compared))


def _is_idle_delete(trial: Trial, effect: OwnEffect, entity: Entity) -> bool:
    """Whether the call was a `DELETE` of the entity, of a tool that was never seen to do anything."""
    call = effect.call.event.request
    is_at_item = call.tool.method == "DELETE" and call.path.rstrip("/").endswith(entity.id)
    return is_at_item and not trial.model.plan[call.tool.name].rules


def _compared(trial: Trial, view: View, entity: Entity) -> set[str]:
    """The fields that can say something of a write."""
    names = set(view.fields) - set(trial.model.type[view.type].volatile_fields)
    effects = trial.effects.get(entity.key, ())
    if trial.has_shown(view.tool, entity.key) or any(effect.appears_or_goes for effect in effects):
        return names
    # The view has its first sight of the entity, and may show it in a way of its own.
    return names & {
        *(name for effect in effects for name in effect.changed),
        *_shown_alike(trial, view, entity),
    }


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
        if effect.is_aimed and read.request.tool.name not in effect.shown_by:
            effect.shown_by.add(read.request.tool.name)
            effect.call.confirmed_by.append(read.record.ordinal)


def _take(trial: Trial, view: View, entity: Entity, news: JsonObject, own_forms: set[str]) -> None:
    """The copy takes what the read showed, so that each difference counts once."""
    own = {n: v for n, v in news.items() if n in own_forms and n in entity.fields and v is not ABSENT}
    if news:
        entity = links.rewritten(entity, {name: value for name, value in news.items() if name not in own})
        views = {view.tool: entity.view_fields.get(view.tool, {}) | own} if own else {}
        trial.store.put(replace(entity, view_fields=entity.view_fields | views))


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
