"""Rows that the application counts but the recording never shows."""

from msgspec import Struct

from rea.errors import Refusal
from rea.rules.queries.arguments import Arguments
from rea.rules.queries.paging import Paging, Window


class Gap(Struct, frozen=True, omit_defaults=True):
    rows: int
    reach: int  # how far into the plain list the recording read without a break
    seen: tuple[Arguments, ...] = ()  # filters and sorts whose every row was recorded

    def hidden_from(self, arguments: Arguments, paging: Paging, window: Window) -> int:
        """How many of the rows a call matches. Refuses a call that might list one."""
        narrowing = {name: values for name, values in arguments.items() if name not in paging.roles}
        if narrowing in self.seen:
            return 0
        if not narrowing and window.size is not None and window.start + window.size <= self.reach:
            return self.rows
        raise Refusal(f"{self.describe()} Record the rest of the list.", "unsupported_query")

    def describe(self) -> str:
        return (
            f"The application holds rows that were never recorded, so only the first {self.reach} rows "
            "and the recorded filters can be listed."
        )
