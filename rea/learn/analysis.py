"""The analyses of a capture: its manifest, its state view, and the model that is served."""

from msgspec.structs import replace

from rea.capture.evidence import admit
from rea.learn.bodies import Bodies
from rea.learn.core import learn_core
from rea.learn.general.learning import learn_general
from rea.learn.manifest.grouping import build_manifest
from rea.learn.options import Options
from rea.learn.results import state_result
from rea.learn.timeline import Timeline
from rea.model.model import Model
from rea.values import exact
from rea.values.budget import Budget
from rea.values.evidence import Evidence, seal
from rea.values.exact import JsonObject

OPERATION = "inspect_analysis_view"


def manifest_evidence(parent: Evidence, options: Options) -> Evidence:
    budget = Budget(options.budget_mib)
    capture = admit(parent)
    manifest = build_manifest(capture.records, Bodies(budget), options, budget)
    return seal(
        operation=OPERATION,
        parameters=_parameters("environment-manifest", parent, options),
        subject=parent.subject,
        basis="derived",
        limitations=list(capture.warnings),
        result={"origin": manifest.origin, "tools": manifest.tools, "excluded": manifest.excluded},
    )


def state_evidence(parent: Evidence, options: Options) -> Evidence:
    return _analyse(parent, options)[1]


def learn(parent: Evidence, options: Options) -> Model:
    return _analyse(parent, options)[0]


def _analyse(parent: Evidence, options: Options) -> tuple[Model, Evidence]:
    budget = Budget(options.budget_mib)
    capture, bodies = admit(parent), Bodies(budget)
    manifest = build_manifest(capture.records, bodies, options, budget)
    timeline = Timeline(capture.records, manifest, bodies, general=options.rules == "all")
    blank = Model(
        rules=options.rules,
        origin=manifest.origin,
        write_clock=timeline.write_clock,
        tools=timeline.tools,
        recordings={tool.name: timeline.recordings(tool) for tool in timeline.tools},
        ignored_query=(*capture.credential_parameters, *timeline.cache_busters),
        warnings=(*capture.warnings, *_limitations(timeline)),
        redactions=capture.redactions,
    )
    model = (learn_general if options.rules == "all" else learn_core)(blank, timeline)
    for entity in model.entities:
        budget.charge(len(exact.encode(entity)), "keeping the entities")
    evidence = seal(
        operation=OPERATION,
        parameters=_parameters("environment-state", parent, options) | {"rules": options.rules},
        subject=parent.subject,
        basis="inferred",
        limitations=list(model.warnings),
        result=state_result(model, is_timed=timeline.is_timed),
    )
    return replace(model, state_evidence_id=evidence.evidence_id), evidence


def _parameters(kind: str, parent: Evidence, options: Options) -> JsonObject:
    view = {"kind": kind, "template_rules": options.template_rules, "origin": options.origin}
    return {"view": view, "parent_evidence_id": parent.evidence_id}


def _limitations(timeline: Timeline) -> list[str]:
    redacted = sum(event.record.url_redacted for event in timeline.writes)
    if not redacted:
        return []
    return [f"{redacted} write(s) had a redacted URL; the first bounds the initial state of every type"]
