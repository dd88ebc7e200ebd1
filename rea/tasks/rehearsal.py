"""Run calls on a twin, and note what each one changes."""

from msgspec import Struct

from rea.engine.environment import Environment
from rea.errors import BadInput
from rea.model.model import Model
from rea.model.plans import WritePlan
from rea.rules.layouts import PLAIN
from rea.tasks.portable.diff import Change, state_diff
from rea.tasks.provenance import WHOLE_BODY, made_up
from rea.tasks.task import Step
from rea.values import pointers
from rea.values.exact import Json, JsonObject

_MANY_AT_ONCE = ("body", "search", "element")


class Outcome(Struct, frozen=True):
    """What one write did."""

    plan: WritePlan
    sent: frozenset[str]  # body members, and parameters as `{name}`
    direct: tuple[Change, ...]  # to what the call named
    indirect: tuple[Change, ...]  # through links


class Rehearsal:
    """A fork of a twin, with the outcome of each write made on it."""

    def __init__(self, twin: Environment, ignored: dict[str, list[str]], state: JsonObject) -> None:
        self.twin = twin.fork()
        self.state = state
        self.outcomes: list[Outcome] = []
        self._ignored = ignored

    def fork(self) -> "Rehearsal":
        return Rehearsal(self.twin, self._ignored, self.state)

    def play(self, step: Step) -> Outcome | None:
        """Make the call; `None` for a read. Raises `Refusal`, or `BadInput` when a write is rejected."""
        answer = self.twin.call(step.tool, step.arguments)
        plan = self.twin.model.plan.get(step.tool)
        if plan and answer.status >= 400:
            raise BadInput(f"the application answers {answer.status}", "invalid_task")
        before, self.state = self.state, self.twin.state()["rea_state"]
        if plan is None:
            return None
        if plan.creating and answer.state.get("view") == "create":
            plan = plan.creating
        changes = state_diff(before, self.state, self._ignored)
        direct = tuple(change for change in changes if _is_direct(change, plan, answer.state))
        indirect = tuple(change for change in changes if change not in direct)
        self.outcomes.append(Outcome(plan, _sent(self.twin.model, plan, step), direct, indirect))
        return self.outcomes[-1]

    def made_up_values(self) -> list[Json]:
        """The ids, tokens and clocks that another order of calls would have made otherwise."""
        found = (
            pointers.get(change.after, outcome.plan.pointer + at)
            for outcome in self.outcomes
            for change in outcome.direct
            for at in made_up(outcome.plan)
        )
        return [value for value in found if type(value) in (str, int, float) and value not in ("", 0)]


def _is_direct(change: Change, plan: WritePlan, provenance: JsonObject) -> bool:
    if plan.effect == "document":
        return change.verb == "document"
    if change.type != plan.type:
        return False
    is_bulk = plan.address is not None and plan.address.source in _MANY_AT_ONCE
    return is_bulk or (change.collection, change.id) == (provenance.get("collection"), provenance.get("id"))


def _sent(model: Model, plan: WritePlan, step: Step) -> frozenset[str]:
    body = model.request_layouts.get(plan.tool, PLAIN).plain(step.arguments.get("body"))
    members = pointers.get(body, pointers.join(filter(None, [plan.wrapper])))
    parameters = (f"{{{name}}}" for name in step.arguments if name != "body")
    return frozenset([WHOLE_BODY, *(members if type(members) is dict else ()), *parameters])
