"""Learns the query plans of all an application's lists: each alone, then in the light of its siblings."""

import dataclasses

from msgspec.structs import replace

from rea.learn.reads.queries.conventions import alike, with_conventions
from rea.learn.reads.queries.drafts import Draft, draft_plan
from rea.learn.reads.queries.envelopes import ITEMS, Explainer, Seen
from rea.learn.reads.queries.listings import Listing, read_recordings
from rea.learn.reads.queries.rejections import learn_rejections
from rea.learn.reads.queries.samples import ListSample
from rea.learn.reads.queries.signs import stated_total
from rea.rules.queries.ordering import TEXT_COLLATIONS, Collation, Key
from rea.rules.queries.plan import QueryPlan
from rea.values import pointers

_MAX_SIBLINGS = 12  # the best-recorded lists speak for the application, which keeps learning linear


def learn_queries(samples: dict[str, list[ListSample]], id_fields: dict[str, str]) -> dict[str, QueryPlan]:
    """A plan for each list tool that one fits, by tool name."""
    tools = {name: read_recordings(calls, id_fields.get(name, "id")) for name, calls in samples.items()}
    drafts = {name: draft for name, tool in tools.items() if tool and (draft := draft_plan(tool, "exact"))}
    drafts = _in_one_collation(drafts)
    drafts = {name: with_conventions(draft, _siblings(draft, drafts)) for name, draft in drafts.items()}
    plans = {name: _finished(draft, alike(draft, _siblings(draft, drafts))) for name, draft in drafts.items()}
    for name, draft in drafts.items():
        plans[name] = plans[name] or _finished(_without_miscounted(draft), [])
    return {name: plan for name, plan in plans.items() if plan}


def _without_miscounted(draft: Draft) -> Draft:
    """Where a few totals are off, a write added rows that nothing shows. The gate judges those reads."""
    pages = {one: facts for one, facts in draft.pages.items() if stated_total(one) in (None, facts.total)}
    return dataclasses.replace(draft, pages=pages) if len(pages) * 3 >= len(draft.pages) * 2 else draft


def _siblings(draft: Draft, drafts: dict[str, Draft]) -> list[Draft]:
    others = [other for other in drafts.values() if other is not draft]
    return sorted(others, key=lambda other: (other.tool.route != draft.tool.route, -len(other.tool.names)))[
        :_MAX_SIBLINGS
    ]


def _keys(draft: Draft) -> list[Key]:
    return [*draft.plan.ordering.default, *draft.plan.ordering.keys.values()]


def _in_one_collation(drafts: dict[str, Draft]) -> dict[str, Draft]:
    """One database sorts all the lists, so where one ignores case or accents the others are taken to."""
    shown = {key.collation for draft in drafts.values() for key in _keys(draft)}
    usual: Collation = next(
        (collation for collation in reversed(TEXT_COLLATIONS) if collation in shown), "exact"
    )
    if usual == "exact":
        return drafts
    return {name: (_keys(draft) and draft_plan(draft.tool, usual)) or draft for name, draft in drafts.items()}


def _bodies(draft: Draft) -> list[Seen]:
    seen = []
    for listing, facts in draft.pages.items():
        body, pointer = listing.sample.body, listing.sample.pointer
        if pointer is not None and type(pointers.get(body, pointer)) is list:
            body = pointers.put(body, pointer, ITEMS)
        seen.append(Seen(facts, body))
    return seen


def _headers(draft: Draft) -> list[Seen]:
    return [Seen(facts, listing.sample.headers) for listing, facts in draft.pages.items()]


def _is_keyed_by_argument(listing: Listing) -> bool:
    """`?name=db` answered as `{"db": [...]}`: the envelope's member names are not constant."""
    steps = pointers.split(listing.sample.pointer or "")
    return any(text in steps for texts in listing.arguments.values() for text in texts)


def _finished(draft: Draft, kin: list[Draft]) -> QueryPlan | None:
    """The plan with its envelope, headers and errors, unless a member of the envelope stays unexplained."""
    if all(_is_keyed_by_argument(listing) for listing in draft.pages):
        return None
    fields = draft.tool.fields
    body = Explainer(fields).explain("", _bodies(draft), [seen for other in kin for seen in _bodies(other)])
    headers = Explainer(fields, lenient=True).explain(
        "", _headers(draft), [seen for other in kin for seen in _headers(other)]
    )
    if not body or not headers:
        return None
    return replace(draft.plan, body=body, headers=headers, rejections=learn_rejections(draft))
