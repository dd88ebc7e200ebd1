"""Whether a set of matching rows accounts for a recorded answer, whatever their order."""

import dataclasses
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from rea.errors import Refusal
from rea.learn.reads.queries.listings import ListTool, RecordedPage
from rea.rules.queries.ordering import Ordering, sort_rows
from rea.rules.queries.paging import Paging, Window
from rea.values.exact import JsonObject, spell
from rea.values.words import words

Rows: TypeAlias = frozenset[int]  # by `id()`


@dataclass(frozen=True, eq=False)
class Case:
    """A listing with its paging understood."""

    listing: RecordedPage
    window: Window | None  # none where it depends on the order
    total: int | None  # how many rows match, where the answer says so
    passed_over: Rows = frozenset()  # rows that a partial page would have reached, had they matched

    @cached_property
    def whole(self) -> bool:
        """Whether every matching row is listed."""
        listed = len(self.listing.listed)
        if self.total is not None or self.window is None:
            return self.total == listed and self.listing.count is None
        return self.window.start == 0 and (self.window.size is None or listed < self.window.size)

    def leaves_out(self, row: JsonObject) -> bool:
        """Whether the row is known not to match."""
        return id(row) in self.passed_over or (self.whole and id(row) not in self.listing.shown)

    def fits(self, kept: Rows) -> bool:
        if not self.passed_over.isdisjoint(kept):
            return False
        if not self.listing.shown <= kept or self.total not in (None, len(kept)):
            return False
        if self.window is None or self.listing.count is not None:
            return True
        return len(range(len(kept))[self.window.start :][: self.window.size]) == len(self.listing.listed)


def cases_of(tool: ListTool, paging: Paging) -> list[Case]:
    cases = [Case(listing, _window(listing, paging), listing.count) for listing in tool.listings]
    if member := _total_member(cases):
        return [Case(case.listing, case.window, _number_at(case.listing, member)) for case in cases]
    return cases


def with_passed_over(case: Case, ordering: Ordering) -> Case:
    """A partial page that runs in this order shows that the rows which it steps over do not match."""
    listing = case.listing
    if case.whole or not listing.listed:
        return case
    ordered = list(map(id, sort_rows(ordering.default, listing.stored(ordering.insert))))
    places = [at for at, row in enumerate(ordered) if row in listing.shown]
    if [ordered[at] for at in places] != list(map(id, listing.listed)):
        return case
    first = 0 if case.window and case.window.start == 0 else places[0]
    return dataclasses.replace(case, passed_over=frozenset(ordered[first : places[-1]]) - listing.shown)


def _window(listing: RecordedPage, paging: Paging) -> Window | None:
    by_row = ("after", "from") if paging.tokens.holds == "offset" else ("after", "from", "token")
    if any(paging.roles.get(name) in by_row for name in listing.arguments):
        return None
    try:
        return paging.window(listing.arguments, listing.rows)
    except Refusal:
        return None


def _number_at(listing: RecordedPage, member: str) -> int | None:
    text = next((spell(value) for at, value in listing.envelope.scalars if at == member), "")
    return int(text) if text.isascii() and text.isdigit() else None


def _total_member(cases: list[Case]) -> str:
    """The member or header that counts the matching rows, on the word of a filtered and a partial page."""
    whole = [case.listing for case in cases if case.whole]
    partial = [case.listing for case in cases if not case.whole]
    for member in dict.fromkeys(at for listing in partial for at, _ in listing.envelope.scalars):
        stated = [(one, number) for one in whole if (number := _number_at(one, member)) is not None]
        beyond = [
            (one, number) for one in partial if (number := _number_at(one, member) or 0) > len(one.listed)
        ]
        if (
            {"total", "count"} & set(words(member))
            and all(number == len(one.listed) for one, number in stated)
            and any(number < len(one.rows) for one, number in (*stated, *beyond))
            and beyond
            and (stated or any(number == len(one.rows) for one, number in beyond))
        ):
            return member
    return ""
