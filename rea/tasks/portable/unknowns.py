"""Taking out of a comparison the values that the twin does not know."""

from typing import Any

from rea.tasks.portable.diff import contents, unknown_places, without
from rea.tasks.portable.patterns import is_inside, overlaps


def known_parts(key: dict[str, Any], final: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The starting state and the final one, less what is unknown in either of an entity that both have."""
    before, after = unknown_places(key["state"]), unknown_places(final)
    if not (before or after):
        return key["state"], final
    shared = contents(key["state"]).keys() & contents(final).keys()
    unseen = {
        identity: _passed_over(key, identity[0], before.get(identity, []), after.get(identity, []))
        for identity in shared & (before.keys() | after.keys())
    }

    def known(state: dict[str, Any]) -> dict[str, Any]:
        return {
            "entities": [
                e | {"fields": without(e["fields"], unseen.get((e["type"], e["collection"], e["id"]), ()))}
                for e in state["entities"]
            ],
            "documents": [
                d | {"value": without(d["value"], unseen.get((d["path"],), ()))} for d in state["documents"]
            ],
        }

    return known(key["state"]), known(final)


def with_known_defaults(key: dict[str, Any], final: dict[str, Any]) -> list[dict[str, Any]]:
    """The expected goals, less the defaults that have become unknown in a new entity of their type."""
    unknown, old = unknown_places(final), contents(key["state"])

    def known(goal: dict[str, Any]) -> dict[str, Any]:
        new = (
            places
            for (type, *rest), places in unknown.items()
            if type == goal["type"] and (type, *rest) not in old
        )
        unseen = _passed_over(key, goal["type"], [], [at for places in new for at in places])
        return goal | {"defaults": {at: p for at, p in goal["defaults"].items() if not overlaps(at, unseen)}}

    return [known(goal) if goal.get("defaults") and unknown else goal for goal in key["expect"]]


def _passed_over(key: dict[str, Any], owner: str, before: list[str], after: list[str]) -> list[str]:
    """A field that a write is for has been written if it turns known or unknown. That stays a change."""
    written, unsettled = (key.get(name, {}).get(owner, []) for name in ("written", "unsettled"))
    also_by_reference = [at for at in after if at in unsettled]
    return [at for at in (*before, *after) if at and (at in also_by_reference or not is_inside(at, written))]
