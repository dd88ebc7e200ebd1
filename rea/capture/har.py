"""The HAR format, read as loosely as its producers write it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from typing import Any

import msgspec
from msgspec import Raw, Struct, field

from rea.errors import BadInput, OverLimit

MAX_ENTRIES = 200_000
_MAX_LIST_BYTES = 4 * 1024 * 1024  # of one entry's headers, cookies or form fields
_MAX_UNCOUNTED = 2_000_000
_SURROGATE = re.compile(rb"\\u[dD](?:[89abAB]|(?P<low>[c-fC-F]))[0-9a-fA-F]{2}")
_NULL = Raw(b"null")
_EXPORT = "save one from the browser's network panel, or make one with `rea record`"

Scalar = str | int | float | bool | None


class Content(Struct, rename="camel"):
    """A response's `content` or a request's `postData`."""

    text: Raw = _NULL  # a view of the file, so that an asset costs nothing
    mime_type: Scalar = None
    encoding: Scalar = None
    size: Scalar = None
    params: Raw = _NULL
    comment: Scalar = None
    file: Scalar = field(default=None, name="_file")


class Request(Struct, rename="camel"):
    method: str
    url: str
    headers: Raw = _NULL
    cookies: Raw = _NULL
    post_data: Content | None = None
    body_size: Scalar = None


class Response(Struct):
    status: Scalar = None
    headers: Raw = _NULL
    cookies: Raw = _NULL
    content: Content | None = None


class Entry(Struct, rename="camel"):
    request: Request
    response: Response | None = None
    started_date_time: Scalar = None
    time: Scalar = None


class _Log(Struct):
    entries: list[Raw] | None = None


class Document(Struct):
    """Just enough of a JSON file to tell what it is."""

    log: _Log | None = None
    evidence_id: Scalar = None


def read_document(text: memoryview) -> Document:
    try:
        if isinstance(text.obj, bytes | bytearray) and text.obj.count(b",") > _MAX_UNCOUNTED:
            _count_entries(text)
        return msgspec.json.decode(text, type=Document)
    except RecursionError:
        raise OverLimit(
            "the file's JSON nests too deeply (hundreds of levels) to be a HAR; export it again"
        ) from None
    except msgspec.ValidationError:
        raise _not_a_har() from None
    except (msgspec.DecodeError, UnicodeError) as error:
        if repaired := _without_lone_surrogates(text):
            return read_document(repaired)
        raise _not_json(text, str(error)) from None


def _without_lone_surrogates(text: memoryview) -> memoryview | None:
    """The parser gives up at such an escape, but passes over bad bytes, which then spoil one string only."""
    lone: set[int] = set()
    for escape in _SURROGATE.finditer(text):
        start = before = escape.start()
        while before and text[before - 1] == ord("\\"):
            before -= 1
        if (start - before) % 2:
            continue
        if escape["low"] and start - 6 in lone and text[start - 3] in b"89abAB":
            lone.remove(start - 6)
        else:
            lone.add(start)
    if not lone:
        return None
    repaired = bytearray(text)
    for start in lone:
        repaired[start : start + 6] = b"\xff" * 6
    return memoryview(repaired)


def _count_entries(text: memoryview) -> None:
    """Stop at the limit, where listing millions of tiny entries first would exhaust memory."""
    seen = count(1)

    class Counted(Struct):
        def __post_init__(self) -> None:
            if next(seen) > MAX_ENTRIES:
                raise _too_many()

    class Log(Struct):
        entries: list[Counted] | None = None

    class File(Struct):
        log: Log | None = None

    msgspec.json.decode(text, type=File)


def _too_many() -> OverLimit:
    return OverLimit(f"the HAR has more than the limit of {MAX_ENTRIES:,} entries; record less")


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
        raise _too_many()
    return map(_entry, document.log.entries)


def _entry(raw: Raw) -> Entry | None:
    try:
        return msgspec.json.decode(raw, type=Entry)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None


def text_of(content: Content) -> str | None:
    """The content's text, if it has one. Raises if that is not Unicode."""
    if memoryview(content.text)[0] != ord('"'):
        return None
    return msgspec.json.decode(content.text, type=str)


def pairs(raw: Raw) -> Iterator[tuple[str, str]]:
    """The names and values of a `headers`, `cookies` or `params` list."""
    items = _loosely(raw) if len(raw) <= _MAX_LIST_BYTES else None
    for item in items if type(items) is list else ():
        if type(item) is dict and type(name := item.get("name")) is str:
            values = item.get("value")
            for value in values if type(values) is list else [values]:
                yield name, str(value) if type(value) in (str, int) else ""


def _loosely(raw: Raw) -> Any:
    """Headers may hold any bytes, and one odd character must not cost the entry."""
    try:
        return msgspec.json.decode(raw)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        with suppress(msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(bytes(raw).decode(errors="replace"))
        return None
