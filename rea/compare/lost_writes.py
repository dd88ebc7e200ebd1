"""Writes that the application made and the twin refused. From then on, the two hold different data."""

import re
from collections.abc import Iterable

from rea.compare.calls import Call
from rea.compare.probes import Step
from rea.learn.hints.routes import QUERY_WORDS
from rea.values.words import singular

_NAME = re.compile(r"[A-Za-z_-]+")


class LostWrites:
    """A refused route may be one that the twin knows nothing of, so resources are told by their paths."""

    def __init__(self, steps: Iterable[Step]) -> None:
        paths = [_words(step.call) for step in steps]
        self._in_every_path = frozenset.intersection(*paths) if paths else frozenset()  # such as `api`
        self._lost: list[tuple[frozenset[str], Call]] = []

    def note_refusal(self, step: Step) -> None:
        resource = self._resource(step.call)
        if (
            step.call.may_write
            and step.reply.status < 400
            and resource.isdisjoint(map(singular, QUERY_WORDS))
        ):
            self._lost.append((resource, step.call))

    def before(self, call: Call) -> Call | None:
        """The first lost write to a resource that this call concerns too."""
        resource = self._resource(call)
        return next((write for other, write in self._lost if resource == other or resource & other), None)

    def _resource(self, call: Call) -> frozenset[str]:
        return _words(call) - self._in_every_path


def _words(call: Call) -> frozenset[str]:
    stems = (segment.partition(".")[0].lower() for segment in call.path.split("/"))
    return frozenset(singular(stem) for stem in stems if _NAME.fullmatch(stem))
