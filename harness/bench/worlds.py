"""Lists and tasks in a world of a hundred times the entities."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

import rea
from harness.bench import tickets
from harness.bench.figures import ROUNDS, Figure, cpu_seconds_each, medians, times
from harness.bench.workloads import Call
from harness.errors import HarnessError

SMALL, LARGE = 1_000, 100_000
RECORDED = 100  # tickets, from which the twin is learned
_EPISODES = 100
_NEW_VALUES = SMALL // tickets.TICKETS_A_CUSTOMER // (1 + ROUNDS)  # in a round, so that none comes twice


def measure(folder: Path) -> list[Figure]:
    twin = rea.load(tickets.write_tickets(folder, RECORDED))
    each = {size: _samplers(twin, tickets.closing_task(folder, twin, size)) for size in (SMALL, LARGE)}
    cost = medians({f"{name} {size}": each[size][name] for name in each[SMALL] for size in each})
    return [
        times(
            f"{name}, {LARGE:,} entities against {SMALL:,}",
            cost[f"{name} {LARGE}"],
            cost[f"{name} {SMALL}"],
            at_most=3 if name.startswith("Page") else 2,
        )
        for name in each[SMALL]
    ]


def play(twin: rea.Environment, task: rea.Task) -> None:
    for step in task.reference:
        twin.call(step.tool, step.arguments)


def episode_seconds(twin: rea.Environment, task: rea.Task) -> float:
    def episode(_: int) -> None:
        task.prepare(twin)
        play(twin, task)
        _require_solved(task, twin)

    return cpu_seconds_each(episode, _EPISODES)


def _samplers(twin: rea.Environment, task: rea.Task) -> dict[str, Callable[[], float]]:
    start = twin.fork()
    task.prepare(start)
    solved = start.fork()
    play(solved, task)
    customers = (tickets.page(customer=f"c{number}") for number in count(1))
    return {
        "Page": partial(_same_page, start, tickets.page(page=2)),
        "Page filtered by equality": partial(_same_page, start, tickets.page(status="open")),
        "Page filtered by a new value": partial(_pages, start, customers, _NEW_VALUES),
        "Page sorted": partial(_same_page, start, tickets.page(sort="title")),
        "Grade": lambda: cpu_seconds_each(lambda _: _require_solved(task, solved), _EPISODES),
        "`task.prepare`": lambda: cpu_seconds_each(lambda _: task.prepare(start), 100 * _EPISODES),
    }


def _same_page(start: rea.Environment, call: Call) -> float:
    return _pages(start, iter([call] * _EPISODES), _EPISODES)


def _pages(start: rea.Environment, calls: Iterator[Call], number: int) -> float:
    """Each is the first list of an episode with ten writes of its own."""
    episodes = [(start.fork(), next(calls)) for _ in range(number)]
    for index, (episode, _) in enumerate(episodes):
        for write in tickets.writes(1 + 7 * index):
            episode.call(write.tool, write.arguments)

    def read(index: int) -> None:
        episode, call = episodes[index]
        if not episode.call(call.tool, call.arguments).body["items"]:
            raise HarnessError(f"the page for {call.arguments} is empty")

    return cpu_seconds_each(read, number)


def _require_solved(task: rea.Task, twin: rea.Environment) -> None:
    if not rea.grade(task, twin).score:
        raise HarnessError(f"the reference of {task.name} does not solve it")
