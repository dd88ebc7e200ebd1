"""What MCP's specification asks of a server, beyond what its SDKs do."""

import pytest

from tests.support.serving import rpc, serving, tool_call

CREATE = tool_call("post_cards", {"body": {"title": "Batched", "size": 1}}, "create")
NOTIFICATION = {"jsonrpc": "2.0", "method": "notifications/initialized"}


def test_an_unknown_tool_is_an_error_of_the_protocol():
    with serving() as served:
        assert served.post("/mcp", tool_call("get_decks", {})).json()["error"] == {
            "code": -32602,
            "message": "there is no tool named 'get_decks'",
            "data": {"code": "unknown_tool"},
        }
        assert served.call("get_cards", colour="red")["isError"]


@pytest.mark.parametrize("headers", [{}, {"mcp-protocol-version": "2025-03-26"}])
def test_a_batch_runs_in_order_and_a_bad_message_spoils_no_other(headers):
    batch = [
        CREATE,
        NOTIFICATION,
        {"id": 7},
        [],
        rpc("ping", id=8),
        tool_call("get_cards_by_id", {"id": 3}, 9),
    ]
    with serving() as served:
        replies = served.post("/mcp", batch, **headers).raise_for_status().json()
    outcomes = [(reply["id"], "result" in reply) for reply in replies]
    assert outcomes == [("create", True), (7, False), (None, False), (8, True), (9, True)]
    assert replies[-1]["result"]["structuredContent"]["body"]["title"] == "Batched"


@pytest.mark.parametrize(
    ("batch", "revision", "status"),
    [
        ([NOTIFICATION], "2025-03-26", 202),
        ([], "2025-03-26", 400),
        ([CREATE] * 1001, "2025-03-26", 400),
        ([CREATE], "2025-06-18", 400),
    ],
)
def test_a_batch_that_is_not_answered_changes_nothing(batch, revision, status):
    with serving() as served:
        assert served.post("/mcp", batch, **{"mcp-protocol-version": revision}).status_code == status
        assert "Batched" not in served.titles()
