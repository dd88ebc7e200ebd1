"""Learns from one tool's own recordings which rows a call lists, and in what order."""

from dataclasses import dataclass

from msgspec.structs import replace

from rea.errors import Refusal
from rea.learn.hints.arguments import NONCE_NAMES
from rea.learn.reads.queries.gaps import learn_gap
from rea.learn.reads.queries.listings import ListTool, RecordedPage, identities
from rea.learn.reads.queries.membership import Case, cases_of, with_passed_over
from rea.learn.reads.queries.ordering import Sequenced, learn_default_order, with_filter_orders
from rea.learn.reads.queries.outcomes import with_outcomes
from rea.learn.reads.queries.paging import pagings
from rea.learn.reads.queries.projection import learn_projection, reshaped, restyled
from rea.learn.reads.queries.selection import learn_selection, with_terms
from rea.learn.reads.queries.sorting import learn_sort, sort_arguments
from rea.rules.queries.facts import Facts
from rea.rules.queries.operators import ORDERINGS
from rea.rules.queries.ordering import Collation, Ordering
from rea.rules.queries.paging import Paging
from rea.rules.queries.plan import QueryPlan
from rea.rules.queries.selection import Selection
from rea.values.words import squash

_NONCE_LENGTH = 10


@dataclass(frozen=True)
class Fit:
    """A plan that still lacks its envelope, and how well it fits the recordings."""

    tool: ListTool
    plan: QueryPlan
    collation: Collation  # for text that no recording orders
    pages: dict[RecordedPage, Facts]  # the recordings that it reproduces
    missed: list[RecordedPage]  # those that it answers wrongly; it refuses the rest

    @property
    def merit(self) -> tuple[int, bool]:
        return len(self.pages), self.plan.order_is_known


def best_fit(tool: ListTool, collation: Collation) -> Fit | None:
    """The plan that reproduces most recordings, if it reproduces more than it gets wrong."""
    tool, languages = with_terms(tool)
    fits = []
    for paging in pagings(tool):
        fits.append(checked(tool, _plan(tool, paging, languages, collation), collation))
        if fits[-1].merit == (len(tool.listings), True):
            break
    best = max(fits, key=lambda fit: fit.merit)
    proven = {name for listing in best.pages for name in listing.arguments}
    unexplained = {name for listing in best.missed for name in listing.arguments} - proven
    plan = replace(
        best.plan, gap=learn_gap(tool, best.plan, best.pages), unexplained=tuple(sorted(unexplained))
    )
    if plan != best.plan:
        best = checked(tool, plan, collation)
    return best if len(best.pages) > len(best.missed) else None


def checked(tool: ListTool, plan: QueryPlan, collation: Collation) -> Fit:
    pages, missed = {}, []
    for listing in tool.listings:
        try:
            facts, _ = plan.facts(listing.sample.call, listing.arguments, listing.stored(plan.insert))
        except Refusal:
            continue
        if reproduces(plan, listing, facts):
            pages[listing] = facts
        else:
            missed.append(listing)
    return Fit(tool, plan, collation, pages, missed)


def reproduces(plan: QueryPlan, listing: RecordedPage, facts: Facts) -> bool:
    if listing.count is not None:
        return listing.count == facts.total
    if not plan.order_is_known and plan.ordering.sort not in listing.arguments:
        return identities(facts.listed) == listing.shown
    return list(map(id, facts.listed)) == list(map(id, listing.listed))


def _plan(tool: ListTool, paging: Paging, languages: tuple[str, ...], collation: Collation) -> QueryPlan:
    """Arguments are claimed in turn by paging, sorting and projection; the rest may be filters."""
    names = [name for name in tool.names if name not in paging.roles]
    sort, direction = sort_arguments(tool, names)
    ignored = [name for name in names if _busts_caches(tool, name)]
    if tool.listings[0].count is not None:
        ignored, sort, direction = [*ignored, *filter(None, (sort, direction))], "", ""
    names = [name for name in names if name not in (sort, direction, *ignored)]
    projection = learn_projection(tool, names)
    names = [name for name in names if not projection or name != projection.name]
    cases = _in_default_order(tool, cases_of(tool, paging), paging, names, (sort, direction), collation)
    selection = learn_selection(tool, cases, names)
    selection = replace(with_outcomes(selection, cases, names), languages=languages)
    if projection and len(tool.sending(projection.name)) == len(tool.listings):
        selection = replace(selection, constant=(*selection.constant, projection.name))
    evidence = [one for case in cases if (one := _sequenced(case, selection, paging))]
    ordering = _ordering(tool, evidence, selection, (sort, direction), collation)
    status, recorded = tool.listings[0].sample.status, tuple(tool.names)
    plan = QueryPlan(
        selection, ordering, paging, projection, status=status, ignored=tuple(ignored), recorded=recorded
    )
    return replace(plan, restyled=_restyled(tool, plan))


def _restyled(tool: ListTool, plan: QueryPlan) -> dict[str, tuple[str, ...]]:
    found = {name: restyled(tool, name) for name in tool.names}
    for name, rule in plan.selection.filters.items():
        found[name] |= reshaped(tool, name, plan.projection, 3 if rule.match else 1)
    return {name: tuple(sorted(members)) for name, members in found.items() if members}


def _in_default_order(
    tool: ListTool,
    cases: list[Case],
    paging: Paging,
    filters: list[str],
    sorts: tuple[str, str],
    collation: Collation,
) -> list[Case]:
    """Where a filter had more hits than a page holds, the order of the plain list shows what it left out."""
    unsorted = [case for case in cases if case.listing.arguments.keys().isdisjoint(sorts)]
    filtered = [case for case in unsorted if not case.listing.arguments.keys().isdisjoint(filters)]
    if all(case.whole for case in filtered):
        return cases
    plain = (_sequenced(case, Selection(), paging) for case in unsorted if case not in filtered)
    if not (evidence := [one for one in plain if one]):
        return cases
    ordering = learn_default_order(tool, evidence, collation, set())
    if ordering.unexplained:
        return cases
    return [with_passed_over(case, ordering) if case in filtered else case for case in cases]


def _busts_caches(tool: ListTool, name: str) -> bool:
    return squash(name) in NONCE_NAMES and all(len(text) >= _NONCE_LENGTH for text in tool.values(name))


def _ordering(
    tool: ListTool,
    evidence: list[Sequenced],
    selection: Selection,
    names: tuple[str, str],
    collation: Collation,
) -> Ordering:
    sort, direction = names
    unsorted = [one for one in evidence if not any(map(one.listing.arguments.get, names))]
    ranges = [r.match for r in selection.filters.values() if r.match and r.match.operator in ORDERINGS]
    bounded = {match.fields[0].path for match in ranges}
    ordering = learn_default_order(tool, unsorted, collation, bounded)
    ordering = with_filter_orders(tool, ordering, unsorted, list(selection.filters), collation, bounded)
    ordering = replace(ordering, direction=direction, unexplained=ordering.unexplained or not unsorted)
    asking = [one for one in evidence if one.listing.arguments.get(sort)]
    return learn_sort(tool, replace(ordering, sort=sort), asking, collation) if asking else ordering


def _sequenced(case: Case, selection: Selection, paging: Paging) -> Sequenced | None:
    listing = case.listing
    if case.whole:
        return Sequenced(listing, listing.shown, paging)
    try:
        matched = identities(selection.apply(listing.arguments, listing.rows)[0])
    except Refusal:
        return None
    return Sequenced(listing, matched, paging) if case.fits(matched) else None
