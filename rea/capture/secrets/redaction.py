"""Exchanges without their credentials: first find them all, then replace each wherever it stands."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from urllib.parse import unquote, unquote_plus

from msgspec.structs import replace

from rea.capture.exchanges import in_time_order
from rea.capture.records import Exchange, Record
from rea.capture.secrets import encoded, fields, json_text, names
from rea.capture.secrets.fields import Field
from rea.capture.secrets.finder import Finder
from rea.capture.secrets.placeholders import Placeholders
from rea.capture.secrets.randomness import SHORTEST, Span
from rea.capture.secrets.signs import Sign

_PLAIN_NAME = re.compile(r"[\w.-]{1,64}", re.ASCII)
_Edit = tuple[Span, Callable[[], str]]  # a placeholder is drawn only when it is used


@dataclass(frozen=True)
class Redacted:
    records: tuple[Record, ...]  # in the order given
    places: tuple[str, ...]
    parameters: tuple[str, ...]  # the query parameters that were taken out
    scrub: Callable[[str], str]  # takes the same secrets out of any other text
    warnings: tuple[str, ...]


def redact(
    exchanges: Sequence[Exchange],
    secrets: Iterable[str] = (),
    keep: Iterable[str] = (),
    *,
    explained: Iterable[str] = (),
) -> Redacted:
    """`keep` names places. `explained` holds values that another recording has shown to be no credentials."""
    return redact_together([exchanges], Redactor(secrets, keep, explained))[0]


def redact_together(recordings: Sequence[Sequence[Exchange]], redactor: "Redactor") -> list[Redacted]:
    """What any recording shows of a value holds in all of them, and so does its placeholder."""
    timelines = list(map(in_time_order, recordings))  # so that placeholders do not depend on a file's order
    for exchange in chain(*timelines):
        redactor.learn(exchange)
    found = []
    for exchanges, timeline in zip(recordings, timelines, strict=True):
        records = {id(exchange): redactor.record(exchange) for exchange in timeline}
        found.append((tuple(records[id(exchange)] for exchange in exchanges), redactor.take_places()))
    # A name that is an argument elsewhere, as `code` may be, must not be ignored there.
    answered = (record for records, _ in found for record in records if 0 < record.status < 400)
    arguments = {name for record in answered for name, _ in record.query}
    parameters = tuple(sorted(redactor.parameters - arguments))
    return [Redacted(*each, parameters, redactor.text, redactor.warnings()) for each in found]


def searchable_text(exchange: Exchange) -> str:
    """All that an exchange says, in each reading in which a credential is followed."""
    record = exchange.record
    values = (value for _, value in (*exchange.request_headers, *exchange.response_headers))
    said = "\n".join((exchange.target, record.request.text or "", record.response.text or "", *values))
    once = json_text.unescaped(said)
    decoded = (span.value for span in encoded.texts(once))
    return "\n".join(dict.fromkeys((said, once, unquote(once), unquote_plus(once), *decoded)))


class Redactor:
    """Replaces what it has learned so far, so a recorder can use it one exchange at a time."""

    def __init__(
        self, secrets: Iterable[str] = (), keep: Iterable[str] = (), explained: Iterable[str] = ()
    ) -> None:
        self._finder = Finder(secrets, keep)
        for value in explained:
            self._finder.roles.note_all(value, Sign.IDENTITY)
        self._placeholders = Placeholders()
        self._ordinals: dict[str, set[int]] = {}
        self.parameters: set[str] = set()

    def learn(self, exchange: Exchange) -> None:
        self._finder.learn(exchange)

    def credentials(self) -> set[str]:
        """The values that are now replaced wherever they stand. Later exchanges add some and clear others."""
        return self._finder.credentials()

    def record(self, exchange: Exchange) -> Record:
        self._finder.record = record = exchange.record
        if exchange.userinfo:
            self._note("URL userinfo")
        for side, headers in ("request", exchange.request_headers), ("response", exchange.response_headers):
            for name, _ in headers:
                if names.may_authenticate(name):
                    self._note(f"{side} header {self.text(name)}")
        query = tuple(pair for pair in record.query if not self._takes_out(*pair))
        issued = record.issued or tuple(self._issued(exchange))
        return fields.rewrite(replace(record, query=query, issued=issued), self)

    def _issued(self, exchange: Exchange) -> Iterator[tuple[str, str]]:
        """A login's client looks for these by name. A name that may itself be a secret is left out."""
        if exchange.record.method != "POST" or exchange.record.status >= 400:
            return
        for header, value in exchange.response_headers:
            if header == "set-cookie":
                cookies = (line.partition("=")[0].strip() for line in value.splitlines() if "=" in line)
                yield from ((header, f"{name}={names.TAKEN_OUT}") for name in cookies if self._is_plain(name))
            elif (header == "authorization" or names.kind_of(header) is names.Kind.TOKEN) and self._is_plain(
                header
            ):
                yield header, names.TAKEN_OUT

    def _is_plain(self, name: str) -> bool:
        return bool(_PLAIN_NAME.fullmatch(name)) and self.text(name) == name

    def _takes_out(self, name: str, value: str) -> bool:
        if not self._finder.authenticates(name, value):
            return False
        self.parameters.add(self.text(name))
        self._note(f"query {self.text(name)}")
        return True

    def text(self, text: str, name: str = "") -> str:
        """Any other text, such as a message or a header's value, without the secrets learned so far."""
        field = Field(text, "text", name)
        named = [*self._finder.found(field._replace(name="")), *self._finder.known.spans(text, in_name=True)]
        unexplained = self._finder.unexplained(field, is_learned=False)
        return _replaced(text, self._placed(named, "text"), self._placed(unexplained, "text"))

    def edit(self, field: Field) -> str:
        spans = [*self._finder.found(field), *self._finder.recurring(field)]
        if field.role == "integer":  # only a whole number is replaced, so that it stays a number
            spans = [span for span in spans if span.end - span.start == len(field.text)]
        if not spans and len(field.text) < SHORTEST and not names.may_be_key(field.name):
            return field.text
        edited = _replaced(
            field.text,
            self._placed(spans, field.name),
            self._placed(self._finder.unexplained(field), field.name),
            self._in_base64(field),
        )
        if edited != field.text:
            self._note(field.place)
        return edited

    def _in_base64(self, field: Field) -> Iterator[_Edit]:
        for span in self._finder.decoded(field):
            if (edited := self.edit(field._replace(text=span.value))) != span.value:
                yield span, partial(encoded.spelled_like, field.text[span.start : span.end], edited)

    def may_edit(self, text: str) -> bool:
        finder = self._finder
        skim = finder.skim(text)
        is_suspect = skim.needs_reading or any(finder.roles.is_credential(value) for value, _ in skim.signs)
        return is_suspect or bool(finder.secret_places or finder.positional() or finder.known.present(text))

    def _placed(self, spans: Iterable[Span], name: str) -> Iterator[_Edit]:
        place = f"{self._finder.record.origin} {name}"
        for span in sorted(spans, key=lambda span: (span.start, -span.end, span.value)):
            yield span, partial(self._placeholders.of, span.value, place)

    def warnings(self) -> tuple[str, ...]:
        return tuple(
            f"--keep {self.text(place)!r} names no place in the recording; `rea export` lists the places"
            for place in self._finder.kept.unmet()
        ) + tuple(
            f"nothing was replaced at {place!r}: no recording has that place"
            for place in self._finder.secret_places.unmet()
        )

    def _note(self, place: str) -> None:
        self._ordinals.setdefault(place, set()).add(self._finder.record.ordinal)

    def take_places(self) -> tuple[str, ...]:
        """Where values were replaced since the last time that this was asked."""
        replaced, self._ordinals = self._ordinals, {}
        return tuple(
            f"{place} (entry {min(ordinals)}{f' and {len(ordinals) - 1} more' * (len(ordinals) > 1)})"
            for place, ordinals in sorted(replaced.items())
        )


def _replaced(text: str, *edits: Iterable[_Edit]) -> str:
    """Of edits that overlap, the one that starts first is made, and it takes the others' text with it."""
    pieces, done = [], 0
    for span, replacement in sorted(chain(*edits), key=lambda edit: (edit[0].start, -edit[0].end)):
        if span.start >= done:
            pieces += [text[done : span.start], replacement()]
        done = max(done, span.end)
    return "".join(pieces) + text[done:]
