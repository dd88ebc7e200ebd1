"""The CPU cost of one call: served over MCP, and in process."""

import asyncio
from functools import partial
from pathlib import Path

import msgspec

import rea
from harness.bench import load
from harness.bench.figures import Figure, cpu_seconds_each, medians, times, times_less
from harness.bench.workloads import GITEA, Call, gitea_calls

# Enough for each sample to take tenths of a second, since CPU time is counted in hundredths.
_FAST_CALLS, _SLOW_CALLS = 3200, 96
_BASELINES = "harness.bench.baselines"


def measure(folder: Path) -> list[Figure]:
    twin = rea.load(GITEA)
    calls = gitea_calls(twin)
    answers = {name: twin.call(call.tool, call.arguments) for name, call in calls.items()}
    (file := folder / "answers.json").write_bytes(msgspec.json.encode(answers))
    with (
        load.started("rea", "serve", GITEA) as ours,
        load.started(_BASELINES, "agentenv", file) as default,
        load.started(_BASELINES, "bare", file) as bare,
    ):
        samplers = {"bare": partial(_served, bare, calls["issue read"], _FAST_CALLS)}
        for name, call in calls.items():
            body = {"body": call.arguments["body"]} if "body" in call.arguments else {}
            theirs = Call("answer", {"call": name, "id": 2} | body)
            samplers[f"served {name}"] = partial(_served, ours, call, _FAST_CALLS)
            samplers[f"default {name}"] = partial(_served, default, theirs, _SLOW_CALLS)
            samplers[f"in process {name}"] = partial(_in_process, twin, call)
        cost = medians(samplers)
    figures = []
    for name in calls:
        served, slow, local = (cost[f"{way} {name}"] for way in ("served", "default", "in process"))
        figures += [
            times_less(f"MCP {name}, against AgentEnv's default server", served, slow, at_least=8),
            times(f"MCP {name}, against fixed bytes", served, cost["bare"], at_most=3),
            times_less(f"In-process {name}, against that default server", local, slow, at_least=20),
        ]
    return figures


def _served(server: load.Server, call: Call, count: int) -> float:
    async def sample() -> float:
        async with load.clients_of(server) as clients:
            before = server.cpu_seconds()
            await load.share(clients, count, lambda client, _: client.call(call))
            return (server.cpu_seconds() - before) / count

    return asyncio.run(sample())


def _in_process(twin: rea.Environment, call: Call) -> float:
    return cpu_seconds_each(lambda _: twin.call(call.tool, call.arguments), 500)
