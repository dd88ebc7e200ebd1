"""A segment may name a kind of entity, as a table's name does in `/tables/orders/rows`.

Each kind has fields and ids of its own, so it gets routes of its own, and the segment stays literal in them.
"""

import itertools

from rea.learn.recordings.forks import Fork, Route
from rea.learn.recordings.shown_names import rows_of

_SHARED_BY_ONE_KIND = 0.6  # of the members that the rows under two values have between them


def named_in(fork: Fork) -> set[Route]:
    """The routes in which one of the fork's parameters names a kind."""
    if any(_comes_or_goes(fork, value) for value in fork.parameters):
        return set()  # The kinds that a caller makes need routes that take any name.
    members: dict[tuple[str, ...], dict[str, set[str]]] = {}  # by the rest of the path, and by value
    for value in fork.parameters:
        for route in fork.branches[value]:
            rows = rows_of(route.body) if route.is_read and len(route.rest()) < 2 else None
            if rows and (route.rest() or fork.lists_rows(value)):
                members.setdefault(route.rest(), {}).setdefault(value, set()).update(*rows)
    varied = [
        rest
        for rest, by_value in members.items()
        if any(_are_unlike(*pair) for pair in itertools.pairwise(by_value.values()))
    ]
    routes = (route for value in fork.parameters if _exists(fork, value) for route in fork.branches[value])
    return {route for route in routes if any(route.rest()[: len(rest)] == rest for rest in varied)}


def _are_unlike(ours: set[str], theirs: set[str]) -> bool:
    """Rows that only leave out some members are of one kind."""
    return bool(ours - theirs and theirs - ours) and len(ours & theirs) < _SHARED_BY_ONE_KIND * len(
        ours | theirs
    )


def _exists(fork: Fork, value: str) -> bool:
    return any(route.record.status < 300 for route in fork.branches[value])


def _comes_or_goes(fork: Fork, value: str) -> bool:
    at_value = (route.record for route in fork.branches[value] if not route.rest())
    written = [record for record in at_value if record.method in ("PUT", "DELETE")]
    written += [route.record for route in fork.ending if route.record.method == "POST"]
    return any(record.status < 300 for record in written)
