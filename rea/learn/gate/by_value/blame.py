"""Which write a difference is put down to, and what follows for that write."""

from collections.abc import Callable, Sequence
from functools import partial

from rea.learn.gate.by_value.evidence import Call, OwnEffect, Surprise
from rea.learn.gate.by_value.trial import Trial
from rea.learn.recordings.timeline import Event
from rea.model.plans import Contradiction, Difference, Unsettled
from rea.model.state import Key
from rea.model.views import View
from rea.values import basis, exact, paths, pointers
from rea.values.exact import Json
from rea.values.pointers import ABSENT


def is_undisturbed(trial: Trial, key: Key, effect: OwnEffect) -> bool:
    """Whether no call since the effect could have undone it in a way that is not modelled."""
    later = trial.calls_since(max(effect.call.event.index, trial.last_check(key)))
    return not any(call.branch is None or (key not in call.keys and key[2] in call.names) for call in later)


def contradict(effect: OwnEffect, read: Event, difference: Difference, field: str = "") -> None:
    call = effect.call
    call.contradiction = call.contradiction or Contradiction(
        read.record.ordinal, read.in_words(), (difference,)
    )
    call.contradicted_fields |= {field} - {""}


def for_existence(trial: Trial, view: View, read: Event, key: Key, difference: Difference) -> None:
    """The application has an entity that the copy lacks, or the reverse."""
    since = trial.last_check(key)
    own = next((effect for effect in trial.effects.get(key, ()) if effect.appears_or_goes), None)
    if own and own.call.event.index > since and is_undisturbed(trial, key, own):
        contradict(own, read, difference)
    else:
        for_answer(trial, view, read, [""], trial.calls_since(since), key)


def for_value(
    trial: Trial,
    view: View,
    read: Event,
    key: Key,
    difference: Difference,
    recorded: Json,
    *,
    is_own_form: bool = False,
) -> None:
    """The pointer leads into an entity's fields, or into a document, which the read showed as `recorded`.

    `is_own_form`: the value is right, but this view shows it in another form.
    """
    at, effects = difference.pointer, trial.effects.get(key, [])
    since = trial.last_check(key, pointers.split(at)[0] if key[0] else None)
    for effect in reversed(effects):
        name, call = _field_at(at, effect), effect.call
        is_set = name in effect.stored or name in effect.changed
        if not (is_set and call.event.index > since and is_undisturbed(trial, key, effect)):
            continue
        is_corrected = (call.event.request.tool.name, name) in trial.corrected
        is_shown = pointers.get(recorded, at) is not ABSENT and not is_own_form
        is_disproved = is_corrected and is_shown and effect is effects[-1]
        written = pointers.get(recorded, effect.pointer)
        if is_disproved or (name in effect.stored and _had_no_effect(view, effect, name, written)):
            call.disproves_a_correction |= is_corrected
            return contradict(effect, read, difference, name)
    last = effects[-1] if effects else None
    is_observed = last is not None and _field_at(at, last) in last.observed
    if is_own_form:
        since = trial.last_check(key, tool=view.tool)
    calls = trial.calls_since(since)
    own = [call for call in calls if key in call.keys]
    if own and is_observed:
        calls = calls[calls.index(own[-1]) :]  # Whatever came earlier is in what that call was seen to leave.
    # Elements that differ in their ids are other elements.
    place = (basis.in_every_element(recorded, at).removesuffix(f"/{basis.EVERY}/id"),)

    def unsettled(call: Call) -> Unsettled:
        if not key[0]:
            own_place = (place[0].removeprefix(last.pointer if last else ""),)
            is_own = key in call.keys and at.startswith(f"{last.pointer if last else ''}/")
            return Unsettled(own_place) if is_own else Unsettled(place, document=key[1])
        if key in call.keys:
            return Unsettled(place, only_in=view.tool if is_own_form else "")
        return Unsettled(place, type=key[0], named=key[2] in call.names)

    if key[0] and any(key in call.keys or key[2] in call.names for call in calls if call.branch):
        # A call that is not modelled, but named another entity, does not hide one that named this.
        calls = [call for call in calls if call.branch or not call.names or key[2] in call.names]
    return _note(trial, read, at, calls, _suspects(trial, read, calls, view.type, key), unsettled)


def for_answer(
    trial: Trial,
    view: View,
    read: Event,
    places: Sequence[str],
    calls: Sequence[Call],
    key: Key | None = None,
) -> None:
    """A difference in no one entity's fields: in an envelope, or with `""` in what is listed."""
    suspects = _suspects(trial, read, calls, view.type, key)

    def unsettled(at: str, call: Call) -> Unsettled:
        """A new project may come with columns of its own, and leave those of the others alone."""
        is_below = view.shape == "list" and any(
            (id,) == read.request.values[-1:] and read.record.path.startswith(f"{collection}/")
            for _, collection, id in call.keys
        )
        is_below &= call.type != view.type
        return Unsettled((basis.in_every_element(read.json, at),), answers_of=view.tool, below=is_below)

    for at in places:
        _note(trial, read, at, calls, suspects, partial(unsettled, at))


def _field_at(pointer: str, effect: OwnEffect) -> str:
    inside = pointer.startswith(f"{effect.pointer}/")
    return pointers.split(pointer.removeprefix(effect.pointer))[0] if inside else ""


def _had_no_effect(view: View, effect: OwnEffect, name: str, recorded: Json) -> bool:
    """Whether the read shows the field as it was before the call, or otherwise than the call's answer did."""
    shown = recorded.get(name, ABSENT) if type(recorded) is dict else ABSENT
    if name in effect.changed and name in effect.before and exact.same(effect.before[name], shown):
        return True
    is_plain = type(shown) not in (dict, list) and shown is not ABSENT and view.shape != "list"
    return is_plain and name in effect.answered and not exact.same(effect.answered[name], shown)


def _suspects(trial: Trial, read: Event, calls: Sequence[Call], type: str, key: Key | None) -> list[Call]:
    """Those of the calls that are nearest to what differs."""
    segments = paths.stems(read.record.path)
    ends = ({link.holder, link.target} for link in trial.model.links)
    linked = set[str]().union(*(pair for pair in ends if type in pair))
    last_own = max((call.event.index for call in calls if key in call.keys), default=-1)
    nearness: list[Callable[[Call], bool]] = [
        lambda call: key is not None and key[2] in call.names and call.event.index > last_own >= 0,
        lambda call: key in call.keys,
        lambda call: key is not None and key[2] in call.names and (len(key[2]) > 3 or call.type in linked),
        lambda call: (
            (call.type == type != "") or paths.related(paths.stems(call.event.record.path), segments)
        ),
        lambda call: call.type in linked,
        lambda _: len({call.branch for call in calls}) == 1,
    ]
    return next((found for is_near in nearness if (found := list(filter(is_near, calls)))), [])


def _note(
    trial: Trial,
    read: Event,
    at: str,
    calls: Sequence[Call],
    suspects: Sequence[Call],
    unsettled: Callable[[Call], Unsettled],
) -> None:
    if any(call.branch is None for call in calls):
        return  # A call that is not modelled may explain anything, and is never served.
    if suspects:
        blamed = ({c.branch: unsettled(c) for c in each if c.branch} for each in (suspects, calls))
        trial.evidence.surprises.append(Surprise(read, suspects, *blamed))
    else:
        trial.evidence.drifting.setdefault(read.request.tool.name, set()).add(at)
