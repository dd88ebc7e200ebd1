"""Remembers which rows a filter kept, where no rule says why."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.errors import Refusal
from rea.learn.hints.paging import names_position, role_by_name
from rea.learn.reads.queries.listings import identities
from rea.learn.reads.queries.membership import Case
from rea.rules.queries.filters import Filter, Outcome, fingerprint
from rea.rules.queries.selection import Selection


def with_outcomes(selection: Selection, cases: Sequence[Case], names: Sequence[str]) -> Selection:
    """This comes last: such a filter accounts for any answer, so nothing could be learned beside it."""
    filters = dict(selection.filters)
    for name in names:
        rule = filters.get(name, Filter())
        if role_by_name(name) or names_position(name):
            continue
        by_value: dict[str, list[Case]] = {}
        for case in cases:
            sent = case.listing.arguments
            value = ",".join(sent.get(name, ()))
            is_alone = all(other in selection.filters for other in names if other in sent and other != name)
            if value and is_alone and case.whole and (name not in filters or value in rule.unexplained):
                by_value.setdefault(value, []).append(case)
        found = {value: one for value, own in by_value.items() if (one := _outcome(selection, name, own))}
        if found:
            unexplained = tuple(value for value in rule.unexplained if value not in found)
            filters[name] = replace(
                rule, outcomes=found, recorded=(*rule.recorded, *found), unexplained=unexplained
            )
    return replace(selection, filters=filters)


def _outcome(selection: Selection, name: str, cases: list[Case]) -> Outcome | None:
    """None if it did more than drop rows, or if it both kept and dropped a row that had not changed."""
    kept, dropped = set(), set()
    for listing in (case.listing for case in cases):
        try:
            rows, _ = selection.apply({n: v for n, v in listing.arguments.items() if n != name}, listing.rows)
        except Refusal:
            return None
        if not listing.shown <= identities(rows):
            return None
        kept |= set(map(fingerprint, listing.listed))
        dropped |= {fingerprint(row) for row in rows if id(row) not in listing.shown}
    return Outcome(tuple(sorted(kept)), tuple(sorted(dropped))) if kept.isdisjoint(dropped) else None
