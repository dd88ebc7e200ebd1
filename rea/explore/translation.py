"""Exploring speaks of plain routes. To a GraphQL or RPC endpoint, a call goes as a recorded operation."""

from dataclasses import dataclass

from msgspec.structs import replace

from rea.capture.secrets import placeholders
from rea.compare.calls import Call, body_of
from rea.learn.recordings.adapters.live import plain_reply
from rea.model.endpoints import Operation, PlainRoutes
from rea.model.model import Model
from rea.model.spellings import PathSpelling
from rea.record.traffic import Message, Traffic
from rea.styles.calls import Request
from rea.styles.procedures import ToolCall, calls_for
from rea.values import exact
from rea.values.pointers import ABSENT

_JSON = "application/json"


@dataclass(frozen=True)
class Translated(Traffic):
    """An exchange with a plain route, and the one that was really made."""

    wire: Traffic | None = None


def on_the_wire(traffic: Traffic) -> Traffic:
    return (traffic.wire if isinstance(traffic, Translated) else None) or traffic


class Translator:
    def __init__(self, model: Model | None = None) -> None:
        self._endpoints = model.endpoints if model else ()
        self._routes, self._spelling = (
            PlainRoutes(self._endpoints),
            model.spelling if model else PathSpelling(),
        )

    def outgoing(self, call: Call) -> Call | None:
        """None if no recorded operation can make the call, or only with a credential that was replaced."""
        if call.path not in self._routes:
            return replace(call, path=self._spelling.spelled(call.path))
        if not (found := self._operation(call)):
            return None
        request = _as_taken(found[1])
        wire = Call(request.method, request.path, request.query, exact.encode(request.body).decode(), _JSON)
        return None if any(placeholders.stands_in(*pair) for pair in wire.named_texts()) else wire

    def incoming(self, call: Call, traffic: Traffic, origin: str) -> Traffic:
        found = self._operation(call) if call.path in self._routes else None
        answer = body_of((traffic.response.content or b"").decode(errors="replace"))
        if not found or type(answer) is not dict or traffic.status in (401, 429):
            return traffic
        operation, tool_call = found
        reply = plain_reply(tool_call.endpoint, operation, tool_call.request(), traffic.status, answer)
        headers = (("content-type", _JSON),)
        response = Message() if reply.body is ABSENT else Message(headers, exact.encode(reply.body))
        request = Message(headers if call.content else (), call.content.encode())
        times = traffic.started_ns, traffic.ended_ns
        return Translated(call.method, origin + call.target, request, *times, reply.status, response, traffic)

    def _operation(self, call: Call) -> tuple[Operation, ToolCall] | None:
        body = body_of(call.content)
        if body is not ABSENT and type(body) is not dict:
            return None
        return next(calls_for(self._endpoints, Request(call.method, call.path, call.query, body)), None)


def _as_taken(call: ToolCall) -> Request:
    request = call.request()
    if call.endpoint.envelope:
        return request
    from rea.styles.graphql.literals import inlined

    return replace(request, body=inlined(request.body, call.endpoint.namespaces, call.procedure.enums))
