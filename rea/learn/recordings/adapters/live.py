"""One live answer as that of a plain route, for a caller that has no later calls to go by."""

from rea.learn.hints.errors import SAYS_ABSENT
from rea.learn.recordings.adapters.calls import tells_failure
from rea.model.endpoints import Endpoint, Operation
from rea.styles import clock_objects, results, rpc
from rea.styles.arguments import is_blank
from rea.styles.calls import Outcome, Reply, Request
from rea.values import exact, pointers
from rea.values.exact import JsonObject
from rea.values.pointers import ABSENT


def plain_reply(
    endpoint: Endpoint, operation: Operation, request: Request, status: int, answer: JsonObject
) -> Reply:
    if endpoint.envelope:
        outcome = rpc.outcome_of(endpoint.envelope, status, answer)
    else:
        outcome = _graphql_outcome(endpoint, request, status, answer)
    result = clock_objects.with_texts(outcome.result, endpoint.clock_objects)
    is_keyed, shape = operation.argument("key") is not None, operation.result
    if outcome.error is not ABSENT or result is False or tells_failure(result):
        body = results.failure_body(outcome)
        is_absent = not operation.writes or result is False or SAYS_ABSENT.search(exact.encode(body).decode())
        return Reply(404 if is_keyed and is_absent else 400, body)
    if shape.at is None:
        is_idle = any(pointers.get(result, at) in (0, "0") for at in shape.counts)
        return Reply(404, results.PASSED_OVER) if is_idle else Reply(204)
    found = pointers.get(result, shape.at)
    if found is ABSENT or (is_keyed and is_blank(found)):
        return Reply(404 if is_keyed else 400, results.failure_body(outcome))
    is_create = operation.writes and operation.path == operation.collection and bool(operation.identity)
    return Reply(201 if is_create else 200, next(iter(results.bodies_of(operation, result)), ABSENT))


def _graphql_outcome(endpoint: Endpoint, request: Request, status: int, answer: JsonObject) -> Outcome:
    from rea.styles.graphql import connections
    from rea.styles.graphql.roots import messages, roots
    from rea.styles.graphql.selections import stored

    if answer.get("errors"):
        return Outcome(error={"errors": answer["errors"]}, status=status)
    (root,) = roots(messages(request)[0].root({}), endpoint.namespaces)
    value = pointers.get(answer.get("data"), pointers.join(root.keys))
    if root.name in endpoint.connections and type(value) is dict:
        rows = connections.page_in(root.field, value).rows
        return Outcome({"nodes": stored(connections.node_of(root.field), rows)})
    return Outcome(stored(root.field, value))
