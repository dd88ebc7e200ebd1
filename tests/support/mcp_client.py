"""The official MCP client, whichever of 1.x and 2.x is installed."""

from contextlib import asynccontextmanager
from importlib.metadata import version

import mcp
from mcp.client.streamable_http import streamable_http_client

MCP_MAJOR = int(version("mcp").partition(".")[0])


class Connection:
    """Results as plain data under their wire names, which the two SDKs spell differently."""

    def __init__(self, client):
        self.client = client

    async def tools(self):
        return _plain(await self.client.list_tools())["tools"]

    async def result(self, name, arguments=None):
        return _plain(await self.client.call_tool(name, arguments))

    async def call(self, name, arguments=None):
        """The answer of a call that must not be refused."""
        result = await self.result(name, arguments)
        assert not result["isError"], result["content"]
        return result["structuredContent"]


def _plain(result):
    return result.model_dump(by_alias=True, mode="json")


@asynccontextmanager
async def connect(url):
    if MCP_MAJOR >= 2:
        async with mcp.Client(url) as client:
            yield Connection(client)
    else:
        async with streamable_http_client(url) as (read, write, _), mcp.ClientSession(read, write) as session:
            await session.initialize()
            yield Connection(session)
