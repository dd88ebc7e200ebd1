"""A scripted agent. Its prompt is a JSON list of `{tool, arguments}`, and it makes those calls over MCP.

An element `{say}` in the list is a line of its reply.

`python agent.py` serves it to AgentEnv. `python agent.py URL CALLS` is a sidecar: it waits for the
twin at URL, makes the calls, and prints the reply to `data/get`.
"""

import asyncio
import json
import sys
import time
from contextlib import suppress

import httpx
from agentenv_protocol.a2a_agent import (
    MCP_CONFIG_V1,
    AgentConfig,
    AgentEnvAgent,
    AgentIdentity,
    TaskRequest,
    TaskResult,
    a2a_agent,
)
from mcp import ClientSession, McpError
from mcp.client.streamable_http import streamable_http_client

START_SECONDS = 120


async def make_calls(url: str, calls: str) -> str:
    """Say how each call went. Whether the work was done is for the grader to say."""
    lines = ["Connected."]
    async with streamable_http_client(url) as streams, ClientSession(streams[0], streams[1]) as session:
        await session.initialize()
        for call in json.loads(calls):
            if "say" in call:
                lines.append(call["say"])
                continue
            try:
                result = await session.call_tool(call["tool"], call["arguments"])
                said = result.model_dump_json(include={"content"})
            except McpError as error:  # The twin has no such tool.
                said = str(error)
            lines.append(f"{call['tool']}: {said[:300]}")
    return "\n".join(lines)


@a2a_agent(
    identity=AgentIdentity(name="scripted", description="Makes the calls in its prompt.", version="1.0.0"),
    extensions=(MCP_CONFIG_V1,),
)
class ScriptedAgent(AgentEnvAgent):
    async def run(self, request: TaskRequest[AgentConfig]) -> TaskResult:
        (server,) = request.mcp_servers.values()
        said = await make_calls(server["url"], request.parts[-1].text)
        return TaskResult.builder().succeeded().add_text(said).build()


def sidecar(url: str, calls: str) -> None:
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            httpx.get(f"{url}/.well-known/agent-env.json")
            break
        time.sleep(0.2)
    print(asyncio.run(make_calls(f"{url}/mcp", calls)), file=sys.stderr)
    request = {"jsonrpc": "2.0", "id": 1, "method": "data/get", "params": {}}
    print(httpx.post(f"{url}/agentenv", json=request, timeout=60).text)


if __name__ == "__main__":
    if sys.argv[1:]:
        sidecar(*sys.argv[1:])
    else:
        ScriptedAgent().serve()
