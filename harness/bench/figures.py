"""How a figure is taken, and how it stands against its target."""

import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

ROUNDS = 5


@dataclass(frozen=True)
class Figure:
    measure: str
    ours: str
    baseline: str
    value: float
    bound: float
    kind: Literal["times less", "times more", "times", "MB", "ms"]

    @property
    def more_is_better(self) -> bool:
        return self.kind in ("times less", "times more")

    @property
    def met(self) -> bool:
        return self.value >= self.bound if self.more_is_better else self.value <= self.bound

    def row(self) -> str:
        result = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.1f}"
        target = f"{'≥' if self.more_is_better else '≤'} {self.bound:g}"
        cells = self.measure, self.ours, self.baseline, f"{result} {self.kind}", target
        return f"| {' | '.join(cells)} | {'met' if self.met else 'MISSED'} |"


def times_less(measure: str, ours: float, baseline: float, *, at_least: float) -> Figure:
    return Figure(measure, duration(ours), duration(baseline), baseline / ours, at_least, "times less")


def times(measure: str, ours: float, baseline: float, *, at_most: float) -> Figure:
    return Figure(measure, duration(ours), duration(baseline), ours / baseline, at_most, "times")


def table(figures: list[Figure]) -> str:
    head = ["| Measure | rea | Baseline | Result | Target | |", "|---|--:|--:|--:|--:|---|"]
    return "\n".join([*head, *(figure.row() for figure in figures)])


def duration(seconds: float) -> str:
    for unit, size in ("s", 1), ("ms", 1e-3):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def megabytes(size: float) -> str:
    return f"{size / 1e6:.0f} MB"


def medians(samplers: Mapping[str, Callable[[], float]], rounds: int = ROUNDS) -> dict[str, float]:
    """The samplers take turns, so that other work on the machine weighs on all alike. One round warms up."""
    taken = [{name: sample() for name, sample in samplers.items()} for _ in range(1 + rounds)][1:]
    return {name: statistics.median(samples[name] for samples in taken) for name in samplers}


def cpu_seconds_each(action: Callable[[int], object], count: int) -> float:
    started = time.process_time()
    for number in range(count):
        action(number)
    return (time.process_time() - started) / count
