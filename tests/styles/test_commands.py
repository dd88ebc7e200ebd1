"""Tasks, bundles, MCP, comparing and exploring, on applications that are not REST."""

import asyncio
import json
import shlex
import sys

import pytest

import rea
from tests.support import mcp_client
from tests.support.commands import run
from tests.support.serving import serving
from tests.support.styles import recording, running, twin_of
from tests.support.styles.graphql_apps import Generated, Library, book
from tests.support.styles.rpc_apps import Board, Ledger


@pytest.mark.parametrize("application", [Library, Ledger])
def test_tasks_are_solved_with_the_tools_that_are_offered(application):
    twin = twin_of(application)
    tasks = rea.generate_tasks(twin, count=4)
    assert len(tasks) == 4
    for task in tasks:
        task.prepare(twin)
        assert rea.grade(task, twin).score == 0
        for step in task.reference:
            assert step.tool in {tool.name for tool in twin.tools}
            twin.call(step.tool, step.arguments)
        assert rea.grade(task, twin).score == 1


def test_an_mcp_client_calls_operations():
    async def titles(url):
        async with mcp_client.connect(url) as client:
            await client.call("delete_book", {"id": book(1)})
            edges = (await client.call("books", {"text": "sea"}))["body"]["data"]["allBooks"]["edges"]
            return [edge["node"]["title"] for edge in edges]

    with serving(twin_of(Library)) as served:
        assert asyncio.run(titles(f"{served.url}/mcp")) == ["Open Sea"]


@pytest.mark.parametrize(("application", "write"), [(Library, "post_books"), (Board, "post_tasks")])
def test_a_bundle_holds_the_twin_and_agrees_with_its_own_recording(application, write, tmp_path, capsys):
    (source := tmp_path / "calls.har").write_bytes(recording(application))
    assert run(capsys, "export", source, tmp_path / "bundle").status == 0
    assert rea.load(tmp_path / "bundle").tools == twin_of(application).tools

    compared = json.loads(run(capsys, "compare", tmp_path / "bundle", "--probe", source, "--json").out)
    assert compared["probes"][0]["agree"] == len(application.SCRIPT)
    assert write in {tool["name"] for tool in compared["tools"]}


@pytest.mark.parametrize(
    ("application", "casual", "write"),
    [(Generated, (0, 1, 10, 17, 25), "delete_todos_by_pk"), (Board, (1, 4, 8, 12, 18), "update_task")],
)
def test_exploring_confirms_writes_that_a_casual_recording_does_not(
    application, casual, write, tmp_path, capsys
):
    (source := tmp_path / "casual.har").write_bytes(
        recording(application, [application.SCRIPT[n] for n in casual])
    )
    assert write not in {tool.name for tool in rea.load(source).tools}

    with running(application) as url:
        code = f"import httpx; httpx.delete('{url}', trust_env=False, verify=False)"
        options = "--live", url, "--allow-writes", "--reset", shlex.join([sys.executable, "-c", code])
        run(capsys, "explore", source, *options, "--out", tmp_path / "twin", "--max-calls", 150)
    assert write in {tool.name for tool in rea.load(tmp_path / "twin").tools}
