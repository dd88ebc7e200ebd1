"""One replay of the recording: the copy of the state, and all that is known about it so far."""

from rea.learn.gate.comparison import Comparison
from rea.learn.gate.policy import Branch, Replay, Subject
from rea.learn.gate.specification.ledger import Change, Ledger, on_related_paths
from rea.learn.recordings.timeline import Event, Timeline
from rea.learn.resources.history import History
from rea.model.model import Model
from rea.model.plans import Difference
from rea.model.views import View
from rea.rules.inserts import Insert
from rea.values.exact import JsonObject


class Run(Replay):
    def __init__(self, model: Model, history: History, timeline: Timeline) -> None:
        super().__init__(model, history, timeline, Comparison())
        self.ledger = Ledger()
        self.inserts: dict[Branch, Insert] = {}  # revised from the plan's
        self.relied_on: set[Branch] = set()  # creates whose insert rule a list has confirmed
        self.abandoned: set[Subject] = set()  # lists and documents that are not checked again

    def relax_to(self, view: View, shown: JsonObject) -> None:
        self.relax(view.type, set(view.fields if view.required else ()) - shown.keys())

    def fail(
        self, read: Event, subjects: list[Subject], pending: list[Change], found: list[Difference]
    ) -> None:
        """Attribute a mismatch to the writes that it exercises, or else to those that may have caused it."""
        self.ledger.contradict((change for change in pending if change.learned_from is not read), read, found)
        if not pending:
            calls = self.ledger.calls_since(self.ledger.last_check(subjects))
            self.ledger.blame(on_related_paths(calls, read), read, found)
