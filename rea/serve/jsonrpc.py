"""JSON-RPC 2.0's replies, for MCP and the data plane alike."""

from rea.errors import ReaError
from rea.values.exact import Json, JsonObject

PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INVALID_PARAMS = -32700, -32600, -32601, -32602
SERVER_ERROR = -32000


def success(id: Json, result: Json) -> JsonObject:
    return {"jsonrpc": "2.0", "id": id, "result": result}


def failure(id: Json, number: int, error: ReaError) -> JsonObject:
    described = {"code": number, "message": error.message, "data": {"code": error.code}}
    return {"jsonrpc": "2.0", "id": id, "error": described}
