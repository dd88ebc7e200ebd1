"""`/mcp`: streamable HTTP, stateless, with JSON replies."""

import msgspec

from rea.engine.answers import Answer
from rea.engine.environment import Environment
from rea.errors import BadInput
from rea.serve import jsonrpc
from rea.serve.direct import DirectRoute
from rea.serve.messages import JSON, Rejected, Reply, Request, json_reply
from rea.values import exact
from rea.values.exact import Json, JsonObject

# What is settled here, so that both SDKs, which judge these differently, see the usual values.
_SETTLED = (*JSON, (b"accept", b"application/json, text/event-stream"))
_REPLACED = (b"content-type", b"accept", b"content-length")


class McpEndpoint:
    def __init__(self, name: str) -> None:
        self._name = name
        self._direct = DirectRoute(name)

    async def reply(self, environment: Environment, request: Request) -> Reply:
        request.require("POST")  # A twin never speaks first, so there is no stream to GET.
        _check_media_types(request.headers)
        try:
            message = _parse(await request.body())
        except BadInput as error:
            return json_reply(400, jsonrpc.failure(None, jsonrpc.PARSE_ERROR, error))
        return self._direct.reply(environment, request.headers, message) or await self._ask_sdk(
            environment, request, message
        )

    async def _ask_sdk(self, environment: Environment, request: Request, message: Json) -> Reply:
        from rea.serve import sdk

        # The SDK's parser would round long decimals, so the arguments go around it.
        arguments = _take_arguments(message)
        try:
            exact.check(message)
        except BadInput as error:
            return json_reply(400, jsonrpc.failure(None, jsonrpc.INVALID_REQUEST, error))

        async def call(name: str, _: JsonObject) -> Answer:
            return environment.answer(name, arguments)

        headers = [*_SETTLED, *(pair for pair in request.scope["headers"] if pair[0] not in _REPLACED)]
        server = sdk.tool_server(self._name, environment.tools, call)
        return await sdk.exchange(server, {**request.scope, "headers": headers}, exact.encode(message))


def _check_media_types(headers: dict[bytes, bytes]) -> None:
    if headers.get(b"content-type", b"").partition(b";")[0].strip().lower() != b"application/json":
        raise Rejected(415, "unsupported_media_type", "an MCP request has Content-Type: application/json")
    accepted = headers.get(b"accept", b"*/*")
    if b"application/json" not in accepted and b"*/*" not in accepted and b"application/*" not in accepted:
        raise Rejected(406, "not_acceptable", "an MCP client must accept application/json")


def _parse(body: bytes) -> Json:
    """A number past a float's range spoils the message. One that is only inexact is a tool's to refuse."""
    message = exact.parse_unchecked(body)
    try:
        msgspec.json.decode(body)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInput(f"not usable JSON: {error}"[:200], "invalid_json") from None
    return message


def _take_arguments(message: Json) -> JsonObject:
    params = message.get("params") if type(message) is dict else None
    if type(params) is not dict or type(params.get("arguments")) is not dict:
        return {}
    arguments: JsonObject = params["arguments"]
    params["arguments"] = {}
    return arguments
