"""The path templates that the user gave. A correction's decides."""

from collections.abc import Sequence

from rea.learn.hints.known_routes import SLOT, KnownRoutes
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


def given_segment(route: Route, fork: Fork) -> str | None:
    """The next segment of the route's template, if what the user gave settles it."""
    depth = len(route.template)
    segment = route.segments[depth]
    if depth >= len(route.corrected):
        return None
    return SLOT + segment.removeprefix(paths.stem(segment)) if route.corrected[depth] == SLOT else segment
