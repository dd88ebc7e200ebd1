"""Reading a state from `data/get`, and the checks as AgentEnv wants them."""

import json
import urllib.request
from typing import Any

from rea.tasks.portable.verdict import judge

_TIMEOUT_SECONDS = 60
_ENTITY_MEMBERS = {"type": str, "collection": str, "id": str, "fields": dict}


def fetch_reply(url: str) -> Any:
    """The `data/get` reply of the environment or episode at a URL, which may end in `/mcp`."""
    root = url.rstrip("/").removesuffix("/mcp").removesuffix("/agentenv")
    message = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "data/get", "params": {}}).encode()
    request = urllib.request.Request(f"{root}/agentenv", message, {"Content-Type": "application/json"})
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(request, timeout=_TIMEOUT_SECONDS) as reply:
        return json.load(reply)


def read_reply(reply: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The state and its metadata, from a reply with or without its JSON-RPC envelope; or `ValueError`."""
    if isinstance(reply, dict) and isinstance(reply.get("error"), dict):
        raise ValueError(f"data/get failed: {reply['error'].get('message')}")
    if isinstance(reply, dict) and "rea_state" in reply:
        raise ValueError("a bare state does not say what it started from; give the whole data/get reply")
    try:
        part = reply.get("result", reply)["parts"][0]
        state, metadata = part["data"]["rea_state"], part["metadata"]
        if state["version"] not in (1, 2):
            raise ValueError(f"the state has version {state['version']}, and this grader reads 1 and 2")
        noted = [*metadata.get("recreated", ()), *metadata.get("marked", ())]
        is_whole = (
            isinstance(metadata["started_from"], str)
            and all(
                isinstance(e[name], kind) for e in state["entities"] for name, kind in _ENTITY_MEMBERS.items()
            )
            and all(isinstance(d["path"], str) and "value" in d for d in state["documents"])
            and all([type(step) for step in key] == [str, str, str] for key in noted)
        )
    except (AttributeError, LookupError, TypeError):
        is_whole = False
    if not is_whole:
        raise ValueError(
            "not a data/get reply: it needs parts[0].data.rea_state and its metadata.started_from"
        )
    return state, metadata


def rows_for(key: dict[str, Any], url: str, answer: str | None = None) -> list[dict[str, Any]]:
    rows = []
    for check in judge(key, *read_reply(fetch_reply(url)), answer):
        description = f"Expected: {check['expected']}. Found: {check['found']}."
        rows.append({"id": check["id"], "result": check["passed"], "description": description})
    return rows
