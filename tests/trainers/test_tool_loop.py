import json

import httpx
import pytest

import rea
from rea.serve.server import in_background
from tests.support.notes import CREATE, ITEM, LIST, whole_life


@pytest.fixture
def twin():
    return whole_life().twin("all")


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        (LIST, {}),
        (ITEM, {"id": 99}),
        (CREATE, {"body": {"title": "Crème", "tags": []}}),
        (CREATE, {"body": {"colour": "red"}}),
        (ITEM, {}),
    ],
)
def test_the_text_is_what_mcp_shows(twin, name, arguments):
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    with in_background(twin.fork()) as served:
        reply = httpx.post(
            served.mcp_url,
            json=message | {"params": {"name": name, "arguments": arguments}},
            headers={"Accept": "application/json, text/event-stream"},
            trust_env=False,
        )
    [shown] = reply.json()["result"]["content"]
    assert rea.call_as_text(twin.fork(), name, arguments) == shown["text"]
    assert rea.call_as_text(twin.fork(), name, json.dumps(arguments)) == shown["text"]


@pytest.mark.parametrize("arguments", [None, "", " \n", "{}"])
def test_no_arguments_may_be_spelled_in_any_way(twin, arguments):
    assert json.loads(rea.call_as_text(twin, LIST, arguments))["status"] == 200


@pytest.mark.parametrize(
    ("name", "arguments", "code"),
    [
        ("make_tea", {}, "unknown_tool"),
        (CREATE, '{"body": {"title": "Cut off', "invalid_json"),
        (CREATE, "[1]", "invalid_arguments"),
        (CREATE, '{"body": {"title": "\ud800", "tags": []}}', "invalid_json"),
    ],
)
def test_whatever_a_model_gets_wrong_comes_back_as_text(twin, name, arguments, code):
    before = twin.state()
    assert rea.call_as_text(twin, name, arguments).startswith(f"{code}: ")
    assert twin.state() == before


def test_changing_the_offered_tools_leaves_the_twin_alone(twin):
    offered = rea.tools_for(twin, "anthropic")
    assert [tool["input_schema"] for tool in offered] == [tool.input_schema for tool in twin.tools]
    offered[0]["input_schema"].clear()
    assert twin.tools[0].input_schema


def test_tasks_for_trl_given_as_one_path_are_a_folder(twin, tmp_path):
    for folder in (tmp_path, str(tmp_path)):
        with pytest.raises(rea.BadInput, match="is not a folder that holds tasks"):
            rea.grpo_arguments(twin, folder)


def test_an_unknown_api_names_the_known_ones(twin):
    with pytest.raises(rea.BadInput, match="'OpenAI'; give one of anthropic, openai, openai-responses"):
        rea.tools_for(twin, "OpenAI")
