"""The direct route against the SDK: the same requests go to a server with it and to one without."""

import asyncio
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rea.serve import mcp_endpoint, sdk
from tests.support.mcp_client import MCP_MAJOR, connect
from tests.support.serving import cards, rpc, serving, tool_call

NEWEST = "2026-07-28"
VERSIONS = [None, "2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", NEWEST]
DESCRIPTION = {
    "io.modelcontextprotocol/protocolVersion": NEWEST,
    "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
    "io.modelcontextprotocol/clientCapabilities": {},
}


class NoDirectRoute:
    def __init__(self, name):
        pass

    def reply(self, *_):
        return None


@pytest.fixture(scope="module")
def sdk_requests():
    bodies, exchange = [], sdk.exchange

    def counted(server, scope, body):
        bodies.append(body)
        return exchange(server, scope, body)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sdk, "exchange", counted)
        yield bodies


@pytest.fixture(scope="module")
def both():
    with serving(cards()) as direct, pytest.MonkeyPatch.context() as patch:
        patch.setattr(mcp_endpoint, "DirectRoute", NoDirectRoute)
        with serving(cards()) as sdk_only:
            patch.undo()
            yield direct, sdk_only


def framed(message, version):
    """The message and its headers, as a client of that protocol version sends them."""
    headers = {"mcp-protocol-version": version} if version else {}
    if version == NEWEST:
        message = message | {"params": message["params"] | {"_meta": DESCRIPTION}}
        headers |= {"mcp-method": message["method"], "mcp-name": message["params"]["name"]}
    return message, headers


def same_reply(both, message, headers):
    replies = [served.post("/mcp", message, **headers) for served in both]
    ours, theirs = (
        (r.status_code, r.headers.get("content-type"), r.content and json.dumps(r.json(), sort_keys=True))
        for r in replies
    )
    assert ours == theirs
    assert replies[0].status_code < 500
    return replies[0]


scalars = st.none() | st.booleans() | st.integers(-(2**70), 2**70) | st.text(max_size=8)
values = st.recursive(
    scalars | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)
ids = st.integers(1, 4)
bodies = st.fixed_dictionaries({"title": st.text(max_size=8), "size": st.integers() | values})
calls = st.one_of(
    st.tuples(st.just("get_cards"), st.just({})),
    st.tuples(st.sampled_from(["get_cards_by_id", "delete_cards_by_id"]), st.fixed_dictionaries({"id": ids})),
    st.tuples(st.just("post_cards"), st.fixed_dictionaries({"body": bodies})),
    st.tuples(st.just("patch_cards_by_id"), st.fixed_dictionaries({"id": ids, "body": bodies})),
    st.tuples(
        st.sampled_from(["get_cards_by_id", "post_cards", "get_decks"]),
        st.dictionaries(st.sampled_from(["id", "body", "other"]), values, max_size=2),
    ),
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(calls, st.integers(-(2**70), 2**70) | st.text(max_size=4)), min_size=1, max_size=5),
    st.sampled_from(VERSIONS if MCP_MAJOR >= 2 else VERSIONS[:-1]),
)
def test_plain_calls_get_the_same_replies_and_leave_the_same_state(both, sdk_requests, script, version):
    for served in both:
        served.data("data/reset")
    sdk_requests.clear()
    for (name, arguments), id in script:
        assert same_reply(both, *framed(tool_call(name, arguments, id), version)).json()["id"] == id
    assert both[0].part() == both[1].part()
    unknown = sum(name == "get_decks" and version == NEWEST for (name, _), _ in script)
    assert len(sdk_requests) == len(script) + unknown, "as a rule, only one of the two asks the SDK"


READ = tool_call("get_cards_by_id", {"id": 1})
NEWEST_READ, NEWEST_HEADERS = framed(READ, NEWEST)


def with_params(message, **params):
    return message | {"params": message["params"] | params}


@pytest.mark.parametrize(
    ("message", "headers"),
    [
        *((READ | {"id": id}, {}) for id in (None, True, 1.5, [1])),
        *((with_params(READ, arguments=value), {}) for value in (None, [], "id")),
        *((with_params(READ, name=value), {}) for value in (None, 5, "", "żółw")),
        *((with_params(READ, _meta=value), {}) for value in (None, 5, {}, {"progressToken": 7}, {"a": 1})),
        (with_params(READ, _meta={"progressToken": []}), {}),
        (with_params(READ, _meta={"__proto__": 1}), {}),
        (with_params(READ, _meta={"io.modelcontextprotocol/related-task": 5}), {}),
        (with_params(READ, task={}), {}),
        (rpc("tools/call", {"name": "get_cards"}), {}),
        (rpc("tools/call"), {}),
        (READ | {"jsonrpc": "1.0"}, {}),
        (READ | {"extra": 1}, {}),
        ({name: value for name, value in READ.items() if name != "id"}, {}),
        ([READ, READ], {}),
        (READ, {"mcp-protocol-version": "1999-01-01"}),
        (READ, {"mcp-session-id": "stale"}),
        (READ, {"accept": "*/*"}),
        (READ, NEWEST_HEADERS),
        (NEWEST_READ, {}),
        (NEWEST_READ, NEWEST_HEADERS),
        (NEWEST_READ, NEWEST_HEADERS | {"mcp-name": "get_cards"}),
        (NEWEST_READ, NEWEST_HEADERS | {"mcp-method": "tools/list"}),
        (
            rpc("subscriptions/listen", {"_meta": DESCRIPTION}),
            NEWEST_HEADERS | {"mcp-method": "subscriptions/listen"},
        ),
        (rpc("resources/list"), {}),
        (rpc("ping"), {}),
    ],
)
def test_unusual_requests_get_the_same_replies(both, message, headers):
    for served in both:
        served.data("data/reset")
    same_reply(both, message, headers)


@pytest.mark.parametrize("version", VERSIONS if MCP_MAJOR >= 2 else VERSIONS[:-1])
def test_a_trace_or_a_clients_own_key_keeps_a_call_on_the_direct_route(both, sdk_requests, version):
    message, headers = framed(READ, version)
    own = {"traceparent": f"00-{'a' * 32}-{'b' * 16}-01", "editor/turn": {"n": 1}, "progressToken": 3}
    sdk_requests.clear()
    reply = same_reply(both, with_params(message, _meta=message["params"].get("_meta", {}) | own), headers)
    assert not reply.json()["result"]["isError"]
    assert len(sdk_requests) == 1


@pytest.mark.parametrize("size", [b"0.12345678901234567890123", b'{"__proto__":1}', b"[" * 400 + b"]" * 400])
def test_both_refuse_a_value_that_the_state_cannot_hold_as_a_tool_error(both, size):
    message = json.dumps(tool_call("post_cards", {"body": {"title": "t", "size": "SIZE"}})).encode()
    result = same_reply(both, message.replace(b'"SIZE"', size), {}).json()["result"]
    assert result["isError"]
    assert "/body/size" in result["content"][0]["text"]


def test_the_official_clients_calls_take_the_direct_route(both, sdk_requests):
    async def play():
        async with connect(both[0].url + "/mcp") as client:
            await client.tools()
            sdk_requests.clear()
            assert (await client.call("get_cards"))["status"] == 200

    asyncio.run(play())
    assert sdk_requests == []
