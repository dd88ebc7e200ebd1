"""Recorded calls of operations, whatever carried them."""

from dataclasses import dataclass, field
from functools import cached_property

from rea.capture.records import Record
from rea.learn.hints import operations as hints
from rea.model.endpoints import Argument
from rea.styles.calls import Outcome, Selection
from rea.values import words
from rea.values.exact import Json
from rea.values.pointers import ABSENT


@dataclass(frozen=True, eq=False)
class Invoked:
    position: tuple[int, int, int]  # its recording, its record's place in time, and its place in the record
    record: Record
    name: str
    arguments: Json
    outcome: Outcome
    selection: Selection = field(default_factory=dict)  # what a GraphQL document asked of the result

    @property
    def result(self) -> Json:
        return self.outcome.result

    @cached_property
    def failed(self) -> bool:
        return self.outcome.error is not ABSENT or self.result is False or tells_failure(self.result)

    def follows(self, other: "Invoked") -> bool:
        return self.position[0] == other.position[0] and self.position > other.position


@dataclass(frozen=True, eq=False)
class Method:
    """The calls of one RPC method or GraphQL root field."""

    endpoint: str
    name: str
    label: str  # the words that say what it does
    calls: tuple[Invoked, ...]
    writes: bool
    fixed: tuple[Argument, ...] = ()  # its selectors, constants and credentials
    typenames: dict[str, str] = field(default_factory=dict)

    @cached_property
    def successes(self) -> list[Invoked]:
        return [call for call in self.calls if not call.failed]

    @cached_property
    def verb(self) -> hints.Verb | None:
        return hints.verb_of(self.label)

    @cached_property
    def nouns(self) -> tuple[str, ...]:
        return hints.nouns_of(self.label, reads=not self.writes)


def tells_failure(result: Json, depth: int = 2) -> bool:
    """As an error's type does, a list of `userErrors`, or `"ok": false`. An entity may say so of itself."""
    if type(result) is not dict or not depth or "id" in result:
        return False
    return (
        hints.FAILURE_TYPE.search(str(result.get("__typename", ""))) is not None
        or any(
            value and words.words(name)[-1:] in (("errors",), ("error",)) for name, value in result.items()
        )
        or any(result.get(name) is False for name in hints.SUCCESS_FLAGS)
        or any(tells_failure(member, depth - 1) for member in result.values())
    )
