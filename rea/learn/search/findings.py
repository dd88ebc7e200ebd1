"""What a search returns: not only the best rule, but the rivals that the recordings leave standing.

A call on which two survivors differ is the one to record next.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

Rule = TypeVar("Rule", covariant=True)
_Proposed = TypeVar("_Proposed")
_Call = TypeVar("_Call")

_MOST_SURVIVORS = 4


@dataclass(frozen=True)
class Subject:
    """What was asked, such as how `post_notes` fills the field `slug`."""

    kind: Literal["field", "filter", "rejection"]
    tool: str
    name: str  # of the field, the argument, or the member that was refused


@dataclass(frozen=True)
class Candidate(Generic[Rule]):
    rule: Rule
    supported_by: tuple[int, ...] = ()  # the ordinals of the recorded calls that it explains
    refuted_by: tuple[int, ...] = ()


@dataclass(frozen=True)
class Finding(Generic[Rule]):
    subject: Subject
    survivors: tuple[Candidate[Rule], ...]  # the best first
    refuted: tuple[Candidate[Rule], ...] = ()  # those that ranked above the best survivor

    @property
    def best(self) -> Rule | None:
        return self.survivors[0].rule if self.survivors else None


def select(
    subject: Subject,
    proposals: Iterable[_Proposed],
    calls: Mapping[int, _Call],
    explains: Callable[[_Proposed, _Call], bool | None],
) -> Finding[_Proposed]:
    """Holds the proposals, which come likeliest first, against the calls, which are keyed by their ordinals.

    `explains` gives None for a call that says nothing about a rule.
    """
    survivors: list[Candidate[_Proposed]] = []
    refuted = []
    for rule in proposals:
        if any(rule == survivor.rule for survivor in survivors):
            continue
        verdicts = {ordinal: explains(rule, call) for ordinal, call in calls.items()}
        supported_by = tuple(ordinal for ordinal, verdict in verdicts.items() if verdict)
        refuted_by = tuple(ordinal for ordinal, verdict in verdicts.items() if verdict is False)
        if not refuted_by:
            survivors.append(Candidate(rule, supported_by))
        elif not survivors:
            refuted.append(Candidate(rule, supported_by, refuted_by))
        if len(survivors) == _MOST_SURVIVORS:
            break
    return Finding(subject, tuple(survivors), tuple(refuted[:_MOST_SURVIVORS]))
