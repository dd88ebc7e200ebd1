"""The one owner of recorded bodies: which are JSON, and which may enter a state."""

import re

from rea.capture.records import Body
from rea.errors import BadInput
from rea.values import exact
from rea.values.budget import MIB, Budget
from rea.values.pointers import ABSENT

MAX_BODY_BYTES = 32 * MIB  # as much as a state holds
CORE_BODY_BYTES = 256 * 1024  # what the specification of the core rules allows
_PARSED_BYTES_PER_BYTE = 8
_DIALECT = re.compile(r"-json-(patch|[\d.]+)$")


def is_json(body: Body) -> bool:
    if body.undeclared_json:
        return True
    media_type = body.content_type.partition(";")[0].strip().lower()
    return media_type.endswith(("/json", "+json", "/x-json")) or _DIALECT.search(media_type) is not None


def usable_json(body: Body, budget: Budget, most_bytes: int = MAX_BODY_BYTES) -> exact.Json:
    """The body's value, or `ABSENT` unless it is complete, exact JSON within the size limit."""
    if not body.text or not is_json(body) or len(body.text) > most_bytes:
        return ABSENT
    with budget.temporarily(len(body.text) * _PARSED_BYTES_PER_BYTE, "parsing a body"):
        try:
            data = body.text.encode()
            return exact.parse(data) if len(data) <= most_bytes else ABSENT
        except (BadInput, UnicodeError):
            return ABSENT
