"""The outcome of a comparison, as `rea compare --json` prints it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct

COMPARISON_VERSION = 1
Outcome = Literal["agree", "refused", "misleading"]
Against = Literal["probes", "live"]


class Difference(Struct, frozen=True):
    pointer: str  # `/status`, or below `/body`
    application: str  # each side's value as shortened JSON, or a remark in brackets
    twin: str


class StepResult(Struct, frozen=True):
    probe: str
    ordinal: int  # the call's position in its file, from 0
    tool: str | None  # None when the twin has no tool for the route
    method: str
    target: str
    outcome: Outcome
    source: str  # "state", "recording" or "refused"
    refusal: str | None
    differences: tuple[Difference, ...]


class Tally(Struct, frozen=True):
    name: str | None
    steps: int
    agree: int
    refused: int
    misleading: int
    agreement: float  # percent


class Comparison(Struct, frozen=True):
    version: int
    against: Against
    steps: int
    agree: int
    refused: int
    misleading: int
    agreement: float
    skipped: int  # recorded exchanges that are no step
    min_agreement: float | None
    passed: bool
    probes: tuple[Tally, ...]
    tools: tuple[Tally, ...]  # the most disagreements first
    results: tuple[StepResult, ...]


def conclude(
    against: Against, results: Sequence[StepResult], *, skipped: int, min_agreement: float | None
) -> Comparison:
    total = _tally(None, results)
    tools = _tallies(results, lambda result: result.tool)
    return Comparison(
        version=COMPARISON_VERSION,
        against=against,
        steps=total.steps,
        agree=total.agree,
        refused=total.refused,
        misleading=total.misleading,
        agreement=total.agreement,
        skipped=skipped,
        min_agreement=min_agreement,
        passed=min_agreement is None or total.agreement >= min_agreement,
        probes=tuple(_tallies(results, lambda result: result.probe)),
        tools=tuple(sorted(tools, key=lambda tool: (-tool.misleading, -tool.refused, tool.name or ""))),
        results=tuple(results),
    )


def _tallies(results: Sequence[StepResult], name_of: Callable[[StepResult], str | None]) -> list[Tally]:
    groups = defaultdict(list)
    for result in results:
        groups[name_of(result)].append(result)
    return [_tally(name, group) for name, group in groups.items()]


def _tally(name: str | None, results: Sequence[StepResult]) -> Tally:
    counts = Counter(result.outcome for result in results)
    # Rounded down, so that the figure shown is one that `--min-agreement` accepts, and 100 means all.
    agreement = 1000 * counts["agree"] // len(results) / 10
    return Tally(name, len(results), counts["agree"], counts["refused"], counts["misleading"], agreement)
