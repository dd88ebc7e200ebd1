"""Exchanges without their credentials: first find them all, then replace each wherever it stands."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from msgspec.structs import replace

from rea.capture.exchanges import in_time_order
from rea.capture.records import Exchange, Pairs, Record
from rea.capture.secrets import fields, json_text, names, shapes
from rea.capture.secrets.fields import Field
from rea.capture.secrets.known import KnownSecrets
from rea.capture.secrets.placeholders import Placeholders
from rea.capture.secrets.shapes import Span

_MIN_SECRET_DIGITS = 4  # a smaller number under a credential's name is a flag or a count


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


class _Finder:
    """Tells which parts of a field are credentials by their name or shape, and remembers them."""

    def __init__(self, known: KnownSecrets) -> None:
        self.known = known
        self.page_tokens: set[str] = set()
        self.status = 0
        self._suspect: dict[str, bool] = {}

    def spans(self, field: Field) -> Iterator[Span]:
        if self._is_whole_credential(field):
            yield Span(0, len(field.text), field.text, field.name)
        if len(field.text) > 4 and field.role != "integer":
            yield from (span for span in shapes.in_text(field.text) if span.value not in self.page_tokens)

    def _is_whole_credential(self, field: Field) -> bool:
        if not names.kind_of(field.name) or field.text in self.page_tokens:
            return False
        if field.role == "integer" and len(field.text) < _MIN_SECRET_DIGITS:
            return False
        if field.part == "query" and not names.is_credential_parameter(field.name, field.text):
            return False
        in_error = self.status >= 400 and field.part == "response body" and field.text not in self.known
        return names.is_credential(field.name, field.text, in_error=in_error)

    def edit(self, field: Field) -> str:
        is_page_token = names.kind_of(field.name) is names.Kind.PAGE_TOKEN
        if is_page_token and field.text not in self.known:
            self.page_tokens.add(field.text)
        for span in self.spans(field):
            # A bare `token` that a reply's paging offers, and no client sent before, is a position.
            if span.name.lower() == "token" and field.is_paging and span.value not in self.known:
                self.page_tokens.add(span.value)
            else:
                self.known.add(span.value)
        return field.text

    def may_edit(self, text: str) -> bool:
        if text not in self._suspect:
            named = any(map(names.kind_of, json_text.short_strings(text, names.MAX_NAME_LENGTH)))
            self._suspect[text] = named or any(shapes.in_text(text, json_members=False))
        return self._suspect[text]


class Redactor:
    """Replaces what it has learned so far, so a recorder can use it one exchange at a time."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self._known = KnownSecrets(secrets)
        self._finder = _Finder(self._known)
        self._placeholders = Placeholders()
        self._ordinals: dict[str, set[int]] = {}
        self._record = Record(0, "", "", "", 0)
        self.parameters: set[str] = set()

    def learn(self, exchange: Exchange) -> None:
        self._finder.status = exchange.record.status
        for value in shapes.in_userinfo(unquote(exchange.userinfo)):
            self._known.add(value)
        self._learn_headers(exchange.request_headers)
        fields.rewrite(exchange.record, self._finder)
        self._learn_headers(exchange.response_headers)

    def _learn_headers(self, headers: Pairs) -> None:
        for name, text in headers:
            for value in shapes.in_header(name, text):
                if value not in self._finder.page_tokens:
                    self._known.add(value)

    def record(self, exchange: Exchange) -> Record:
        self._record = record = exchange.record
        self._finder.status = record.status
        if exchange.userinfo:
            self._note("URL userinfo")
        for side, headers in ("request", exchange.request_headers), ("response", exchange.response_headers):
            for name, _ in headers:
                if names.may_authenticate(name):
                    self._note(f"{side} header {self.text(name)}")
        query = tuple(pair for pair in record.query if not self._takes_out(*pair))
        return fields.rewrite(replace(record, query=query), self)

    def _takes_out(self, name: str, value: str) -> bool:
        authenticates = names.is_credential_parameter(name, value) or shapes.TOKEN.fullmatch(value)
        if not authenticates or value in self._finder.page_tokens:
            return False
        self.parameters.add(self.text(name))
        self._note(f"query {self.text(name)}")
        return True

    def text(self, text: str) -> str:
        """Any other text, such as a message, without the secrets learned so far."""
        return self._replaced(text, self._spans(Field(text, "text", role="name")), "text")

    def edit(self, field: Field) -> str:
        spans = self._spans(field)
        if field.role == "integer":  # only a whole number is replaced, so that it stays a number
            spans = [span for span in spans if span.end - span.start == len(field.text)]
        if not spans:
            return field.text
        self._note(field.place)
        return self._replaced(field.text, spans, field.name)

    def may_edit(self, text: str) -> bool:
        return bool(self._known.present(text)) or self._finder.may_edit(text)

    def _spans(self, field: Field) -> list[Span]:
        return [*self._finder.spans(field), *self._known.spans(field.text, in_name=field.role == "name")]

    def _replaced(self, text: str, spans: list[Span], name: str) -> str:
        pieces, done = [], 0
        for span in sorted(spans, key=lambda span: (span.start, -span.end, span.value)):
            if span.start >= done:
                placeholder = self._placeholders.of(span.value, f"{self._record.origin} {name}")
                pieces += [text[done : span.start], placeholder]
            done = max(done, span.end)
        return "".join(pieces) + text[done:]

    def _note(self, place: str) -> None:
        self._ordinals.setdefault(place, set()).add(self._record.ordinal)

    def places(self) -> tuple[str, ...]:
        return tuple(
            f"{place} (entry {min(ordinals)}{f' and {len(ordinals) - 1} more' * (len(ordinals) > 1)})"
            for place, ordinals in sorted(self._ordinals.items())
        )
