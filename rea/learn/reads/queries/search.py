"""Learns the query plans of all an application's lists: each alone, then in the light of its siblings."""

import dataclasses
from typing import NamedTuple

from msgspec.structs import replace

from rea.learn.reads.queries.conventions import alike, with_conventions
from rea.learn.reads.queries.envelopes import ITEMS, Explainer, Seen
from rea.learn.reads.queries.findings import filter_findings
from rea.learn.reads.queries.fitting import Fit, best_fit
from rea.learn.reads.queries.listings import RecordedPage, read_tool
from rea.learn.reads.queries.past_end import with_past_end
from rea.learn.reads.queries.rejections import learn_rejections
from rea.learn.reads.queries.samples import ListSample
from rea.learn.search.findings import Finding
from rea.rules.queries.envelopes import Refused
from rea.rules.queries.filters import Filter
from rea.rules.queries.ordering import TEXT_COLLATIONS, Collation, Key
from rea.rules.queries.plan import QueryPlan
from rea.values import pointers

_MAX_SIBLINGS = 12  # the best-recorded lists speak for the application, which keeps learning linear


class Queries(NamedTuple):
    plans: dict[str, QueryPlan]  # for each list tool that one fits, by tool name
    findings: list[Finding[Filter]]


def learn_queries(samples: dict[str, list[ListSample]], id_fields: dict[str, str]) -> Queries:
    tools = {name: read_tool(calls, id_fields.get(name, "id")) for name, calls in samples.items()}
    fits = {name: fit for name, tool in tools.items() if tool and (fit := best_fit(tool, "exact"))}
    fits = _in_one_collation(fits)
    fits = {name: with_conventions(fit, _siblings(fit, fits)) for name, fit in fits.items()}
    plans = {name: _finished(fit, alike(fit, _siblings(fit, fits))) for name, fit in fits.items()}
    for name, fit in fits.items():
        plans[name] = plans[name] or _finished(_without_miscounted(fit), [])
        plans[name] = plans[name] or _finished(fit, [], doubts_totals=False)
    findings = [finding for name, fit in fits.items() for finding in filter_findings(name, fit)]
    return Queries({name: plan for name, plan in plans.items() if plan}, findings)


def _without_miscounted(fit: Fit) -> Fit:
    """Where a few totals are off, a write added rows that nothing shows. The gate judges those reads."""
    pages = {one: facts for one, facts in fit.pages.items() if one.stated_total in (None, facts.total)}
    return dataclasses.replace(fit, pages=pages) if len(pages) * 3 >= len(fit.pages) * 2 else fit


def _siblings(fit: Fit, fits: dict[str, Fit]) -> list[Fit]:
    others = [other for other in fits.values() if other is not fit]
    return sorted(others, key=lambda other: (other.tool.route != fit.tool.route, -len(other.tool.names)))[
        :_MAX_SIBLINGS
    ]


def _keys(fit: Fit) -> list[Key]:
    return [*fit.plan.ordering.default, *fit.plan.ordering.keys.values()]


def _in_one_collation(fits: dict[str, Fit]) -> dict[str, Fit]:
    """One database sorts all the lists, so where one ignores case or accents the others are taken to."""
    shown = {key.collation for fit in fits.values() for key in _keys(fit)}
    usual: Collation = next(
        (collation for collation in reversed(TEXT_COLLATIONS) if collation in shown), "exact"
    )
    if usual == "exact":
        return fits
    return {name: (_keys(fit) and best_fit(fit.tool, usual)) or fit for name, fit in fits.items()}


def _bodies(fit: Fit) -> list[Seen]:
    seen = []
    for listing, facts in fit.pages.items():
        body, pointer = listing.sample.body, listing.sample.pointer
        if pointer is not None and type(pointers.get(body, pointer)) is list:
            body = pointers.put(body, pointer, ITEMS)
        seen.append(Seen(facts, body))
    return seen


def _headers(fit: Fit) -> list[Seen]:
    return [Seen(facts, listing.sample.headers) for listing, facts in fit.pages.items()]


def _is_keyed_by_argument(listing: RecordedPage) -> bool:
    """`?name=db` answered as `{"db": [...]}`: the envelope's member names are not constant."""
    steps = pointers.split(listing.sample.pointer or "")
    return any(text in steps for texts in listing.arguments.values() for text in texts)


def _finished(fit: Fit, kin: list[Fit], *, doubts_totals: bool = True) -> QueryPlan | None:
    """The plan with its envelope, headers and errors, unless the way to further pages stays unexplained."""
    if all(_is_keyed_by_argument(listing) for listing in fit.pages):
        return None
    fields = fit.tool.fields
    explainer = Explainer(fields, doubts_totals=doubts_totals)
    bodies = _bodies(fit), [seen for other in kin for seen in _bodies(other)]
    body = explainer.explain("", *bodies)
    if body and explainer.link_styles and any(isinstance(part, Refused) for part in body.walk()):
        body = explainer.explain("", *bodies)  # A link that was never seen may mirror a later member.
    headers = Explainer(fields, for_headers=True).explain(
        "", _headers(fit), [seen for other in kin for seen in _headers(other)]
    )
    if not body or not headers:
        return None
    plan = replace(fit.plan, body=body, headers=headers, rejections=learn_rejections(fit))
    return with_past_end(plan, fit, kin)
