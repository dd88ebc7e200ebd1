"""`rea mcp`."""

import asyncio
import signal

from mcp.server.stdio import stdio_server

from rea.cli.analysis.operations import Analysis, tools
from rea.serve.sdk import tool_server
from rea.values.exact import JsonObject


def mcp() -> None:
    """Offer the analysis as an MCP server on stdio."""
    # The SDK reads stdin on a thread that cannot be cancelled, so a polite Ctrl-C would hang.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    asyncio.run(_serve())


async def _serve() -> None:
    analysis, turn = Analysis(), asyncio.Lock()

    async def call(name: str, arguments: JsonObject) -> object:
        # On a thread, so that pings are answered meanwhile and the browser finds no running loop.
        async with turn:
            return await asyncio.to_thread(analysis.call, name, arguments)

    server = tool_server("rea", tools(), call)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
