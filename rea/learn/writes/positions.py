"""Where a create's entity goes in its collection's order."""

from collections.abc import Sequence

from rea.learn.observations.observer import Write
from rea.learn.resources.history import History, plain
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.rules import generated, inserts
from rea.rules.generated import Clock
from rea.rules.inserts import LAST, Insert


def insert_candidates(model: Model, plan: WritePlan) -> list[Insert]:
    """The rules that the initial whole lists allow, in the order in which they are tried."""
    clocks = [rule.field for rule in plan.rules if isinstance(rule.value, Clock)]
    whole = {
        line.target
        for view in model.views
        if view.type == plan.type
        for line in view.lines
        if line.members is None
    }
    rows: dict[str, list[dict[str, object]]] = {}
    for entity in model.entities:
        if entity.type == plan.type and entity.collection in whole:
            rows.setdefault(entity.collection, []).append(entity.fields)
    found = inserts.candidates([model.type[plan.type].id_field, *clocks])
    return [rule for rule in found if all(rule.orders(listed) for listed in rows.values())]


def choose_insert(model: Model, plan: WritePlan, writes: Sequence[Write], history: History) -> Insert:
    for write in writes:
        for sighting in history.after(write.key, write.event) if write.key and write.after else ():
            lines = model.view[sighting.tool].lines
            if any(line.members is None and line.query == sighting.read.line.query for line in lines):
                listed = history.of_read[sighting.read.index]
                # Entities created later had no say in where this one went.
                earlier = [
                    s for s in listed if s is sighting or history.last_before(plain(s.key), write.event)
                ]
                others = [s.fields or {} for s in earlier if s is not sighting]
                if not others:
                    continue
                position = earlier.index(sighting)
                new = (write.after or {}) | (sighting.fields or {})
                fitting = (r for r in insert_candidates(model, plan) if r.position(others, new) == position)
                return next(fitting, LAST)
    return _by_initial_order(model, plan)


def _by_initial_order(model: Model, plan: WritePlan) -> Insert:
    """With no later list: newest first if the initial lists stand that way, and otherwise last."""
    rising = {rule.field for rule in plan.rules if isinstance(rule.value, Clock | generated.Sequence)}
    allowed = [rule for rule in insert_candidates(model, plan) if rule.field in rising]
    # A field that allows both directions, as in a list of one, says nothing.
    telling = [rule for rule in allowed if sum(other.field == rule.field for other in allowed) == 1]
    return telling[0] if telling and telling[0].rule == "descending" else LAST
