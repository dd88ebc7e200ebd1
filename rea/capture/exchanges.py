"""HAR entries as exchanges: which say something of an API, and what each one says."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import SplitResult, parse_qsl, urlsplit

from msgspec import Raw
from msgspec.structs import replace

from rea.capture import contents, har
from rea.capture.bodies import is_json
from rea.capture.headers import carries_data, with_page_tokens
from rea.capture.packing import MAX_FILE_BYTES, Attachments
from rea.capture.records import Body, Exchange, Pairs, Record
from rea.errors import BadInput, OverLimit

SAFE_METHODS = ("GET", "HEAD", "OPTIONS", "TRACE")
_DEFAULT_PORTS = {"http": 80, "https": 443}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Reading:
    exchanges: tuple[Exchange, ...]  # in file order
    warnings: tuple[str, ...]


class _Skip(Exception):
    """The entry says nothing of an API, for the reason given."""


def read_entries(entries: Iterable[har.Entry | None], attachment: Attachments) -> Reading:
    exchanges: list[Exchange] = []
    skipped: Counter[str] = Counter()
    schemes: dict[str, str] = {}
    kept = 0
    for ordinal, entry in enumerate(entries):
        try:
            exchanges.append(_exchange(ordinal, entry, schemes, attachment))
        except _Skip as skip:
            skipped[skip.args[0]] += 1
            continue
        record = exchanges[-1].record
        kept += len(record.request.text or "") + len(record.response.text or "")
        if kept > MAX_FILE_BYTES:
            raise OverLimit(f"the bodies unpack to over the limit of {MAX_FILE_BYTES >> 20} MiB; record less")
    exchanges = _with_cached_bodies(with_page_tokens(exchanges))
    records = [exchange.record for exchange in exchanges]
    _require_answers(records, skipped)
    counted = (f"Skipped entries: {_tally(skipped)}.",) if skipped else ()
    return Reading(tuple(exchanges), counted + warnings_about(records))


def read_entry(ordinal: int, entry: har.Entry) -> Exchange | None:
    """One entry on its own, or None when it says nothing of an API."""
    try:
        return _exchange(ordinal, entry, {}, lambda name, size: None)
    except _Skip:
        return None


def _exchange(
    ordinal: int, entry: har.Entry | None, schemes: dict[str, str], attachment: Attachments
) -> Exchange:
    if entry is None or not re.fullmatch(r"[A-Za-z_-]+", entry.request.method):
        raise _Skip("malformed")
    request, response = entry.request, entry.response or har.Response()
    method, status = request.method.upper(), _status(response.status)
    sent, received = _headers(request.headers), _headers(response.headers)
    if method == "CONNECT" or status == 101:
        raise _Skip("tunnel or WebSocket")
    if method == "OPTIONS" and ("access-control-request-method" in dict(sent) or not sent):
        raise _Skip("CORS preflight")
    url, origin = _address(request, schemes)
    if status == 0 and method in SAFE_METHODS:
        raise _Skip("unanswered read")
    record = Record(
        ordinal=ordinal,
        method=method,
        origin=origin,
        path=url.path or "/",
        status=status,
        query=tuple(parse_qsl(url.query, keep_blank_values=True)),
        started_ns=_instant(entry.started_date_time),
        duration_ns=_duration(entry.time),
        request=_request_body(request, dict(sent), attachment),
        response=_response_body(method, status, response, dict(received), attachment),
        headers=tuple(header for header in received if carries_data(header[0])),
    )
    return Exchange(
        record,
        target=record.path + ("?" + url.query if url.query else ""),
        request_headers=_with_cookies(sent, "cookie", request.cookies),
        response_headers=_with_cookies(received, "set-cookie", response.cookies),
        userinfo=url.netloc.rpartition("@")[0],
    )


def _is_positive(number: Any) -> bool:
    return type(number) in (int, float) and number > 0


def _duration(milliseconds: Any) -> int:
    return round(milliseconds * 1e6) if _is_positive(milliseconds) and milliseconds < 1e12 else 0


def _status(status: Any) -> int:
    return int(str(status)[:3]) if re.fullmatch(r"[1-9][0-9][0-9](\.0)?", str(status)) else 0


def _headers(items: Raw) -> Pairs:
    return tuple((name.lower(), value) for name, value in har.pairs(items) if not name.startswith(":"))


def _with_cookies(headers: Pairs, header: str, cookies: Raw) -> Pairs:
    """Some producers list cookies only apart from the headers."""
    if header in dict(headers):
        return headers
    return (*headers, *((header, f"{name}={value}") for name, value in har.pairs(cookies)))


def _address(request: har.Request, schemes: dict[str, str]) -> tuple[SplitResult, str]:
    """The URL and its origin. `schemes` remembers how each host was reached, for URLs that do not say."""
    address = request.url
    if address.startswith("/"):
        headers = {name.lower(): value for name, value in har.pairs(request.headers)}
        host = headers.get("host") or headers.get(":authority", "")
        scheme = headers.get(":scheme") or schemes.get(host, "https" if host.endswith(":443") else "http")
        address = f"{scheme}://{host}{address}"
    if not address[:8].lower().startswith(("http://", "https://")):
        raise _Skip("not HTTP")
    try:
        url = urlsplit(address)
        port = "" if url.port in (None, _DEFAULT_PORTS[url.scheme]) else f":{url.port}"
    except ValueError:
        raise _Skip("malformed") from None
    if not url.hostname:
        raise _Skip("without a host")
    host = f"[{url.hostname}]" if ":" in url.hostname else url.hostname
    schemes[host + port] = url.scheme
    return url, f"{url.scheme}://{host}{port}"


def _instant(stamp: Any) -> int | None:
    """Nanoseconds since the epoch; `datetime` alone would drop the last three digits."""
    try:
        moment = datetime.fromisoformat(stamp)
        since = moment.replace(microsecond=0, tzinfo=moment.tzinfo or UTC) - _EPOCH
    except (TypeError, ValueError, OverflowError):
        return None
    fraction = re.search(r"[.,]([0-9]{1,9})", stamp)
    nanoseconds = since // timedelta(seconds=1) * 10**9 + (int(fraction[1].ljust(9, "0")) if fraction else 0)
    return nanoseconds if 0 <= nanoseconds < 2**63 else None


def _request_body(request: har.Request, headers: dict[str, str], attachment: Attachments) -> Body:
    expected = _is_positive(request.body_size) or headers.get("content-length", "0") != "0"
    body = contents.read_body(request.post_data or har.Content(), headers, attachment, expected=expected)
    # Only a reply shows that a route is an API's: pages send their beacons as JSON in plain text.
    return Body() if body.text == "" else replace(body, undeclared_json=False)


def _response_body(
    method: str, status: int, response: har.Response, headers: dict[str, str], attachment: Attachments
) -> Body:
    content = response.content or har.Content()
    content_type = contents.declared_type(content, headers)
    if status == 0:
        return Body(text=None)
    if method == "HEAD" or status in (204, 205):
        return Body(content_type)
    if _is_positive(content.size):
        expected = True
    elif "content-length" in headers and "content-encoding" not in headers:
        expected = headers["content-length"] != "0" and status // 100 != 3
    else:  # Nothing gives a length: a JSON read has a body, and a write may have none.
        expected = is_json(Body(content_type)) and (content.size != 0 or (method, status) == ("GET", 200))
    return contents.read_body(content, headers, attachment, expected=expected)


def in_time_order(exchanges: Sequence[Exchange]) -> Sequence[Exchange]:
    """By start time, or as given when any start time is missing."""
    if any(exchange.record.started_ns is None for exchange in exchanges):
        return exchanges
    return sorted(exchanges, key=lambda exchange: exchange.record.started_ns or 0)


def _with_cached_bodies(exchanges: list[Exchange]) -> list[Exchange]:
    """A 304 stands for a 200 with the body that the client already had."""
    cache: dict[tuple[str, str], Record] = {}
    resolved = []
    for exchange in in_time_order(exchanges):
        record, line = exchange.record, (exchange.record.origin, exchange.target)
        if record.method == "GET" and record.status == 304:
            record = _revalidated(record, cache.get(line))
        if record.method == "GET" and record.status == 200:
            cache[line] = record
        resolved.append(replace(exchange, record=record))
    return sorted(resolved, key=lambda exchange: exchange.record.ordinal)


def _revalidated(record: Record, earlier: Record | None) -> Record:
    if record.response.text:
        return replace(record, status=200)
    if earlier:
        headers = dict(earlier.headers) | dict(record.headers)  # A 304 repeats only some of them.
        return replace(record, status=200, response=earlier.response, headers=tuple(headers.items()))
    content_type = record.response.content_type
    because = "it came from the browser's cache" if contents.is_data(content_type) else None
    return replace(record, status=200, response=Body(content_type, None, because))


def _require_answers(records: list[Record], skipped: Counter[str]) -> None:
    if not any(record.status for record in records):
        if records or skipped["unanswered read"]:
            raise BadInput(
                "no request in the HAR got a response (all failed or were blocked); "
                "check that the application is reachable, then record again",
                "no_responses",
            )
        raise BadInput(
            f"the HAR holds no usable HTTP request ({_tally(skipped)}); record the application's API calls",
            "no_entries",
        )
    answers = [record.response for record in records if is_json(record.response)]
    reasons = Counter(body.unknown_because for body in answers if body.unknown_because)
    if reasons and not any(body.text for body in answers):
        reason = reasons.most_common(1)[0][0]
        remedy = (
            "give the whole zip, or keep the body files beside the HAR"
            if reason == contents.NO_FILE
            else 'export it again with content ("Save all as HAR with content"), with the cache disabled'
        )
        raise BadInput(
            f"the HAR has no JSON response bodies: each is missing, most often because {reason}; {remedy}",
            "no_response_bodies",
        )


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {reason}" for reason, count in sorted(counts.items()))


def warnings_about(records: list[Record]) -> tuple[str, ...]:
    unknown: dict[tuple[str, str], list[int]] = {}
    for record in records:
        for side, body in ("request", record.request), ("response", record.response):
            if body.unknown_because:
                unknown.setdefault((side, body.unknown_because), []).append(record.ordinal)
    warnings = []
    if unanswered := sum(record.status == 0 for record in records):
        warnings.append(f"Writes that got no answer, and may or may not have taken effect: {unanswered}.")
    warnings += [
        f"Unknown {side} bodies: {len(ordinals)}, first in entry {ordinals[0]}, where {reason}."
        for (side, reason), ordinals in unknown.items()
    ]
    return tuple(warnings)
