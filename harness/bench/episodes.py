"""A server's memory with many episodes open."""

import asyncio
import json
from pathlib import Path

from harness.bench import load
from harness.bench.figures import Figure, megabytes
from harness.bench.scaling import LARGE
from harness.bench.workloads import Call, draft, write_notes

EPISODES = 10_000


def measure(folder: Path) -> list[Figure]:
    with load.started("rea", "serve", write_notes(folder, LARGE)) as server:
        idle, busy = asyncio.run(_fill(server))
    measure = f"Memory for {EPISODES:,} episodes of ten writes, above idle"
    return [Figure(measure, megabytes(busy), megabytes(idle), (busy - idle) / 1e6, 300, "MB")]


async def _fill(server: load.Server) -> tuple[int, int]:
    async with load.clients_of(server) as clients:
        idle = server.resident_bytes()
        await load.share(clients, EPISODES, _play)
        return idle, server.resident_bytes()


async def _play(client: load.Client, number: int) -> None:
    prefix = f"/episodes/{json.loads(await client.post('/episodes', {}))['id']}"
    first = number % 1000 + 1
    for call in (
        *(Call("post_notes", {"body": draft(number + n)}) for n in range(4)),
        *(
            Call("patch_notes_by_id", {"id": first + n, "body": {"title": f"Title {number}"}})
            for n in range(4)
        ),
        *(Call("delete_notes_by_id", {"id": first + n}) for n in (4, 5)),
    ):
        await client.call(call, prefix)
