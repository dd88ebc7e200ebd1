"""What a recorder saw on the wire, and its way to and from a HAR entry."""

import base64
from dataclasses import dataclass
from datetime import UTC, datetime
from urllib.parse import parse_qsl, quote, urlencode

import msgspec

from rea.capture import har
from rea.capture.contents import is_data
from rea.capture.exchanges import read_entry
from rea.capture.records import Body, Exchange, Pairs, Record
from rea.capture.secrets import names
from rea.capture.secrets.redaction import Redactor
from rea.capture.sniffing import starts_as_json
from rea.values.exact import JsonObject

MASK = "redacted"


@dataclass(frozen=True)
class Message:
    headers: Pairs = ()  # names in lower case
    content: bytes | None = b""  # None when there was a body that was not kept

    def header(self, name: str) -> str:
        return dict(self.headers).get(name, "")


@dataclass(frozen=True)
class Traffic:
    method: str
    url: str
    request: Message
    started_ns: int
    ended_ns: int
    status: int = 0  # no answer came
    response: Message = Message()

    def exchange(self, ordinal: int) -> Exchange | None:
        """Read as any HAR's entry would be, so that recorded and exported sessions follow the same rules."""
        request = {"method": self.method, "url": self.url, "postData": _wire_content(self.request)}
        response = {"status": self.status, "content": _wire_content(self.response)}
        entry = {
            "startedDateTime": _stamp(self.started_ns),
            "time": (self.ended_ns - self.started_ns) / 1e6,
            "request": request
            | {"headers": _items(self.request.headers), "bodySize": _wire_size(self.request)},
            "response": response | {"headers": _items(self.response.headers)},
        }
        return read_entry(ordinal, msgspec.json.decode(msgspec.json.encode(entry), type=har.Entry))


def _wire_size(message: Message) -> int:
    return 1 if message.content is None else len(message.content)


def _wire_content(message: Message) -> JsonObject:
    content = message.content or b""
    is_kept = is_data(message.header("content-type")) or starts_as_json(content)
    return {
        "size": _wire_size(message),
        "text": base64.b64encode(content).decode() if content and is_kept else None,
        "encoding": "base64",
    }


def _stamp(nanoseconds: int) -> str:
    seconds, rest = divmod(nanoseconds, 10**9)
    return (
        datetime.fromtimestamp(seconds, UTC).replace(microsecond=rest // 1000).isoformat("T", "microseconds")
    )


def _items(pairs: Pairs) -> list[JsonObject]:
    return [{"name": name, "value": value} for name, value in pairs]


def har_entry(exchange: Exchange, redactor: Redactor) -> JsonObject:
    """A HAR 1.2 entry without the secrets that the redactor knows."""
    record = redactor.record(exchange)
    milliseconds = record.duration_ns / 1e6
    query = _masked_query(exchange.record, record, redactor)
    as_sent = exchange.target.partition("?")[2]
    unchanged = query == tuple(parse_qsl(as_sent, keep_blank_values=True))
    spelled = as_sent if unchanged else urlencode(query, quote_via=quote)
    request = _message(exchange.request_headers, (), record.request, redactor) | {
        "method": record.method,
        "url": record.origin + record.path + (f"?{spelled}" if spelled else ""),
        "queryString": _items(query),
    }
    if record.request.text != "":
        request["postData"] = {"mimeType": record.request.content_type, "text": record.request.text or ""}
    retained = (*record.headers, *(header for header in record.issued if header[0] == "set-cookie"))
    response = _message(exchange.response_headers, retained, record.response, redactor)
    content = {"size": response["bodySize"], "mimeType": record.response.content_type}
    response |= {
        "status": record.status,
        "statusText": "",
        "redirectURL": dict(record.headers).get("location", ""),
        "content": content if record.response.text is None else content | {"text": record.response.text},
    }
    return {
        "startedDateTime": _stamp(record.started_ns or 0),
        "time": milliseconds,
        "request": request,
        "response": response,
        "cache": {},
        "timings": {"send": 0, "wait": milliseconds, "receive": 0},
    }


def _masked_query(sent: Record, redacted: Record, redactor: Redactor) -> Pairs:
    """A credential parameter keeps its name, so that the twin learns to ignore it."""
    taken_out = {redactor.text(name) for name, _ in sent.query} - {name for name, _ in redacted.query}
    return (*redacted.query, *((name, names.TAKEN_OUT) for name in sorted(taken_out)))


def _message(headers: Pairs, redacted: Pairs, body: Body, redactor: Redactor) -> JsonObject:
    """`redacted` holds those of the headers that the record retains."""
    others = [
        (name, MASK if names.may_authenticate(name) else redactor.text(value, name))
        for name, value in headers
        if name not in dict(redacted)
    ]
    return {
        "httpVersion": "HTTP/1.1",
        "cookies": [],
        "headers": _items((*others, *redacted)),
        "headersSize": -1,
        "bodySize": -1 if body.text is None else len(body.text.encode()),
    }
