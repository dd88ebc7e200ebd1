"""Check that a deployed twin lists its tools and answers a read as it did at export.

A bundle holds a copy of this file with `EXPECTED` filled in. It needs only the standard library.
"""

import asyncio
import json
import urllib.request
from typing import Any

EXPECTED = "{}"


async def verify(mcp_url: str) -> list[dict[str, Any]]:
    return await asyncio.to_thread(_checks, mcp_url, json.loads(EXPECTED))


def _checks(url: str, expected: dict[str, Any]) -> list[dict[str, Any]]:
    listed = [tool["name"] for tool in _ask(url, "tools/list", {}).get("tools", [])]
    answer = _ask(url, "tools/call", expected["call"]).get("structuredContent") or {}
    return [
        {
            "id": "lists-tools",
            "result": sorted(listed) == sorted(expected["tools"]),
            "description": f"The twin lists its {len(expected['tools'])} tools.",
        },
        {
            "id": "answers-read",
            "result": [answer.get("status"), answer.get("body")] == [expected["status"], expected["body"]],
            "description": f"{expected['call']['name']} answers as it did at export.",
        },
    ]


def _ask(url: str, method: str, params: dict[str, Any]) -> Any:
    message = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode()
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(urllib.request.Request(url, message, headers), timeout=30) as reply:
        return json.load(reply).get("result", {})
