"""Trials are made in turns, so that an allowance of calls that runs out has served every route."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

Trial = Callable[[], object]


def in_turns(groups: Iterable[Iterable[Trial]]) -> None:
    take_turns((trial() for trial in group) for group in groups)


def take_turns(runs: Iterable[Iterator[object]]) -> None:
    """Advance each by one step, until all have ended."""
    waiting = deque(runs)
    while waiting:
        run = waiting.popleft()
        for _ in run:
            waiting.append(run)
            break
