"""A job moves on while it is polled. The twin has no clock, so each read of it takes it one recorded step."""

import itertools
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from rea.learn.hints.fields import WORKFLOW_WORDS
from rea.learn.recordings.timeline import Timeline
from rea.learn.resources.history import History
from rea.learn.resources.volatility import changed_fields
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.views import View
from rea.rules.expression import Constant, Expression, constant
from rea.rules.generated import Clock
from rea.rules.inputs import Own
from rea.rules.structures import Except, case_of
from rea.rules.untested import Unknown
from rea.values import clocks, exact, pointers, words
from rea.values.exact import JsonObject

_Step = tuple[JsonObject, JsonObject]  # an entity as two successive reads showed it


def with_polled_jobs(model: Model, history: History, timeline: Timeline) -> Model:
    made = {plan.type for whole in model.writes for plan in whole.branches if plan.reason is None}
    views, writes = dict(model.view), model.writes
    for view in (view for view in model.views if view.shape == "item" and view.type in made):
        if moves := _moves(_steps(view, history, timeline)):
            views[view.tool] = replace(view, read_sets=view.read_sets | moves)
            writes = tuple(_as_answered(p, moves, timeline) if p.type == view.type else p for p in writes)
    return replace(model, views=tuple(views.values()), writes=writes)


def _as_answered(plan: WritePlan, moving: Iterable[str], timeline: Timeline) -> WritePlan:
    """A new job is stored as its first read showed it, by when it may have left the state in the answer."""
    if plan.effect != "create" or plan.reply is None:
        return plan
    values, answers = dict(plan.reply.values), [e.json for e in timeline.of_tool[plan.tool] if e.ok]
    for at in (plan.reply.pointer + pointers.join([name]) for name in moving if name in plan.reply.fields):
        first, *others = (pointers.get(answer, at) for answer in answers)
        if not clocks.read(first) and all(exact.same(first, other) for other in others):
            values[at] = constant(first)
    return replace(plan, reply=replace(plan.reply, values=values))


def _steps(view: View, history: History, timeline: Timeline) -> list[_Step]:
    steps = []
    for key in dict.fromkeys(sighting.key for sighting in history.of_type[view.type]):
        polls = (sighting for sighting in history.of(key) if sighting.tool == view.tool)
        for a, b in itertools.pairwise(polls):
            if a.fields and b.fields and not timeline.changed_between(a.read, b.read):
                steps.append((a.fields, b.fields))
    return steps


def _moves(steps: Sequence[_Step]) -> dict[str, Expression]:
    """For each field that changes with the job's state: what it becomes on leaving each state."""
    changed = sorted({name for step in steps for name in changed_fields(*step)})
    states = (n for n in changed if words.nouns(n) & WORKFLOW_WORDS)
    state = next((n for n in states if all(type(side.get(n)) is str for s in steps for side in s)), None)
    leaving: dict[str, list[_Step]] = {}
    for before, after in steps:
        if state and before[state] != after[state]:
            leaving.setdefault(before[state], []).append((before, after))
    if state is None or _goes_in_circles({was: found[0][1][state] for was, found in leaving.items()}):
        return {}
    moves: dict[str, Expression] = {}
    for name in changed:
        cases = {
            case_of(was): Constant(found[0][1][state]) if name == state else _value(name, found)
            for was, found in leaving.items()
            if any(name in changed_fields(*step) for step in found)
        }
        if cases:
            moves[name] = Except(Own(pointers.join([name])), Own(pointers.join([state])), cases)
    return moves


def _goes_in_circles(following: dict[str, str]) -> bool:
    states = set(following)
    for _ in following:
        states = {following[state] for state in states if state in following}
    return bool(states & following.keys())


def _value(name: str, steps: Sequence[_Step]) -> Expression:
    """What one job came to hold may be its own result, unless it is a flag or a blank."""
    first, *others = (after.get(name) for _, after in steps)
    if reading := clocks.read(first):
        return Clock(reading.format)
    is_usual = all(exact.same(first, other) for other in others)
    return Constant(first) if is_usual and (others or not first or first is True) else Unknown()
