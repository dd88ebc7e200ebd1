"""Learns from one tool's own recordings which rows a call lists, and in what order."""

from dataclasses import dataclass

from msgspec.structs import replace

from rea.errors import Refusal
from rea.learn.queries.gaps import learn_gap
from rea.learn.queries.listings import Listing, Recordings, identities
from rea.learn.queries.membership import Case, cases_of
from rea.learn.queries.ordering import Sequenced, learn_default_order
from rea.learn.queries.paging import pagings
from rea.learn.queries.projection import learn_projection, reshapes
from rea.learn.queries.selection import learn_selection, with_terms
from rea.learn.queries.sorting import learn_sort, sort_arguments
from rea.rules.queries.facts import Facts
from rea.rules.queries.operators import ORDERINGS
from rea.rules.queries.ordering import Collation
from rea.rules.queries.paging import Paging
from rea.rules.queries.plan import QueryPlan
from rea.rules.queries.selection import Selection
from rea.rules.queries.words import squash, vocabulary

_CACHE_BUSTERS = vocabulary("t ts nocache cachebust cb rand random") | {""}


@dataclass(frozen=True)
class Draft:
    """A plan that still lacks its envelope."""

    tool: Recordings
    plan: QueryPlan
    collation: Collation  # for text that no recording orders
    pages: dict[Listing, Facts]  # the recordings that it reproduces
    missed: list[Listing]  # those that it answers wrongly; it refuses the rest


def draft_plan(tool: Recordings, collation: Collation) -> Draft | None:
    tool, languages = with_terms(tool)
    best = None
    for paging in pagings(tool):
        draft = checked(tool, _plan(tool, paging, languages, collation), collation)
        if best is None or (len(draft.pages), draft.plan.order_is_known) > (
            len(best.pages),
            best.plan.order_is_known,
        ):
            best = draft
        if len(best.pages) == len(tool.listings) and best.plan.order_is_known:
            break
    if best is None or len(best.pages) <= len(best.missed):
        return None
    gap = learn_gap(best.plan, best.pages)
    return checked(tool, replace(best.plan, gap=gap), collation) if gap else best


def checked(tool: Recordings, plan: QueryPlan, collation: Collation) -> Draft:
    pages, missed = {}, []
    for listing in tool.listings:
        try:
            facts, _ = plan.facts(listing.sample.call, listing.arguments, listing.stored(plan.insert))
        except Refusal:
            continue
        if _reproduces(plan, listing, facts):
            pages[listing] = facts
        else:
            missed.append(listing)
    return Draft(tool, plan, collation, pages, missed)


def _reproduces(plan: QueryPlan, listing: Listing, facts: Facts) -> bool:
    if listing.count is not None:
        return listing.count == facts.total
    if not plan.order_is_known and plan.ordering.sort not in listing.arguments:
        return identities(facts.listed) == listing.shown
    return list(map(id, facts.listed)) == list(map(id, listing.listed))


def _plan(tool: Recordings, paging: Paging, languages: tuple[str, ...], collation: Collation) -> QueryPlan:
    names = [name for name in tool.names if name not in paging.roles]
    ignored = tuple(
        name
        for name in names
        if squash(name) in _CACHE_BUSTERS and all(len(t) > 9 for t in tool.values(name))
    )
    sort, direction = sort_arguments(tool, names)
    names = [name for name in names if name not in (sort, direction, *ignored)]
    projection = learn_projection(tool, names)
    cases = cases_of(tool, paging)
    selection = learn_selection(tool, cases, [n for n in names if not projection or n != projection.name])
    filters = {
        name: rule
        for name, rule in selection.filters.items()
        if rule.match or not reshapes(tool, name, projection)
    }
    selection = replace(selection, filters=filters, languages=languages)
    evidence = [one for case in cases if (one := _sequenced(case, selection, paging))]
    unsorted = [
        one for one in evidence if not any(one.listing.arguments.get(name) for name in (sort, direction))
    ]
    matches = [rule.match for rule in filters.values() if rule.match and rule.match.operator in ORDERINGS]
    ordering = learn_default_order(tool, unsorted, collation, {match.fields[0].path for match in matches})
    ordering = replace(ordering, sort=sort, direction=direction)
    if asking := [one for one in evidence if one.listing.arguments.get(sort)]:
        ordering = learn_sort(tool, ordering, asking, collation)
    elif sort:
        ordering = replace(ordering, sort="")
    status = tool.listings[0].sample.status
    return QueryPlan(
        selection, ordering, paging, projection, status=status, ignored=ignored, recorded=tuple(tool.names)
    )


def _sequenced(case: Case, selection: Selection, paging: Paging) -> Sequenced | None:
    listing = case.listing
    if case.whole:
        return Sequenced(listing, listing.shown, paging)
    try:
        matched = identities(selection.apply(listing.arguments, listing.rows)[0])
    except Refusal:
        return None
    return Sequenced(listing, matched, paging) if case.fits(matched) else None
