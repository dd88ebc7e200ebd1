"""One stretch between two resets: the world is built, and references are played on both sides in step."""

from contextlib import suppress

from rea.engine.answers import Answer
from rea.engine.arguments import route_calls
from rea.engine.environment import Environment
from rea.errors import ReaError
from rea.explore.trials.application import Application
from rea.explore.trials.comparison import ROWS, Comparison
from rea.explore.trials.identities import Disagreement
from rea.model.state import Document, Entity
from rea.tasks.generation import Generated
from rea.tasks.generation.hard.listing import Listing
from rea.tasks.generation.hard.scopes import Scope
from rea.tasks.generation.hard.tables import Tables
from rea.tasks.portable.diff import Change
from rea.tasks.portable.patterns import overlaps
from rea.tasks.rehearsal import Rehearsal
from rea.tasks.task import Step, Task
from rea.values import pointers
from rea.values.exact import Json


class Round:
    def __init__(self, application: Application, generated: Generated, start: Tables, world: Tables) -> None:
        self._application, self._stage, self._world = application, generated.stage, world
        self._twin = world.twin.fork()
        self._comparison = Comparison(application, self._twin)
        self._changed: set[tuple[str, ...]] = set()
        self.refused: list[str] = []  # of the calls that build the world
        application.identities.forget()
        self._pair_by_title(start)
        for made in generated.growth:
            try:
                self._send(made.step, made.created)
            except Disagreement as fault:
                self.refused.append(str(fault))

    def differences(self) -> dict[Scope, dict[str, str]]:
        return {scope: self._comparison.table(table) for scope, table in self._world.by_scope.items()}

    def has_room_for(self, task: Task) -> bool:
        """Whether its reference does here just what it does in the untouched world, to untouched rows."""
        with suppress(ReaError):
            here, there = (self._effects(task, twin) for twin in (self._twin, self._world.twin))
            return here == there and self._changed.isdisjoint(effect[1:4] for effect in here)
        return False

    def _effects(self, task: Task, twin: Environment) -> list[tuple[Json, ...]]:
        rehearsal = Rehearsal(twin, self._stage.ignored, self._stage.ordered)
        for step in self._calls(task, reads=False):
            rehearsal.play(step)
        changes = [c for outcome in rehearsal.outcomes for c in (*outcome.direct, *outcome.indirect)]
        return [
            (c.verb, c.type, c.collection, "" if c.verb == "create" else c.id, c.pointers) for c in changes
        ]

    def play(self, task: Task, known: dict[Scope, dict[str, str]]) -> None:
        """Raises `Disagreement`. `known` has what differed before any task, which is not held against it."""
        direct, indirect = list[Change](), list[Change]()
        for step in self._calls(task, reads=True):
            rehearsal = Rehearsal(self._twin, self._stage.ignored, self._stage.ordered)
            outcome = rehearsal.play(step)
            new = (
                next((change for change in outcome.direct if change.verb == "create"), None)
                if outcome
                else None
            )
            created = rehearsal.twin.held(new[1:4]) if new else None
            ours = self._twin.answer(step.tool, step.arguments)
            theirs = self._send(step, created if isinstance(created, Entity) else None)
            if isinstance(created, Entity):
                shown = self._reply_of(step, ours)
                _require_none(self._comparison.row(created, shown, theirs, _places(task, created.type)))
            if outcome:
                direct += outcome.direct
                indirect += outcome.indirect
        self._changed.update(change[1:4] for change in (*direct, *indirect) if change.verb != "create")
        self._read_back(task, direct, indirect, known)

    def _read_back(
        self, task: Task, direct: list[Change], indirect: list[Change], known: dict[Scope, dict[str, str]]
    ) -> None:
        changes = [*direct, *indirect]
        types = {change.type for change in changes}
        tables = [table for table in self._world.by_scope.values() if table.scope.type in types]
        for table in tables:
            expected = _places(task, table.scope.type)
            cascaded = [
                at for change in indirect if change.type == table.scope.type for at in change.pointers
            ]
            found, before = self._comparison.table(table, [*expected, *cascaded]), known[table.scope]
            _require_none(
                {at: found[at] for at in found if at not in before or (at and overlaps(at, expected))}
            )
        compared = [
            table
            for table in tables
            if ROWS not in known[table.scope] and Listing.read(table.listing.pagers, self._twin).shown
        ]
        for change in changes:
            places = _places(task, change.type)
            if isinstance(document := self._twin.held(change[1:2]), Document) and change.verb == "document":
                _require_none(self._comparison.document(document, places))
                continue
            row = Entity(*change[1:4], change.before if change.verb == "delete" else change.after)
            listing = (table for table in compared if table.scope.holds(row))
            if not (task.world and any(all(map(table.column_at, places)) for table in listing)):
                _require_none(self._comparison.entity(row, places))

    def _calls(self, task: Task, *, reads: bool) -> list[Step]:
        """Lists are left out: they are compared whole, and their page tokens would be the twin's."""
        model = self._twin.model
        calls = (
            Step(*call) for step in task.reference for call in route_calls(model, step.tool, step.arguments)
        )
        return [c for c in calls if c.tool in model.plan or (reads and model.view[c.tool].shape != "list")]

    def _send(self, step: Step, created: Entity | None) -> Json:
        """The entity as the application's reply shows it."""
        theirs = None
        try:
            answer = self._application.answer(step.tool, step.arguments)
            if answer.status >= 300:
                raise Disagreement(f"the application answers {answer.status} to {step.tool}")
            theirs = self._reply_of(step, answer)
            theirs = theirs if type(theirs) is dict else {}
        finally:
            if created:
                self._application.identities.pair(created, theirs)
        return theirs

    def _reply_of(self, step: Step, answer: Answer) -> Json:
        plan = self._twin.model.plan.get(step.tool)
        reply = plan and (plan.creating or plan).reply
        return self._application.inside(step.tool, answer, reply.pointer) if reply else None

    def _pair_by_title(self, start: Tables) -> None:
        """A reset that seeds the data anew may give it other ids. Parents come before their children."""
        for table in sorted(start.by_scope.values(), key=lambda table: len(table.scope.collection)):
            with suppress(Disagreement):
                for theirs in Listing.read(table.listing.pagers, self._application).shown.values():
                    title = pointers.get(theirs, table.title.at)
                    if type(title) is str and title in table.titled:
                        self._application.identities.pair(table.titled[title], theirs)


def _places(task: Task, type: str) -> list[str]:
    return [at for goal in task.key()["expect"] if goal["type"] == type for at in goal["values"]]


def _require_none(differences: dict[str, str]) -> None:
    for difference in differences.values():
        raise Disagreement(difference)
