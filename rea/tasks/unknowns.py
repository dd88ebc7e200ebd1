"""Values that the twin does not know: no task may rest on one, and the grader passes over them."""

from collections.abc import Iterator

from rea.errors import BadInput
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.rules.untested import may_be_unknown
from rea.tasks.portable.diff import contents, unknown_places
from rea.tasks.portable.patterns import is_inside
from rea.tasks.provenance import owners_of, served_plans, stored_rules
from rea.values import pointers
from rea.values.exact import JsonObject


def written_places(model: Model) -> dict[str, list[str]]:
    """By type or document path, the fields that some write is for.

    Such a field becomes unknown, or known, because someone wrote it. That is a change whatever the value is.
    """
    found: dict[str, set[str]] = {}
    for plan in served_plans(model):
        if plan.effect in ("update", "document"):
            for owner in owners_of(model, plan):
                found.setdefault(owner, set()).update(plan.pointer + pointers.join([f]) for f in _aims(plan))
    return {owner: sorted(places) for owner, places in found.items()}


def _aims(plan: WritePlan) -> Iterator[str]:
    """For an order, `price` and not the `total` that follows from it. For `/close`, its `status`."""
    rules = [rule for rule in stored_rules(plan) if not (rule.value.is_generated() or rule.when_changed)]
    stored_by_name = {rule.field for rule in rules} & plan.members.keys()
    has_known_effect = any(not may_be_unknown(rule.value) for rule in rules)
    for rule in rules:
        if rule.when_sent:
            if rule.field in stored_by_name or not stored_by_name.issuperset(rule.when_sent):
                yield rule.field
        elif not (has_known_effect and may_be_unknown(rule.value)):
            yield rule.field


def unsettled_by(start: JsonObject, solved: JsonObject) -> dict[str, list[str]]:
    """By type or document path, the members that have become unknown."""
    before = unknown_places(start)
    found: dict[str, set[str]] = {}
    for key, places in unknown_places(solved).items():
        found.setdefault(key[0], set()).update(set(places) - {"", *before.get(key, ())})
    return {owner: sorted(places) for owner, places in found.items() if places}


def require_known(goals: list[JsonObject], start: JsonObject, solved: JsonObject) -> None:
    """Raises `BadInput` if a goal asks for a value that is unknown after the reference."""
    unknown, new = unknown_places(solved), contents(solved).keys() - contents(start).keys()
    for goal in goals:
        if goal["verb"] == "create":
            subjects = [key for key in new if key[0] == goal["type"]]
        else:
            subjects = [(goal["type"], goal["collection"], goal["id"]) if "id" in goal else (goal["type"],)]
        for at in goal["values"]:
            if subjects and all(is_inside(at, unknown.get(key, ())) for key in subjects):
                raise BadInput(
                    f"/expect: the twin does not know {at[1:]} in {goal['collection']} after the "
                    "reference, so it cannot be graded; `rea inspect` says what to record",
                    "invalid_task",
                )
