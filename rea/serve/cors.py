"""CORS, so that a front end on this machine can call a twin. The guard has turned other origins away."""

from msgspec.structs import replace

from rea.serve.messages import Reply, Request

_CACHED_SECONDS = b"600"


def is_preflight(request: Request) -> bool:
    asks = request.headers.keys() >= {b"origin", b"access-control-request-method"}
    return asks and request.scope["method"] == "OPTIONS"


def preflight(request: Request) -> Reply:
    """Any call is allowed, so that the page sees the twin's own refusal, and not a network error."""
    headers = [
        (b"access-control-allow-methods", request.headers[b"access-control-request-method"]),
        (b"access-control-max-age", _CACHED_SECONDS),
    ]
    if asked := request.listed(b"access-control-request-headers"):
        headers.append((b"access-control-allow-headers", asked))
    return Reply(204, headers=tuple(headers))


def shared_with(origin: bytes, reply: Reply) -> Reply:
    """Everything is named, since a browser takes no `*` for a call with credentials."""
    names = dict.fromkeys(name for name, _ in reply.headers)
    return replace(
        reply,
        headers=(
            *reply.headers,
            (b"access-control-allow-origin", origin),
            (b"access-control-allow-credentials", b"true"),
            (b"access-control-expose-headers", b", ".join(names)),
            (b"vary", b"Origin"),
        ),
    )
