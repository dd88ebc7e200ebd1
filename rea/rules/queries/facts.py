"""What is known about one page, from which its envelope and headers are computed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rea.rules.queries.arguments import Arguments
from rea.rules.queries.calls import ListCall
from rea.rules.queries.ordering import Key
from rea.rules.queries.paging import Paging
from rea.values.exact import Json, JsonObject


@dataclass(frozen=True, slots=True)
class Facts:
    call: ListCall
    arguments: Arguments
    paging: Paging
    held: Sequence[JsonObject]
    matched: Sequence[JsonObject]  # in order
    listed: list[JsonObject]
    start: int
    size: int | None
    unseen: int = 0  # rows that match but were never recorded
    keys: Sequence[Key] = ()  # that the rows are sorted by
    items: Json = None  # the listed rows as shown

    @property
    def total(self) -> int:
        return len(self.matched) + self.unseen

    @property
    def end(self) -> int:
        return self.start + len(self.listed)

    @property
    def step(self) -> int:
        return self.size or max(self.total, self.paging.longest, 1)

    @property
    def page(self) -> int:
        return self.start // self.step + self.paging.first_page

    @property
    def pages(self) -> int:
        if self.size is None:
            return 1
        return -(-self.total // self.step)

    @property
    def has_next(self) -> bool:
        return self.end < self.total

    def token_for(self, start: int) -> str:
        return self.paging.tokens.write(start, self.matched, self.keys)


class Measure(NamedTuple):
    of: Callable[[Facts], int | bool | None]
    phrase: str


MEASURES = {
    "matched": Measure(lambda f: f.total, "the number of matching rows"),
    "listed": Measure(lambda f: len(f.listed), "the number of rows listed"),
    "held": Measure(lambda f: len(f.held) + f.unseen, "the number of rows before filters"),
    "offset": Measure(lambda f: f.start, "the offset"),
    "size": Measure(lambda f: f.size, "the page size"),
    "page": Measure(lambda f: f.page, "the page number"),
    "pages": Measure(lambda f: f.pages, "the number of pages"),
    "pages_or_one": Measure(lambda f: max(f.pages, 1), "the number of pages, at least 1"),
    "last_page": Measure(lambda f: max(f.pages, 1) - 1 + f.paging.first_page, "the last page's number"),
    "next_page": Measure(lambda f: f.page + 1, "the next page's number"),
    "previous_page": Measure(lambda f: f.page - 1, "the previous page's number"),
    "next_offset": Measure(lambda f: f.start + f.step, "the next page's offset"),
    "previous_offset": Measure(lambda f: max(f.start - f.step, 0), "the previous page's offset"),
    "first_position": Measure(lambda f: f.start + 1, "the first row's position"),
    "last_position": Measure(lambda f: f.end, "the last row's position"),
    "last_index": Measure(lambda f: f.end - 1, "the last row's index"),
    "remaining": Measure(lambda f: max(f.total - f.end, 0), "the number of rows that follow"),
    "has_next": Measure(lambda f: f.has_next, "more rows follow"),
    "has_previous": Measure(lambda f: f.start > 0, "rows come before"),
    "is_last": Measure(lambda f: not f.has_next, "this is the last page"),
    "is_first": Measure(lambda f: f.start == 0, "this is the first page"),
    "is_empty": Measure(lambda f: not f.listed, "no row is listed"),
    "is_full": Measure(lambda f: len(f.listed) == f.size, "the page is full"),
    "is_paged": Measure(lambda f: f.has_next or f.start > 0, "there are other pages"),
}
