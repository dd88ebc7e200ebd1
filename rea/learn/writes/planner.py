"""A plan for each write tool by the general rules."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from rea.learn.observations.observer import Write
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.history import History
from rea.learn.search.samples import Population, call_sample
from rea.learn.writes.borrowing import borrow_members, is_plain
from rea.learn.writes.consequences import with_consequences
from rea.learn.writes.creates import plan_create
from rea.learn.writes.defaults import blank_text
from rea.learn.writes.documents import plan_document
from rea.learn.writes.list_replies import list_reply
from rea.learn.writes.members import member_of, with_options
from rea.learn.writes.no_plan import NoPlan
from rea.learn.writes.positions import choose_insert
from rea.learn.writes.rejections.duplicates import without_altered_duplicates
from rea.learn.writes.rejections.spared_entities import doubts_for_spared_entities
from rea.learn.writes.replies import reply_for
from rea.learn.writes.tallies import with_shared_tallies
from rea.learn.writes.unsent_members import with_plain_fields, with_unsent_fields_answered
from rea.learn.writes.updates import plan_update
from rea.model.model import Model
from rea.model.plans import Effect, WritePlan
from rea.rules.inputs import PathValue
from rea.rules.inserts import FIRST, LAST, Insert
from rea.values.exact import JsonObject
from rea.values.pointers import ABSENT

_MOST_CHOICES = 8


def _has_unusable_body(event: Event, aim: WritePlan) -> bool:
    return event.record.request.text != "" and type(event.sent) is not dict and not aim.wrapper


class Planner:
    def __init__(
        self,
        model: Model,
        writes: Sequence[Write],
        timeline: Timeline,
        history: History,
        populations: dict[str, Population],
    ) -> None:
        self._model, self._timeline, self._history, self._populations = model, timeline, history, populations
        self._of_tool: dict[str, list[Write]] = {}
        self._of_type: dict[str, list[Write]] = {}
        for write in (write for write in writes if not write.follows):
            self._of_tool.setdefault(write.event.request.tool.name, []).append(write)
            if write.key and write.store:
                self._of_type.setdefault(write.key[0], []).append(write)
        self._blank = blank_text(model, writes)
        self._tested: dict[str, dict[str, list[JsonObject]]] = {}

    def plans(self) -> tuple[WritePlan, ...]:
        plans = borrow_members([self._plan(aim) for aim in self._model.writes], self._model)
        return with_shared_tallies([self._widened(plan, plans) for plan in plans], self._timeline)

    def _widened(self, plan: WritePlan, plans: Sequence[WritePlan]) -> WritePlan:
        """The plan, for members that it was never sent."""
        plan = replace(plan, creating=self._widened(plan.creating, plans)) if plan.creating else plan
        if plan.reason or plan.effect not in ("create", "update"):
            return plan
        sound = (branch for whole in plans for branch in whole.branches if branch.reason is None)
        create = next((one for one in sound if (one.effect, one.type) == ("create", plan.type)), None)
        population = self._populations[plan.type]
        if is_plain(plan, self._model):
            plan = with_plain_fields(
                plan, plan if plan.effect == "create" else create, self._model, population
            )
        plan = with_unsent_fields_answered(plan, self._of_tool.get(plan.tool, []))
        if plan.effect == "create":
            return plan
        return with_consequences(plan, create, self._tested[plan.tool], population)

    def _plan(self, aim: WritePlan) -> WritePlan:
        writes = self._of_tool.get(aim.tool, [])
        if aim.document_tool and self._model.view[aim.document_tool].shape != "document":
            return replace(aim, effect="none", reason="no-state-target")
        if aim.reason or not any(event.ok for event in self._timeline.of_tool[aim.tool]):
            return replace(aim, reason=aim.reason or "no-call")
        if aim.address and aim.address.source == "search" and not self._model.view[aim.address.name].query:
            return replace(aim, reason="no-state-target", detail="no rule explains its list's search")
        if aim.effect == "document":
            return self._branch(aim, "document", [])
        created = [write for write in writes if write.effect == "create"]
        others = [write for write in writes if write.effect != "create"]
        if not writes:
            return replace(aim, reason="no-observation")
        if not others:
            return self._branch(aim, "create", created)
        shown = [write for write in others if write.effect == "delete" or write.after is not None] or others
        effect = Counter(write.effect for write in shown).most_common(1)[0][0]
        if doubts := doubts_for_spared_entities(self._model, aim, others):
            aim, effect = replace(aim, rejections=doubts), "delete"
        plan = self._branch(aim, effect, [write for write in others if write.effect == effect])
        creating = self._branch(aim, "create", created) if created else None
        return replace(plan, creating=creating)

    def _branch(self, aim: WritePlan, effect: Effect, writes: Sequence[Write]) -> WritePlan:
        aim, model = replace(aim, effect=effect), self._model
        # Calls with a body of another kind, such as a patch of nested fields, stay unmodelled.
        writes = [write for write in writes if not _has_unusable_body(write.event, aim)] or writes
        events = [write.event for write in writes] or [e for e in self._timeline.of_tool[aim.tool] if e.ok]
        try:
            if events and _has_unusable_body(events[0], aim):
                raise NoPlan("body-unusable")
            if effect == "document":
                return with_options(plan_document(model, aim, events, self._timeline), events)
            population = self._populations[aim.type]
            if effect == "create":
                failed = [event for event in self._timeline.of_tool[aim.tool] if not event.ok]
                writes, doubts = without_altered_duplicates(aim, writes)
                plan = plan_create(
                    model, replace(aim, rejections=doubts), writes, population, self._blank, failed
                )
                plan = replace(plan, insert=self._insert(plan, writes))
            elif effect == "update":
                plan, self._tested[aim.tool] = plan_update(model, aim, writes, population)
                plan = replace(plan, insert=LAST if self._placing(aim.type) == "latest" else None)
            else:
                plan = self._delete(aim, writes, population)
            reply = list_reply(model, plan, writes, self._timeline)
            of_type = self._of_type.get(aim.type, [])
            plan = replace(plan, reply=reply or reply_for(model, plan, writes, of_type, population))
        except NoPlan as none:
            return replace(aim, reason=none.reason, detail=none.detail)
        read = (part for rule in plan.rules for part in rule.value.walk() if isinstance(part, PathValue))
        free = {part.name: () for part in read if part.name in model.tool[aim.tool].query_parameter_names}
        return with_options(replace(plan, query=plan.query | free), events)

    def _delete(self, aim: WritePlan, writes: Sequence[Write], population: Population) -> WritePlan:
        assert aim.address
        if all(write.event.sent is ABSENT for write in writes):
            return replace(aim, body="none")
        calls = [call_sample(self._model, aim, write) for write in writes]
        members = {}
        for name in dict.fromkeys(name for call in calls for name in call.scope.body):
            sent = [call.scope.body[name] for call in calls if name in call.scope.body]
            members[name] = replace(
                member_of(name, calls, (), population),
                required=len(sent) == len(calls),
                choices=() if name == aim.address.name else tuple(sent[:_MOST_CHOICES]),
            )
        return replace(aim, members=members)

    def _insert(self, plan: WritePlan, writes: Sequence[Write]) -> Insert:
        placing = self._placing(plan.type)
        if placing is None:
            return choose_insert(self._model, plan, writes, self._history)
        return FIRST if placing == "first" else LAST

    def _placing(self, type: str) -> str | None:
        """Where written entities go, as the list that depends most on stored order shows."""
        queries = [view.query for view in self._model.views if view.type == type and view.query]
        return min(queries, key=lambda query: query.orders_by_fields).insert if queries else None
