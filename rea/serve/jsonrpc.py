"""JSON-RPC 2.0's replies, for MCP and the data plane alike."""

from rea.errors import BadInput, OverLimit, ReaError
from rea.values.budget import MIB
from rea.values.exact import Json, JsonObject

PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INVALID_PARAMS = -32700, -32600, -32601, -32602
SERVER_ERROR = -32000

MAX_BATCH_CALLS = 1000
MAX_BATCH_REPLY_BYTES = 128 * MIB


def success(id: Json, result: Json) -> JsonObject:
    return {"jsonrpc": "2.0", "id": id, "result": result}


def failure(id: Json, number: int, error: ReaError) -> JsonObject:
    described = {"code": number, "message": error.message, "data": {"code": error.code}}
    return {"jsonrpc": "2.0", "id": id, "error": described}


def wrong_batch_size() -> JsonObject:
    error = BadInput(f"a batch holds from 1 to {MAX_BATCH_CALLS:,} calls", "invalid_request")
    return failure(None, INVALID_REQUEST, error)


def batch_is_full(id: Json) -> JsonObject:
    error = OverLimit(f"not run: the batch's replies are over {MAX_BATCH_REPLY_BYTES // MIB} MiB")
    return failure(id, SERVER_ERROR, error)
