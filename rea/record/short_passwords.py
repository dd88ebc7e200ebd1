"""Typed passwords that are too short to follow through a recording: `admin` is more often something else."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.capture.records import Exchange
from rea.capture.secrets import fields
from rea.capture.secrets.fields import Field
from rea.capture.secrets.placeholders import Placeholders


class ShortPasswords:
    """Replaces one where a request sends it as a whole value, and where a reply repeats that member."""

    def __init__(self, passwords: set[str]) -> None:
        self._passwords = passwords
        self._placeholders = Placeholders()
        self._sent_as: set[tuple[str, str]] = set()
        self._first_entries: dict[str, int] = {}
        self._ordinal = 0

    def taken_out_of(self, exchanges: Sequence[Exchange]) -> list[Exchange]:
        edited = []
        for exchange in exchanges:
            self._ordinal = exchange.record.ordinal
            edited.append(replace(exchange, record=fields.rewrite(exchange.record, self)))
        return edited

    def places(self) -> tuple[str, ...]:
        return tuple(f"{place} (entry {ordinal})" for place, ordinal in self._first_entries.items())

    def may_edit(self, text: str) -> bool:
        return any(password in text for password in self._passwords)

    def edit(self, field: Field) -> str:
        if field.text not in self._passwords or field.role == "name":
            return field.text
        if field.part in ("query", "request body"):
            self._sent_as.add((field.name, field.text))
        elif field.part != "response body" or (field.name, field.text) not in self._sent_as:
            return field.text
        self._first_entries.setdefault(field.place, self._ordinal)
        return self._placeholders.of(field.text, "password field")
