"""Notices that a list is longer than the recording read."""

from collections.abc import Iterable
from typing import TypeAlias

from rea.learn.reads.queries.listings import ListTool, RecordedPage
from rea.rules.queries.arguments import Arguments
from rea.rules.queries.facts import Facts
from rea.rules.queries.gaps import Gap, landmark, narrowing_of
from rea.rules.queries.paging import Paging
from rea.rules.queries.plan import QueryPlan

_MOST_LANDMARKS = 200

_Pages: TypeAlias = dict[RecordedPage, Facts]


def learn_gap(tool: ListTool, plan: QueryPlan, pages: _Pages) -> Gap | None:
    """A list that is known to be unfinished always has one, if only to keep calls to what was read."""
    is_unfinished = tool.listings[0].sample.is_unfinished
    groups = _by_narrowing(pages, plan.paging)
    seen = tuple(narrowing for narrowing, group in groups if _is_read_to_its_end(group))
    usual, plain = min(groups, key=lambda group: len(group[0]), default=({}, {}))
    rows = 0 if usual in seen or (usual and not is_unfinished) else _unread_rows(plain, is_unfinished)
    if not rows:
        return Gap(0, seen=seen) if is_unfinished else None
    keys = [key.path for key in plan.ordering.keys_for(usual) if key.path]
    placed_by = () if plan.insert == "latest" else ((tool.id_field,), *keys)
    landmarks = dict.fromkeys(
        landmark(row, placed_by) for facts in _unbroken(plain.values()) for row in facts.listed
    )
    return Gap(rows, placed_by, tuple(landmarks)[-_MOST_LANDMARKS:], usual, seen)


def _by_narrowing(pages: _Pages, paging: Paging) -> list[tuple[Arguments, _Pages]]:
    groups: dict[object, tuple[Arguments, _Pages]] = {}
    for listing, facts in pages.items():
        narrowing = narrowing_of(listing.arguments, paging)
        _, group = groups.setdefault(frozenset(narrowing.items()), (narrowing, {}))
        group[listing] = facts
    return list(groups.values())


def _unbroken(pages: Iterable[Facts]) -> list[Facts]:
    """The pages that follow on from the first."""
    reach, found = 0, []
    for facts in sorted(pages, key=lambda facts: facts.start):
        if facts.start <= reach:
            reach = max(reach, facts.end)
            found.append(facts)
    return found


def _is_read_to_its_end(pages: _Pages) -> bool:
    reached = set(map(id, _unbroken(pages.values())))
    return any(
        id(facts) in reached and len(facts.listed) != facts.size and not listing.envelope.has_more
        for listing, facts in pages.items()
    )


def _unread_rows(pages: _Pages, is_unfinished: bool) -> int:
    """How many more rows the answers count than are known; one, if more follow and nothing counts them."""
    if not pages or any(len(facts.listed) != facts.size for facts in pages.values()):
        return 0
    totals = ((listing.stated_total, facts) for listing, facts in pages.items())
    if counted := {total - len(facts.matched) for total, facts in totals if total is not None}:
        return max(counted.pop(), 0) if len(counted) == 1 else 0
    last = [listing for listing, facts in pages.items() if not facts.has_next]
    return int(is_unfinished or (bool(last) and all(one.envelope.has_more for one in last)))
