"""The stage in one piece."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from rea.learn.reads import views
from rea.learn.reads.derived_fields import with_fills
from rea.learn.reads.documents import document_view
from rea.learn.reads.empty_lists import is_always_empty
from rea.learn.reads.extents import with_extents
from rea.learn.reads.frames import recorded_view
from rea.learn.reads.lists import list_samples
from rea.learn.reads.missing import with_borrowed_absences
from rea.learn.reads.queries.samples import ListSample
from rea.learn.reads.queries.search import learn_queries
from rea.learn.reads.unstable_order import lists_in_any_order
from rea.learn.reads.value_lists import reproduced
from rea.learn.recordings import shapes
from rea.learn.resources.sources import Source
from rea.learn.resources.stage import Resources
from rea.learn.search.error_replies import missing_reply
from rea.learn.search.findings import Finding
from rea.learn.search.samples import Population
from rea.learn.state.stage import State
from rea.model.model import Model
from rea.model.reasons import ALWAYS_EMPTY
from rea.model.views import View
from rea.rules.queries.envelopes import unexplained_places
from rea.rules.queries.filters import Filter
from rea.rules.queries.plan import QueryPlan


def learn_reads(
    resources: Resources, state: State, populations: Mapping[str, Population]
) -> tuple[Model, list[Finding[Filter]]]:
    """The state's model with a view for each read tool, and what was found of each list's filters."""
    outlined = (_outline(source, resources, state) for source in resources.sources.by_tool.values())
    model = replace(state.model, views=tuple(outlined))
    model = replace(model, views=reproduced(model, resources.sources, state.served.start.reads))
    model = with_extents(model, resources, state)
    samples = list_samples(model, resources, state)
    usable = {tool: found for tool, found in samples.items() if any(sample.status < 300 for sample in found)}
    id_fields = {tool: model.type[model.view[tool].type].id_field for tool in usable}
    plans, findings = learn_queries(usable, id_fields)
    sent = {name for event in resources.timeline.changes for name in shapes.member_names(event.sent)}
    finished = []
    for view in model.views:
        if view.shape == "list":
            view = _with_query_plan(model, view, plans.get(view.tool), usable.get(view.tool, ()))
        if view.shape == "item" and view.address:
            view = replace(view, missing=missing_reply(resources.timeline.of_tool[view.tool], view.address))
        if view.required:
            view = with_fills(model, view, populations[view.type], resources.history, sent)
        finished.append(view)
    return replace(model, views=with_borrowed_absences(finished)), findings


def _outline(source: Source, resources: Resources, state: State) -> View:
    """The view as far as the tool's own reads show it."""
    start, timeline = state.served.start, resources.timeline
    if source.shape == "recorded":
        is_empty = source.reason == "no-identity" and is_always_empty(source, timeline)
        return recorded_view(source.replayed(ALWAYS_EMPTY) if is_empty else source)
    if source.shape == "document":
        return document_view(source, start, timeline)
    if source.shape in ("count", "values"):
        return views.summary_view(source, timeline)
    id_field = state.model.type[source.type].id_field
    sightings = [
        s for s in resources.history.of_type[source.type] if s.source is source and s.fields is not None
    ]
    entities = {key: entity for key, entity in start.entities.items() if key[0] == source.type}
    view = views.entity_view(source, id_field, sightings, entities, timeline)
    shown_at_first = {
        name for seen in sightings if seen.read.index in start.reads for name in seen.fields or ()
    }
    unsteady = state.statistics[source.type] - shown_at_first
    view = replace(view, fields=tuple(name for name in view.fields if name not in unsteady))
    return replace(view, lines=views.lines(source, view, id_field, start)) if source.shape == "list" else view


def _with_query_plan(model: Model, view: View, plan: QueryPlan | None, samples: Sequence[ListSample]) -> View:
    if plan is None and not view.lines:
        is_body = model.tool[view.tool].method != "GET"
        return View(view.tool, "recorded", reason="query-body" if is_body else "list-differs")
    if plan:
        # What no rule computes says nothing against a write.
        minted = tuple(dict.fromkeys((*view.minted, *unexplained_places(plan.body))))
        view = replace(view, query=plan, lines=(), minted=minted)
    return replace(view, any_order=lists_in_any_order(view, samples, model.type[view.type].id_field))
