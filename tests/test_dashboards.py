"""One recording through every way in: the learner, the Python API, the command line and both MCP servers."""

import asyncio
import json
import sys

import msgspec
import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

import rea
from tests.support.commands import run
from tests.support.dashboards import BILLING, DASHBOARD, META, NO_FOLDER, PLATFORM, dashboards, listed
from tests.support.mcp_client import connect
from tests.support.serving import data_part, serving

FOLDERS = "/api/folders"


@pytest.fixture
def har(tmp_path):
    return dashboards().save(tmp_path)


def test_the_state():
    learned = dashboards().learned()
    assert {name: (found["id_field"], found["id_basis"]) for name, found in learned.types.items()} == {
        FOLDERS: ("uid", "path-parameter"),
        "/api/dashboards/uid": ("uid", "path-parameter"),
    }
    assert [entity["fields"] for entity in learned.entities.values()] == [DASHBOARD, PLATFORM, BILLING]
    assert len(learned.entities[f"{FOLDERS}/{PLATFORM['uid']}"]["record_ordinals"]) == 2
    assert learned.views["get_dashboards_uid_by_id"]["pointer"] == "/dashboard"
    assert {tool: learned.shape(tool) for tool in learned.views} == {
        "get_annotations": "no-init-recording",
        "get_dashboards_uid_by_id": "item",
        "get_folders": "list",
        "get_folders_by_id": "item",
        "get_user_preferences": "document",
        "post_ds_query": "query-body",
    }


def test_the_writes():
    learned = dashboards().learned()
    assert {tool: learned.verdict(tool) for tool in learned.writes} == {
        "post_annotations": "no-state-target",
        "delete_dashboards_uid_by_id": "unconfirmed",
        "post_folders": "served",
        "put_folders_by_id": "served",
        "delete_folders_by_id": "served",
        "patch_user_preferences": "served",
    }
    assert learned.rules("post_folders") == {
        "id": "sequence",
        "uid": "identity",
        "title": "echo",
        "url": "template",
        "createdBy": "constant",
        "updated": "clock",
        "version": "constant",
    }


@pytest.mark.parametrize("rules", ["core", "all"])
def test_the_python_api(har, rules):
    twin = rea.load(har, rules=rules)
    assert twin.request("GET", f"/api/dashboards/uid/{DASHBOARD['uid']}").body == {
        "meta": META,
        "dashboard": DASHBOARD,
    }
    made = twin.call("post_folders", {"body": {"title": "Mine"}}).body
    assert (made["id"], made["url"]) == (8, f"/dashboards/f/{made['uid']}")
    # The core rules refuse a member whose effect no read shows, where the others repeat it as recorded.
    body = {"title": "Money"} | ({} if rules == "core" else {"overwrite": True})
    assert twin.call("put_folders_by_id", {"id": BILLING["uid"], "body": body}).body["version"] == 2
    twin.call("delete_folders_by_id", {"id": PLATFORM["uid"]})
    assert twin.call("get_folders_by_id", {"id": PLATFORM["uid"]}).body == NO_FOLDER
    assert twin.call("get_folders").body == listed(BILLING | {"title": "Money"}, made)


def test_the_command_line_and_the_analysis_server_give_the_same_evidence(har, capsys):
    async def ask():
        server = StdioServerParameters(command=sys.executable, args=["-m", "rea", "mcp"])
        async with stdio_client(server, errlog=sys.__stderr__) as streams, ClientSession(*streams) as session:
            await session.initialize()
            view = {"kind": "environment-state", "rules": "core"}
            result = await session.call_tool(
                "inspect_analysis_view", {"source": {"path": str(har)}, "view": view}
            )
            return result.model_dump(by_alias=True)["structuredContent"]

    printed = json.loads(run(capsys, "view", "environment-state", har, "--rules", "core").out)
    assert printed == asyncio.run(ask()) == msgspec.to_builtins(dashboards().learned().evidence)


def test_a_write_over_mcp_changes_the_next_read_of_every_session(har):
    async def work(served):
        async with connect(served.url + "/mcp") as writer, connect(served.url + "/mcp") as reader:
            made = (await writer.call("post_folders", {"body": {"title": "Mine"}}))["body"]
            assert (await writer.result("post_folders", {"body": {"title": 5}}))["isError"]
            assert (await reader.call("get_folders"))["body"] == listed(PLATFORM, BILLING, made)
            state = served.part()["data"]
            assert state["rea_state"]["entities"][-1]["fields"] == made
            served.data("data/reset")
            assert (await reader.call("get_folders"))["body"] == listed(PLATFORM, BILLING)
            served.data("data/add", data_part(state))
            assert (await reader.call("get_folders_by_id", {"id": made["uid"]}))["body"] == made

    with serving(rea.load(har, rules="core")) as served:
        asyncio.run(work(served))
