"""`rea mcp`, as a process, driven by the official client."""

import asyncio
import json
import sys
from contextlib import asynccontextmanager

import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

import rea
from rea.cli.analysis.operations import MAX_RETAINED, Analysis
from rea.values import exact, pointers
from tests.support.commands import cards_har, files_in, run
from tests.support.model_apis import assert_accepted
from tests.support.notebook import KEY, notebook
from tests.support.notes import NOTES, note, started

STATE = {"kind": "environment-state"}


@pytest.fixture
def har(tmp_path):
    return str(cards_har(tmp_path / "cards.har"))


@asynccontextmanager
async def connected():
    server = StdioServerParameters(command=sys.executable, args=["-m", "rea", "mcp"])
    async with stdio_client(server, errlog=sys.__stderr__) as streams, ClientSession(*streams) as session:
        await session.initialize()
        yield session


async def call(session, tool, **arguments):
    result = (await session.call_tool(tool, arguments)).model_dump(by_alias=True)
    assert result["isError"] == ("error" in result["structuredContent"])
    return result["structuredContent"]


def test_a_client_goes_from_a_har_to_a_bundle(har, tmp_path, capsys):
    async def work():
        async with connected() as session:
            listed = (await session.list_tools()).model_dump(by_alias=True)["tools"]
            refused = await call(session, "inspect_web_network_capture", path=str(tmp_path / "absent"))
            capture = await call(session, "inspect_web_network_capture", path=har)
            sources = {"evidence_id": capture["evidence_id"]}, {"evidence": capture}, {"path": har}
            views = [
                await call(session, "inspect_analysis_view", source=each, view=STATE) for each in sources
            ]
            directory = str(tmp_path / "by-mcp")
            exported = await call(
                session, "export_environment_bundle", source=sources[0], directory=directory
            )
            return listed, refused, views, exported

    listed, refused, views, exported = asyncio.run(work())
    assert [tool["name"] for tool in listed] == [
        "inspect_web_network_capture",
        "capture_browser_scenario",
        "inspect_analysis_view",
        "export_environment_bundle",
        "read_evidence",
    ]
    for tool in listed:
        assert_accepted(tool["name"], tool["description"], tool["inputSchema"])
        assert "$ref" not in json.dumps(tool)
        assert all(each["description"] for each in tool["inputSchema"]["properties"].values())
    assert "No such file" in refused["error"]["message"]
    assert views == [json.loads(run(capsys, "view", "environment-state", har).out)] * 3
    assert (exported["tool_count"], exported["write_tools"]) == (4, ["post_cards", "patch_cards_by_id"])
    assert run(capsys, "export", har, tmp_path / "by-cli").status == 0
    assert files_in(tmp_path / "by-mcp") == files_in(tmp_path / "by-cli")


@pytest.mark.browser
def test_a_scenario_is_a_parent_only_when_it_kept_response_bodies():
    async def state_of(session, url, *, bodies):
        steps = [{"action": "request", "url": "/api/notes", "headers": {"x-api-key": KEY}}]
        scenario = {"version": 1, "base_url": url, "steps": steps, "response_bodies": bodies}
        source = {
            "evidence_id": (await call(session, "capture_browser_scenario", scenario=scenario))["evidence_id"]
        }
        return await call(session, "inspect_analysis_view", source=source, view=STATE)

    async def work(url):
        async with connected() as session:
            return await state_of(session, url, bodies=True), await state_of(session, url, bodies=False)

    with notebook() as application:
        kept, dropped = asyncio.run(work(application.url))
    assert [entity["id"] for entity in kept["normalized_result"]["entities"]] == ["1", "2", "3"]
    assert dropped["error"]["code"] == "response_bodies_not_selected"


def refusal_code(analysis, tool, **arguments):
    with pytest.raises(rea.BadInput) as raised:
        analysis.call(tool, arguments)
    return raised.value.code


@pytest.mark.parametrize("tool", ["inspect_analysis_view", "export_environment_bundle"])
def test_parents_are_refused_by_format_then_subject_then_sensitive_values(tool, har, tmp_path):
    analysis = Analysis()
    rest = {"view": STATE} if tool == "inspect_analysis_view" else {"directory": str(tmp_path / "out")}
    inspected = analysis.call("inspect_web_network_capture", {"path": har, "sensitive_values": ["Buy milk"]})
    sensitive = {name: getattr(inspected, name) for name in inspected.__struct_fields__}
    mismatched = sensitive | {"subject": {"format": "har", "digest": "0" * 64}}
    foreign = mismatched | {"normalized_result": inspected.normalized_result | {"format": "pcap"}}
    codes = [
        refusal_code(analysis, tool, source={"evidence": parent}, **rest)
        for parent in (foreign, mismatched, sensitive)
    ]
    assert codes == ["unsupported_format", "subject_mismatch", "sensitive_values_unretained"]
    assert "Buy milk" not in json.dumps(sensitive)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"source": {}, "view": STATE}, "invalid_arguments"),
        ({"source": {"path": "a", "evidence_id": "b"}, "view": STATE}, "invalid_arguments"),
        ({"source": {"path": "a"}, "view": {"kind": "everything"}}, "invalid_arguments"),
        ({"source": {"path": "a"}, "view": STATE, "depth": 1}, "invalid_arguments"),
        ({"source": {"evidence_id": "ev_0"}, "view": STATE}, "unknown_evidence"),
        ({"source": {"evidence": {"a": 1}}, "view": STATE}, "invalid_input"),
        ({"source": {"path": "a\0b"}, "view": STATE}, "unreadable"),
    ],
)
def test_bad_arguments_are_refused(arguments, code):
    assert refusal_code(Analysis(), "inspect_analysis_view", **arguments) == code


@pytest.mark.parametrize("directory", ["a\0b", "n" * 300])
def test_an_impossible_directory_is_refused(directory, har):
    assert refusal_code(Analysis(), "export_environment_bundle", source={"path": har}, directory=directory)


@pytest.mark.parametrize("tool", ["inspect_web_network_capture", "inspect_analysis_view"])
def test_large_evidence_comes_in_parts_that_fit_and_add_up_to_the_whole(tool, tmp_path):
    tape = started(*(note(id, text="é" * (40_000 if id == 2 else 100)) for id in range(1, 300)))
    for id in range(3, 200):
        tape.get(f"{NOTES}/{id}", note(id, text="é" * 100))
    analysis, path = Analysis(), str(tape.save(tmp_path))
    arguments = {"path": path} if "capture" in tool else {"source": {"path": path}, "view": STATE}

    def ask(name, **given):
        encoded = exact.encode(analysis.call(name, given))
        assert len(encoded) < 25_000
        return json.loads(encoded)

    def read(pointer, start=0):
        page = ask("read_evidence", evidence_id=outline["evidence_id"], pointer=pointer, start=start)
        value = page["value"]
        for part in page["omitted"]:
            key = pointers.split(part["pointer"])[-1]
            value[int(key) - start if type(value) is list else key] = read(part["pointer"])
        if page["next_start"] is None:
            return value
        rest = read(pointer, page["next_start"])
        return value | rest if type(value) is dict else value + rest

    outline = filled = ask(tool, **arguments)
    assert outline["omitted"]
    if "capture" in tool:
        assert ask("inspect_analysis_view", source={"evidence": outline}, view=STATE)["basis"] == "inferred"
    for part in outline.pop("omitted"):
        filled = pointers.put(filled, part["pointer"], read(part["pointer"]))
    assert filled == json.loads(exact.encode(analysis.call(tool, arguments | {"whole": True})))
    nowhere = {"evidence_id": outline["evidence_id"], "pointer": "normalized_result"}
    assert refusal_code(analysis, "read_evidence", **nowhere) == "invalid_arguments"


def test_an_unknown_tool_is_refused():
    assert refusal_code(Analysis(), "inspect") == "unknown_tool"


def test_view_options_are_honoured(har):
    view = {"kind": "environment-manifest", "template_rules": ["opaque-token"]}
    manifest = Analysis().call("inspect_analysis_view", {"source": {"path": har}, "view": view})
    assert manifest.parameters["view"]["template_rules"] == ["opaque-token"]
    assert "post_cards" in [tool["name"] for tool in manifest.normalized_result["tools"]]


def test_the_evidence_used_least_lately_is_forgotten(tmp_path):
    analysis = Analysis()

    def inspect(number):
        path = str(cards_har(tmp_path / "a.har", title=f"Card {number}"))
        return {"evidence_id": analysis.call("inspect_web_network_capture", {"path": path}).evidence_id}

    first, second, *_ = map(inspect, range(MAX_RETAINED))
    analysis.call("inspect_analysis_view", {"source": first, "view": STATE})
    assert refusal_code(analysis, "inspect_analysis_view", source=second, view=STATE) == "unknown_evidence"
    assert analysis.call("inspect_analysis_view", {"source": first, "view": STATE}).basis == "inferred"
