"""Exchanges without their credentials: first find them all, then replace each wherever it stands."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from rea.capture.exchanges import in_time_order
from rea.capture.records import Exchange, Record
from rea.capture.secrets import fields, names
from rea.capture.secrets.fields import Field
from rea.capture.secrets.finder import Finder
from rea.capture.secrets.placeholders import Placeholders
from rea.capture.secrets.shapes import Span


@dataclass(frozen=True)
class Redacted:
    records: tuple[Record, ...]  # in the order given
    places: tuple[str, ...]
    parameters: tuple[str, ...]  # the query parameters that were taken out
    scrub: Callable[[str], str]  # takes the same secrets out of any other text


def redact(exchanges: Sequence[Exchange], secrets: Iterable[str] = ()) -> Redacted:
    redactor = Redactor(secrets)
    timeline = in_time_order(exchanges)  # so that placeholders do not depend on the file's order
    for exchange in timeline:
        redactor.learn(exchange)
    records = {id(exchange): redactor.record(exchange) for exchange in timeline}
    in_order = tuple(records[id(exchange)] for exchange in exchanges)
    return Redacted(in_order, redactor.places(), tuple(sorted(redactor.parameters)), redactor.text)


class Redactor:
    """Replaces what it has learned so far, so a recorder can use it one exchange at a time."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self._finder = Finder(secrets)
        self._placeholders = Placeholders()
        self._ordinals: dict[str, set[int]] = {}
        self.parameters: set[str] = set()

    def learn(self, exchange: Exchange) -> None:
        self._finder.learn(exchange)

    def record(self, exchange: Exchange) -> Record:
        self._finder.record = record = exchange.record
        if exchange.userinfo:
            self._note("URL userinfo")
        for side, headers in ("request", exchange.request_headers), ("response", exchange.response_headers):
            for name, _ in headers:
                if names.may_authenticate(name):
                    self._note(f"{side} header {self.text(name)}")
        query = tuple(pair for pair in record.query if not self._takes_out(*pair))
        return fields.rewrite(replace(record, query=query), self)

    def _takes_out(self, name: str, value: str) -> bool:
        if not self._finder.authenticates(name, value):
            return False
        self.parameters.add(self.text(name))
        self._note(f"query {self.text(name)}")
        return True

    def text(self, text: str) -> str:
        """Any other text, such as a message, without the secrets learned so far."""
        found = self._finder.found(Field(text, "text", role="name"))
        return self._replaced(text, [*found, *self._finder.known.spans(text, in_name=True)], "text")

    def edit(self, field: Field) -> str:
        spans = [*self._finder.found(field), *self._finder.recurring(field)]
        if field.role == "integer":  # only a whole number is replaced, so that it stays a number
            spans = [span for span in spans if span.end - span.start == len(field.text)]
        if not spans:
            return field.text
        self._note(field.place)
        return self._replaced(field.text, spans, field.name)

    def may_edit(self, text: str) -> bool:
        return bool(self._finder.known.present(text)) or self._finder.may_edit(text)

    def _replaced(self, text: str, spans: list[Span], name: str) -> str:
        pieces, done = [], 0
        for span in sorted(spans, key=lambda span: (span.start, -span.end, span.value)):
            if span.start >= done:
                placeholder = self._placeholders.of(span.value, f"{self._finder.record.origin} {name}")
                pieces += [text[done : span.start], placeholder]
            done = max(done, span.end)
        return "".join(pieces) + text[done:]

    def _note(self, place: str) -> None:
        self._ordinals.setdefault(place, set()).add(self._finder.record.ordinal)

    def places(self) -> tuple[str, ...]:
        return tuple(
            f"{place} (entry {min(ordinals)}{f' and {len(ordinals) - 1} more' * (len(ordinals) > 1)})"
            for place, ordinals in sorted(self._ordinals.items())
        )
