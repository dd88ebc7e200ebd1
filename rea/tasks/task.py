"""A task, as its file spells it."""

from collections.abc import Iterable
from functools import cached_property

import msgspec
from msgspec import Struct

from rea.engine.environment import Environment
from rea.errors import BadInput, ReaError
from rea.tasks.carried import carried_start, unplayable
from rea.tasks.portable.answers import spelled_answer
from rea.tasks.world import World
from rea.values import exact
from rea.values.exact import Json, JsonObject

TASK_VERSION = 2  # It adds `answer` and `world`. A task that has neither is written as version 1.


class Step(Struct, frozen=True):
    """One tool call."""

    tool: str
    arguments: JsonObject = {}


class Task(Struct, frozen=True, kw_only=True, omit_defaults=True, dict=True):
    """What an agent is asked to do, and how its work is judged."""

    rea_task: int
    name: str
    kind: str = ""
    prompt: str
    expect: tuple[JsonObject, ...]
    answer: Json = None  # what the agent's final message must give
    allow: tuple[JsonObject, ...] = ()
    reference: tuple[Step, ...]
    start: JsonObject | None = None  # None for the learned state
    world: World | None = None  # when `start` is shared with other tasks
    grading: JsonObject | None = None  # worked out from the rest and a twin

    def __repr__(self) -> str:
        return f"Task(name={self.name!r}, prompt={self.prompt!r})"

    @property
    def reference_answer(self) -> str | None:
        """The final message that goes with the reference; None if the task asks for no answer."""
        return None if self.answer is None else spelled_answer(self.answer)

    def prepare(self, environment: Environment) -> None:
        """Put the twin in this task's starting state.

        Raises:
            BadInput: The task was stored with another twin, and cannot be solved on this one.
        """
        if self.grading is None or self.grading["state_evidence_id"] == environment.model.state_evidence_id:
            return self._install(self.start, environment)
        start, trial = self.start or carried_start(self.grading, environment), environment.fork()
        try:  # Found out now, before an agent's run is spent on it.
            self._install(start, trial)
            for step in self.reference:
                status = trial.call(step.tool, step.arguments).status
                if status >= 400 and (
                    step.tool in trial.model.procedure or trial.model.tool[step.tool].changes_state
                ):
                    raise BadInput(f"{step.tool} answers {status} to its reference")
        except ReaError as error:
            raise unplayable(self.name, error.message) from None
        return self._install(start, environment)

    def _install(self, start: JsonObject | None, environment: Environment) -> None:
        if self.world:
            self.world.install(environment)
        elif start is None:
            environment.reset()
        elif start is self.start:
            self._own_world.install(environment)
        else:
            environment.load_state(start)

    @cached_property
    def _own_world(self) -> World:
        """So that `start` is read once, however often the task is played."""
        return World("", self.start or {})

    def to_json(self) -> bytes:
        """The task's file: indented where people read it, with `grading` last and on one line.

        It only names a world, which is a file of its own.
        """
        shared: JsonObject = {"start": None, "world": self.world.file} if self.world else {}
        spelled = msgspec.structs.replace(self, grading=None, **shared)
        readable = msgspec.json.format(exact.encode(spelled), indent=2)
        if self.grading is None:
            return readable + b"\n"
        return readable.removesuffix(b"\n}") + b',\n  "grading": ' + exact.encode(self.grading) + b"\n}\n"

    def fingerprint(self) -> str:
        """A digest of all that `grading` is worked out from."""
        start = self.world.digest if self.world else self.start
        answer = [] if self.answer is None else [self.answer]
        return exact.digest(msgspec.to_builtins([self.expect, self.allow, self.reference, start, *answer]))

    def key(self) -> JsonObject:
        """What the grader needs."""
        if self.grading is None:
            raise BadInput(f"the task {self.name} needs its twin to be graded; give it as the source")
        return {"state": self.world.graded} | self.grading if self.world else self.grading


def task_files(tasks: Iterable[Task]) -> dict[str, bytes]:
    """By relative name, the files of a folder of tasks: one for each task, and one for each world."""
    files = {}
    for task in tasks:
        files[f"{task.name}.json"] = task.to_json()
        if task.world and task.world.file not in files:
            files[task.world.file] = exact.encode(task.world.document) + b"\n"
    return files
