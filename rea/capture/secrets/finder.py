"""Which values of a recording are credentials, by their name, their shape and their use."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from rea.capture.records import Exchange, Pairs, Record
from rea.capture.secrets import (
    encoded,
    fields,
    graphql_variables,
    headers,
    names,
    positional,
    randomness,
    shapes,
)
from rea.capture.secrets.fields import Field
from rea.capture.secrets.kept import Kept, SecretPlace
from rea.capture.secrets.known import KnownSecrets
from rea.capture.secrets.parameters import Parameters
from rea.capture.secrets.randomness import Span
from rea.capture.secrets.reach import Claim, Reach
from rea.capture.secrets.roles import Roles
from rea.capture.secrets.signs import Sign, signs_of
from rea.capture.secrets.skimming import Skim, skim

_MIN_SECRET_DIGITS = 4  # a smaller number under a credential's name is a flag or a count
_POSTAL_ADDRESS = re.compile(r'(?i)"(city|district|state|street|address\w*)"\s*:')


class Finder:
    def __init__(self, declared: Iterable[str], keep: Iterable[str]) -> None:
        declared = list(declared)
        self.known = KnownSecrets(each for each in declared if not isinstance(each, SecretPlace))
        self.secret_places = Kept(each for each in declared if isinstance(each, SecretPlace))
        self.kept = Kept(keep)
        self.roles = Roles()
        self.record = Record(0, "", "", "", 0)  # the one whose fields are asked about
        self._reach = Reach()
        self._parameters = Parameters()
        self._page_tokens: set[str] = set()
        self._skims: dict[str, Skim] = {}

    def learn(self, exchange: Exchange) -> None:
        self.record = exchange.record
        self._reach.note_identities(self.record)
        self._parameters.learn(self.record)
        self.roles.learn_call(self.record)
        for value in shapes.in_userinfo(unquote(exchange.userinfo)):
            self._claim(Claim(value), was_sent=True)
        self._learn_headers(exchange.request_headers, "request")
        fields.rewrite(self.record, self)
        self._learn_headers(exchange.response_headers, "response")

    def _learn_headers(self, pairs: Pairs, side: str) -> None:
        for name, text in pairs:
            is_kept = self.kept and self.kept.covers(f"{side} header {name}")
            for claim in headers.claims(name, text):
                if is_kept:
                    self._keep(claim.value)
                elif claim.value not in self._page_tokens:
                    self._claim(claim, was_sent=side == "request" and name != "cookie")

    def _claim(self, claim: Claim, *, was_sent: bool = False) -> None:
        self.known.add(claim.value, was_sent=was_sent)
        self._reach.claim(claim, self.record.origin)

    def _keep(self, value: str) -> None:
        self.kept.values.add(value)
        self.roles.note_all(value, Sign.IDENTITY)

    def edit(self, field: Field) -> str:
        """Learns from the field, and leaves it as it is."""
        if self.kept and field.role != "name" and self.kept.covers(field.place):
            for value in field.text, *(span.value for span in self.found(field)):
                self._keep(value)
        if self._is_at_a_secret_place(field) and len(field.text) >= _MIN_SECRET_DIGITS:
            self.known.declare(field.text)
        if names.kind_of(field.name) is names.Kind.PAGE_TOKEN and field.text not in self.known:
            self._page_tokens.add(field.text)
        if names.may_name_session(field.name) and randomness.is_opaque(field.text):
            self._claim(Claim(field.text, is_sure=False, is_called_id=True))
        if _is_weak_key(field):
            self._claim(Claim(field.text, is_sure=False, member=field.name))
        for span in self.found(field):
            # A bare `token` that a reply's paging offers, and no client sent before, is a position.
            if span.name.lower().lstrip("_") == "token" and field.is_paging and span.value not in self.known:
                self._page_tokens.add(span.value)
            else:
                self._claim(Claim(span.value), was_sent=not field.is_received)
        if len(field.text) >= randomness.SHORTEST:
            self.roles.learn(field, self.record)
            for span in self.decoded(field):
                if " " in span.value or "\n" in span.value or not _may_be_login(span.value):
                    self.roles.note_all(field.text[span.start : span.end], Sign.DESCRIBED)
                self.edit(field._replace(text=span.value))
        return field.text

    def may_edit(self, text: str) -> bool:
        """A body whose random values are all plain ids and digests, is only skimmed for them."""
        is_new = text not in self._skims
        may_issue = names.issues_credentials(self.record.method, self.record.path)
        if self.kept or self.secret_places or may_issue or self.positional() or self.skim(text).needs_reading:
            return True
        if is_new:
            for value, sign in self._skims[text].signs:
                self.roles.note(value, sign)
        return False

    def positional(self) -> frozenset[str]:
        """The values that the request sends as credentials, though not under such a name."""
        text = self.record.request.text or ""
        return positional.credentials(text) | graphql_variables.credentials(text)

    def skim(self, text: str) -> Skim:
        if text not in self._skims:
            self._skims[text] = skim(text)
        return self._skims[text]

    def decoded(self, field: Field) -> Iterator[Span]:
        """The texts that the field holds in base64, except as an id or a page token."""
        for span in encoded.texts(field.text):
            runs = randomness.spans(field.text[span.start : span.end])
            if not (runs and all(self.roles.is_settled(run.value) for run in runs)):
                yield span

    def found(self, field: Field) -> Iterator[Span]:
        """The parts of the field that are credentials by their own name or shape."""
        if self._is_whole_credential(field):
            yield Span(0, len(field.text), field.text, field.name)
        if len(field.text) <= 4:
            return
        is_text = field.role == "string" and field.part.endswith("body")
        for span in shapes.card_numbers(field.text, f"{field.parent} {field.name}", is_text=is_text):
            if span.value not in self.kept.values:
                yield span
        for span in shapes.in_text(field.text) if field.role != "integer" else ():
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

    def unexplained(self, field: Field, *, is_learned: bool = True) -> Iterator[Span]:
        """The random-looking parts of the field that are no identity, page token or digest."""
        if _is_weak_key(field) and self._is_followed(field.text):
            yield Span(0, len(field.text), field.text)
        for span in randomness.spans(field.text):
            here = Sign.NONE if is_learned else signs_of(field, span)
            if self.roles.is_credential(span.value, here) and not self._reach.is_identity(span.value):
                yield span

    def credentials(self) -> set[str]:
        """Every value that is now replaced wherever it stands."""
        unexplained = {value for value in self.roles.credentials() if not self._reach.is_identity(value)}
        return unexplained | {value for value in self.known.recurring if self._is_followed(value)}

    def _is_followed(self, value: str) -> bool:
        origin = self.record.origin
        is_suspect = self._reach.covers(value, origin) and not self._parameters.is_choice(origin, value)
        return (is_suspect and value not in self.kept.values) or self.known.is_declared(value)

    def authenticates(self, name: str, value: str) -> bool:
        """Whether a query parameter is the call's credential."""
        if self._is_data(name, value):
            return False
        if names.is_credential_parameter(name, value) or shapes.TOKEN.fullmatch(value):
            return True
        field = Field(value, "query", name)
        spans = (*self.recurring(field), *self.unexplained(field))
        is_random = randomness.looks_random(value) or _is_weak_key(field)
        is_secret = is_random and any(len(span.value) * 2 > len(value) for span in spans)
        return is_secret and not self._parameters.is_argument(self.record, name)

    def _is_data(self, name: str, value: str) -> bool:
        is_selector = self._parameters.selects_by_word(self.record.origin, name)
        return value in self._page_tokens or value in self.kept.values or is_selector

    def _is_at_a_secret_place(self, field: Field) -> bool:
        is_value = bool(self.secret_places and field.text) and field.role != "name"
        return is_value and self.secret_places.covers(field.place)

    def _is_whole_credential(self, field: Field) -> bool:
        name, value = field.name, field.text
        if self._is_at_a_secret_place(field):
            return True
        if field.part == "request body" and field.role == "string" and value in self.positional():
            return value not in self.kept.values
        if not names.kind_of(name) or self._is_data(name, value):
            return False
        if field.role == "integer" and (len(value) < _MIN_SECRET_DIGITS or name == "pass"):
            return False
        if field.part == "query":
            return names.is_credential_parameter(name, value) and not names.is_mask(value)
        body = self.record.response if field.is_received else self.record.request
        if names.is_pin(name) and len(value) == 6 and _POSTAL_ADDRESS.search(body.text or ""):
            return False
        if field.is_received and value not in self.known and names.is_caption(value):
            return False
        return names.is_credential(name, value, in_error=self._may_complain(field, value))

    def _may_complain(self, field: Field, value: str) -> bool:
        return self.record.status >= 400 and field.part == "response body" and value not in self.known


def _is_weak_key(field: Field) -> bool:
    """A value that only its name and its look together make suspect."""
    return field.role == "string" and names.may_be_key(field.name) and randomness.may_be_random(field.text)


def _may_be_login(decoded: str) -> bool:
    """Base64 of `user:password`, or of a password alone, as against a document or plain words."""
    is_global_id = re.fullmatch(r"(\d+:)?[A-Z]\w+?:?\d+", decoded) and ":" in decoded  # GraphQL's `User:12`
    return (
        not is_global_id
        and not decoded.startswith(("{", "[", "<"))
        and (":" in decoded or not randomness.is_plain(decoded))
    )
