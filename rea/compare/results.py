"""The outcome of a comparison, as `rea compare --json` prints it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any, Literal

import msgspec
from msgspec import Struct

from rea.errors import BadInput

COMPARISON_VERSION = 1
Verdict = Literal["exact", "partial", "refused", "follows", "wrong"]
Outcome = Literal["agree", "refused", "misleading"]
Against = Literal["probes", "live"]

# The five verdicts, best first, each with the coarser outcome that it counts towards.
OUTCOME_OF: dict[Verdict, Outcome] = {
    "exact": "agree",
    "partial": "agree",
    "refused": "refused",
    "follows": "misleading",
    "wrong": "misleading",
}


class Difference(Struct, frozen=True):
    pointer: str  # `/status`, or below `/headers` or `/body`
    application: str  # each side's value as shortened JSON, or a remark in brackets
    twin: str


class StepResult(Struct, frozen=True, kw_only=True):
    probe: str
    ordinal: int  # the call's position in its file, from 0
    tool: str | None  # None when the twin has no tool for the route
    method: str
    target: str
    outcome: Outcome
    verdict: Verdict
    source: str  # "state", "recording" or "refused"
    view: str | None = None  # as the answer's `state` names it
    refusal: str | None = None
    differences: tuple[Difference, ...] = ()
    unknown: tuple[str, ...] = ()  # pointers to what the twin left out
    assumed: tuple[str, ...] = ()
    follows: str | None = None  # the refused write since which the two hold different data


class Counts(Struct, frozen=True, kw_only=True):
    steps: int
    agree: int
    refused: int
    misleading: int
    agreement: float  # percent
    exact: int
    partial: int
    follows: int
    wrong: int


class Tally(Counts, frozen=True):
    name: str | None


class Comparison(Counts, frozen=True):
    version: int
    against: Against
    skipped: int  # recorded exchanges that are no step
    min_agreement: float | None
    passed: bool
    probes: tuple[Tally, ...]
    tools: tuple[Tally, ...]  # the worst first
    results: tuple[StepResult, ...]


def conclude(
    against: Against, results: Sequence[StepResult], *, skipped: int, min_agreement: float | None
) -> Comparison:
    total = _counts(results)
    tools = _tallies(results, lambda result: result.tool)
    return Comparison(
        version=COMPARISON_VERSION,
        against=against,
        skipped=skipped,
        min_agreement=min_agreement,
        passed=min_agreement is None or total["agreement"] >= min_agreement,
        probes=tuple(_tallies(results, lambda result: result.probe)),
        tools=tuple(
            sorted(tools, key=lambda t: (-t.wrong, -t.refused, -t.follows, -t.partial, t.name or ""))
        ),
        results=tuple(results),
        **total,
    )


def read_comparison(document: Any, what: str) -> Comparison:
    """Parsed output of `rea compare --json`. `what` names it in a complaint."""
    version = document.get("version") if type(document) is dict else None
    if type(version) is int and version > COMPARISON_VERSION:
        raise BadInput(
            f"{what} has version {version} and this rea reads up to {COMPARISON_VERSION}; upgrade rea",
            "unsupported_version",
        )
    try:
        return msgspec.convert(_with_verdicts(document), Comparison)
    except msgspec.ValidationError as error:
        raise BadInput(f"{what} is not the output of `rea compare --json`: {error}") from None


def _with_verdicts(part: Any) -> Any:
    """In a comparison that has only the three outcomes, what agrees is exact and what misleads is wrong."""
    if type(part) is list:
        return list(map(_with_verdicts, part))
    if type(part) is not dict:
        return part
    part = {name: _with_verdicts(member) for name, member in part.items()}
    if "outcome" in part:
        verdict = {"agree": "exact", "misleading": "wrong"}.get(str(part["outcome"]), part["outcome"])
        return {"verdict": verdict} | part
    if "agree" in part:
        return {"exact": part["agree"], "partial": 0, "follows": 0, "wrong": part.get("misleading")} | part
    return part


def _tallies(results: Sequence[StepResult], name_of: Callable[[StepResult], str | None]) -> list[Tally]:
    groups = defaultdict(list)
    for result in results:
        groups[name_of(result)].append(result)
    return [Tally(name=name, **_counts(group)) for name, group in groups.items()]


def _counts(results: Sequence[StepResult]) -> dict[str, Any]:
    counts = Counter(name for result in results for name in {result.verdict, result.outcome})
    return {
        "steps": len(results),
        # Rounded down, so that the figure shown is one that `--min-agreement` accepts, and 100 means all.
        "agreement": 1000 * counts["agree"] // len(results) / 10,
        **{name: counts[name] for pair in OUTCOME_OF.items() for name in pair},
    }
