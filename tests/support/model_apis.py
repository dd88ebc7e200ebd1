"""What the Anthropic, OpenAI and Gemini APIs ask of a tool, from their SDKs and published errors."""

import re

import jsonschema
import mcp.types
from google.genai import _mcp_utils

CLIENT_PREFIX = "mcp__twin__"
KEYWORDS = {"type", "description", "default", "enum", "properties", "required", "items"}
BOUNDS = {"minItems", "maxItems", "minimum", "maximum"}


def assert_accepted(name, description, schema):
    assert re.fullmatch(r"[a-zA-Z_][a-zA-Z0-9_-]{0,63}", CLIENT_PREFIX + name)
    jsonschema.Draft202012Validator.check_schema(schema)
    assert schema["type"] == "object"
    _assert_forwardable(schema, name)
    tool = mcp.types.Tool.model_validate({"name": name, "description": description, "inputSchema": schema})
    [declared] = _mcp_utils.mcp_to_gemini_tool(tool).function_declarations
    assert set(declared.parameters.properties) == set(schema["properties"])
    _assert_typed(declared.parameters, name)


def _assert_forwardable(schema, at):
    if "anyOf" in schema:
        assert schema.keys() == {"anyOf"}, at
        for alternative in schema["anyOf"]:
            _assert_forwardable(alternative, at)
        return
    assert schema.keys() <= KEYWORDS | BOUNDS and type(schema["type"]) is str, at
    assert all(type(choice) is str and choice for choice in schema.get("enum", ())), at
    if schema["type"] == "array":
        _assert_forwardable(schema["items"], f"{at}/*")
    if schema["type"] == "object":
        assert schema.get("required") != [] and {*schema.get("required", ())} <= {*schema["properties"]}, at
        for name, member in schema["properties"].items():
            assert re.fullmatch(r"[a-zA-Z_][a-zA-Z0-9_]{0,63}", name), f"{at}/{name}"
            _assert_forwardable(member, f"{at}/{name}")


def _assert_typed(converted, at):
    assert converted.type or converted.any_of, at
    assert (converted.type == "ARRAY") == (converted.items is not None), at
    for name, member in ((converted.properties or {}) | {"*": converted.items}).items():
        if member:
            _assert_typed(member, f"{at}/{name}")
