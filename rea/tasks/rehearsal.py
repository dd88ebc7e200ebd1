"""Run calls on a twin, and note what each one changes."""

from collections.abc import Iterable

from msgspec import Struct

from rea.engine.arguments import as_sent, route_calls
from rea.engine.environment import Environment
from rea.errors import BadInput, Refusal
from rea.model.model import Model
from rea.model.plans import FieldRule, WritePlan
from rea.rules.expression import Expression
from rea.rules.inputs import Own
from rea.rules.layouts import PLAIN
from rea.rules.structures import Table, case_of
from rea.tasks.excerpts import excerpt
from rea.tasks.portable.diff import Change, state_diff
from rea.tasks.portable.patterns import overlaps
from rea.tasks.provenance import WHOLE_BODY, made_up_by, stored_rules, values_at
from rea.tasks.task import Step
from rea.values import exact, pointers
from rea.values.exact import Json, JsonObject

_MANY_AT_ONCE = ("body", "search", "element")


class Outcome(Struct, frozen=True):
    """What one write did."""

    plan: WritePlan
    sent: frozenset[str]  # body members, and parameters as `{name}`
    direct: tuple[Change, ...]  # to what the call named
    indirect: tuple[Change, ...]  # through links
    assumed: tuple[str, ...] = ()  # the places in the direct changes; "" if the write or a cascade is

    def is_assumed_at(self, places: Iterable[str]) -> bool:
        """Whether a task that expects values at these places would rest on a rule that nothing tested."""
        return "" in self.assumed or any(overlaps(at, self.assumed) for at in places)

    def made_up(self, change: Change) -> list[str]:
        """Pointers to what the application did make up, by the branch that each rule took."""
        before, after = (pointers.get(side, self.plan.pointer) for side in (change.before, change.after))
        taken = ((rule.field, self._branch(rule, before, after)) for rule in stored_rules(self.plan))
        return [self.plan.pointer + at for at in made_up_by((f, branch) for f, branch in taken if branch)]

    def _branch(self, rule: FieldRule, before: Json, after: Json) -> Expression | None:
        if rule.when_changed:
            places = (pointers.join([field]) for field in rule.when_changed)
            applies = any(not exact.same(pointers.get(before, at), pointers.get(after, at)) for at in places)
        elif self.plan.effect == "create":
            applies = self.sent.issuperset(rule.when_sent)
        else:
            applies = not rule.when_sent or not self.sent.isdisjoint(rule.when_sent)
        branch = rule.value if applies else rule.otherwise
        while isinstance(branch, Table) and isinstance(branch.of, Own):
            branch = branch.cases.get(case_of(pointers.get(after, branch.of.pointer)), branch.otherwise)
        return branch


class Rehearsal:
    """A fork of a twin, with the outcome of each write made on it."""

    def __init__(
        self, twin: Environment, ignored: dict[str, list[str]], ordered: dict[str, list[str]]
    ) -> None:
        self.twin = twin.fork()
        self.outcomes: list[Outcome] = []
        self._ignored, self._ordered = ignored, ordered

    def fork(self) -> "Rehearsal":
        return Rehearsal(self.twin, self._ignored, self._ordered)

    def play(self, step: Step) -> Outcome | None:
        """Make the call; `None` for a read. Raises `Refusal`, or `BadInput` when a write is rejected."""
        if self.twin.model.notes_on(step.tool).is_hidden:
            raise Refusal(f"{step.tool} is hidden from agents", "unknown_tool", True)
        calls = route_calls(self.twin.model, step.tool, step.arguments)
        outcomes = [self._play(Step(*call)) for call in calls]
        return next(filter(None, outcomes), None)

    def _play(self, step: Step) -> Outcome | None:
        before = self.twin.fork()
        answer = self.twin.answer(step.tool, step.arguments)
        plan = self.twin.model.plan.get(self.twin.model.tool[step.tool].name)
        if plan is None:
            return None
        if answer.status >= 400:
            raise BadInput(f"the application answers {answer.status}", "invalid_task")
        step = Step(*as_sent(self.twin.model, step.tool, step.arguments))
        if plan.creating and answer.state.get("view") == "create":
            plan = plan.creating
        keys = [key for key in self.twin.written() if self.twin.held(key) is not before.held(key)]
        sides = excerpt(before, keys), excerpt(self.twin, keys)
        changes = state_diff(*sides, self._ignored, ordered=self._ordered)
        direct = tuple(change for change in changes if _is_direct(change, plan, answer.state))
        indirect = tuple(change for change in changes if change not in direct)
        changed = (self.twin.held(c[1:2] if c.verb == "document" else c[1:4]) for c in direct)
        assumed = [at for held in changed if held for at in held.assumed]
        assumed += [""] if "" in answer.state.get("assumed", ()) else []
        self.outcomes.append(
            Outcome(plan, _sent(self.twin.model, plan, step), direct, indirect, tuple(assumed))
        )
        return self.outcomes[-1]

    def made_up_values(self) -> list[Json]:
        """The ids, tokens and clocks that another order of calls would have made otherwise."""
        found = (
            value
            for outcome in self.outcomes
            for change in outcome.direct
            for at in outcome.made_up(change)
            for value in values_at(change.after, at)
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
