"""Whether a body may be JSON, told from its first characters, so that pages and scripts cost nothing."""

import base64
import re

from rea.capture import har
from rea.capture.packing import Attachments

_HEAD_BYTES = 128
_XSSI_GUARD = re.compile(r"\A\ufeff?(?:\)\]\}'?,?\s*|while ?\(1\);\s*|for ?\(;;\);\s*)?")
_OPENING = re.compile(r'\s*+(?:\{\s*+["}]|\[\s*+(?:[\[\]{"\d-]|true|false|null))')
_ESCAPES = ((b"\\n", b" "), (b"\\r", b" "), (b"\\t", b" "), (b'\\"', b'"'), (b"\\ufeff", b""), (b"\\/", b"/"))


def without_guard(text: str) -> str:
    """The text without a byte-order mark, or the prefix that keeps it from running as a script."""
    return _XSSI_GUARD.sub("", text)


def opens_as_json(text: str) -> bool:
    """Whether the text starts as a JSON object or array does."""
    return _OPENING.match(text) is not None


def starts_as_json(data: bytes) -> bool:
    return opens_as_json(without_guard(data[:_HEAD_BYTES].decode(errors="replace")))


def is_saved_as_json(content: har.Content, attachment: Attachments) -> bool:
    """As `starts_as_json`, for a body that is still spelled as the HAR has it."""
    if type(content.file) is str and content.file:
        return starts_as_json(attachment(content.file, _HEAD_BYTES) or b"")
    head = bytes(memoryview(content.text)[1:_HEAD_BYTES])
    for escape, character in _ESCAPES:
        head = head.replace(escape, character)
    if content.encoding == "base64" and (
        groups := re.match(rb"(?:[A-Za-z0-9+/]{4})+|[A-Za-z0-9+]{3}=", head)
    ):
        head = base64.b64decode(groups[0])
    return starts_as_json(head)
