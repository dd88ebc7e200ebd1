"""`rea demo`. Every line it prints comes from a real server and the official MCP client."""

import asyncio
import json
import os
from dataclasses import dataclass
from pathlib import Path

import httpx
import msgspec
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

import rea
from rea.cli import terminal
from rea.cli.app import FAILED
from rea.cli.inspect import headline
from rea.cli.terminal import count
from rea.model.summary import summarize
from rea.serve.card import DATA_PATH
from rea.serve.server import Addresses, in_background
from rea.tasks.portable.diff import state_diff
from rea.values import paths
from rea.values.exact import Json, JsonObject

_FILES = Path(__file__).with_name("demo_files")


class _Route(msgspec.Struct):
    method: str
    path: str
    body: Json = None


class _Script(msgspec.Struct):
    application: str
    read: str  # a list that the writes change
    shown: str  # the field by which its entities are shown
    writes: list[_Route]


@dataclass(frozen=True)
class _Client:
    session: ClientSession
    addresses: Addresses

    async def call(self, tool: str, arguments: JsonObject) -> Json:
        _detail(f"{tool} {json.dumps(arguments, ensure_ascii=False)}")
        result = (await self.session.call_tool(tool, arguments)).model_dump(by_alias=True)
        if result["isError"]:
            raise RuntimeError(result["content"][0]["text"])
        return result["structuredContent"]

    def data(self, method: str) -> Json:
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": {}}
        return httpx.post(self.addresses.url + DATA_PATH, json=message).json()["result"]

    def state(self) -> Json:
        return self.data("data/get")["parts"][0]["data"]["rea_state"]


def demo() -> int | None:
    """Do the whole job on a packaged recording of a real application."""
    os.environ["no_proxy"] = "*"  # All traffic is to loopback, which a proxy could not reach.
    script = msgspec.json.decode((_FILES / "script.json").read_bytes(), type=_Script)
    _step(f"Learn a twin from one recording of {script.application}")
    twin = rea.load(_FILES / "capture.har.gz")
    _detail(headline(summarize(twin.model)))
    [task] = rea.generate_tasks(twin, count=1)
    with in_background(twin.fork()) as addresses:
        score = asyncio.run(_play(twin, script, task, addresses))
    _step("Now your own application")
    _detail("Save a HAR from your browser's network panel, then run: rea inspect YOUR.har")
    return None if score == 1 else FAILED


async def _play(twin: rea.Environment, script: _Script, task: rea.Task, addresses: Addresses) -> int:
    async with streamable_http_client(addresses.mcp_url) as streams, ClientSession(*streams[:2]) as session:
        _step("Serve it, and connect an MCP client")
        await session.initialize()
        _detail(f"{addresses.mcp_url} offers {count(len((await session.list_tools()).tools), 'tool')}")
        client = _Client(session, addresses)
        await _change_and_reset(client, twin, script)
        return await _solve(client, task)


async def _change_and_reset(client: _Client, twin: rea.Environment, script: _Script) -> None:
    async def read() -> None:
        answer = await client.call(*_as_tool_call(twin, _Route("GET", script.read)))
        _detail(f"  -> {', '.join(entity[script.shown] for entity in answer['body'])}", "green")

    learned = client.state()
    await read()
    _step("Create, update and delete, with values that the recording never held")
    for write in script.writes:
        _detail(f"  -> {(await client.call(*_as_tool_call(twin, write)))['status']}", "green")
    await read()

    _step("See what changed, from data/get")
    for change in state_diff(learned, client.state(), {}):
        fields = ", ".join(pointer[1:] for pointer in change.pointers)
        _detail(f"{change.verb}d {change.collection}/{change.id}{f': {fields}' if fields else ''}")

    _step("Undo it with data/reset")
    client.data("data/reset")
    _detail(f"{count(len(state_diff(learned, client.state(), {})), 'change')} left")
    await read()


async def _solve(client: _Client, task: rea.Task) -> int:
    _step("Generate a task, and grade it")
    _detail(task.prompt, "italic")
    _detail(f"Doing nothing: score {rea.grade(task, client.addresses.url).score}", "yellow")
    for step in task.reference:
        await client.call(step.tool, step.arguments)
    score = rea.grade(task, client.addresses.url).score
    _detail(f"Solving it: score {score}", "green" if score else "red")
    return score


def _as_tool_call(twin: rea.Environment, route: _Route) -> tuple[str, JsonObject]:
    tool = twin.model.tool[twin.tool_for(route.method, route.path) or ""]
    arguments: JsonObject = dict(
        zip(tool.params, paths.match(tool.path_template, route.path) or (), strict=True)
    )
    return tool.name, arguments if route.body is None else arguments | {"body": route.body}


def _step(title: str) -> None:
    terminal.console().print("", terminal.text(title, "bold"), sep="\n")


def _detail(line: str, style: str = "") -> None:
    terminal.console().print(terminal.text(f"  {line}", style))
