"""Which values of a recording are credentials, by their name, their shape and their use."""

from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from rea.capture.records import Exchange, Pairs, Record
from rea.capture.secrets import fields, headers, json_text, names, shapes
from rea.capture.secrets.fields import Field
from rea.capture.secrets.known import KnownSecrets
from rea.capture.secrets.reach import Claim, Reach
from rea.capture.secrets.selectors import Addresses, Selectors
from rea.capture.secrets.shapes import Span

_MIN_SECRET_DIGITS = 4  # a smaller number under a credential's name is a flag or a count


class Finder:
    def __init__(self, declared: Iterable[str]) -> None:
        self.known = KnownSecrets(declared)
        self.record = Record(0, "", "", "", 0)  # the one whose fields are asked about
        self._reach = Reach()
        self._selectors = Selectors()
        self._addresses = Addresses()
        self._page_tokens: set[str] = set()
        self._suspect: dict[str, bool] = {}

    def learn(self, exchange: Exchange) -> None:
        self.record = exchange.record
        self._reach.note_identities(self.record)
        self._selectors.learn(self.record)
        self._addresses.note_path(self.record)
        for value in shapes.in_userinfo(unquote(exchange.userinfo)):
            self._claim(Claim(value), was_sent=True)
        self._learn_headers(exchange.request_headers, were_sent=True)
        fields.rewrite(self.record, self)
        self._learn_headers(exchange.response_headers, were_sent=False)

    def _learn_headers(self, pairs: Pairs, *, were_sent: bool) -> None:
        for name, text in pairs:
            for claim in headers.claims(name, text):
                if claim.value not in self._page_tokens:
                    self._claim(claim, was_sent=were_sent and name != "cookie")

    def _claim(self, claim: Claim, *, was_sent: bool = False) -> None:
        self.known.add(claim.value, was_sent=was_sent)
        self._reach.claim(claim, self.record.origin)

    def edit(self, field: Field) -> str:
        """Learns from the field, and leaves it as it is."""
        self._addresses.note_member(self.record.origin, field)
        is_page_token = names.kind_of(field.name) is names.Kind.PAGE_TOKEN
        if is_page_token and field.text not in self.known:
            self._page_tokens.add(field.text)
        if names.may_name_session(field.name) and names.is_opaque(field.text):
            self._claim(Claim(field.text, is_sure=False, is_called_id=True))
        for span in self.found(field):
            # A bare `token` that a reply's paging offers, and no client sent before, is a position.
            if span.name.lower() == "token" and field.is_paging and span.value not in self.known:
                self._page_tokens.add(span.value)
            else:
                self._claim(Claim(span.value), was_sent=not field.part.startswith("response"))
        return field.text

    def may_edit(self, text: str) -> bool:
        if text not in self._suspect:
            strings = json_text.short_strings(text, names.MAX_NAME_LENGTH)
            named = any(names.kind_of(each) or names.may_name_session(each) for each in strings)
            self._suspect[text] = named or any(shapes.in_text(text, json_members=False))
        return self._suspect[text]

    def found(self, field: Field) -> Iterator[Span]:
        """The parts of the field that are credentials by their own name or shape."""
        if self._is_whole_credential(field):
            yield Span(0, len(field.text), field.text, field.name)
        if len(field.text) > 4 and field.role != "integer":
            for span in shapes.in_text(field.text):
                is_assigned = field.text[span.start - 1 : span.start] == "="
                is_message = (
                    span.name
                    and not is_assigned
                    and self._may_complain(field, span.value)
                    and names.reads_as_words(span.value)
                )
                if not (is_message or self._is_data(span.name, span.value)):
                    yield span

    def recurring(self, field: Field) -> Iterator[Span]:
        """The parts of the field that repeat a credential found elsewhere."""
        spans = self.known.spans(field.text, in_name=field.role == "name")
        return (span for span in spans if self._is_followed(span.value))

    def _is_followed(self, value: str) -> bool:
        origin = self.record.origin
        is_suspect = self._reach.covers(value, origin) and not self._selectors.is_choice(origin, value)
        return is_suspect or self.known.is_declared(value)

    def authenticates(self, name: str, value: str) -> bool:
        """Whether a query parameter is the call's credential."""
        is_suspect = names.is_credential_parameter(name, value) or shapes.TOKEN.fullmatch(value)
        return bool(is_suspect) and not self._is_data(name, value)

    def _is_data(self, name: str, value: str) -> bool:
        return value in self._page_tokens or self._selectors.selects(self.record.origin, name, value)

    def _is_whole_credential(self, field: Field) -> bool:
        if not names.kind_of(field.name) or self._is_data(field.name, field.text):
            return False
        if field.role == "integer" and len(field.text) < _MIN_SECRET_DIGITS:
            return False
        if field.part == "query" and not names.is_credential_parameter(field.name, field.text):
            return False
        if self._addresses.holds(self.record.origin, field):
            return False
        return names.is_credential(field.name, field.text, in_error=self._may_complain(field, field.text))

    def _may_complain(self, field: Field, value: str) -> bool:
        return self.record.status >= 400 and field.part == "response body" and value not in self.known
