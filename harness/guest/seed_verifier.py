"""An AgentEnv verifier: the environment holds the state that was loaded into it."""

import json

import httpx

SEED = "{}"


async def verify(mcp_url: str) -> list[dict[str, object]]:
    request = {"jsonrpc": "2.0", "id": 1, "method": "data/get", "params": {}}
    async with httpx.AsyncClient(timeout=60, trust_env=False) as client:
        reply = await client.post(mcp_url.removesuffix("/mcp") + "/agentenv", json=request)
    return [{"id": "seeded", "result": reply.json()["result"]["parts"][0]["data"] == json.loads(SEED)}]
