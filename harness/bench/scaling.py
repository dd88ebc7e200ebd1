"""What grows, and what does not, with ten times the entities."""

import copy
from collections.abc import Callable
from functools import partial
from pathlib import Path

import rea
from harness.bench.figures import Figure, cpu_seconds_each, medians, times, times_less
from harness.bench.workloads import GITEA, Call, draft, linked_calls, with_more_issues, write_notes

SMALL, LARGE = 2_000, 20_000  # records; half as many entities
_CALLS = 500


def measure_state(folder: Path) -> list[Figure]:
    twins = {size: rea.load(write_notes(folder, size)) for size in (SMALL, LARGE)}
    state = twins[LARGE].state()
    samplers: dict[str, Callable[[], float]] = {
        f"{name} {size}": partial(sample, twin)
        for name, sample in _SAMPLES.items()
        for size, twin in twins.items()
    }
    cost = medians(samplers | {"deepcopy": lambda: cpu_seconds_each(lambda _: copy.deepcopy(state), 1)})
    entities = f"{len(state['rea_state']['entities']):,} entities"
    return [
        *(
            times_less(
                f"{name}, against a deep copy of {entities}",
                cost[f"{name} {LARGE}"],
                cost["deepcopy"],
                at_least=100,
            )
            for name in ("Fork", "Reset")
        ),
        *(
            times(
                f"{name}, {entities} against a tenth",
                cost[f"{name} {LARGE}"],
                cost[f"{name} {SMALL}"],
                at_most=2,
            )
            for name in _SAMPLES
        ),
    ]


def _calls(tool: str, arguments: Callable[[int], dict[str, object]], twin: rea.Environment) -> float:
    """Ten calls to an episode, so that the cost of an episode's first write counts."""
    episodes = [twin.fork() for _ in range(_CALLS // 10)]
    return cpu_seconds_each(lambda n: episodes[n // 10].call(tool, arguments(n)), _CALLS)


def _after_ten_writes(action: Callable[[rea.Environment], object], twin: rea.Environment) -> float:
    written = twin.fork()
    for id in range(1, 11):
        written.call("patch_notes_by_id", {"id": id, "body": {"title": "Changed"}})
    episodes = [written.fork() for _ in range(4 * _CALLS)]
    return cpu_seconds_each(lambda n: action(episodes[n]), len(episodes))


_SAMPLES: dict[str, Callable[[rea.Environment], float]] = {
    "Item read": partial(_calls, "get_notes_by_id", lambda n: {"id": n + 1}),
    "Create": partial(_calls, "post_notes", lambda n: {"body": draft(n)}),
    "Update": partial(_calls, "patch_notes_by_id", lambda n: {"id": n + 1, "body": {"title": "Changed"}}),
    "Delete": partial(_calls, "delete_notes_by_id", lambda n: {"id": n + 1}),
    "Fork": partial(_after_ten_writes, rea.Environment.fork),
    "Reset": partial(_after_ten_writes, rea.Environment.reset),
}


def measure_links(_: Path) -> list[Figure]:
    twin, small, large = rea.load(GITEA), SMALL // 2, LARGE // 2
    calls, twins = linked_calls(twin), {size: with_more_issues(twin, size) for size in (small, large)}
    cost = medians(
        {f"{name} {size}": partial(_first_call, calls[name], twins[size]) for name in calls for size in twins}
    )
    sizes = f"{large:,} entities against a tenth"
    return [
        times(f"{name}, {sizes}", cost[f"{name} {large}"], cost[f"{name} {small}"], at_most=2)
        for name in calls
    ]


def _first_call(call: Call, twin: rea.Environment) -> float:
    episodes = [twin.fork() for _ in range(_CALLS)]
    return cpu_seconds_each(lambda n: episodes[n].call(call.tool, call.arguments), _CALLS)
