"""Finds the endpoint that a request is for, and has it answered in its own style."""

from collections.abc import Iterable

from rea.model.endpoints import Endpoint, Operation
from rea.styles import clock_objects, rpc
from rea.styles.arguments import requests
from rea.styles.calls import Reply, Request, Resources
from rea.styles.resolving import operation_for
from rea.values.exact import Json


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


def invoked(endpoint: Endpoint, request: Request) -> list[tuple[Operation, Json]]:
    """The operations that a request invokes, each with its arguments."""
    if endpoint.envelope:
        messages = request.body if rpc.is_batch(endpoint.envelope, request) else [request.body]
        calls = [rpc.invocation(endpoint.path, endpoint.envelope, request, each)[:2] for each in messages]
    else:
        from rea.styles.graphql import execution

        calls = list(execution.invoked(endpoint, request))
    return [(operation_for(endpoint, name, arguments), arguments) for name, arguments in calls]


def plain_requests(endpoint: Endpoint, request: Request) -> list[Request]:
    return [
        plain
        for operation, arguments in invoked(endpoint, request)
        if operation.method
        for plain in requests(operation, clock_objects.with_texts(arguments, endpoint.clock_objects))
    ]
