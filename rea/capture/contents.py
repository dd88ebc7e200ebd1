"""From what a producer saved of a body to the text that was sent, or the reason it is unknown."""

import base64
import re
import zlib
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import unquote_plus, urlencode

import brotli  # type: ignore[import-untyped]
import msgspec
import zstandard

from rea.capture import har, sniffing
from rea.capture.bodies import is_json
from rea.capture.packing import MAX_KEPT_BYTES, Attachments
from rea.capture.records import Body
from rea.values.multipart import MULTIPART, text_fields

MAX_TEXT_LENGTH = 16 * 1024  # of a body that is not JSON

NOT_SAVED = "the exporter left it out"
CUT = "the exporter cut it short"
NO_FILE = "its file is missing from the archive or the HAR's folder"
NOT_TEXT = "it is not UTF-8 text"
TOO_LARGE = f"it is over {MAX_KEPT_BYTES >> 20} MiB"

FORM = "application/x-www-form-urlencoded"
_TEXT_TYPES = ("", "text/plain", "text/xml", "application/xml", "application/graphql", FORM)
_NEVER_JSON = re.compile(r"(image|audio|video|font|multipart)/|.*(event-stream|ndjson|jsonl|json-seq)")
_NO_TYPES = ("x-unknown", "application/x-unknown-content-type", "application/x-unknown")
_FIREFOX_JSON_VIEWER = "application/vnd.mozilla.json.view"  # for JSON that was opened in a tab
_CHUNK_LIST = re.compile(r'\[\s*"[\w+/=]+"(?:\s*,\s*"[\w+/=]+")*\s*\]')
_NOT_IN_THAT_CODING = (ValueError, zlib.error, brotli.error, zstandard.ZstdError)


class _Unknown(Exception):
    """The body cannot be recovered, for the reason given."""


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def is_data(content_type: str) -> bool:
    """Whether a body of this type may be an API's, and not a page or an asset."""
    return is_json(Body(content_type)) or media_type(content_type) in _TEXT_TYPES


def may_hold_json(content_type: str) -> bool:
    """Whether a body of this type is worth a look at its start. PHP, for one, serves JSON as a page."""
    return not _NEVER_JSON.match(media_type(content_type))


def read_body(
    content: har.Content, headers: Mapping[str, str], attachment: Attachments, *, expected: bool
) -> Body:
    """The body. `expected` says that the message had one, so that finding none makes it unknown."""
    content_type = declared_type(content, headers)
    coding = headers.get("content-encoding", "").lower()
    if media_type(content_type) == MULTIPART and (form := _multipart_as_form(content, content_type)):
        return form
    if not is_data(content_type) and not (
        may_hold_json(content_type) and sniffing.is_saved_as_json(content, attachment)
    ):
        was_there = "multipart/" in content_type or content.file or len(content.text) > len("null")
        is_empty = content.size == 0 or headers.get("content-length") == "0" or not content.mime_type
        return Body(content_type, "" if is_empty and not (expected or was_there) else None)
    try:
        text = _text(content, content_type, coding, attachment)
        if not text and expected:
            raise _Unknown(NOT_SAVED + _comment(content))
        return _classified(text, content_type, content.size)
    except _Unknown as unknown:
        is_asset = unknown.args[0].startswith(NOT_TEXT) and not is_json(Body(content_type))
        return Body(content_type, None, None if is_asset else unknown.args[0])


def declared_type(content: har.Content, headers: Mapping[str, str]) -> str:
    for declared in content.mime_type, headers.get("content-type"):
        if type(declared) is str and declared.strip() and media_type(declared) not in _NO_TYPES:
            return declared.strip().replace(_FIREFOX_JSON_VIEWER, "application/json")
    return ""


def _comment(content: har.Content) -> str:
    return f" ({content.comment[:200]!r})" if type(content.comment) is str and content.comment else ""


def _classified(text: str, content_type: str, size: object) -> Body:
    bare = sniffing.without_guard(text)
    if is_json(Body(content_type)):
        if type(size) is int and size > len(text.encode()) and not _parses(bare):
            raise _Unknown(CUT)
        return Body(content_type, bare)
    if sniffing.opens_as_json(bare) and _parses(bare):
        return Body(content_type or "application/json", bare, undeclared_json=bool(content_type))
    is_page = not is_data(content_type) or (not content_type and text.lstrip().startswith("<"))
    return Body(content_type, None if is_page or len(text) > MAX_TEXT_LENGTH else text)


def _parses(text: str | bytes) -> bool:
    try:
        msgspec.json.decode(text, type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError):
        return False
    return True


def _text(content: har.Content, content_type: str, coding: str, attachment: Attachments) -> str:
    if type(content.file) is str and content.file:
        if (data := attachment(content.file, MAX_KEPT_BYTES + 1)) is None:
            raise _Unknown(NO_FILE)
        return _decoded(data, content_type, coding)
    if len(content.text) > 2 * MAX_KEPT_BYTES:
        raise _Unknown(TOO_LARGE)
    try:
        text = har.text_of(content)
    except (msgspec.DecodeError, UnicodeError):
        raise _Unknown(NOT_TEXT) from None
    if not text:
        return _form(content) if media_type(content_type) == FORM else ""
    if coding and _CHUNK_LIST.fullmatch(text) and (joined := _from_chunks(text, coding)) is not None:
        return _decoded(joined, content_type, "")
    if content.encoding == "base64" and (data := _from_base64(text)) is not None:
        try:
            return _decoded(data, content_type, coding)
        except _Unknown:
            if not _parses(text):  # `true` and `1234` are JSON that happens to be base64 too
                raise
    return _decoded(text.encode(), "", "")


def _form(content: har.Content) -> str:
    """Some producers save the fields percent-encoded and others plain."""
    fields = list(har.pairs(content.params))
    if all(re.fullmatch(r"(?:[\w.*~+!'()-]|%[0-9A-Fa-f]{2})*", part, re.ASCII) for f in fields for part in f):
        fields = [(unquote_plus(name), unquote_plus(value)) for name, value in fields]
    return urlencode(fields)


def _multipart_as_form(content: har.Content, content_type: str) -> Body | None:
    """Its fields say the same as those of a plain form, in which secrets are found."""
    with suppress(msgspec.DecodeError, UnicodeError):
        if len(content.text) <= MAX_TEXT_LENGTH:
            text = har.text_of(content) or ""
            data = _from_base64(text) if content.encoding == "base64" else text.encode()
            if fields := data and text_fields(data, content_type):
                return Body(FORM, urlencode(fields))
    return None


def _from_base64(text: str) -> bytes | None:
    try:
        return base64.b64decode("".join(text.splitlines()), validate=True)
    except ValueError:
        return None


def _from_chunks(text: str, coding: str) -> bytes | None:
    """A compressed body that was saved as a JSON list of hex or base64 chunks."""
    chunks = re.findall(r'"([^"]+)"', text)
    for decode in bytes.fromhex, base64.b64decode:
        try:
            return decompress(b"".join(map(decode, chunks)), coding)
        except _NOT_IN_THAT_CODING:
            continue
    return None


def decompress(data: bytes, coding: str) -> bytes:
    """The data, up to a little past the body limit. Raises unless it is whole and in that coding."""
    if "br" in coding:
        reader = brotli.Decompressor()
        plain, finished = reader.process(data, output_buffer_limit=MAX_KEPT_BYTES + 1), reader.is_finished()
    elif "zstd" in coding:
        frames = zstandard.ZstdDecompressor().stream_reader(data, read_across_frames=True)
        plain = frames.read(MAX_KEPT_BYTES + 1)
        # The reader keeps to a limit, but does not notice an early end.
        first_frame = zstandard.ZstdDecompressor().decompressobj()
        if len(plain) <= MAX_KEPT_BYTES:
            first_frame.decompress(data)
        finished = first_frame.eof
    else:
        headed = "deflate" not in coding or data.startswith(b"\x78")
        inflater = zlib.decompressobj(32 + zlib.MAX_WBITS if headed else -zlib.MAX_WBITS)
        plain, finished = inflater.decompress(data, MAX_KEPT_BYTES + 1), inflater.eof
    if not finished and len(plain) <= MAX_KEPT_BYTES:
        raise ValueError("the compressed data is cut off")
    return bytes(plain)


def _decoded(data: bytes, content_type: str, coding: str) -> str:
    """Exporters keep `Content-Encoding` whether or not they decompressed, so the bytes decide."""
    if data.startswith(b"\x1f\x8b"):
        coding = "gzip"
    elif data.startswith(zstandard.FRAME_HEADER):
        coding = "zstd"
    if coding and not _parses(data):  # plain JSON can pass for a deflate stream
        with suppress(*_NOT_IN_THAT_CODING):
            data, coding = decompress(data, coding), ""
    if len(data) > MAX_KEPT_BYTES:
        raise _Unknown(TOO_LARGE)
    try:
        return data.decode()
    except UnicodeError:
        if re.search(r"(?i)charset=\W?(iso-8859-1|latin-?1)\b", content_type):
            return data.decode("latin-1")
        packed = f", and could not be decompressed as {coding[:40]!r}" if coding else ""
        raise _Unknown(NOT_TEXT + packed) from None
