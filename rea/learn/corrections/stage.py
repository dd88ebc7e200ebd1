"""The stage in one piece: what is corrected before the gate, and what after it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from msgspec import UNSET
from msgspec.structs import replace

from rea.engine.draft import Draft
from rea.engine.predicates import situation_of
from rea.engine.schemas import query_arguments
from rea.engine.snapshot import Snapshot
from rea.engine.store import Store
from rea.learn.corrections.assuming import assumed
from rea.learn.corrections.documents import document_writes
from rea.learn.corrections.fields import FieldCorrector
from rea.learn.corrections.members import with_optional, with_required
from rea.learn.corrections.procedures import with_corrected_procedures
from rea.learn.corrections.refusals import Names, rejection_of
from rea.learn.hints.corrected_tools import Corrected, corrected_tools
from rea.learn.hints.corrections_file import CorrectionsFile
from rea.learn.recordings.timeline import Timeline
from rea.learn.search.samples import Population
from rea.learn.state.stage import State
from rea.learn.writes.rejections.attempts import Attempt, Attempts, recorded_attempts
from rea.model.model import Model
from rea.model.notes import NO_NOTES
from rea.model.plans import WritePlan
from rea.model.reasons import WRITE_REASONS
from rea.model.rejections import Rejection
from rea.values import pointers
from rea.values.exact import Json, JsonObject


@dataclass(frozen=True)
class Corrector:
    file: CorrectionsFile
    timeline: Timeline
    state: State
    populations: Mapping[str, Population]

    def before_the_gate(self, model: Model) -> Model:
        """The plans with their corrected rules, which the gate then judges as it does any others."""
        plans = dict(model.plan)
        for one in corrected_tools(self.file, model.tools, model.endpoints):
            if one.tool.changes_state:
                plans[one.tool.name] = self._planned(model, one, plans[one.tool.name])
            elif key := next((k for k in ("assume", "required", "fields") if getattr(one.says, k)), None):
                raise self.file.mistake([*one.at, key], f"{key} is for writes, and {one.tool.name} is a read")
        return replace(model, writes=tuple(plans.values()))

    def corrected_fields(self, model: Model) -> set[tuple[str, str]]:
        """Each tool and field for which the user's rule gives one value that a later read must show."""
        return {
            (one.tool.name, name)
            for one in corrected_tools(self.file, model.tools, model.endpoints)
            for name, says in one.says.fields.items()
            if says.member or says.field or says.template or says.value is not UNSET
        }

    def after_the_gate(self, model: Model) -> Model:
        plans, notes, warnings = dict(model.plan), dict(model.notes), list(model.warnings)
        for one in corrected_tools(self.file, model.tools, model.endpoints):
            name, says = one.tool.name, one.says
            own = notes.get(name, NO_NOTES)
            own = replace(own, description=says.description or own.description, is_hidden=says.hide)
            if name in plans:
                main, *creating = recorded_attempts(model, plans[name], self.timeline, self.state)
                plan = self._judged(model, one, main)
                plans[name] = replace(
                    plan, creating=self._judged(model, one, *creating) if creating else None
                )
                warnings += self._without_effect(one, plans[name])
            else:
                own = replace(own, rejections=self._refusals(model, one, self._reads(model, one)))
            notes[name] = own
        model = replace(model, writes=tuple(plans.values()), notes=notes, warnings=tuple(warnings))
        return with_corrected_procedures(self.file, model)

    def _planned(self, model: Model, one: Corrected, plan: WritePlan) -> WritePlan:
        if plan.creating and not plan.creating.reason:
            plan = replace(plan, creating=self._planned(model, one, plan.creating))
        rows = self._rows(model, plan)
        if one.says.assume:
            calls = [event for event in self.timeline.of_tool[plan.tool] if event.ok]
            plan = assumed(self.file, one, plan, calls, rows)
        if plan.reason or not one.says.fields:
            return plan
        if plan.effect == "delete":
            raise self.file.mistake([*one.at, "fields"], f"{plan.tool} deletes, so it stores no field")
        own = (w for w in self.state.writes if w.event.request.tool.name == plan.tool and not w.follows)
        writes = document_writes(model, plan, self.timeline) if plan.effect == "document" else own
        corrector = FieldCorrector(self.file, model, [w for w in writes if w.effect == plan.effect], rows)
        for name, says in one.says.fields.items():
            plan = corrector.corrected(plan, name, says, [*one.at, "fields", name])
        return plan

    def _judged(self, model: Model, one: Corrected, attempts: Attempts) -> WritePlan:
        plan = attempts.plan
        if found := plan.contradiction:
            places = [pointers.split(each.pointer) for each in found.differences]
            blamed = [("fields", name) for name in one.says.fields if any(name in place for place in places)]
            for at in (*blamed, *[("assume",)] * one.says.assume):
                record = next(
                    e.record for e in self.timeline.events if e.record.ordinal == found.record_ordinal
                )
                shown = (
                    f"{d.pointer or '/'} was {d.recorded}, and not {d.served}" for d in found.differences
                )
                raise self.file.contradicted([*one.at, *at], record, next(shown, "it shows another effect"))
        plan = with_required(self.file, one, with_optional(self.file, one, attempts), attempts)
        if not one.says.refuse:
            return plan
        # What the recordings show is answered as they show it, and what is only assumed gives way.
        known = [each for each in plan.rejections if each.reply and not each.assumed]
        others = [each for each in plan.rejections if each not in known]
        return replace(plan, rejections=(*known, *self._refusals(model, one, attempts), *others))

    def _refusals(self, model: Model, one: Corrected, attempts: Attempts) -> tuple[Rejection, ...]:
        plan, found = attempts.plan, []
        has_entity = any(
            branch.effect in ("update", "delete") for branch in (plan, model.plan.get(plan.tool, plan))
        )
        names: Names = {
            "member": {name: [] for name in plan.members} | _columns(each.body for each in attempts.accepted),
            "field": _columns(self._rows(model, plan) if has_entity else ()),
            "argument": {name: [] for name in (*one.tool.params, *query_arguments(model, one.tool).values())},
        }
        for index, says in enumerate(one.says.refuse):
            at = [*one.at, "refuse", index]
            found.append(rejection_of(self.file, at, says, names, one.tool.record_ordinals[0]))
            for attempt in (each for each in attempts.accepted if each.meets(found[-1].when)):
                how = f"it was answered with {attempt.event.record.status}"
                raise self.file.contradicted(at, attempt.event.record, how)
        return tuple(found)

    def _reads(self, model: Model, one: Corrected) -> Attempts:
        plan, draft = WritePlan(one.tool.name, "none"), Draft(model, Store(Snapshot((), ())), None)
        answered = (event for event in self.timeline.of_tool[plan.tool] if event.ok)
        return Attempts(
            plan, tuple(Attempt(e, situation_of(plan, e.request, None, draft)) for e in answered), ()
        )

    def _without_effect(self, one: Corrected, plan: WritePlan) -> list[str]:
        if plan.reason and not plan.served and (one.says.fields or one.says.required):
            cause = WRITE_REASONS[plan.reason].cause
            return [f"rea.toml has no effect on {plan.tool}, which is withheld: {cause}"]
        own = (each for b in plan.branches for each in b.unsettles if each.is_own and not each.only_in)
        unsettled = {at for each in own for at in each.pointers}
        names = [name for name in one.says.fields if pointers.join([name]) in unsettled]
        return [
            f"{name} is unknown after {plan.tool} despite rea.toml: later reads differed" for name in names
        ]

    def _rows(self, model: Model, plan: WritePlan) -> Sequence[JsonObject]:
        if plan.type in self.populations:
            return self.populations[plan.type].rows
        held = (
            pointers.get(one.value, plan.pointer) for one in model.documents if one.tool == plan.document_tool
        )
        return [each for each in held if type(each) is dict]


def _columns(rows: Iterable[JsonObject]) -> dict[str, list[Json]]:
    found: dict[str, list[Json]] = {}
    for row in rows:
        for name, value in row.items():
            found.setdefault(name, []).append(value)
    return found
