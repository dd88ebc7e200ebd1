"""Which writes each read puts to the test, and what the reads have said of each write tool."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

from rea.learn.gate.policy import Branch, Subject
from rea.learn.recordings.timeline import Event
from rea.model.plans import Contradiction, Difference
from rea.model.state import Key
from rea.values import paths

Place: TypeAlias = tuple[str, ...]  # a field's name, or the steps to a document's member


@dataclass(eq=False)
class Change:
    """What is left of one call's effect on one entity or document."""

    branch: Branch
    event: Event
    key: Key
    places: set[Place]
    changed: set[Place]  # those whose value it really changed
    sent: set[str]
    membership: bool = False
    learned_from: Event | None = None

    @property
    def survives(self) -> bool:
        return self.membership or bool(self.places)


@dataclass
class Verdict:
    confirmed_by: list[int] = field(default_factory=list)
    contradiction: Contradiction | None = None
    side_effect: Contradiction | None = None
    fault: str | None = None  # a call whose generated values have another form than serving gives
    mismatch: str | None = None  # a call whose observed outcome the plan misses


class Ledger:
    def __init__(self) -> None:
        self.verdicts: dict[Branch, Verdict] = {}
        self._pending: dict[Subject, list[Change]] = {}
        self._live: dict[Key, list[Change]] = {}
        self._checked: dict[Subject, int] = {}
        self._modelled: list[tuple[Branch, Event]] = []

    def verdict(self, branch: Branch) -> Verdict:
        return self.verdicts.setdefault(branch, Verdict())

    def note_call(self, branch: Branch, event: Event) -> None:
        self._modelled.append((branch, event))

    def add(self, change: Change, *subjects: Subject) -> None:
        self._live.setdefault(change.key, []).append(change)
        for subject in subjects:
            self._pending.setdefault(subject, []).append(change)

    def erase(self, key: Key, places: Iterable[Place] | None, *, membership: bool = False) -> None:
        """Later values took these places, or with None all; `membership` when the entity itself went."""
        gone = {()} if places is None else set(places)
        for change in self._live.get(key, ()):
            change.places = {p for p in change.places if not any(p[:n] in gone for n in range(len(p) + 1))}
            change.membership &= not membership
        self._live[key] = [change for change in self._live.get(key, ()) if change.survives]

    def pending(self, *subjects: Subject) -> list[Change]:
        for subject in subjects:
            if subject in self._pending:
                self._pending[subject] = [change for change in self._pending[subject] if change.survives]
        return [change for subject in subjects for change in self._pending.get(subject, ())]

    def settle(self, read: Event, subjects: Iterable[Subject], leaving: Iterable[Change] = ()) -> None:
        """The read checked these subjects; the changes in `leaving` wait for a later check."""
        waiting = set(leaving)
        for subject in subjects:
            self._checked[subject] = read.index
            self._pending[subject] = [
                change for change in self._pending.get(subject, ()) if change in waiting
            ]

    def note_outcome(self, write: Event, *subjects: Subject) -> None:
        """A write that tests nothing changed these, so no earlier write is to blame for what they show."""
        self._checked |= dict.fromkeys(subjects, write.index)

    def confirm(self, changes: Iterable[Change], read: Event) -> None:
        for branch in dict.fromkeys(change.branch for change in changes):
            self.verdict(branch).confirmed_by.append(read.record.ordinal)

    def contradict(self, changes: Iterable[Change], read: Event, differences: list[Difference]) -> None:
        for change in changes:
            verdict = self.verdict(change.branch)
            verdict.contradiction = verdict.contradiction or _finding(read, differences)

    def last_check(self, subjects: Iterable[Subject]) -> int:
        return max((self._checked.get(subject, -1) for subject in subjects), default=-1)

    def calls_since(self, index: int) -> list[tuple[Branch, Event]]:
        found = []
        for branch, event in reversed(self._modelled):
            if event.index <= index:
                break
            found.append((branch, event))
        return found

    def blame(
        self, calls: Iterable[tuple[Branch, Event]], read: Event, differences: list[Difference]
    ) -> None:
        for branch, _ in calls:
            verdict = self.verdict(branch)
            verdict.side_effect = verdict.side_effect or _finding(read, differences)


def on_related_paths(calls: Iterable[tuple[Branch, Event]], read: Event) -> list[tuple[Branch, Event]]:
    segments = paths.stems(read.record.path)
    return [call for call in calls if paths.related(paths.stems(call[1].record.path), segments)]


def _finding(read: Event, differences: list[Difference]) -> Contradiction:
    return Contradiction(read.record.ordinal, read.in_words(), tuple(differences))
