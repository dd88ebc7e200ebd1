"""A starting state that several tasks share, on disk and in memory."""

import base64
import zlib
from functools import cached_property

from msgspec import Struct

from rea.engine.environment import Environment
from rea.tasks.excerpts import graded_part
from rea.tasks.start import Start
from rea.values import exact
from rea.values.exact import JsonObject


class World(Struct, frozen=True, dict=True):
    file: str  # relative to the tasks' folder
    document: JsonObject  # as `data/add` takes it

    @classmethod
    def of(cls, twin: Environment) -> "World":
        """The twin's current state, in a file that is named after it."""
        document = twin.state()
        return cls(f"worlds/{exact.digest(document)[:12]}.json", document)

    def __repr__(self) -> str:
        return f"World({self.file!r})"

    @cached_property
    def digest(self) -> str:
        return exact.digest(self.document)

    @cached_property
    def graded(self) -> JsonObject:
        """What a task's `grading` would otherwise carry, if the file `spells_out` its start."""
        return graded_part(self.document["rea_state"])

    @cached_property
    def packed(self) -> str:
        """`graded`, compressed and in base64."""
        return base64.b64encode(zlib.compress(exact.encode(self.graded))).decode()

    @cached_property
    def _loaded(self) -> dict[int, Environment]:
        return {}

    @cached_property
    def _starts(self) -> dict[int, Start]:
        return {}

    @cached_property
    def _is_spelled_out(self) -> dict[Start, bool]:
        return {}

    def spells_out(self, start: Start) -> bool:
        """Whether the file can stand for the loaded state. Loading fills in and tidies what people write."""
        if start not in self._is_spelled_out:
            self._is_spelled_out[start] = self.graded == start.graded
        return self._is_spelled_out[start]

    def start_on(self, environment: Environment) -> Start:
        if id(environment.model) not in self._starts:
            twin = environment.fork()
            self.install(twin)
            self._starts[id(environment.model)] = Start(twin)
        return self._starts[id(environment.model)]

    def install(self, environment: Environment) -> None:
        """Only the first call for a model reads the document. The others cost the same at any size."""
        if id(environment.model) not in self._loaded:
            twin = environment.fork()
            twin.load_state(self.document)
            self._loaded[id(environment.model)] = twin
        environment.restart_as(self._loaded[id(environment.model)])
