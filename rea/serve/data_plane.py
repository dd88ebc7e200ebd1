"""`/agentenv`: read, replace and reset the state, over JSON-RPC."""

import asyncio
from itertools import dropwhile

from msgspec import Raw

from rea.engine.environment import Environment
from rea.errors import BadInput
from rea.serve import jsonrpc
from rea.serve.intake import Downloads, Intake
from rea.serve.messages import JSON, Reply, Request, json_reply
from rea.values import exact
from rea.values.budget import MIB
from rea.values.exact import Json, JsonObject

RESET, ADD, GET = METHODS = ("data/reset", "data/add", "data/get")

MAX_REQUEST_BYTES = 48 * MIB  # the largest state in base64, and its envelope


class DataPlane:
    def __init__(self, intake: Intake) -> None:
        self._intake = intake

    async def reply(self, environment: Environment, request: Request) -> Reply:
        """As in AgentEnv's own servers, a JSON-RPC error has the HTTP status 200."""
        request.require("POST")
        try:
            message = exact.parse_unchecked(await request.body(MAX_REQUEST_BYTES))
        except BadInput as error:
            return json_reply(200, jsonrpc.failure(None, jsonrpc.PARSE_ERROR, error))
        calls = message if type(message) is list else [message]
        if not 0 < len(calls) <= jsonrpc.MAX_BATCH_CALLS:
            return json_reply(200, jsonrpc.wrong_batch_size())
        loads = [call.get("params") for call in calls if _is_call(call) and call["method"] == ADD]
        replies = await self._run_aside(environment, calls, await self._intake.download(loads))
        if not replies:
            return Reply(204)
        return Reply(200, b"[%b]" % b",".join(replies) if calls is message else replies[0], JSON)

    async def _run_aside(
        self, environment: Environment, calls: list[Json], downloads: Downloads
    ) -> list[bytes]:
        """Work that grows with the state is done on a fork in a thread, while other requests are answered.

        The calls take effect at one moment: reads when they begin, and a new state when it is ready.
        """
        methods = [call["method"] for call in calls if _is_call(call)]
        from_first_read = set(dropwhile(lambda method: method != GET, methods))
        # A write that came between a read and a replacement would be lost without showing in either.
        if from_first_read & {ADD, RESET} or not {ADD, GET}.intersection(methods):
            return self._run_all(environment, calls, downloads)[0]
        fork = environment.fork()
        replies, was_replaced = await asyncio.to_thread(self._run_all, fork, calls, downloads)
        if was_replaced:
            environment.restart_as(fork)
        return replies

    def _run_all(
        self, environment: Environment, calls: list[Json], downloads: Downloads
    ) -> tuple[list[bytes], bool]:
        """The replies, and whether a call replaced the state."""
        replies, size, was_replaced = [], 0, False
        for call in calls:
            if not _is_call(call):
                reply = _invalid(call)
            elif size > jsonrpc.MAX_BATCH_REPLY_BYTES:
                reply = jsonrpc.batch_is_full(call.get("id"))
            else:
                reply = self._run(environment, call, downloads)
                was_replaced |= call["method"] != GET and "result" in reply
            if not _is_call(call) or "id" in call:  # A notification gets no reply.
                replies.append(exact.encode(reply))
                size += len(replies[-1])
        return replies, was_replaced

    def _run(self, environment: Environment, call: JsonObject, downloads: Downloads) -> JsonObject:
        id, method, params = call.get("id"), call["method"], call.get("params")
        if method not in METHODS:
            message = f"there is no method {method[:80]!a}; the methods are {', '.join(METHODS)}"
            return jsonrpc.failure(id, jsonrpc.METHOD_NOT_FOUND, BadInput(message, "unknown_method"))
        try:
            if method == ADD:
                environment.load_state(self._intake.document(params, downloads))
                return jsonrpc.success(id, {})
            _check_unused(params)
            if method == GET:
                return jsonrpc.success(id, {"parts": [state_part(environment)]})
            environment.reset()
            return jsonrpc.success(id, {})
        except BadInput as error:
            number = jsonrpc.SERVER_ERROR if error.code == "state_unavailable" else jsonrpc.INVALID_PARAMS
            return jsonrpc.failure(id, number, error)


def state_part(environment: Environment) -> JsonObject:
    """To be encoded: the state in it already is."""
    return {"kind": "data", "data": Raw(environment.encoded_state()), "metadata": environment.metadata()}


def _is_call(call: Json) -> bool:
    return (
        type(call) is dict
        and call.get("jsonrpc") == "2.0"
        and type(call.get("method")) is str
        and _is_id(call.get("id"))
    )


def _is_id(id: Json) -> bool:
    return id is None or (type(id) in (str, int, float) and id == id)  # An inexact number is NaN.


def _invalid(call: Json) -> JsonObject:
    id = call.get("id") if type(call) is dict else None
    error = BadInput('a call is an object with "jsonrpc": "2.0", a method name and an id', "invalid_request")
    return jsonrpc.failure(id if _is_id(id) else None, jsonrpc.INVALID_REQUEST, error)


def _check_unused(params: Json) -> None:
    if params not in (None, []) and type(params) is not dict:
        raise BadInput("the params must be an object", "invalid_params")
    exact.check(params)
