"""The changes that a task neither expects nor allows, and that follow from none that it does."""

from collections.abc import Iterator
from typing import Any

from rea.tasks.portable.diff import Change, changed_at, contents, differences
from rea.tasks.portable.fit import concerns, fulfils, subject_of
from rea.tasks.portable.links import Aftermath
from rea.tasks.portable.patterns import MISSING, matches, overlaps, shown, steps_of, value_at


def strays(
    key: dict[str, Any],
    changes: list[Change],
    made: dict[int, Change],
    final: dict[tuple[str, ...], Any],
    created: dict[str, Any],
) -> Iterator[tuple[str, str]]:
    """What was expected and what was found, for each. `made` has the new entities, by their goal's index."""
    # An expected value that is wrong has failed its own check, and is not reported again.
    judged = [g | {"free": [*g["free"], *g["values"]]} for g in key["expect"] if g["verb"] != "create"]
    goals = [*judged, *key["allow"]]
    permitted: list[Change] = []
    others = [change for change in changes if not any(change is taken for taken in made.values())]
    for index, change in made.items():
        # Who has joined a new entity's lists is judged as an update of it, or else it would excuse itself.
        fresh = change.after | key["expect"][index].get("lists", {})
        permitted.append(change._replace(after=fresh))
        joined = tuple(differences(fresh, change.after))
        others += [Change("update", *change[1:4], fresh, change.after, joined)] if joined else []

    doubtful: list[Change] = []
    for change in others:
        if change.pointers:
            rest = _unaccounted(change, [goal for goal in goals if concerns(goal, change, created)], created)
            permitted += [_undone_at(change, rest)] if change.verb == "update" else []
            doubtful += [change._replace(pointers=rest)] if rest else []
        else:
            is_permitted = any(fulfils(goal, change, created) for goal in goals)
            (permitted if is_permitted else doubtful).append(change)
    if doubtful:
        aftermath = Aftermath(key["links"], contents(key["state"]), final, permitted)
        for change in doubtful:
            yield from _unexplained(change, aftermath, key)


def _unaccounted(change: Change, goals: list[dict[str, Any]], created: dict[str, Any]) -> tuple[str, ...]:
    granted = [at for at in change.pointers if any(_grants(g, at, change.after, created) for g in goals)]
    following = [
        follower
        for goal in goals
        for follower, sources in goal.get("follows", {}).items()
        if any(overlaps(source, granted) for source in sources)
    ]
    return tuple(at for at in change.pointers if at not in granted and not overlaps(at, following))


def _grants(goal: dict[str, Any], at: str, fields: Any, created: dict[str, Any]) -> bool:
    return overlaps(at, goal["free"]) or any(
        overlaps(at, [other]) and matches(pattern, value_at(fields, other), created)
        for other, pattern in goal["values"].items()
    )


def _undone_at(change: Change, pointers: tuple[str, ...]) -> Change:
    """The update, with the fields that hold those places as they were before it."""
    fields = change.after | {n: change.before.get(n, MISSING) for at in pointers for n in steps_of(at)[:1]}
    return change._replace(after={name: value for name, value in fields.items() if value is not MISSING})


def _unexplained(change: Change, aftermath: Aftermath, key: dict[str, Any]) -> Iterator[tuple[str, str]]:
    subject = subject_of(change.verb, change.collection, change.id)
    if change.verb == "create":
        yield f"no other new entity in {change.collection}", f"{shown(change.id)}: {shown(change.after)}"
    if change.verb == "delete" and change[1:4] not in aftermath.deleted:
        yield f"{subject} is kept", "it was deleted"
    if not change.pointers:
        return
    due = aftermath.held.get(change[1:4], change.before)
    wrong = changed_at(
        due, change.after, *(key[name].get(change.type, []) for name in ("ignored", "ordered"))
    )
    for at in change.pointers:
        if overlaps(at, wrong):
            before, wanted, found = (shown(value_at(side, at)) for side in (change.before, due, change.after))
            verb = "keeps" if wanted == before else "has"
            yield f"{subject} {verb} {at[1:] or 'value'} = {wanted}", f"it is {found}"
