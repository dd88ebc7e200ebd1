"""The direct route: a plain `tools/call`, answered as the SDK would answer it at a tenth of the cost."""

from functools import cached_property

from rea.engine.environment import Environment
from rea.errors import ReaError
from rea.serve import jsonrpc, tool_results
from rea.serve.messages import JSON, Reply
from rea.values import exact
from rea.values.exact import Json, JsonObject
from rea.version import VERSION

_WITH_HANDSHAKE = frozenset([None, b"2024-11-05", b"2025-03-26", b"2025-06-18", b"2025-11-25"])
_WITHOUT_HANDSHAKE = "2026-07-28"  # each request describes its client, and each result its server
_PROTOCOL, _CLIENT, _CAPABILITIES, _SERVER = (
    f"io.modelcontextprotocol/{name}"
    for name in ("protocolVersion", "clientInfo", "clientCapabilities", "serverInfo")
)
_MESSAGE_MEMBERS = {"jsonrpc", "id", "method", "params"}
_PARAMS_MEMBERS = {"name", "arguments", "_meta"}


class DirectRoute:
    def __init__(self, name: str) -> None:
        self._stamp = {
            "resultType": "complete",
            "_meta": {_SERVER: {"name": name, "version": VERSION}},
        }

    def reply(self, environment: Environment, headers: dict[bytes, bytes], message: Json) -> Reply | None:
        """None for anything but a plain, well-formed call: that is for the SDK to judge."""
        if not _is_call(message):
            return None
        params = message["params"]
        with_handshake = headers.get(b"mcp-protocol-version") in _WITH_HANDSHAKE
        if with_handshake:
            if "_meta" in params and not _only_asks_for_progress(params["_meta"]):
                return None
        elif not (_describes_itself(headers, params) and self._sdk_needs_no_handshake):
            return None
        try:
            result = tool_results.answered(environment.answer(params["name"], params.get("arguments")))
        except ReaError as error:
            result = tool_results.refused(error)
        if not with_handshake:
            result |= self._stamp
        return Reply(200, exact.encode(jsonrpc.success(message["id"], result)), JSON)

    @cached_property
    def _sdk_needs_no_handshake(self) -> bool:
        from importlib.metadata import version

        return not version("mcp").startswith("1.")


def _is_call(message: Json) -> bool:
    if type(message) is not dict or message.keys() != _MESSAGE_MEMBERS:
        return False
    params = message["params"]
    return (
        message["method"] == "tools/call"
        and message["jsonrpc"] == "2.0"
        and type(message["id"]) in (int, str)
        and type(params) is dict
        and params.keys() <= _PARAMS_MEMBERS
        and type(params.get("name")) is str
        and type(params.get("arguments", {})) is dict
    )


def _only_asks_for_progress(meta: Json) -> bool:
    return type(meta) is dict and all(
        name == "progressToken" and type(token) in (int, str) for name, token in meta.items()
    )


def _describes_itself(headers: dict[bytes, bytes], params: JsonObject) -> bool:
    meta = params.get("_meta")
    if type(meta) is not dict or meta.keys() != {_PROTOCOL, _CLIENT, _CAPABILITIES}:
        return False
    client, capabilities = meta[_CLIENT], meta[_CAPABILITIES]
    return (
        meta[_PROTOCOL] == _WITHOUT_HANDSHAKE
        and headers[b"mcp-protocol-version"] == _WITHOUT_HANDSHAKE.encode()
        and headers.get(b"mcp-method") == b"tools/call"
        and headers.get(b"mcp-name") == params["name"].encode()
        and params["name"].isascii()
        and params["name"].isidentifier()  # any other name is encoded in its header
        and type(client) is dict
        and type(client.get("name")) is type(client.get("version")) is str
        and type(capabilities) is dict
        and all(type(capability) is dict for capability in capabilities.values())
    )
