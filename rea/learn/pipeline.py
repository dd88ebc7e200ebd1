"""The learner's stages, in order. Each returns values, and changes nothing that it is given."""

import logging
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rea.capture.records import Capture
from rea.errors import BadInput
from rea.learn.core.learning import learn_core
from rea.learn.corrections.described import with_description
from rea.learn.corrections.identities import check_identities, identities
from rea.learn.corrections.stage import Corrector
from rea.learn.gate.stage import judge
from rea.learn.observations.observer import Write
from rea.learn.observations.own_answers import with_answers_as_reads, with_unread_writes_assumed
from rea.learn.observations.stage import Observations, observe
from rea.learn.options import Options
from rea.learn.reads.jobs import with_polled_jobs
from rea.learn.reads.stage import learn_reads
from rea.learn.recordings.batches import with_batches_split
from rea.learn.recordings.failures import with_failures_told
from rea.learn.recordings.layouts import find_layouts
from rea.learn.recordings.stage import Recordings, read_recordings
from rea.learn.recordings.timeline import Timeline
from rea.learn.resources.embedded_lists import without_embedded_lists
from rea.learn.resources.stage import Resources, find_resources
from rea.learn.search.findings import Finding
from rea.learn.search.samples import Population
from rea.learn.state.placeholders import with_placeholders_unknown
from rea.learn.state.stage import find_state
from rea.learn.writes.findings import field_findings
from rea.learn.writes.planner import Planner
from rea.learn.writes.rejections.stage import learn_rejections
from rea.model.model import Model
from rea.values.budget import Budget

_log = logging.getLogger(__name__)


class Learned(NamedTuple):
    model: Model
    recordings: Recordings
    findings: Sequence[Finding[object]] = ()  # the rules that fit as well as those in the model
    writes: Sequence[Write] = ()  # each recorded write, with the state that it met and what it left


def learn_model(captures: Sequence[Capture], options: Options, budget: Budget) -> Learned:
    if options.rules == "core" and len(captures) > 1:
        raise BadInput("the core rules learn from one recording; give one, or use the default rules")
    _log.info("finding the routes")
    recordings = read_recordings(captures, options, budget)
    if options.rules == "core":
        return Learned(learn_core(recordings.model, recordings.timeline), recordings)

    _log.info("finding the entities")
    timeline = with_failures_told(recordings.timeline)
    layouts = find_layouts(timeline)
    timeline, batches = with_batches_split(timeline.rewritten(layouts.plain))
    resources, observations = _observed(timeline, recordings.identities | identities(options.corrections))
    check_identities(options.corrections, resources)
    blank = layouts.installed_in(replace(recordings.model, batches=batches), resources.parts.by_tool)
    _log.info("working out the starting state")
    state = find_state(blank, resources, observations)
    populations = {type: Population(state.model, resources.history, type) for type in state.model.type}
    _log.info("fitting rules to the reads")
    model, filters = learn_reads(resources, state, populations)
    model = replace(model, writes=observations.aims)
    _log.info("fitting rules to the writes")
    planner = Planner(model, state.writes, resources.timeline, resources.history, populations)
    corrector = Corrector(options.corrections, resources.timeline, state, populations)
    model = corrector.before_the_gate(replace(model, writes=planner.plans()))
    _log.info("replaying the recordings")
    model = judge(model, resources, state, corrector.corrected_fields(model))
    model = with_polled_jobs(model, resources.history, resources.timeline)
    _log.info("finding what the application rejects")
    model, faults = learn_rejections(model, resources.timeline, state, populations)
    if options.description:
        model = with_description(model, options.description, resources.timeline, state)
    model = corrector.after_the_gate(model)
    findings = (*filters, *field_findings(model, state.writes, populations), *faults)
    model = with_placeholders_unknown(model, resources.timeline)
    model = with_unread_writes_assumed(without_embedded_lists(model))
    model = recordings.replaying(model, state.served.same_data)
    return Learned(model, recordings, findings, state.writes)


def _observed(timeline: Timeline, identities: Mapping[str, str]) -> tuple[Resources, Observations]:
    """Writes that find no target may show entities of their own, which are then looked for too."""
    resources = find_resources(timeline, identities)
    observations = observe(resources)
    fuller = with_answers_as_reads(timeline, observations, resources.history)
    if fuller is timeline:
        return resources, observations
    resources = find_resources(fuller, identities)
    return resources, observe(resources)
