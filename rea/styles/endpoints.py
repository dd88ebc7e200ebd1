"""Finds the endpoint that a request is for, and has it answered in its own style."""

from collections.abc import Iterable

from rea.model.endpoints import Endpoint
from rea.styles import rpc
from rea.styles.calls import Reply, Request, Resources


def endpoint_at(endpoints: Iterable[Endpoint], method: str, path: str) -> Endpoint | None:
    def takes(endpoint: Endpoint) -> bool:
        if endpoint.envelope and endpoint.envelope.named_in == "path":
            return path.startswith(endpoint.path) and "/" not in path.removeprefix(endpoint.path).rstrip("/")
        return path.rstrip("/") == endpoint.path.rstrip("/")

    return next(filter(takes, endpoints), None) if method.upper() in ("GET", "POST") else None


def answer(endpoint: Endpoint, request: Request, twin: Resources) -> Reply:
    if endpoint.envelope:
        return rpc.answer(endpoint, request, twin)
    # Other twins must not pay for loading GraphQL's parser.
    from rea.styles.graphql import execution

    return execution.answer(endpoint, request, twin)
