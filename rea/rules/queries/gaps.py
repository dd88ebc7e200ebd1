"""Rows that the application counts but the recording never shows."""

from collections.abc import Sequence

from msgspec import Struct

from rea.errors import Refusal
from rea.rules.queries.arguments import Arguments
from rea.rules.queries.fields import Path, values_at
from rea.rules.queries.paging import Paging, Window
from rea.values import exact
from rea.values.exact import JsonObject

_DIGEST_LENGTH = 16


def landmark(row: JsonObject, placed_by: Sequence[Path]) -> str:
    return exact.digest([values_at(row, path) for path in placed_by] or row)[-_DIGEST_LENGTH:]


def narrowing_of(arguments: Arguments, paging: Paging) -> Arguments:
    """What a call says besides its page."""
    return {name: values for name, values in arguments.items() if name not in paging.roles}


class Gap(Struct, frozen=True, omit_defaults=True):
    """No write can reach a row that was never recorded, so those rows stay behind the landmarks."""

    rows: int
    placed_by: tuple[Path, ...] = ()  # a row's identity and what orders it; with none, any change moves it
    landmarks: tuple[str, ...] = ()  # of rows that the plain list reached without a break
    usual: Arguments = {}  # what the plain list was always sent, such as a sort
    seen: tuple[Arguments, ...] = ()  # filters and sorts whose every row was recorded

    def hidden_from(
        self, arguments: Arguments, paging: Paging, window: Window, matched: Sequence[JsonObject]
    ) -> int:
        """How many of the rows a call matches. Refuses a call that might list one."""
        narrowing = narrowing_of(arguments, paging)
        if narrowing in self.seen:
            return 0
        if narrowing == self.usual and window.size is not None:
            onward = range(max(window.start + window.size - 1, 0), len(matched))
            if any(landmark(matched[at], self.placed_by) in self.landmarks for at in onward):
                return self.rows
        raise Refusal(f"{self.describe()} Record the rest of the list.", "unsupported_query")

    def describe(self) -> str:
        return "The application may hold rows that were never recorded, so no page with one is served."
