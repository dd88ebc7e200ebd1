"""The stage in one piece."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from rea.engine.predicates import met
from rea.learn.hints.frameworks import Framework
from rea.learn.observations.observer import Write
from rea.learn.recordings.timeline import Timeline
from rea.learn.search.findings import Finding
from rea.learn.search.samples import Population
from rea.learn.state.stage import State
from rea.learn.writes.rejections.absences import absence_of, says_absent, with_usual_absences
from rea.learn.writes.rejections.assembly import with_rejections
from rea.learn.writes.rejections.assumptions import Setting
from rea.learn.writes.rejections.attempts import Attempts, attempts_of
from rea.learn.writes.rejections.complaints import complaints_of
from rea.learn.writes.rejections.explaining import Case, explained
from rea.learn.writes.rejections.frameworks import recognised, standard_messages
from rea.learn.writes.rejections.member_faults import Fault
from rea.learn.writes.rejections.phrasebook import Phrasebook, Precedent
from rea.learn.writes.rejections.profiles import profiles_of, writes_fields
from rea.learn.writes.rejections.wording import speaks_of_another_entity, wording_of
from rea.model.model import Model
from rea.model.plans import WritePlan


def learn_rejections(
    model: Model, timeline: Timeline, state: State, populations: Mapping[str, Population]
) -> tuple[Model, list[Finding[Fault]]]:
    """The model with each write's rejections and absence, and what was found of each recorded error."""
    first = {write.event: write for write in reversed(state.writes)}
    of_tool: dict[str, list[Write]] = {plan.tool: [] for plan in model.writes}
    for write in state.writes:
        of_tool[write.event.request.tool.name].append(write)
    tools = [
        attempts_of(model, plan, timeline.of_tool[plan.tool], first, state.met_by_failures)
        for plan in model.writes
    ]
    settings = _settings(model, [attempts for branches in tools for attempts in branches], populations)
    framework, cases = _cases(settings.values())
    findings = [explained(case) for case in cases]
    precedents = [
        _precedent(case, found.best) for case, found in zip(cases, findings, strict=True) if found.best
    ]
    phrasebook = Phrasebook(precedents, framework)

    def completed(attempts: Attempts) -> WritePlan:
        own = [case for case in cases if case.attempts is attempts]
        return with_rejections(settings[attempts], own, precedents, phrasebook)

    plans = tuple(
        replace(
            completed(main),
            creating=completed(creating[0]) if creating else None,
            missing=absence_of(main, of_tool[main.plan.tool], model),
            answers_errors=not main.plan.served,
        )
        for main, *creating in tools
    )
    return replace(model, writes=plans, views=with_usual_absences(model)), findings


def _settings(
    model: Model, every: Sequence[Attempts], populations: Mapping[str, Population]
) -> dict[Attempts, Setting]:
    writing = [one for one in every if one.plan.type and writes_fields(one.plan, model)]
    settings = {}
    for own in every:
        siblings = [other for other in writing if other.plan.type == own.plan.type] if own in writing else []
        profiles = profiles_of(own, siblings, populations)
        settings[own] = Setting(model, own, siblings, profiles, populations.get(own.plan.type))
    return settings


def _cases(settings: Iterable[Setting]) -> tuple[Framework | None, list[Case]]:
    """Each recorded complaint, and the framework that words them."""
    cases = [
        Case(setting.attempts, setting.profiles, attempt, complaint)
        for setting in settings
        for attempt in setting.attempts.rejected
        if not says_absent(attempt)
        for complaint in complaints_of(attempt, setting.profiles)
    ]
    framework = recognised([case.complaint for case in cases])
    if framework:
        cases = [
            dataclasses.replace(one, said=tuple(standard_messages(one.complaint, framework))) for one in cases
        ]
    return framework, cases


def _precedent(case: Case, fault: Fault) -> Precedent:
    found = met(fault.when, case.attempt.situation) or {}
    said = next((one for one in case.said if one.message.kind in fault.kinds), next(iter(case.said), None))
    wording = wording_of(case.complaint, case.attempt, fault, found, said)
    if speaks_of_another_entity(wording, case.attempt):
        fault = dataclasses.replace(fault, is_certain=False)
    return Precedent(case, fault, wording)
