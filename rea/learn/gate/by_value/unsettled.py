"""From the differences that no rule explains, to what is unknown after each write."""

import bisect
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from msgspec.structs import replace

from rea.learn.gate.by_value.evidence import Call, Evidence, Surprise
from rea.learn.gate.policy import Branch
from rea.learn.recordings.timeline import Event, Timeline
from rea.model.plans import Unsettled


def unsettled_by_branch(evidence: Evidence, timeline: Timeline) -> dict[Branch, list[Unsettled]]:
    """A difference falls on all its suspects. If a write since is known to cause it, on the uncleared ones.

    The clearest cases are taken first: those where few kinds of write came between two reads.
    """
    found: dict[Branch, dict[Unsettled, list[Surprise]]] = {}
    alibis = _Alibis(evidence, timeline)
    for surprise in sorted(evidence.surprises, key=lambda each: (len(each.since), len(each.suspects))):
        known = [
            (branch, cause)
            for branch, one in (*surprise.suspects.items(), *surprise.since.items())
            for cause in (one, replace(one, named=False, below=False))
            if cause in found.get(branch, ())
        ]
        path = surprise.read.record.path
        suspects = (one for one in surprise.suspects.items() if not (known and alibis.is_cleared(path, *one)))
        for branch, unsettled in dict.fromkeys([*known, *suspects]):
            found.setdefault(branch, {}).setdefault(unsettled, []).append(surprise)
    return {
        branch: [
            replace(unsettled, spares=_harmless_members(branch, surprises, evidence.calls, timeline))
            for unsettled, surprises in causes.items()
        ]
        for branch, causes in found.items()
    }


class _Alibis:
    """A write is cleared of a difference if a call of it came between two reads that showed no such thing."""

    def __init__(self, evidence: Evidence, timeline: Timeline) -> None:
        self._calls: dict[Branch | None, list[int]] = {}
        for call in evidence.calls:
            self._calls.setdefault(call.branch, []).append(call.event.index)
        self._reads: dict[str, list[Event]] = {}  # by path
        for read in (event for event in timeline.events if not event.is_write):
            self._reads.setdefault(read.record.path, []).append(read)
        self._differing = {(one.read, *pair) for one in evidence.surprises for pair in one.since.items()}
        self.is_cleared = cache(self._is_cleared)

    def _is_cleared(self, path: str, branch: Branch, unsettled: Unsettled) -> bool:
        calls = self._calls[branch]
        return any(
            before.recording == after.recording
            and bisect.bisect(calls, before.index) < bisect.bisect(calls, after.index)
            and (after, branch, unsettled) not in self._differing
            for before, after in pairwise(self._reads[path])
        )


def _harmless_members(
    branch: Branch, surprises: Sequence[Surprise], calls: Sequence[Call], timeline: Timeline
) -> tuple[str, ...]:
    """Those of calls after which the same read showed no difference: a `title`, where a `status` did."""
    if branch[1] != "update":
        return ()
    suspects = {call for surprise in surprises for call in surprise.calls if call.branch == branch}
    tools = {surprise.read.request.tool.name for surprise in surprises}
    reads = [read for tool in tools for read in timeline.of_tool[tool]]

    def was_watched(call: Call) -> bool:
        following = timeline.next_change(call.event)
        later = (read for read in reads if read.recording == call.event.recording)
        return any(
            call.event.index < read.index and not (following and following.index < read.index)
            for read in later
        )

    quiet = [call for call in calls if call.branch == branch and call not in suspects and was_watched(call)]
    harmless = {name for call in quiet for name in call.sent}
    for call in suspects:
        if not call.sent:
            return ()
        if call.sent.keys() <= harmless:  # Then it depends on the value, or on the entity.
            harmless -= call.sent.keys()
    return tuple(sorted(harmless))


def merged(unsettled: Sequence[Unsettled]) -> tuple[Unsettled, ...]:
    """One for each place, without the pointers that lie below another."""
    places: dict[Unsettled, set[str]] = {}
    for one in unsettled:
        places.setdefault(replace(one, pointers=()), set()).update(one.pointers)
    for place, found in places.items():
        if place.named:
            found -= places.get(replace(place, named=False), set())
    return tuple(
        replace(
            place, pointers=tuple(sorted(p for p in found if not any(p.startswith(f"{q}/") for q in found)))
        )
        for place, found in places.items()
        if found
    )
