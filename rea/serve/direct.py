"""The direct route: a plain `tools/call`, answered as the SDK would answer it at a tenth of the cost."""

from functools import cached_property

from rea.engine.environment import Environment
from rea.errors import BadInput, ReaError
from rea.serve import jsonrpc, tool_results
from rea.serve.messages import JSON, Reply, json_reply
from rea.values import exact
from rea.values.exact import Json, JsonObject
from rea.version import VERSION

_WITH_HANDSHAKE = frozenset([None, b"2024-11-05", b"2025-03-26", b"2025-06-18", b"2025-11-25"])
_WITHOUT_HANDSHAKE = "2026-07-28"  # each request describes its client, and each result its server
_RESERVED = "io.modelcontextprotocol/"
_PROTOCOL, _CLIENT, _CAPABILITIES, _SERVER = (
    _RESERVED + name for name in ("protocolVersion", "clientInfo", "clientCapabilities", "serverInfo")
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
            if "_meta" in params and not _is_plain(params["_meta"], reserved=set()):
                return None
        elif not (_describes_itself(headers, params) and self._sdk_needs_no_handshake):
            return None
        try:
            result = tool_results.answered(environment.answer(params["name"], params.get("arguments")))
        except ReaError as error:
            if error.code == tool_results.UNKNOWN_TOOL:
                failure = jsonrpc.failure(message["id"], jsonrpc.INVALID_PARAMS, error)
                return json_reply(200, failure) if with_handshake else None  # The newest has its own status.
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


def _is_plain(meta: Json, reserved: set[str]) -> bool:
    """Whether `_meta` has just these of the protocol's own keys. Others, such as a trace, do nothing."""
    try:
        exact.check(meta)
    except BadInput:
        return False
    return (
        type(meta) is dict
        and type(meta.get("progressToken", 0)) in (int, str)
        and {name for name in meta if name.startswith(_RESERVED)} == reserved
    )


def _describes_itself(headers: dict[bytes, bytes], params: JsonObject) -> bool:
    meta: Json = params.get("_meta")
    if not _is_plain(meta, reserved={_PROTOCOL, _CLIENT, _CAPABILITIES}):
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
