"""The official client against a real `rea serve`, on the installed SDK and on the other major version."""

import asyncio
import json
import os
from importlib.metadata import distributions

import pytest

import rea
from tests.support.commands import GITEA
from tests.support.mcp_client import MCP_MAJOR, connect
from tests.support.serving import cards, serve_command, serving

REPOSITORY = "/api/v1/repos/demo/storefront"


@pytest.fixture(params=["the same SDK", "the other SDK"])
def server_variables(request):
    if request.param == "the same SDK":
        return {}
    folder = os.environ.get("REA_OTHER_MCP")
    if not folder:
        pytest.skip(
            "needs the other major version of mcp in the folder that REA_OTHER_MCP names; nox sets it"
        )
    [other] = distributions(name="mcp", path=[folder])
    assert {MCP_MAJOR, int(other.version.partition(".")[0])} == {1, 2}
    return {"PYTHONPATH": folder}


def as_tool_call(twin, method, path, body=None):
    tool = twin.model.tool[twin.tool_for(method, path)]
    segments = zip(tool.path_template.split("/"), path.split("/"), strict=True)
    arguments = {name.strip("{}"): value for name, value in segments if name.startswith("{")}
    return tool.name, arguments | ({} if body is None else {"body": body})


def held(served, collection):
    entities = served.part()["data"]["rea_state"]["entities"]
    return {e["fields"]["id"]: e["fields"] for e in entities if e["collection"] == collection}


def test_a_client_creates_updates_and_deletes_on_gitea_and_a_reset_undoes_it(server_variables):
    twin = rea.load(GITEA)
    comments, labels = f"{REPOSITORY}/issues/1/comments", f"{REPOSITORY}/labels"

    async def play(served):
        async with connect(served.url + "/mcp") as writer, connect(served.url + "/mcp") as reader:

            async def write(method, path, body=None):
                return await writer.call(*as_tool_call(twin, method, path, body))

            async def read(path):
                return await reader.call(*as_tool_call(twin, "GET", path))

            assert [tool["name"] for tool in await writer.tools()] == [tool.name for tool in twin.tools]
            start, before = served.part(), [await read(comments), await read(labels)]

            made = await write("POST", comments, {"body": "Fixed in 2.1"})
            assert (made["status"], made["state"]["view"]) == (201, "create")
            assert (await read(comments))["body"] == [*before[0]["body"], made["body"]]
            assert held(served, comments)[made["body"]["id"]]["body"] == "Fixed in 2.1"

            await write("PATCH", f"{labels}/2", {"description": "Wanted by many"})
            assert (await read(f"{labels}/2"))["body"]["description"] == "Wanted by many"
            assert held(served, labels)[2]["description"] == "Wanted by many"

            assert (await write("DELETE", f"{labels}/2"))["status"] == 204
            assert (await read(f"{labels}/2"))["status"] == 404
            assert (await read(labels))["body"] == [label for label in before[1]["body"] if label["id"] != 2]
            assert 2 not in held(served, labels)

            assert served.data("data/reset")["result"] == {}
            assert served.part() == start
            assert [await read(comments), await read(labels)] == before
            assert await write("POST", comments, {"body": "Fixed in 2.1"}) == made

    with serve_command(GITEA, "--port", 0, **server_variables) as served:
        asyncio.run(play(served))
        assert "Traceback" not in served.logged()


def with_client(served, play):
    async def connected():
        async with connect(served.url + "/mcp") as client:
            return await play(client)

    return asyncio.run(connected())


def test_discovery_gives_each_tool_with_its_schema_and_hints():
    with serving() as served:
        listed = with_client(served, lambda client: client.tools())
    for shown, tool in zip(listed, cards().tools, strict=True):
        assert (shown["description"], shown["inputSchema"]) == (tool.description, tool.input_schema)
        assert tool.annotations.items() <= shown["annotations"].items()
    assert {tool["name"] for tool in listed if tool["annotations"]["readOnlyHint"]} == {
        "get_cards",
        "get_cards_by_id",
    }


def test_a_result_is_the_same_as_text_and_as_structured_content():
    arguments = {"body": {"title": 'Żółw "🐢"\n', "size": 2**70 + 1}}
    with serving() as served:
        result = with_client(served, lambda client: client.result("post_cards", arguments))
    [text] = result["content"]
    assert json.loads(text["text"]) == result["structuredContent"]
    assert list(result["structuredContent"]) == [
        "status",
        "content_type",
        "headers",
        "body",
        "replay",
        "state",
    ]
    assert result["structuredContent"]["body"] == {"id": 3, **arguments["body"]}


@pytest.mark.parametrize(
    ("name", "arguments", "named"),
    [
        ("get_cards", {"colour": "red"}, "colour"),
        ("get_cards_by_id", {}, "id"),
    ],
)
def test_a_refusal_is_a_tool_error_that_names_the_cause(name, arguments, named):
    with serving() as served:
        result = with_client(served, lambda client: client.result(name, arguments))
    error = result["structuredContent"]["error"]
    assert result["isError"]
    assert named in error["message"]
    assert result["content"][0]["text"] == f"{error['code']}: {error['message']}"


def test_an_unknown_tool_raises_and_the_session_goes_on():
    async def play(client):
        with pytest.raises(Exception, match="there is no tool named 'get_decks'") as raised:
            await client.result("get_decks")
        return raised.value.error.code, (await client.call("get_cards"))["status"]

    with serving() as served:
        assert with_client(served, play) == (-32602, 200)


def test_a_client_of_an_episode_changes_that_episode_alone():
    with serving() as served:
        episode = served.episode()
        with_client(episode, lambda client: client.call("delete_cards_by_id", {"id": 1}))
        assert (episode.titles(), served.titles()) == (["Call the bank"], ["Buy milk", "Call the bank"])
