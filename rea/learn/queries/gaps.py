"""Notices that a list is longer than the recording read."""

from rea.learn.queries.listings import Listing
from rea.learn.queries.signs import stated_total
from rea.rules.queries.facts import Facts
from rea.rules.queries.gaps import Gap, landmark
from rea.rules.queries.plan import QueryPlan
from rea.rules.queries.words import words

_MOST_LANDMARKS = 200


def learn_gap(plan: QueryPlan, pages: dict[Listing, Facts], id_field: str) -> Gap | None:
    narrowing = {
        listing: {name: values for name, values in listing.arguments.items() if name not in plan.paging.roles}
        for listing in pages
    }
    usual = min(narrowing.values(), key=len, default={})
    sorting = (plan.ordering.sort, plan.ordering.direction)
    if any(name not in sorting and any(values) for name, values in usual.items()):
        return None
    plain = {listing: facts for listing, facts in pages.items() if narrowing[listing] == usual}
    if not plain or any(len(facts.listed) != facts.size for facts in plain.values()):
        return None  # a short page is the last one
    missing = {_missing(listing, facts) for listing, facts in plain.items()} - {None}
    if len(missing) != 1 or not (rows := missing.pop()) or rows < 0:
        return None
    keys = [key.path for key in plan.ordering.keys_for(usual) if key.path]
    placed_by = () if plan.insert == "latest" else ((id_field,), *keys)
    reach, landmarks = 0, dict[str, None]()
    for facts in sorted(plain.values(), key=lambda facts: facts.start):
        if facts.start <= reach:
            reach = max(reach, facts.end)
            landmarks |= dict.fromkeys(landmark(row, placed_by) for row in facts.listed)
    whole = (one for one, facts in pages.items() if not facts.start and len(facts.listed) != facts.size)
    return Gap(
        rows,
        placed_by,
        tuple(landmarks)[-_MOST_LANDMARKS:],
        usual,
        tuple(narrowing[listing] for listing in whole),
    )


def _missing(listing: Listing, facts: Facts) -> int | None:
    """How many more rows the answer counts than are known; one, if it only says that more follow."""
    if (total := stated_total(listing)) is not None:
        return total - len(facts.matched)
    if facts.has_next:
        return None
    onward = (
        value
        for at, value in listing.envelope
        if {"next", "more"} & set(words(at)) or 'rel="next"' in str(value)
    )
    return int(any(onward))
