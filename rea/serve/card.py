"""The card by which AgentEnv discovers an environment."""

from rea.engine.environment import Environment
from rea.serve.data_plane import METHODS, RESET
from rea.values.exact import JsonObject

CARD_PATH = "/.well-known/agent-env.json"
MCP_PATH = "/mcp"
DATA_PATH = "/agentenv"

_INTAKE = {
    "uri": "urn:agentenv:intake/v1",
    "description": "data/get reports the whole state as one JSON document; data/add replaces it with one.",
    "params": {
        "add": [
            {"part": "data", "format": "json", "load": "replace"},
            {"part": "file", "format": "json", "mimeTypes": ["application/json"], "load": "replace"},
            {"part": "text", "format": "json", "load": "replace"},
        ],
        "get": [{"part": "data", "format": "json"}],
    },
}


def card(name: str, environment: Environment) -> JsonObject:
    has_state = environment.mode == "state"
    tools = [
        {"name": tool.name, "description": tool.description, "inputSchema": tool.input_schema}
        for tool in environment.tools
    ]
    return {
        "name": name,
        "protocolVersion": "1.0",
        "url": DATA_PATH,
        "preferredTransport": "JSONRPC",
        "additionalInterfaces": [{"url": MCP_PATH, "transport": "mcp"}],
        "capabilities": {
            "tools": tools,
            "operations": METHODS if has_state else [RESET],
            "extensions": [_INTAKE] if has_state else [],
        },
    }
