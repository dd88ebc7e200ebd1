"""Recorded values in the place of unknown ones, for typed clients that need every member."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from rea.engine.answers import Answer
from rea.model.model import Model
from rea.values import basis, pointers
from rea.values.exact import Json
from rea.values.pointers import ABSENT

_INDEX = re.compile(r"/\d+(?=/|$)")


class Examples:
    """For each place in a tool's answers a value that was recorded there, and one for each member's name."""

    def __init__(self, model: Model) -> None:
        self._by_place: dict[tuple[str, str], Json] = {}
        self._by_name: dict[str, Json] = {}
        for tool, recordings in model.recordings.items():
            self._note(tool, (r.response.body for r in recordings if r.response.status < 300))
        self._note("", (entity.fields for entity in model.entities))

    def _note(self, tool: str, bodies: Iterable[Json]) -> None:
        for body in bodies:
            for at, value in pointers.walk(body):
                if value is not None:
                    self._by_place.setdefault((tool, _in_any_element(at)), value)
                    self._by_name.setdefault(at.rpartition("/")[2], value)

    def filled(self, tool: str, answer: Answer) -> Answer:
        """The answer with a value for each unknown member: `null` where none other was ever recorded."""
        body = answer.body
        for at in answer.state["unknown"]:
            named = self._by_name.get(at.rpartition("/")[2])
            body = _put(body, at, self._by_place.get((tool, _in_any_element(at)), named))
        return replace(answer, body=body)


def _put(body: Json, at: str, example: Json) -> Json:
    return basis.change(body, at, lambda held: example if held is ABSENT else held)


def _in_any_element(pointer: str) -> str:
    return _INDEX.sub(f"/{basis.EVERY}", pointer)
