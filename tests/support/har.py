"""Small HAR files, built entry by entry."""

import json
from datetime import UTC, datetime, timedelta

from rea.capture.evidence import admit
from rea.capture.sources import parse_capture

ORIGIN = "https://app.test"


def pairs(mapping):
    return [{"name": name, "value": value} for name, value in mapping.items()]


def entry(
    line="GET /api/notes", reply=None, *, sent=None, status=200, headers=None, reply_headers=None, **content
):
    """`reply` and `sent` are JSON values. Other keywords go into the response's `content`."""
    method, url = line.split(" ")
    request = {"method": method, "url": ORIGIN * url.startswith("/") + url, "headers": pairs(headers or {})}
    if sent is not None:
        request["postData"] = {"mimeType": "application/json", "text": json.dumps(sent)}
    if reply is not None:
        content = {"mimeType": "application/json", "text": json.dumps(reply)} | content
    response = {"status": status, "headers": pairs(reply_headers or {}), "content": content}
    return {"request": request, "response": response, "time": 5}


def timed(entries):
    """The entries one second apart, unless they say when they started."""
    start = datetime(2025, 3, 1, tzinfo=UTC)
    return [
        {"startedDateTime": (start + timedelta(seconds=n)).isoformat()} | each if type(each) is dict else each
        for n, each in enumerate(entries)
    ]


def har(*entries):
    return json.dumps({"log": {"version": "1.2", "entries": timed(entries)}}).encode()


def capture_of(*entries, **options):
    return admit(parse_capture(har(*entries), **options))
