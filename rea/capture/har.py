"""The HAR format, read as loosely as its producers write it."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Raw, Struct, field

from rea.errors import BadInput, OverLimit

MAX_ENTRIES = 200_000
_EXPORT = "save one from the browser's network panel, or make one with `rea record`"


class Content(Struct, rename="camel"):
    """A response's `content` or a request's `postData`."""

    text: Raw = Raw(b"null")  # a view of the file, so that an asset costs nothing
    mime_type: Any = None
    encoding: Any = None
    size: Any = None
    params: Any = None
    comment: Any = None
    file: Any = field(default=None, name="_file")


class Request(Struct, rename="camel"):
    method: str
    url: str
    headers: Any = None
    cookies: Any = None
    post_data: Content | None = None
    body_size: Any = None


class Response(Struct):
    status: Any = None
    headers: Any = None
    cookies: Any = None
    content: Content | None = None


class Entry(Struct, rename="camel"):
    request: Request
    response: Response | None = None
    started_date_time: Any = None
    time: Any = None


class _Log(Struct):
    entries: list[Raw] | None = None


class Document(Struct):
    """Just enough of a JSON file to tell what it is."""

    log: _Log | None = None
    evidence_id: Any = None


def read_document(text: memoryview) -> Document:
    try:
        return msgspec.json.decode(text, type=Document)
    except RecursionError:
        raise OverLimit(
            "the file's JSON nests too deeply (hundreds of levels) to be a HAR; export it again"
        ) from None
    except msgspec.ValidationError:
        raise _not_a_har() from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise _not_json(text, str(error)) from None


def _not_a_har() -> BadInput:
    return BadInput(f"the file is JSON but not a HAR: it has no `log.entries` list; {_EXPORT}", "not_a_har")


def _not_json(text: memoryview, fault: str) -> BadInput:
    first = re.search(rb"\S", text)
    if not first:
        return BadInput("the file is empty; export the HAR again, from a shorter session if need be", "empty")
    if first[0] == b"<":
        return BadInput(f"the file is an HTML or XML page, not a HAR; {_EXPORT}", "not_a_har")
    if first[0] != b"{":
        return BadInput(f"the file is not JSON, so it is not a HAR; {_EXPORT}", "not_a_har")
    if "truncated" in fault:
        return BadInput("the file is cut off (truncated) before its JSON ends; export it again", "truncated")
    return BadInput(f"the file is damaged ({fault}); export it again", "damaged")


def entries(document: Document) -> Iterator[Entry | None]:
    """Each entry in file order, or None for one that cannot be read."""
    if document.log is None or document.log.entries is None:
        raise _not_a_har()
    if not document.log.entries:
        raise BadInput(
            "the HAR has no entries; start recording before you use the application, then export again",
            "no_entries",
        )
    if len(document.log.entries) > MAX_ENTRIES:
        raise OverLimit(f"the HAR has more than the limit of {MAX_ENTRIES:,} entries; record less")
    return map(_entry, document.log.entries)


def _entry(raw: Raw) -> Entry | None:
    try:
        return msgspec.json.decode(raw, type=Entry)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None


def text_of(content: Content) -> str | None:
    """The content's text, with any byte or escape that is not Unicode left as a lone surrogate."""
    if memoryview(content.text)[0] != ord('"'):
        return None
    try:
        return msgspec.json.decode(content.text, type=str)
    except (msgspec.DecodeError, UnicodeError):
        return str(json.loads(bytes(content.text).decode(errors="surrogateescape"), strict=False))


def pairs(items: Any) -> Iterator[tuple[str, str]]:
    """The names and values of a `headers`, `cookies` or `params` list."""
    for item in items if type(items) is list else ():
        if type(item) is dict and type(name := item.get("name")) is str:
            values = item.get("value")
            for value in values if type(values) is list else [values]:
                yield name, "" if value is None else str(value)
