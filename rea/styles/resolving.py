"""One operation, carried out on the twin's plain routes."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rea.errors import Refusal
from rea.model.endpoints import Endpoint, Operation
from rea.rules.expression import quoted
from rea.styles import arguments as wire
from rea.styles import clock_objects, results
from rea.styles.calls import Outcome, Reply, Request, Resources, Selection, for_each_object, through_marks
from rea.styles.completion import Completion
from rea.values import basis, exact, pointers
from rea.values.basis import UNKNOWN
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT


def operation_for(endpoint: Endpoint, name: str, arguments: Json) -> Operation:
    operation = wire.chosen(endpoint.named.get(name, ()), arguments)
    if operation is None:
        like = " with such arguments" * (name in endpoint.named)
        raise Refusal(f"the recording holds no call of {quoted(name, 200)}{like}", "unknown_route")
    return operation


def resolve(
    endpoint: Endpoint, operation: Operation, arguments: Json, twin: Resources, wanted: Selection
) -> Outcome:
    """`wanted` are the members of the result that the caller will look at, if it says."""
    if not operation.method:
        return Outcome(operation.result.frame)
    requests = wire.requests(operation, clock_objects.with_texts(arguments, endpoint.clock_objects))
    shape, replies = operation.result, []
    if len(requests) != 1 and not (shape.each or shape.at is None):
        raise Refusal(f"the recording shows {quoted(operation.name)} for one entity only", "unrecorded_value")
    is_counting = wire.is_counting(operation, arguments)
    for request in requests:
        reply = _sent(operation, request, twin)
        if reply.status < 300 and is_counting:
            replies.append(reply)
        elif reply.status < 300:
            replies.append(_shown(operation, arguments, reply, Completion(endpoint, twin), wanted))
        elif not (reply.status == 404 and operation.passes_over and _is_an_id(operation, request)):
            return _failure(operation, reply, is_alone=len(requests) == 1)
    if is_counting:
        return Outcome(_count(operation, requests, replies))
    return Outcome(clock_objects.with_objects(results.result_of(operation, replies), endpoint.clock_objects))


def _count(operation: Operation, requests: Sequence[Request], replies: Sequence[Reply]) -> Json:
    flag = operation.argument("count")
    assert flag
    if any(name in ("limit", "offset") for request in requests for name, _ in request.query):
        raise Refusal(
            f"the recording does not show what {quoted(flag.name)} counts in a page", "unrecorded_value"
        )
    rows = replies if operation.result.each else basis.get(replies[0].body, operation.result.entities or "")
    spelled = str if type(flag.example) is str else int
    return through_marks(rows, lambda found: spelled(len(found)))


def _sent(operation: Operation, request: Request, twin: Resources) -> Reply:
    name = wire.name_in(operation, request)
    ids = (twin.id_of(operation.collection, field, name) for field in operation.aliases)
    try:
        return twin.send(wire.naming(operation, request, next(filter(None, ids), name)))
    except Refusal as refusal:
        if (operation.passes_over or operation.usual_absence) and refusal.code == "entity_not_found":
            return Reply(404)
        raise


def _is_an_id(operation: Operation, request: Request) -> bool:
    """A word among numbers, such as `all`, may well mean something."""
    key, name = operation.argument("key"), wire.name_in(operation, request)
    example = exact.spell(wire.several(key.example)[0]) if key else ""
    return name.isdecimal() or not example.isdecimal()


def _failure(operation: Operation, reply: Reply, *, is_alone: bool) -> Outcome:
    outcome = results.failure_of(reply.body)
    # That a read finds `null` says nothing of how a write fails.
    if outcome is None or (reply.is_lent and outcome.error is ABSENT and not basis.plain(outcome.result)):
        outcome = results.failure_of(basis.assumed(operation.usual_absence)) if reply.status == 404 else None
    if outcome is None:
        raise Refusal(
            f"the application would turn this call of {quoted(operation.name)} down, and the recording does "
            "not show in which words",
            "not_recorded",
        )
    if not is_alone:
        raise Refusal(
            "the application would turn down one of these entities, and the recording does not show what "
            "becomes of such a call",
            "unrecorded_value",
        )
    return outcome


def _shown(
    operation: Operation, arguments: Json, reply: Reply, completion: Completion, wanted: Selection
) -> Reply:
    """The answer with the members that the caller asks for, which the route may not show."""
    at, fields = operation.result.entities, _fields(operation, arguments)
    for step in pointers.split((operation.result.at or "") + (at or "")):
        wanted = wanted.get(step, wanted if step.isdecimal() else {})
    wanted = wanted or {name: {} for name in fields or ()}

    def show(row: JsonObject) -> JsonObject:
        row = completion.completed(row, reply.type, wanted)
        return row if fields is None else {name: row.get(name, UNKNOWN) for name in fields}

    if at is None or not wanted:
        return reply
    return replace(reply, body=basis.change(reply.body, at, lambda found: for_each_object(found, show)))


def _fields(operation: Operation, arguments: Json) -> list[str] | None:
    argument = operation.argument("fields")
    if argument is None:
        return None
    asked = pointers.get(arguments, argument.at)
    if type(asked) is list and asked and all(type(name) is str for name in asked):
        return [*asked, *operation.always_shown, *_added(operation, arguments)]
    if (shown := operation.shown_for.get(spelled_fields(asked))) is None:
        raise Refusal(
            f"the recording shows {quoted(operation.name)} only with fields at {quoted(argument.at)}",
            "unrecorded_value",
        )
    return [*shown, *_added(operation, arguments)]


def _added(operation: Operation, arguments: Json) -> Iterator[str]:
    for each in operation.arguments:
        if each.role == "expansion" and (asked := pointers.get(arguments, each.at)) not in (
            ABSENT,
            None,
            False,
        ):
            if not exact.same(asked, each.example):
                raise Refusal(
                    f"the recording shows only {quoted(each.example)} at {quoted(each.at)}",
                    "unrecorded_value",
                )
            yield each.name


def spelled_fields(asked: Json) -> str:
    return exact.canonical(None if asked is ABSENT else asked).decode()
