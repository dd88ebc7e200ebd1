"""The analyses of a capture: its manifest, its state view, and the model that is served."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.capture.evidence import admit
from rea.learn.options import Options
from rea.learn.pipeline import learn_model
from rea.learn.recordings.bodies import Bodies
from rea.learn.recordings.stage import grouped
from rea.learn.results import state_result
from rea.model.model import Model
from rea.values import exact
from rea.values.budget import Budget
from rea.values.evidence import Evidence, seal
from rea.values.exact import JsonObject

OPERATION = "inspect_analysis_view"


def manifest_evidence(parent: Evidence, options: Options, later: Sequence[Evidence] = ()) -> Evidence:
    budget, captures = Budget(options.budget_mib), [admit(one) for one in (parent, *later)]
    _, manifest = grouped(captures, Bodies(budget, options), options, budget)
    return seal(
        operation=OPERATION,
        parameters=_parameters("environment-manifest", parent, later, options),
        subject=parent.subject,
        basis="derived",
        limitations=list(dict.fromkeys(text for capture in captures for text in capture.warnings)),
        result={"origin": manifest.origin, "tools": manifest.tools, "excluded": manifest.excluded},
    )


def state_evidence(parent: Evidence, options: Options, later: Sequence[Evidence] = ()) -> Evidence:
    return _analyse([parent, *later], options)[1]


def learn(parents: Sequence[Evidence], options: Options) -> Model:
    return _analyse(parents, options)[0]


def _analyse(parents: Sequence[Evidence], options: Options) -> tuple[Model, Evidence]:
    budget, (parent, *later) = Budget(options.budget_mib), parents
    model, recordings, *_ = learn_model([admit(one) for one in parents], options, budget)
    parameters = _parameters("environment-state", parent, later, options) | {"rules": options.rules}
    for entity in model.entities:
        budget.charge(len(exact.encode(entity)), "keeping the entities")
    evidence = seal(
        operation=OPERATION,
        parameters=parameters,
        subject=parent.subject,
        basis="inferred",
        limitations=list(model.warnings),
        result=state_result(model, is_timed=recordings.timeline.is_timed),
    )
    return replace(model, state_evidence_id=evidence.evidence_id), evidence


def _parameters(kind: str, parent: Evidence, later: Sequence[Evidence], options: Options) -> JsonObject:
    view = {"kind": kind, "template_rules": options.template_rules, "origin": options.origin}
    found: JsonObject = {"view": view, "parent_evidence_id": parent.evidence_id}
    return found | {"later_evidence_ids": [one.evidence_id for one in later]} if later else found
