"""The replay that both policies share: the recordings, call by call, on a copy of the state."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import TypeAlias

from msgspec.structs import replace

from rea.engine.state_document import learned
from rea.engine.store import Store
from rea.learn.gate.comparison import Comparison
from rea.learn.gate.races import racing_reads
from rea.learn.observations.observer import Write
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.history import History
from rea.learn.state.start import Start
from rea.learn.state.uncertainty import Uncertainty
from rea.model.model import Model

Branch: TypeAlias = tuple[str, str]  # a tool, and the effect that a call of it had
Subject: TypeAlias = tuple[str, ...]  # an entity's key, a type and collection, or a document's path


class Replay:
    """The copy of the state at one moment of a recording."""

    def __init__(self, model: Model, history: History, timeline: Timeline, comparison: Comparison) -> None:
        self.model, self.history, self.timeline, self.comparison = model, history, timeline, comparison
        self.store, self.uncertainty = Store(learned(model)), Uncertainty(model)
        self.views = dict(model.view)
        self._busy_until: dict[Subject, int] = {}

    def begin(self, start: Start) -> None:
        """Go to the start of a recording. What earlier ones showed of each write stands."""
        self.model = start.installed_in(self.model)
        self.store, self.uncertainty = Store(learned(self.model)), Uncertainty(self.model)
        self._busy_until = {}

    def note_running(self, event: Event, *subjects: Subject) -> None:
        for subject in subjects:
            self._busy_until[subject] = max(event.end, self._busy_until.get(subject, 0))

    def overlaps_a_write(self, read: Event, *subjects: Subject) -> bool:
        return any(read.start < self._busy_until.get(subject, 0) for subject in subjects)

    def relax(self, type: str, omitted: Collection[str]) -> None:
        """The application left fields out of an entity, so no view of its type can require them."""
        for name, view in self.views.items():
            if omitted and view.type == type:
                self.views[name] = replace(view, required=tuple(n for n in view.required if n not in omitted))


class Policy(ABC):
    """What a difference between the copy and a recorded read says of the writes before it."""

    @abstractmethod
    def begin(self, start: Start) -> None: ...

    @abstractmethod
    def write(self, event: Event, observed: Sequence[Write]) -> None: ...

    @abstractmethod
    def check(self, read: Event) -> None: ...

    @abstractmethod
    def note_starting_read(self, read: Event) -> None:
        """The start was made from this read, which therefore checks nothing."""

    @abstractmethod
    def verdicts(self, model: Model) -> Model:
        """The model with each write served or withheld."""


def replayed(
    policy: Policy, model: Model, timeline: Timeline, writes: Sequence[Write], starts: Mapping[int, Start]
) -> Model:
    """The policy's verdicts, once each recording has been replayed from its own start."""
    observed: dict[int, list[Write]] = {}
    for write in writes:
        observed.setdefault(write.event.index, []).append(write)
    for recording, events in timeline.of_recording.items():
        policy.begin(starts[recording])
        racing = racing_reads(events)
        for event in events:
            if event.may_have_changed:
                policy.write(event, observed.get(event.index, []))
            elif event.index in starts[recording].reads:
                policy.note_starting_read(event)
            elif not event.is_write and event not in racing:
                policy.check(event)
    return policy.verdicts(model)
