"""Lists whose order is the application's own business: by a random key, or different each time."""

import itertools
from collections.abc import Hashable, Sequence

from rea.learn.reads.queries.samples import ListSample
from rea.learn.recordings import segments
from rea.model.views import View
from rea.values import exact, pointers
from rea.values.exact import JsonObject


def lists_in_any_order(view: View, samples: Sequence[ListSample], id_field: str) -> bool:
    if view.query is None or not view.fields:
        return False
    plain = [sample for sample in samples if not sample.call.query and _listed(sample)]
    if any(_are_shuffled(a, b) for a, b in itertools.pairwise(plain)):
        return True
    has_random_ids = all(segments.form(str(row.get(id_field))) == "opaque" for row in samples[0].rows)
    return not view.query.order_is_known and (has_random_ids or _scatters_new_rows(plain, id_field))


def _listed(sample: ListSample) -> list[JsonObject]:
    found = None if sample.pointer is None else pointers.get(sample.body, sample.pointer)
    return [row for row in found if type(row) is dict] if type(found) is list else []


def _are_shuffled(a: ListSample, b: ListSample) -> bool:
    """Whether a repeat of a call, with no write between, gave the same rows in another order."""
    first, second = ([exact.canonical(row) for row in _listed(sample)] for sample in (a, b))
    return (a.call, a.writes) == (b.call, b.writes) and not _agree(first, second)


def _scatters_new_rows(samples: Sequence[ListSample], id_field: str) -> bool:
    """Whether two created rows stood among the older ones, and no later write moved any row."""
    orders = [[str(row.get(id_field)) for row in _listed(sample)] for sample in samples]
    inside = set()
    for sample, order in zip(samples, orders, strict=True):
        created = {str(row.get(id_field)) for row in sample.rows[len(sample.rows) - sample.created :]}
        older = [place for place, id in enumerate(order) if id not in created]
        inside |= created.intersection(order[older[0] : older[-1]]) if older else set()
    return len(inside) > 1 and all(_agree(a, b) for a, b in itertools.pairwise(orders))


def _agree(first: Sequence[Hashable], second: Sequence[Hashable]) -> bool:
    common = set(first) & set(second)
    return [row for row in first if row in common] == [row for row in second if row in common]
