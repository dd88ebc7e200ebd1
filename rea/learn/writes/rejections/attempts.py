"""A write tool's recorded calls, accepted and rejected, each with the state that it met."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rea.engine import addressing, effects
from rea.engine.draft import Draft
from rea.engine.predicates import Situation, met, situation_of
from rea.engine.snapshot import Snapshot
from rea.engine.store import Store
from rea.errors import Refusal
from rea.learn.observations.observer import Write
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.state.stage import State
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.model.rejections import Condition, Dangling, Inside
from rea.values import pointers
from rea.values.exact import JsonObject

# These say nothing of the call: the session, a header, the load or a gateway was at fault.
_INCIDENTAL = (401, 406, 407, 408, 415, 428, 429, 502, 503, 504)
_MOST_ACCEPTED = 200


@dataclass(frozen=True, eq=False)
class Attempt:
    event: Event
    situation: Situation
    finds_nothing: bool = False  # it names an entity, or a parent for a new one, that the state did not hold
    knows_state: bool = True  # the state is kept only for some of the accepted calls

    @property
    def ordinal(self) -> int:
        return self.event.record.ordinal

    @property
    def body(self) -> JsonObject:
        return self.situation.body or {}

    @cached_property
    def said(self) -> str:
        """All the text of the answer."""
        body = self.event.response.body if self.event.response else None
        return "\n".join(value for _, value in pointers.leaves([body]) if type(value) is str)

    def meets(self, conditions: Sequence[Condition]) -> bool:
        inner = (one.condition if isinstance(one, Inside) else one for one in conditions)
        if not self.knows_state and any(isinstance(one, Dangling) for one in inner):
            return False
        try:
            return met(conditions, self.situation) is not None
        except Refusal:
            return False


@dataclass(frozen=True, eq=False)
class Attempts:
    """Of one branch of a tool."""

    plan: WritePlan
    accepted: tuple[Attempt, ...]
    rejected: tuple[Attempt, ...]

    def allow(self, conditions: Sequence[Condition]) -> bool:
        """Whether no accepted call met the conditions."""
        return not any(attempt.meets(conditions) for attempt in self.accepted)


def recorded_attempts(model: Model, plan: WritePlan, timeline: Timeline, state: State) -> list[Attempts]:
    first = {write.event: write for write in reversed(state.writes)}
    events = timeline.of_tool[plan.tool]
    return attempts_of(model, plan, events, first, state.met_by_failures, len(events))


def attempts_of(
    model: Model,
    whole: WritePlan,
    events: Sequence[Event],
    writes: Mapping[Event, Write],
    met_by_failures: Mapping[Event, Store],
    most_accepted: int = _MOST_ACCEPTED,
) -> list[Attempts]:
    """For each of the plan's branches."""
    empty = Store(Snapshot((), ()))
    accepted: list[list[Attempt]] = [[] for _ in whole.branches]
    rejected: list[list[Attempt]] = [[] for _ in whole.branches]
    for event in events:
        if event.ok:
            write = writes.get(event)
            branch = int(bool(whole.creating and write and write.effect == "create"))
            entity, store = (write.before, write.store) if write else (None, None)
            if len(accepted[branch]) < most_accepted:
                draft = Draft(model, store or empty, None)
                situation = situation_of(whole.branches[branch], event.request, entity, draft)
                accepted[branch].append(Attempt(event, situation, knows_state=store is not None))
        elif event in met_by_failures and event.response and event.record.status not in _INCIDENTAL:
            draft = Draft(model, met_by_failures[event], None)
            attempt = _rejected(whole, event, draft)
            if attempt.finds_nothing and whole.creating:
                rejected[1].append(_rejected(whole.creating, event, draft))
            else:
                rejected[0].append(attempt)
    return [Attempts(plan, tuple(accepted[n]), tuple(rejected[n])) for n, plan in enumerate(whole.branches)]


def _rejected(plan: WritePlan, event: Event, draft: Draft) -> Attempt:
    call, address = event.request, plan.address
    situation = situation_of(plan, call, None, draft)
    if address and address.source == "element":
        return Attempt(event, situation, not effects.targets(plan, call, draft)[1])
    if plan.effect == "create" or address is None or address.source not in ("path", "query", "body"):
        parents = (
            one for one, _ in addressing.ancestors(draft.model, call) if one.name == call.tool.params[-1]
        )
        is_orphan = any(addressing.find(one, call.values[-1], call, draft.store) is None for one in parents)
        return Attempt(event, situation, is_orphan and event.record.status in (404, 410))
    names = addressing.asked(address, call, situation.body)
    entity = addressing.find(address, names[0], call, draft.store) if names else None
    return Attempt(event, situation._replace(entity=entity), bool(names) and entity is None)
