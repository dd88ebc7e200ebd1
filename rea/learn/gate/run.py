"""One replay of the recording: the copy of the state, and all that is known about it so far."""

from msgspec.structs import replace

from rea.engine.state_document import learned
from rea.engine.store import Store
from rea.learn.gate.comparison import Comparison
from rea.learn.gate.ledger import Branch, Change, Ledger, Subject, on_related_paths
from rea.learn.recordings import segments
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.history import History
from rea.learn.state.start import Start
from rea.learn.state.uncertainty import Uncertainty
from rea.model.model import Model
from rea.model.plans import Difference
from rea.model.views import View
from rea.rules.inserts import Insert
from rea.values.exact import JsonObject


class Run:
    def __init__(self, model: Model, history: History, timeline: Timeline) -> None:
        self.model, self.history, self.timeline = model, history, timeline
        self.store = Store(learned(model))
        self.uncertainty, self.ledger = Uncertainty(model), Ledger()
        self.comparison = Comparison(links_by_meaning=model.cautious)
        self.views = dict(model.view)
        self.inserts: dict[Branch, Insert] = {}  # revised from the plan's
        self.relied_on: set[Branch] = set()  # creates whose insert rule a list has confirmed
        self.abandoned: set[Subject] = set()  # lists and documents that are not checked again
        self.drifting: dict[str, set[str]] = {}  # by type: fields that changed for no recorded reason
        self._busy_until: dict[Subject, int] = {}

    def begin(self, start: Start) -> None:
        """Go to the start of a recording. The verdicts so far stand."""
        self.model = start.installed_in(self.model)
        self.store, self.uncertainty = Store(learned(self.model)), Uncertainty(self.model)
        self.ledger = Ledger(self.ledger.verdicts)
        self.abandoned, self._busy_until = set(), {}

    def note_running(self, event: Event, *subjects: Subject) -> None:
        for subject in subjects:
            self._busy_until[subject] = max(event.end, self._busy_until.get(subject, 0))

    def overlaps_a_write(self, read: Event, *subjects: Subject) -> bool:
        return any(read.start < self._busy_until.get(subject, 0) for subject in subjects)

    def relax(self, view: View, shown: JsonObject) -> None:
        """The application left fields out of an entity, so no view of its type can require them."""
        expected = view.fields if view.required and not self.model.cautious else view.required
        omitted = {name for name in expected if name not in shown}
        for name, other in self.views.items() if omitted else ():
            if other.type == view.type:
                self.views[name] = replace(
                    other, required=tuple(n for n in other.required if n not in omitted)
                )

    def fail(
        self, read: Event, subjects: list[Subject], pending: list[Change], found: list[Difference]
    ) -> None:
        """Attribute a mismatch to the writes that it exercises, or else to those that may have caused it."""
        ledger = self.ledger
        ledger.contradict((change for change in pending if change.learned_from is not read), read, found)
        if pending:
            return
        since = ledger.last_check(subjects)
        calls = ledger.calls_since(since)
        suspects = on_related_paths(calls, read)
        if self.model.cautious:
            if self.uncertainty.latest > since:
                return
            # The core rules would replay a type that changed under another's write; these serve it.
            suspects = suspects or self._linked(calls, subjects[0][0]) or _if_one_tool(calls)
            suspects = _naming(calls, subjects) or suspects
            if not suspects:
                self.drifting.setdefault(read.request.tool.name, set()).update(d.pointer for d in found)
        ledger.blame(suspects, read, found)

    def _linked(self, calls: list[tuple[Branch, Event]], type: str) -> list[tuple[Branch, Event]]:
        pairs = ({link.holder, link.target} for link in self.model.links)
        near = {type}.union(*(pair for pair in pairs if type in pair))
        return [call for call in calls if self.model.plan[call[0][0]].type in near]


def _naming(calls: list[tuple[Branch, Event]], subjects: list[Subject]) -> list[tuple[Branch, Event]]:
    """The calls that hold the random id of the entity that changed."""
    ids = [subject[2] for subject in subjects if len(subject) == 3 and segments.form(subject[2]) == "opaque"]

    def holds(event: Event, id: str) -> bool:
        return id in event.record.path or id in f"{event.record.request.text}{event.record.response.text}"

    return [call for call in calls if any(holds(call[1], id) for id in ids)]


def _if_one_tool(calls: list[tuple[Branch, Event]]) -> list[tuple[Branch, Event]]:
    return calls if len({branch for branch, _ in calls}) == 1 else []
