"""A place where paths that were alike so far go different ways, and what the recording shows of each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rea.capture.records import Record
from rea.learn.hints.routes import QUERY_WORDS
from rea.learn.recordings import shapes
from rea.learn.recordings.shown_names import ShownNames, distinct_texts, names_listed, rows_of
from rea.values import pointers, words
from rea.values.exact import Json
from rea.values.pointers import ABSENT


@dataclass(eq=False)
class Route:
    record: Record
    body: Json
    segments: list[str]
    template: list[str] = field(default_factory=list)  # decided so far; a parameter is `{}` and its suffix
    corrected: tuple[str, ...] = ()  # the outline of the user's template, as far as one goes
    described: tuple[str, ...] = ()  # that of the API description's template

    beside: set[str] = field(default_factory=set)  # the names that stood where it last took a literal

    def rest(self) -> tuple[str, ...]:
        return tuple(self.segments[len(self.template) + 1 :])

    @property
    def is_read(self) -> bool:
        return self.record.method == "GET" and self.record.status < 300 and self.body is not ABSENT


@dataclass
class Fork:
    """Routes with one template so far, by the value of their next segment."""

    previous: str
    is_resource_root: bool
    ending: list[Route]
    branches: dict[str, list[Route]]
    every: Sequence[Route]  # of the recording
    shown: ShownNames
    parameters: set[str] = field(default_factory=set)

    @cached_property
    def _own_bodies(self) -> list[Json]:
        queries = (route for word in QUERY_WORDS for route in self.branches.get(word, ()))
        return list({id(route.body): route.body for route in (*self.ending, *queries)}.values())

    @cached_property
    def listed(self) -> set[str]:
        """The identities and names that this collection's own responses show."""
        return {name for body in self._own_bodies for name in names_listed(body)}

    @cached_property
    def titles(self) -> set[str]:
        """Any other texts by which those responses tell their entities apart."""
        return {text for body in self._own_bodies for text in distinct_texts(body)}

    @property
    def follows_a_plural(self) -> bool:
        return words.singular(self.previous) != self.previous and not self.is_resource_root

    def lists_rows(self, value: str) -> bool:
        """Whether the path that ends in the value answers with a list, as a search does."""
        bodies = (r.body for r in self.answers(value) if r.record.status < 300)
        return any(rows_of(body) is not None and not _is_called(body, value) for body in bodies)

    def answers(self, value: str) -> Iterator[Route]:
        return (route for route in self.branches[value] if not route.rest() and route.body is not ABSENT)

    def shapes_read(self, value: str) -> set[frozenset[str]]:
        reads = (r.body for r in self.answers(value) if r.is_read)
        return {frozenset(body) if type(body) is dict else frozenset() for body in reads}

    @cached_property
    def elements(self) -> set[str]:
        """The texts in any response's lists that are named as the previous segment is, such as tags."""
        places = (place for route in self.every for place in pointers.walk(route.body))
        lists = (found for at, found in places if type(found) is list and at.endswith(f"/{self.previous}"))
        return {text for found in lists for text in found if type(text) is str}

    def is_an_element(self, value: str) -> bool:
        return self.calls(value) <= {("PUT", ()), ("DELETE", ())} and value in self.elements

    def is_ever_missing(self, value: str) -> bool:
        statuses = {
            r.record.status for r in self.branches[value] if r.record.method == "GET" and not r.rest()
        }
        return 404 in statuses

    def calls(self, value: str) -> set[tuple[str, tuple[str, ...]]]:
        return {(route.record.method, route.rest()) for route in self.branches[value]}


def _is_called(body: Json, value: str) -> bool:
    return any(not at or shapes.is_identity_like(name) for at, name in shapes.repeats([value], body))
