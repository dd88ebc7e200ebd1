"""A recording, whatever produced it, as a list of HTTP exchanges."""

from msgspec import Struct


class Body(Struct, frozen=True, omit_defaults=True):
    """A message body. One that was not retained is unknown, which is not the same as empty."""

    content_type: str = ""
    text: str | None = ""  # None when unknown, or never decoded because it is an asset
    unknown_because: str | None = None
    undeclared_json: bool = False  # a JSON object or array, served under a type that does not say so


class Record(Struct, frozen=True, omit_defaults=True):
    ordinal: int  # position in the source file, from 0
    method: str
    origin: str
    path: str  # as sent, still percent-encoded
    status: int  # 0 when no answer came
    query: tuple[tuple[str, str], ...] = ()  # decoded, in the order sent
    started_ns: int | None = None  # since the epoch
    duration_ns: int = 0
    request: Body = Body()
    response: Body = Body()
    headers: tuple[tuple[str, str], ...] = ()  # the response's, names in lower case
    url_redacted: bool = False  # a secret was cut out of the path, so the target is unknown
    issued: tuple[tuple[str, str], ...] = ()  # the response's cookies and token headers, without their values


Pairs = tuple[tuple[str, str], ...]


class Exchange(Struct, frozen=True):
    """A record as it was sent, with the credentials that never enter a capture."""

    record: Record
    target: str  # path and query, as sent
    request_headers: Pairs = ()  # names in lower case
    response_headers: Pairs = ()  # all of them; the record holds only those that carry data
    userinfo: str = ""


class Capture(Struct, frozen=True, omit_defaults=True):
    format: str  # "har" or "browser-scenario"
    records: tuple[Record, ...]
    warnings: tuple[str, ...] = ()
    redactions: tuple[str, ...] = ()  # the places where secrets were replaced, never their values
    credential_parameters: tuple[str, ...] = ()  # query names taken out of the records
