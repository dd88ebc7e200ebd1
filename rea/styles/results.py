"""An operation's outcome as answers of its plain route, and back.

A failure is a 404 or a 400 there, whatever status it had. Its body keeps what is needed to spell it again.
"""

from collections.abc import Sequence

from rea.model.endpoints import Operation
from rea.styles.calls import Outcome, Reply, for_each_object
from rea.values import basis, pointers
from rea.values.basis import UNKNOWN
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

PASSED_OVER = {"outcome": "There is no such entity, and the call passed over it."}


def failure_body(outcome: Outcome) -> JsonObject:
    body = {"result": outcome.result} if outcome.error is ABSENT else {"error": outcome.error}
    return body if outcome.status == 200 else body | {"answered": f"HTTP_{outcome.status}"}


def failure_of(body: Json) -> Outcome | None:
    """The outcome that a plain route's marked error stands for; None if it is in no form of the endpoint."""
    result, error, answered = (basis.get(body, at) for at in ("/result", "/error", "/answered"))
    if UNKNOWN in (result, error, answered) or (result is ABSENT and error is ABSENT):
        return None
    return Outcome(result, error, 200 if answered is ABSENT else int(basis.bare(answered)[-3:]))


def bodies_of(operation: Operation, result: Json) -> list[Json]:
    """The body of each plain answer that a successful result holds."""
    shape = operation.result
    if shape.at is None:
        return []
    found = pointers.get(result, shape.at)
    bodies = found if shape.each and type(found) is list else [found]
    return [_with_entities(operation, body) if shape.bare else body for body in bodies]


def _with_entities(operation: Operation, ids: Json) -> Json:
    if type(ids) is list:
        return [{operation.identity: id} for id in ids]
    return {operation.identity: ids}


def result_of(operation: Operation, replies: Sequence[Reply]) -> Json:
    """The marked result, from the plain answers that succeeded."""
    shape, bodies = operation.result, [reply.body for reply in replies]
    if shape.bare:
        bodies = [for_each_object(body, lambda row: row.get(operation.identity, UNKNOWN)) for body in bodies]
    result = shape.frame
    if shape.at is not None:
        result = pointers.put(result, shape.at, bodies if shape.each else bodies[0])
    count = len(bodies) if operation.writes else _rows_in(bodies[0]) if bodies else 0
    for at in shape.counts:
        is_text = type(pointers.get(shape.frame, at)) is str and count is not UNKNOWN
        result = pointers.put(result, at, str(count) if is_text else count)
    return result


def _rows_in(body: Json) -> Json:
    rows = (value for _, value in [("", body), *pointers.walk(body)] if type(basis.bare(value)) is list)
    return next((len(basis.bare(found)) for found in rows), UNKNOWN)
