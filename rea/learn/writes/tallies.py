"""Numbers in replies that rise with the application's writes, such as the id of an event or of a job."""

import itertools
from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.recordings.timeline import Timeline
from rea.model.plans import WritePlan
from rea.model.views import Reply
from rea.rules.expression import Constant, Expression
from rea.rules.generated import Tally, Ticket
from rea.rules.structures import Members
from rea.rules.untested import Unknown
from rea.values.exact import Json


def with_shared_tallies(plans: Sequence[WritePlan], timeline: Timeline) -> tuple[WritePlan, ...]:
    """Two calls of one tool may be a step apart by chance, so all the tools that show a number are asked."""
    rules: dict[str, list[Expression]] = {}
    for plan in (branch for whole in plans for branch in whole.branches):
        for name, rule in _numbers(plan.reply).items():
            rules.setdefault(name, []).append(rule)
    shared = {
        name: _shared_rule(name, timeline)
        for name, found in rules.items()
        if any(isinstance(rule, Tally) for rule in found)
        and (any(rule != found[0] for rule in found) or not _always_rises(name, timeline))
    }

    def agreed(plan: WritePlan) -> WritePlan:
        plan = replace(plan, creating=plan.creating and agreed(plan.creating))
        changed = {name: shared[name] for name in _numbers(plan.reply) if name in shared}
        if plan.reply is None or not changed:
            return plan
        return replace(plan, reply=replace(plan.reply, values={"": Members(_members(plan.reply) | changed)}))

    return tuple(map(agreed, plans))


def _series(name: str, timeline: Timeline) -> list[list[Json]]:
    """For each recording, the values that its writes showed."""
    return [
        [
            event.json[name]
            for event in events
            if event.is_write and type(event.json) is dict and name in event.json
        ]
        for events in timeline.of_recording.values()
    ]


def _always_rises(name: str, timeline: Timeline) -> bool:
    steps = (step for one in _series(name, timeline) for step in itertools.pairwise(one))
    return all(earlier < later for earlier, later in steps if type(earlier) is type(later) is int)


def _shared_rule(name: str, timeline: Timeline) -> Expression:
    """One more for each write that shows the number, if every recording bears that out."""
    series = _series(name, timeline)
    numbers = [number for one in series for number in one]
    is_unbroken = all(type(number) is int for number in numbers) and all(
        later == earlier + 1 for one in series for earlier, later in itertools.pairwise(one)
    )
    return Ticket(name, numbers[0]) if is_unbroken else Unknown()


def _members(reply: Reply) -> dict[str, Expression]:
    """The rule of each member of a reply that shows no entity."""
    whole, body = reply.values.get(""), reply.response.body
    if isinstance(whole, Members):
        return whole.members
    is_fixed = not reply.values and reply.kind != "entity" and type(body) is dict
    return {name: Constant(value) for name, value in body.items()} if is_fixed else {}


def _numbers(reply: Reply | None) -> dict[str, Expression]:
    if reply is None:
        return {}
    return {
        name: rule
        for name, rule in _members(reply).items()
        if type(reply.response.body.get(name)) is int and isinstance(rule, Tally | Constant | Unknown)
    }
