"""A task, as its file spells it."""

import msgspec
from msgspec import Struct

from rea.engine.environment import Environment
from rea.errors import BadInput, ReaError
from rea.tasks.carried import carried_start, unplayable
from rea.values import exact
from rea.values.exact import JsonObject

TASK_VERSION = 1


class Step(Struct, frozen=True):
    """One tool call."""

    tool: str
    arguments: JsonObject = {}


class Task(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What an agent is asked to do, and how its work is judged."""

    rea_task: int
    name: str
    kind: str = ""
    prompt: str
    expect: tuple[JsonObject, ...]
    allow: tuple[JsonObject, ...] = ()
    reference: tuple[Step, ...]
    start: JsonObject | None = None  # None for the learned state
    grading: JsonObject | None = None  # worked out from the rest and a twin

    def __repr__(self) -> str:
        return f"Task(name={self.name!r}, prompt={self.prompt!r})"

    def prepare(self, environment: Environment) -> None:
        """Put the twin in this task's starting state.

        Raises:
            BadInput: The task was stored with another twin, and cannot be solved on this one.
        """
        if self.grading is None or self.grading["state_evidence_id"] == environment.model.state_evidence_id:
            return _install(self.start, environment)
        start, trial = self.start or carried_start(self.grading, environment), environment.fork()
        try:  # Found out now, before an agent's run is spent on it.
            _install(start, trial)
            for step in self.reference:
                status = trial.call(step.tool, step.arguments).status
                if status >= 400 and trial.model.tool[step.tool].changes_state:
                    raise BadInput(f"{step.tool} answers {status} to its reference")
        except ReaError as error:
            raise unplayable(self.name, error.message) from None
        return _install(start, environment)

    def to_json(self) -> bytes:
        """The task's file: indented where people read it, with `grading` last and on one line."""
        readable = msgspec.json.format(exact.encode(msgspec.structs.replace(self, grading=None)), indent=2)
        if self.grading is None:
            return readable + b"\n"
        return readable.removesuffix(b"\n}") + b',\n  "grading": ' + exact.encode(self.grading) + b"\n}\n"

    def fingerprint(self) -> str:
        """A digest of all that `grading` is worked out from."""
        return exact.digest(msgspec.to_builtins([self.expect, self.allow, self.reference, self.start]))

    def key(self) -> JsonObject:
        """What the grader needs."""
        if self.grading is None:
            raise BadInput(f"the task {self.name} needs its twin to be graded; give it as the source")
        return self.grading


def _install(start: JsonObject | None, environment: Environment) -> None:
    if start is None:
        environment.reset()
    else:
        environment.load_state(start)
