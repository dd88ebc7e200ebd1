"""Learning from ten times the records, and generating tasks among ten times the entities."""

import gc
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import rea
from harness.bench import tickets
from harness.bench.figures import Figure, cpu_seconds_each, medians, megabytes, times
from harness.bench.workloads import write_notes
from harness.errors import HarnessError

_TASKS = 200
_ROUNDS = 3


def measure(folder: Path) -> list[Figure]:
    return [
        *_learning("20,000 records", partial(write_notes, folder), 20_000),
        *_learning(
            "2,000 pages of one list", partial(tickets.write_tickets, folder), 2_000 * tickets.RECORDED_PAGE
        ),
        *_learning("5,000 unconfirmed writes", partial(tickets.write_unconfirmed, folder), 5_000),
    ]


def measure_generating(folder: Path) -> list[Figure]:
    twins = {size: rea.load(tickets.write_tickets(folder, size)) for size in (1_000, 10_000)}
    samplers = {str(size): partial(_seconds, partial(_generate, twin)) for size, twin in twins.items()}
    cost = medians(samplers, _ROUNDS)
    measure = f"Generating {_TASKS} tasks, 10,000 entities against a tenth"
    return [times(measure, cost["10000"], cost["1000"], at_most=3)]


def _generate(twin: rea.Environment) -> None:
    if len(rea.generate_tasks(twin, count=_TASKS)) < _TASKS:
        raise HarnessError(f"the twin has fewer than {_TASKS} tasks")


def _learning(name: str, write: Callable[[int], Path], size: int) -> list[Figure]:
    small, large = partial(rea.load, write(size // 10)), partial(rea.load, write(size))
    cost = medians({"small": partial(_seconds, small), "large": partial(_seconds, large)}, _ROUNDS)
    less, more = _peak_bytes(small), _peak_bytes(large)
    sizes = f"{name} against a tenth"
    return [
        times(f"Learning time, {sizes}", cost["large"], cost["small"], at_most=12),
        Figure(f"Learning memory, {sizes}", megabytes(more), megabytes(less), more / less, 12, "times"),
    ]


def _seconds(action: Callable[[], object]) -> float:
    gc.collect()
    return cpu_seconds_each(lambda _: action(), 1)


def _peak_bytes(action: Callable[[], object]) -> int:
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
