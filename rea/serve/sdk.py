"""The official MCP SDK, whichever of 1.x and 2.x is installed. Importing this takes about a second."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import msgspec
from mcp import types
from mcp.server import lowlevel
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared import exceptions

from rea.engine.answers import ToolSpec
from rea.errors import ReaError
from rea.serve import jsonrpc, tool_results
from rea.serve.messages import Event, Reply
from rea.values import exact
from rea.values.exact import JsonObject
from rea.version import VERSION


def tool_server(
    name: str, tools: Sequence[ToolSpec], call: Callable[[str, JsonObject], Awaitable[object]]
) -> Any:
    """A low-level `Server`, for any transport.

    `call` checks its own arguments and returns plain or msgspec data. A `ReaError` becomes a tool error.
    """

    async def list_tools() -> types.ListToolsResult:
        return types.ListToolsResult.model_validate({"tools": [*map(tool_results.listed, tools)]})

    async def call_tool(params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result = tool_results.answered(await call(params.name, params.arguments or {}))
        except ReaError as error:
            if error.code == tool_results.UNKNOWN_TOOL:
                raise _protocol_error(error) from None
            result = tool_results.refused(error)
        return types.CallToolResult.model_validate(msgspec.json.decode(exact.encode(result)))

    server_type: Any = lowlevel.Server
    if not hasattr(server_type, "call_tool"):  # 2.x
        return server_type(
            name,
            version=VERSION,
            on_list_tools=lambda _context, _params: list_tools(),
            on_call_tool=lambda _context, params: call_tool(params),
        )

    async def wrapped(result: Awaitable[object]) -> object:
        wrapper: Any = types.ServerResult
        return wrapper(await result)

    # The decorators of 1.x would list every tool, and check the arguments, on each call.
    server = server_type(name, version=VERSION)
    server.request_handlers[types.ListToolsRequest] = lambda _request: wrapped(list_tools())
    server.request_handlers[types.CallToolRequest] = lambda request: wrapped(call_tool(request.params))
    return server


def _protocol_error(error: ReaError) -> Exception:
    described = jsonrpc.failure(None, jsonrpc.INVALID_PARAMS, error)["error"]
    errors: Any = exceptions
    is_2x = hasattr(errors, "MCPError")
    made: Exception = errors.MCPError(**described) if is_2x else errors.McpError(types.ErrorData(**described))
    return made


async def exchange(server: Any, scope: Event, body: bytes) -> Reply:
    """Put one HTTP request to the server. No session outlives it, so a client that vanishes costs nothing."""
    incoming: asyncio.Queue[Event] = asyncio.Queue()
    incoming.put_nowait({"type": "http.request", "body": body})
    outgoing: list[Event] = []

    async def send(event: Event) -> None:
        outgoing.append(event)

    manager = StreamableHTTPSessionManager(server, json_response=True, stateless=True)
    async with manager.run():
        await manager.handle_request(scope, incoming.get, send)
    start, *chunks = outgoing
    headers = tuple((name, value) for name, value in start["headers"] if name != b"content-length")
    return Reply(int(start["status"]), b"".join(chunk.get("body", b"") for chunk in chunks), headers)
