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
_WITH_BATCHES = (None, b"2024-11-05", b"2025-03-26")  # A request that names no revision is of the last.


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
        if type(message) is list and request.headers.get(b"mcp-protocol-version") in _WITH_BATCHES:
            return await self._answer_batch(environment, request, message)
        return await self._answer(environment, request, message)

    async def _answer(self, environment: Environment, request: Request, message: Json) -> Reply:
        direct = self._direct.reply(environment, request.headers, message)
        return direct or await self._ask_sdk(environment, request, message)

    async def _answer_batch(self, environment: Environment, request: Request, messages: list[Json]) -> Reply:
        """Neither SDK takes a batch, so each message is answered as if it had come alone."""
        if not 0 < len(messages) <= jsonrpc.MAX_BATCH_CALLS:
            return json_reply(400, jsonrpc.wrong_batch_size())
        replies, size = [], 0
        for message in messages:
            id = message.get("id") if type(message) is dict else None
            id = id if type(id) in (int, str) else None
            if size <= jsonrpc.MAX_BATCH_REPLY_BYTES:
                reply = await self._answer(environment, request, message)
            else:
                reply = Reply(202) if id is None else json_reply(200, jsonrpc.batch_is_full(id))
            if (
                reply.status >= 400
            ):  # The SDK leaves the id out of these, and a batch has no other way to tell.
                reply = json_reply(200, msgspec.json.decode(reply.body) | {"id": id})
            if reply.body:
                replies.append(reply.body)
                size += len(reply.body)
        return Reply(200, b"[%b]" % b",".join(replies), JSON) if replies else Reply(202)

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
