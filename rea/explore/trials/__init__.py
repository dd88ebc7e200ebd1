"""Generated tasks, tried on the live application. Those on which it and the twin disagree are dropped."""

from collections.abc import Callable

from rea.compare.calls import Call
from rea.explore.client import Client, Stopped
from rea.explore.reader import Reader
from rea.explore.reset import Reset
from rea.explore.translation import Translator
from rea.explore.trials.application import Application
from rea.explore.trials.comparison import ROWS
from rea.explore.trials.identities import Disagreement
from rea.explore.trials.round import Round
from rea.tasks.generation import Generated
from rea.tasks.generation.hard.scopes import Scope
from rea.tasks.generation.hard.tables import Tables
from rea.tasks.task import Task


class Trials:
    def __init__(
        self, generated: Generated, client: Client, reset: str, progress: Callable[[str], None]
    ) -> None:
        stage, self._generated, self._progress = generated.stage, generated, progress
        client.translator = Translator(stage.twin.model)
        self._application, self._reset = Application(client, stage), Reset(reset, Reader(client))
        self._start = self._world = Tables(stage, stage.twin)
        if generated.tasks[0].world:
            generated.tasks[0].prepare(grown := stage.twin.fork())
            self._world = Tables(stage, grown)
        firsts = (table.listing.pages[0].step for table in self._start.by_scope.values())
        reads = (self._application.request_for(step.tool, step.arguments) for step in firsts)
        self._reads = [read for read in reads if not read.may_write]
        self._ready = self._reads[0] if self._reads else Call("GET", "/")
        self._known: dict[Scope, dict[str, str]] = {}  # what differs before any task is played
        self.dropped: dict[str, str] = {}  # by the task's name, how the two disagree

    def run(self) -> list[Task]:
        """The tasks that hold. The application is reset at the end."""
        self._reset.run(self._ready)
        self._reset.watch([read.path for read in self._reads], self._ready)
        round, waiting = self._built(), []
        self._known = round.differences()
        for task in self._generated.tasks:
            if fault := self._misread(task):
                self.dropped[task.name] = fault
            elif task.expect:
                waiting.append(task)
        while True:
            waiting = self._play_some(round, waiting)
            self._reset.restore(self._ready)
            if not waiting:
                return [task for task in self._generated.tasks if task.name not in self.dropped]
            round = self._built()

    def _built(self) -> Round:
        if count := len(self._generated.growth):
            self._progress(f"Building the world in the application, with {count:,} calls")
        round = Round(self._application, self._generated, self._start, self._world)
        if round.refused:
            self._progress(f"{len(round.refused)} of them failed. The first: {round.refused[0]}")
        return round

    def _misread(self, task: Task) -> str:
        """How the application differs from the world in what the task reads."""
        for need in self._generated.needs.get(task.name, ()):
            differing = self._known[need.scope]
            for at in differing.keys() & {ROWS, *need.places}:
                return differing[at]
        return ""

    def _play_some(self, round: Round, tasks: list[Task]) -> list[Task]:
        """Those that are left. Building a world is slow, so its tasks share a round where they keep apart."""
        left, is_open = [], True
        for task in tasks:
            if not is_open or (task is not tasks[0] and not round.has_room_for(task)):
                left.append(task)
                continue
            self._progress(f"Trying {task.name}")
            try:
                round.play(task, self._known)
            except Disagreement as fault:
                self.dropped[task.name] = str(fault)
            except Stopped as fault:
                if fault.code != "unauthorized":
                    raise
                self.dropped[task.name] = "its reference ends the login that it is played with"
            is_open = task.world is not None and task.name not in self.dropped
        return left
