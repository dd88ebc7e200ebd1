"""JSON-RPC and the like: a method's name, its arguments, and a reply that repeats the request's id."""

from typing import NamedTuple

from rea.errors import Refusal
from rea.model.endpoints import Endpoint, Envelope
from rea.styles.calls import Outcome, Reply, Request, Resources, through_marks
from rea.styles.resolving import operation_for, resolve
from rea.values import paths, words
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT

_ERROR_MEMBERS = words.vocabulary("error errors fault exception")


class Invocation(NamedTuple):
    name: str
    arguments: Json
    id: Json = ABSENT


def invocation(path: str, envelope: Envelope, request: Request, message: Json) -> Invocation:
    """One message of a request: its body, or an element of a batch."""
    members: JsonObject = dict(request.query) | (message if type(message) is dict else {})
    if envelope.named_in == "path":
        name = paths.decode(request.path.removeprefix(path)).strip("/")
    else:
        name = members.pop(envelope.name_member, None)
    if type(name) is not str:
        raise Refusal(f"the request names no method in `{envelope.name_member}`", "invalid_body", True)
    id = members.pop(envelope.id_member, ABSENT)
    if not envelope.arguments_member:
        return Invocation(name, message if type(message) is list else members, id)
    arguments = members.get(envelope.arguments_member)
    return Invocation(name, arguments if type(arguments) in (dict, list) else {}, id)


def is_batch(envelope: Envelope, request: Request) -> bool:
    return envelope.named_in == "body" and type(request.body) is list


def request_for(endpoint: Endpoint, call: Invocation) -> Request:
    envelope = endpoint.envelope
    assert envelope
    body = {envelope.arguments_member: call.arguments} if envelope.arguments_member else call.arguments
    if envelope.named_in == "path":
        return Request("POST", endpoint.path + paths.encode(call.name), (), body)
    if envelope.named_in == "query":
        return Request("POST", endpoint.path, ((envelope.name_member, call.name),), body)
    id = {envelope.id_member: call.id} if envelope.id_member else {}
    return Request(
        "POST", endpoint.path, (), envelope.request | {envelope.name_member: call.name} | body | id
    )


def outcome_of(envelope: Envelope, status: int, body: Json) -> Outcome:
    if type(body) is not dict:
        return Outcome(body) if status < 400 else Outcome(error=body, status=status)
    rest = {name: value for name, value in body.items() if name != envelope.id_member}
    if status >= 400 or tells_failure(rest, envelope.outcome):
        return Outcome(error=rest, status=status)
    if envelope.result_member:
        return Outcome(rest.get(envelope.result_member))
    return Outcome({name: value for name, value in rest.items() if name not in envelope.reply})


def tells_failure(reply: JsonObject, success: JsonObject) -> bool:
    return any(reply.get(name) for name in _ERROR_MEMBERS) or any(
        reply.get(name, value) != value for name, value in success.items()
    )


def answer(endpoint: Endpoint, request: Request, twin: Resources) -> Reply:
    envelope = endpoint.envelope
    assert envelope
    if not is_batch(envelope, request):
        return _answer_message(endpoint, request, request.body, twin)
    if not request.body:
        raise Refusal("the batch is empty", "invalid_body", True)
    replies = (_answer_message(endpoint, request, message, twin) for message in request.body)
    bodies = [reply.body for reply in replies if reply.body is not ABSENT]
    return Reply(200, bodies) if bodies else Reply(204)


def _answer_message(endpoint: Endpoint, request: Request, message: Json, twin: Resources) -> Reply:
    assert endpoint.envelope
    call = invocation(endpoint.path, endpoint.envelope, request, message)
    reply = invoke(endpoint, call, twin)
    is_notification = call.id is ABSENT and type(message) is dict and message.get("jsonrpc") == "2.0"
    return Reply(204) if is_notification and endpoint.envelope.id_member else reply


def invoke(endpoint: Endpoint, call: Invocation, twin: Resources) -> Reply:
    envelope = endpoint.envelope
    assert envelope
    operation = operation_for(endpoint, call.name, call.arguments)
    outcome = resolve(endpoint, operation, call.arguments, twin, {})
    id = {} if call.id is ABSENT else {envelope.id_member: call.id}
    if outcome.error is not ABSENT:
        return Reply(outcome.status, _beside(outcome.error, id))
    result = {envelope.result_member: outcome.result} if envelope.result_member else outcome.result
    return Reply(outcome.status, _beside(result, envelope.reply | id))


def _beside(body: Json, members: JsonObject) -> Json:
    return through_marks(body, lambda bare: members | bare if type(bare) is dict else bare)
