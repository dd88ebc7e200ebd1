"""The CPU cost of one call, served over MCP and in process, and of a whole episode."""

import asyncio
from functools import partial
from pathlib import Path

import msgspec

import rea
from harness.bench import load, tickets, worlds
from harness.bench.figures import Figure, cpu_seconds_each, medians, times, times_less
from harness.bench.workloads import GITEA, Call, gitea_calls

# Enough for each sample to take tenths of a second, since CPU time is counted in hundredths.
_FAST_CALLS, _SLOW_CALLS = 3200, 96
_ENTITIES = 10_000
_BASELINES = "harness.bench.baselines"


def measure(folder: Path) -> list[Figure]:
    twin = rea.load(GITEA)
    calls = gitea_calls(twin)
    answers = {name: twin.call(call.tool, call.arguments) for name, call in calls.items()}
    (file := folder / "answers.json").write_bytes(msgspec.json.encode(answers))
    desk = rea.load(tickets.write_tickets(folder, worlds.RECORDED))
    task = tickets.closing_task(folder, desk, _ENTITIES)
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
        cost = medians(samplers | {"episode": partial(worlds.episode_seconds, desk, task)})
    figures = []
    for name in calls:
        served, slow, local = (cost[f"{way} {name}"] for way in ("served", "default", "in process"))
        least = 15 if "body" in calls[name].arguments else 20
        figures += [
            times_less(f"MCP {name}, against AgentEnv's default server", served, slow, at_least=least),
            times(f"MCP {name}, against fixed bytes", served, cost["bare"], at_most=3),
            times_less(f"In-process {name}, against that default server", local, slow, at_least=20),
        ]
    episode = f"In-process episode among {_ENTITIES:,} entities, against that server's issue read"
    return [*figures, times(episode, cost["episode"], cost["default issue read"], at_most=1)]


def _served(server: load.Server, call: Call, count: int) -> float:
    async def sample() -> float:
        async with load.clients_of(server) as clients:
            before = server.cpu_seconds()
            await load.share(clients, count, lambda client, _: client.call(call))
            return (server.cpu_seconds() - before) / count

    return asyncio.run(sample())


def _in_process(twin: rea.Environment, call: Call) -> float:
    return cpu_seconds_each(lambda _: twin.call(call.tool, call.arguments), 500)
