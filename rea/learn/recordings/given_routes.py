"""The user's path templates. A correction's decides, and the recordings may overrule a description's."""

from collections.abc import Sequence

from rea.learn.hints.known_routes import SLOT, KnownRoutes
from rea.learn.hints.routes import ROUTE_WORDS
from rea.learn.options import Options
from rea.learn.recordings.forks import Fork, Route
from rea.values import paths


def note_given_routes(routes: Sequence[Route], options: Options) -> None:
    file = options.corrections
    for index, template in enumerate(file.says.routes):
        alone = KnownRoutes.of([template])
        if not any(alone.outline(route.record.path, or_above=True) for route in routes):
            raise file.mistake(["routes", index], "no recorded call fits this route")
    if file.says.routes:
        corrected = KnownRoutes.of(file.says.routes)
        for route in routes:
            route.corrected = corrected.outline(route.record.path, or_above=True)
    if options.description and routes:
        described = options.description.api(route.record.path for route in routes).routes
        for route in routes:
            route.described = described.outline(route.record.path)


def described_parameters(fork: Fork, depth: int) -> set[str]:
    """The fork's parameters, once the description has had its say."""
    said = {
        value: {route.described[depth : depth + 2] for route in routes} - {()}
        for value, routes in fork.branches.items()
    }
    slots = {value for value, steps in said.items() if steps and all(each[0] == SLOT for each in steps)}
    literals = {value for value, steps in said.items() if any(SLOT not in each[0] for each in steps)}
    # The only owner in `/repos/ada/{name}` stays in the route: nothing shows that another's are not the same.
    if len(slots | fork.parameters) == 1 and any((SLOT, SLOT) in said[value] for value in slots):
        slots = set()
    added = {value for value in slots if not _is_an_undescribed_route(fork, value)}
    return (fork.parameters | added) - (literals - fork.listed)


def _is_an_undescribed_route(fork: Fork, value: str) -> bool:
    """`/notes/recent`, which only happens to fit `/notes/{id}`."""
    answered = any(route.record.status < 300 for route in fork.branches[value])
    among_numbers = bool(fork.parameters) and all(map(str.isdecimal, fork.parameters))
    lists_alone = fork.lists_rows(value) and any(
        any(fork.answers(other)) and not fork.lists_rows(other) for other in fork.parameters
    )
    return answered and (value in ROUTE_WORDS or among_numbers or lists_alone)


def corrected_segment(route: Route) -> str | None:
    """The next segment of the route's template, if a correction settles it."""
    depth = len(route.template)
    segment = route.segments[depth]
    if depth >= len(route.corrected):
        return None
    return SLOT + segment.removeprefix(paths.stem(segment)) if route.corrected[depth] == SLOT else segment
