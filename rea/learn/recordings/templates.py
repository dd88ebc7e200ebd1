"""Path templates: which segments are parameters. Decided from the left, among paths alike so far."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

from rea.capture.records import Record
from rea.learn.hints.routes import QUERY_WORDS, ROUTE_WORDS
from rea.learn.recordings import segments, shapes
from rea.learn.recordings.bodies import Bodies
from rea.values import paths, pointers, words
from rea.values.exact import Json
from rea.values.pointers import ABSENT


@dataclass
class Route:
    record: Record
    body: Json
    segments: list[str]
    template: list[str] = field(default_factory=list)  # decided so far; a parameter is `{}` and its suffix

    beside: set[str] = field(default_factory=set)  # the names that stood where it last took a literal

    def rest(self) -> tuple[str, ...]:
        return tuple(self.segments[len(self.template) + 1 :])


@dataclass
class Fork:
    """Routes with one template so far, by the value of their next segment."""

    previous: str
    is_resource_root: bool
    ending: list[Route]
    branches: dict[str, list[Route]]
    every: Sequence[Route]  # of the recording
    parameters: set[str] = field(default_factory=set)

    @cached_property
    def listed(self) -> set[str]:
        """The identities and names that this collection's own responses show."""
        queries = (route for word in QUERY_WORDS for route in self.branches.get(word, ()))
        bodies = {id(route.body): route.body for route in (*self.ending, *queries)}
        return {name for body in bodies.values() for name in _names_listed(body)}

    def answers(self, value: str) -> Iterator[Route]:
        return (route for route in self.branches[value] if not route.rest() and route.body is not ABSENT)

    def shapes_read(self, value: str) -> set[frozenset[str]]:
        reads = (r.body for r in self.answers(value) if r.record.method == "GET" and r.record.status < 300)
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


def _names_listed(body: Json) -> Iterator[str]:
    at = shapes.list_pointer(body)
    items = [found for _, found in shapes.places(body)] if at is None else pointers.get(body, at)
    for _, holder in [("", {"": body}), *shapes.places(body)] if not shapes.is_entity(body) else ():
        yield from (
            item for names in holder.values() if type(names) is list for item in names if type(item) is str
        )
    for item in items:
        yield from (str(v) for name, v in item.items() if shapes.is_key(v) and shapes.is_identity_like(name))


def _observed_identity(fork: Fork) -> Iterator[str]:
    for value in fork.branches:
        could_be_a_name = not fork.is_resource_root and value not in ROUTE_WORDS
        is_listed = value in fork.listed and value not in QUERY_WORDS
        # As in `/services/deregister/web`, beside `/services/web`.
        follows_a_verb = all(value in route.beside and not route.rest() for route in fork.branches[value])
        if is_listed or (could_be_a_name and (follows_a_verb or _shows_itself(fork, value))):
            yield value


def _shows_itself(fork: Fork, value: str) -> bool:
    found = (
        shapes.repeats([value], route.body) for route in fork.answers(value) if route.record.status < 300
    )
    return any(shapes.is_identity_like(name) for places in found for _, name in places)


def _after_uid_literal(fork: Fork) -> Iterator[str]:
    yield from fork.branches if fork.previous == "uid" else ()


def _opaque_token(fork: Fork) -> Iterator[str]:
    return filter(segments.is_opaque, fork.branches)


def _sibling_variance(fork: Fork) -> Iterator[str]:
    alike: dict[object, set[str]] = {}
    follows_a_plural = words.singular(fork.previous) != fork.previous and not fork.is_resource_root
    for value in (value for value in fork.branches if not segments.is_reserved(value, fork.previous)):
        if segments.is_identifier_like(value) and not fork.is_resource_root:
            for call in fork.calls(value):
                alike.setdefault(call, set()).add(value)
        elif (
            not fork.is_resource_root
            and value not in ROUTE_WORDS
            and (fields := _fields_repeating(fork, value))
        ):
            for name in fields:
                alike.setdefault(name, set()).add(value)
        elif follows_a_plural and fork.is_an_element(value):
            alike.setdefault("written", set()).add(value)
        elif follows_a_plural and value not in ROUTE_WORDS and words.singular(value) == value:
            # Plain words are names only when they answer with objects of one shape.
            for shape in filter(None, fork.shapes_read(value)):
                if shapes.list_pointer(next(fork.answers(value)).body) is None:
                    alike.setdefault(shape, set()).add(value)
    yield from (value for values in alike.values() if len(values) > 1 for value in values)
    yield from _names_of_a_store(fork)


def _names_of_a_store(fork: Fork) -> Iterator[str]:
    """Three words that answer alike in depth, beside one that is not found, as the keys of a store do."""
    values = [value for value in fork.branches if value not in ROUTE_WORDS]
    if fork.is_resource_root or not any(map(fork.is_ever_missing, values)):
        return
    alike: dict[frozenset[str], set[str]] = {}
    for value in values:
        for route in (r for r in fork.answers(value) if r.record.method == "GET" and r.record.status < 300):
            shape = frozenset(at for at, _ in pointers.walk(route.body) if at.count("/") <= 2)
            if len(shape) > 2 and shapes.list_pointer(route.body) is None:
                alike.setdefault(shape, set()).add(value)
    yield from (value for names in alike.values() if len(names) > 2 for value in names)


def _fields_repeating(fork: Fork, value: str) -> set[tuple[str, str]]:
    answers = (route.body for route in fork.answers(value) if route.record.status < 300)
    return {place for body in answers for place in shapes.repeats([value], body)}


def _prefix_variance(fork: Fork) -> Iterator[str]:
    others = [value for value in fork.branches if value not in fork.parameters and value not in ROUTE_WORDS]
    others = [value for value in others if not segments.is_reserved(value, fork.previous)]
    if not others or not fork.parameters:
        return
    forms = {segments.form(value) for value in fork.parameters}
    known_shapes = {shape for value in fork.parameters for shape in fork.shapes_read(value)}
    known_calls = {call for value in fork.parameters for call in fork.calls(value)}
    for value in others:
        form, own_shapes = segments.form(value), fork.shapes_read(value)
        looks_alike = form in forms or (form != "word" and forms != {"integer"})
        never_found = all(route.record.status in (400, 404, 410) for route in fork.branches[value])
        answers_alike = all(any(shape & known for known in known_shapes) for shape in own_shapes)
        is_action = fork.calls(value) == {("POST", ())} and ("POST", ()) not in known_calls
        if (never_found and forms != {"integer"} and fork.calls(value) <= known_calls) or (
            looks_alike and (form != "word" or ((answers_alike or not known_shapes) and not is_action))
        ):
            yield value


Rule: TypeAlias = Callable[[Fork], Iterator[str]]
RULES: dict[str, Rule] = {
    "observed-identity": _observed_identity,
    "after-uid-literal": _after_uid_literal,
    "opaque-token": _opaque_token,
    "sibling-variance": _sibling_variance,
    "prefix-variance": _prefix_variance,
}


def templates(records: Sequence[Record], bodies: Bodies, rule_names: Sequence[str]) -> list[str]:
    """Each record's path template."""
    routes = [Route(record, bodies.json(record.response), paths.split(record.path)) for record in records]
    rules = [RULES[name] for name in rule_names]
    groups = [routes] if routes else []
    while groups:
        groups += _advance(groups.pop(), rules, routes)
    named: dict[tuple[str, ...], str] = {}
    for route in routes:
        if tuple(route.template) not in named:
            named[tuple(route.template)] = name_parameters(route.template, last_is_id=True)
    return [named[tuple(route.template)] for route in routes]


def _advance(routes: list[Route], rules: Sequence[Rule], every: Sequence[Route]) -> list[list[Route]]:
    """Decide the next segment of routes that are alike so far, and group them anew."""
    so_far = [paths.stem(segment) for segment in routes[0].template]
    depth = len(so_far)
    fork = Fork(so_far[-1] if so_far else "", depth <= segments.base_length(so_far), [], {}, every)
    for route in routes:
        if len(route.segments) == depth:
            fork.ending.append(route)
        else:
            fork.branches.setdefault(paths.decode(paths.stem(route.segments[depth])), []).append(route)
    fork.branches.pop("", None)
    fork.parameters = {value for value in fork.branches if segments.is_plain_parameter(value, fork.previous)}
    for rule in rules:
        fork.parameters |= set(rule(fork))
    groups: dict[str, list[Route]] = {}
    for route in routes:
        if len(route.segments) > depth:
            segment = route.segments[depth]
            stem = paths.stem(segment)
            if stem != segment and _observed_identity in rules and paths.decode(segment) in fork.listed:
                segment = "{}"  # The suffix is part of a name, as a file's is.
            elif paths.decode(stem) in fork.parameters:
                segment = "{}" + segment[len(stem) :]
            else:
                segment = segment.replace("{", "%7B").replace("}", "%7D")
            route.beside = set() if segment.startswith("{}") else fork.parameters
            route.template.append(segment)
            groups.setdefault(paths.stem(segment), []).append(route)
    return list(groups.values())


def name_parameters(outline: Sequence[str], *, last_is_id: bool) -> str:
    named: list[str] = []
    taken = {"body"}
    noun = "path"
    for index, segment in enumerate(outline):
        if segment.startswith("{}"):
            base = "id" if last_is_id and index == len(outline) - 1 else f"{noun}_id"
            name = next(
                n for n in (base, *(f"{base}_{k}" for k in range(2, len(outline) + 2))) if n not in taken
            )
            taken.add(name)
            segment = f"{{{name}}}{segment[2:]}"
        elif found := [word for word in words.words(paths.decode(segment)) if word.isascii()]:
            noun = "_".join([*found[:-1], words.singular(found[-1])])[:40]
        named.append(segment)
    return paths.join(named)
