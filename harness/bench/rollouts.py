"""Episodes a second on a local Ray cluster, by the wall clock. It needs two idle cores."""

import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import rea
from harness.bench import tickets, worlds
from harness.bench.figures import Figure, medians
from harness.errors import HarnessError
from harness.local_ray import keep_ray_on_loopback

_ENTITIES, _EPISODES, _BATCH, _ROUNDS = 10_000, 4_096, 128, 3


def measure(folder: Path) -> list[Figure]:
    # A new process for each cluster, since Ray reads its environment when it is imported.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        one, two = (pool.submit(_rate, folder, workers).result() for workers in (1, 2))
    measure = "Episodes a second on Ray, two workers against one"
    return [Figure(measure, f"{two:,.0f}", f"{one:,.0f}", two / one, 1.6, "times more")]


def _rate(folder: Path, workers: int) -> float:
    os.environ.update(keep_ray_on_loopback(folder))
    import ray

    twin = rea.load(tickets.write_tickets(folder, worlds.RECORDED))
    tasks = [tickets.closing_task(folder, twin, _ENTITIES)] * _EPISODES

    def sample() -> float:
        started = time.monotonic()
        if not all(grade.score for grade in rea.run_on_ray(twin, tasks, worlds.play, batch_size=_BATCH)):
            raise HarnessError("an episode on Ray did not solve its task")
        return _EPISODES / (time.monotonic() - started)

    ray.init(
        "local", num_cpus=workers, include_dashboard=False, object_store_memory=2**28, _temp_dir=str(folder)
    )
    try:
        return medians({"rate": sample}, _ROUNDS)["rate"]
    finally:
        ray.shutdown()
