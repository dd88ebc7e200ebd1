"""`sensitive_values`: the fields that hold them are dropped whole, so no view may learn from the rest."""

from collections.abc import Sequence

from msgspec.structs import replace

from rea.capture.records import Body, Exchange
from rea.capture.secrets import json_text
from rea.capture.secrets.known import KnownSecrets


def without_sensitive_fields(exchange: Exchange, values: Sequence[str]) -> Exchange:
    holds = KnownSecrets(values).present

    def body(old: Body) -> Body:
        if holds(json_text.unescaped(old.text or "")) or holds(old.text or ""):
            return Body(old.content_type, None, "it holds a sensitive value")
        return old

    record = exchange.record
    return replace(
        exchange,
        record=replace(
            record,
            path="/" if holds(record.path) else record.path,
            url_redacted=bool(holds(record.path)),
            query=tuple(pair for pair in record.query if not any(map(holds, pair))),
            headers=tuple(pair for pair in record.headers if not any(map(holds, pair))),
            request=body(record.request),
            response=body(record.response),
        ),
    )
