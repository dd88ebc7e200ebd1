"""Tools and their results in MCP's wire form."""

from msgspec import Raw

from rea.engine.answers import ToolSpec
from rea.errors import ReaError
from rea.values import exact
from rea.values.exact import JsonObject

UNKNOWN_TOOL = "unknown_tool"  # the one refusal that MCP makes an error of the protocol, and not of a tool


def listed(tool: ToolSpec) -> JsonObject:
    return {
        "name": tool.name,
        "description": tool.description,
        "inputSchema": tool.input_schema,
        "annotations": tool.annotations,
    }


def answered(value: object) -> JsonObject:
    """A result that holds the value, plain or msgspec data, as text and as structured content."""
    encoded = exact.encode(value)
    return _result(encoded.decode(), Raw(encoded), is_error=False)


def refused(error: ReaError) -> JsonObject:
    described = {"error": {"code": error.code, "message": error.message}}
    return _result(f"{error.code}: {error.message}", described, is_error=True)


def _result(text: str, structured: object, *, is_error: bool) -> JsonObject:
    return {"content": [{"type": "text", "text": text}], "structuredContent": structured, "isError": is_error}
