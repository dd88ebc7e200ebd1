"""One replay under the default policy: the copy, and what is still to be checked in it."""

import bisect
from collections.abc import Iterable, Set

from rea.learn.gate.by_value.evidence import Call, Evidence, OwnEffect
from rea.learn.gate.comparison import Comparison
from rea.learn.gate.policy import Replay, Subject
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.history import History
from rea.learn.state.start import Start
from rea.model.model import Model
from rea.model.state import Key

NEVER = -1


class Trial(Replay):
    def __init__(
        self, model: Model, history: History, timeline: Timeline, corrected: Set[tuple[str, str]]
    ) -> None:
        super().__init__(model, history, timeline, Comparison(links_by_meaning=True, most=None))
        self.evidence, self.corrected = Evidence(), corrected
        self.effects: dict[Key, list[OwnEffect]] = {}  # since each entity came into being or went
        self.astray: dict[Subject, object] = {}  # how a read's answer differed when it was last checked
        self._checked: dict[Subject, dict[str, int]] = {}  # when each tool last showed it
        self.misplaced: dict[Subject, set[Key]] = {}  # by list: the rows that it has shown otherwise
        self.listed_whole: set[Subject] = set()
        self.own_forms: dict[str, set[str]] = {}  # by type: the fields that some view shows in its own way
        for entity in model.entities:
            self.own_forms.setdefault(entity.type, set()).update(*entity.view_fields.values())
        self._began = NEVER

    def begin(self, start: Start) -> None:
        super().begin(start)
        self.effects, self.astray, self._checked = {}, {}, {}
        self.misplaced, self.listed_whole = {}, set()
        self._began = self.evidence.calls[-1].event.index if self.evidence.calls else NEVER

    def note_checked(self, read: Event, subjects: Iterable[Subject]) -> None:
        for subject in subjects:
            self._checked.setdefault(subject, {})[read.request.tool.name] = read.index

    def has_shown(self, tool: str, subject: Subject) -> bool:
        return tool in self._checked.get(subject, ())

    def last_check(self, subject: Subject, field: str | None = None, *, tool: str | None = None) -> int:
        """When the subject was last shown: by any tool, by one that shows the field, or by this one."""
        times = (
            at
            for name, at in self._checked.get(subject, {}).items()
            if tool in (None, name) and (field is None or field in self.views[name].fields)
        )
        return max(times, default=NEVER)

    def calls_since(self, index: int) -> list[Call]:
        calls = self.evidence.calls
        return calls[bisect.bisect_right(calls, max(index, self._began), key=lambda call: call.event.index) :]
