"""What a run found out about one showcase."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import rea
from harness.assumptions import Verdicts
from harness.errors import HarnessError
from harness.progress import note, step
from harness.showcases import Showcase

Figures: TypeAlias = dict[str, str | float | None]


@dataclass(frozen=True)
class Check:
    name: str
    seconds: float
    failure: str | None


@dataclass
class Result:
    showcase: Showcase
    checks: list[Check] = field(default_factory=list)
    figures: Figures = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)  # behind the figures, for totals
    assumptions: Verdicts = field(default_factory=Counter)
    comparisons: dict[str, dict[str, Any]] = field(default_factory=dict)
    twin: rea.Environment | None = None

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if check.failure is not None]

    @contextmanager
    def check(self, name: str) -> Iterator[None]:
        """Run a block as one check. Its failure is kept, and the run goes on to the next."""
        started, failure = time.monotonic(), None
        try:
            with step(f"{self.showcase.name}: {name}"):
                yield
        except (HarnessError, rea.ReaError) as error:
            failure = str(error)
            note(f"FAILED {self.showcase.name}: {name}: {failure}")
        self.checks.append(Check(name, time.monotonic() - started, failure))


def require(holds: bool, complaint: str) -> None:
    if not holds:
        raise HarnessError(complaint)
