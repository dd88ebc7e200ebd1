"""How long one episode's call waits while another episode loads or reports a large state."""

import asyncio
import json
import statistics
import time
from pathlib import Path

import rea
from harness.bench import load, tickets
from harness.bench.figures import Figure, duration
from harness.bench.workloads import Call
from harness.bench.worlds import LARGE, RECORDED
from harness.errors import HarnessError

_ROUNDS = 3
_LONGEST_MS = 250


def measure(folder: Path) -> list[Figure]:
    capture = tickets.write_tickets(folder, RECORDED)
    parts = [{"kind": "data", "data": tickets.grown(rea.load(capture), LARGE)}]
    figures = []
    with load.started("rea", "serve", capture) as server:
        for method, params in (("data/add", {"parts": parts}), ("data/get", {})):
            request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
            rounds = [asyncio.run(_beside(server, request)) for _ in range(_ROUNDS)]
            wait, whole = map(statistics.median, zip(*rounds, strict=True))
            measure = f"Longest wait of another episode, beside a `{method}` of {LARGE:,} entities"
            figures.append(Figure(measure, duration(wait), duration(whole), wait * 1e3, _LONGEST_MS, "ms"))
    return figures


async def _beside(server: load.Server, request: str) -> tuple[float, float]:
    """The time of the slowest item read that was made meanwhile, and the request's own."""
    async with load.clients_of(server) as (busy, other, *_):
        prefix = f"/episodes/{json.loads(await other.post('/episodes', {}))['id']}"
        started, longest = time.monotonic(), 0.0
        pending = asyncio.create_task(busy.post_text("/agentenv", request))
        while not pending.done():
            asked = time.monotonic()
            await other.call(Call("get_tickets_by_id", {"id": 1}), prefix)
            longest = max(longest, time.monotonic() - asked)
        if b'"result"' not in (reply := pending.result()[:300]):
            raise HarnessError(f"the data plane answered {reply!r}")
        return longest, time.monotonic() - started
