"""Learns the query plans of all an application's lists."""

from msgspec.structs import replace

from rea.learn.queries.drafts import Draft, draft_plan
from rea.learn.queries.envelopes import ITEMS, Explainer, Seen
from rea.learn.queries.listings import read_recordings
from rea.learn.queries.samples import ListSample
from rea.rules.queries.plan import QueryPlan
from rea.values import pointers


def learn_queries(samples: dict[str, list[ListSample]], id_fields: dict[str, str]) -> dict[str, QueryPlan]:
    """A plan for each list tool that one fits, by tool name."""
    tools = {name: read_recordings(calls, id_fields.get(name, "id")) for name, calls in samples.items()}
    drafts = {name: draft for name, tool in tools.items() if tool and (draft := draft_plan(tool, "exact"))}
    plans = {
        name: _wrapped(draft, [d for d in drafts.values() if d is not draft])
        for name, draft in drafts.items()
    }
    return {name: plan for name, plan in plans.items() if plan}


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


def _wrapped(draft: Draft, siblings: list[Draft]) -> QueryPlan | None:
    """The plan with its envelope and headers, unless a member of the envelope stays unexplained."""
    fields = draft.tool.fields
    body = Explainer(fields).explain(
        "",
        _bodies(draft),
        [
            s
            for d in siblings
            for s in _bodies(d)
            if type(s.value) is dict and type(_bodies(draft)[0].value) is dict
        ],
    )
    headers = Explainer(fields, lenient=True).explain(
        "", _headers(draft), [s for d in siblings for s in _headers(d)]
    )
    return replace(draft.plan, body=body, headers=headers) if body and headers else None
