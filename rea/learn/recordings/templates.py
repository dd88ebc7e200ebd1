"""Path templates: which segments are parameters. Decided from the left, among paths alike so far."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from rea.capture.records import Record
from rea.learn.hints.routes import QUERY_WORDS, ROUTE_WORDS, SECTION_WORDS
from rea.learn.options import Options
from rea.learn.recordings import kinds, segments, shapes
from rea.learn.recordings.bodies import Bodies
from rea.learn.recordings.forks import Fork, Route
from rea.learn.recordings.given_routes import corrected_segment, described_parameters, note_given_routes
from rea.learn.recordings.shown_names import ShownNames
from rea.values import paths, pointers, words


def _observed_identity(fork: Fork) -> Iterator[str]:
    for value in fork.branches:
        could_be_a_name = not fork.is_resource_root and value not in ROUTE_WORDS
        # As in `/services/deregister/web`, beside `/services/web`.
        follows_a_verb = all(value in route.beside and not route.rest() for route in fork.branches[value])
        if (
            _is_listed(fork, value)
            or _is_named_elsewhere(fork, value)
            or (could_be_a_name and follows_a_verb)
            or ((could_be_a_name or fork.follows_a_plural) and _shows_itself(fork, value))
        ):
            yield value
    yield from _owners(fork)


def _is_listed(fork: Fork, value: str) -> bool:
    """An entity may be called `search`, but is not the search that answers with a list."""
    if value in fork.listed:
        return value not in QUERY_WORDS or not fork.lists_rows(value)
    is_addressed = any(method != "POST" or rest for method, rest in fork.calls(value))
    return value in fork.titles and is_addressed and not fork.is_resource_root and not fork.lists_rows(value)


def _is_named_elsewhere(fork: Fork, value: str) -> bool:
    """`/shops/acme/orders`, where answers speak of a shop called `acme`.

    The only shop that they speak of stays in the route: a caller would have no other name to give.
    """
    if value in ROUTE_WORDS:
        return False
    if not fork.is_resource_root:
        # One word that answers with a list may be a route, as `/orders/open` is; two such names are not.
        others = (other for other in fork.branches if other != value and other not in ROUTE_WORDS)
        return fork.shown.names_one_of_several(value, fork.previous) and (
            not fork.lists_rows(value)
            or any(fork.shown.names_one_of_several(o, fork.previous) for o in others)
        )
    if fork.lists_rows(value):
        return False
    # With no noun before it, only an address that stands above several collections will do.
    below = {rest[0] for _, rest in fork.calls(value) if rest}
    collections = [segment for segment in below if words.singular(segment) != segment]
    is_a_section = value in SECTION_WORDS or words.singular(value) != value
    return len(collections) > 1 and not is_a_section and fork.shown.is_address(value)


def _owners(fork: Fork) -> Iterator[str]:
    """`/repos/ada/tools` beside `/repos/bob/tools`, where answers show both as people's names or as slugs."""
    values = [value for value in fork.branches if value not in ROUTE_WORDS and fork.shown.is_handle(value)]
    if len(values) > 1 and not fork.is_resource_root:
        yield from values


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
        elif fork.follows_a_plural and fork.is_an_element(value):
            alike.setdefault("written", set()).add(value)
        elif fork.follows_a_plural and value not in ROUTE_WORDS and words.singular(value) == value:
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
        for route in (r for r in fork.answers(value) if r.is_read):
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
        if form == "word" and not never_found and _is_a_route_of_its_own(fork, value, known_calls):
            continue
        if (never_found and forms != {"integer"} and fork.calls(value) <= known_calls) or (
            looks_alike and (form != "word" or ((answers_alike or not known_shapes) and not is_action))
        ):
            yield value


def _is_a_route_of_its_own(fork: Fork, value: str, known_calls: set[tuple[str, tuple[str, ...]]]) -> bool:
    """`/recipes/timeline/events` beside `/recipes/pancakes`: a word that is used as no listed name is."""
    if fork.parameters.isdisjoint(fork.listed | fork.titles):
        return False
    if fork.lists_rows(value):
        return not any(map(fork.lists_rows, fork.parameters))
    known = {rest[:1] for _, rest in known_calls}
    goes_its_own_way = all(rest and rest[:1] not in known for _, rest in fork.calls(value))
    return goes_its_own_way and not fork.shown.is_text(value)


Rule: TypeAlias = Callable[[Fork], Iterator[str]]
RULES: dict[str, Rule] = {
    "observed-identity": _observed_identity,
    "after-uid-literal": _after_uid_literal,
    "opaque-token": _opaque_token,
    "sibling-variance": _sibling_variance,
    "prefix-variance": _prefix_variance,
}


def templates(records: Sequence[Record], bodies: Bodies, options: Options) -> list[str]:
    """Each record's path template."""
    routes = [Route(record, bodies.json(record.response), paths.split(record.path)) for record in records]
    note_given_routes(routes, options)
    rules = [RULES[name] for name in options.template_rules]
    groups = [routes] if routes else []
    shown = ShownNames([(route.segments, route.body) for route in routes if route.record.status < 300])
    while groups:
        groups += _advance(groups.pop(), rules, routes, shown)
    named: dict[tuple[str, ...], str] = {}
    for route in routes:
        if tuple(route.template) not in named:
            named[tuple(route.template)] = name_parameters(route.template, last_is_id=True)
    return [named[tuple(route.template)] for route in routes]


def _advance(
    routes: list[Route], rules: Sequence[Rule], every: Sequence[Route], shown: ShownNames
) -> list[list[Route]]:
    """Decide the next segment of routes that are alike so far, and group them anew."""
    so_far = [paths.stem(segment) for segment in routes[0].template]
    depth = len(so_far)
    fork = Fork(so_far[-1] if so_far else "", depth <= segments.base_length(so_far), [], {}, every, shown)
    for route in routes:
        if len(route.segments) == depth:
            fork.ending.append(route)
        else:
            fork.branches.setdefault(paths.decode(paths.stem(route.segments[depth])), []).append(route)
    fork.branches.pop("", None)
    fork.parameters = {value for value in fork.branches if segments.is_plain_parameter(value, fork.previous)}
    for rule in rules:
        fork.parameters |= set(rule(fork))
    if any(route.described for route in routes):
        fork.parameters = described_parameters(fork, depth)
    names_a_kind = kinds.named_in(fork) if _sibling_variance in rules else set()
    groups: dict[str, list[Route]] = {}
    for route in routes:
        if len(route.segments) > depth:
            segment = route.segments[depth]
            stem = paths.stem(segment)
            if given := corrected_segment(route):
                segment = given
            elif stem != segment and _observed_identity in rules and paths.decode(segment) in fork.listed:
                segment = "{}"  # The suffix is part of a name, as a file's is.
            elif paths.decode(stem) in fork.parameters and route not in names_a_kind:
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
