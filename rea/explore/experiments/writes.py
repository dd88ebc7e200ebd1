"""Repeat each write with fresh values, reading before and after."""

from collections.abc import Callable, Collection

from rea.explore.composer import Composer
from rea.explore.examples import Example, by_route
from rea.explore.surroundings import Reach

_TRIES_OF_AN_ACTION = 3  # It may be allowed only in some states.


def first_writes(composer: Composer) -> None:
    """To its own entities alone. The last ones stay, to show whether a reset works."""
    each_route(composer, 0, Reach.ALL, lambda _: True)
    each_route(composer, 1, Reach.LISTS, lambda example: example.effect != "delete")


def change_existing(composer: Composer) -> None:
    """To entities that were there before, which have a past and dependants."""
    for turn, reach in enumerate((Reach.ALL, Reach.LISTS)):
        each_route(composer, turn, reach, lambda example: example.effect != "create", existing=True)


def write_again(composer: Composer, routes: Collection[str]) -> None:
    for turn in range(4):
        each_route(composer, turn, Reach.LISTS, lambda each: each.route in routes, existing=turn % 2 == 0)


def each_route(
    composer: Composer, turn: int, reach: Reach, is_due: Callable[[Example], bool], *, existing: bool = False
) -> None:
    writer = composer.writer
    examples = [group[turn % len(group)] for group in by_route(writer.examples)]
    with writer.around.reaching(reach):
        for example in sorted(filter(is_due, examples), key=_position):
            if example.effect == "create":
                composer.make(example, composer.place(example, elsewhere=turn % 2 == 1))
            elif example in writer.examples:  # A guess is dropped once it has failed.
                _change(composer, example, existing=existing)


def _position(example: Example) -> tuple[int, int]:
    """Parents are created before their children, and deleted after them. The rest keep the recorded order."""
    depth = example.collection.count("/")
    if example.effect == "delete":
        return 2, -depth
    return (0, depth) if example.effect == "create" else (1, 0)


def _change(composer: Composer, example: Example, *, existing: bool) -> None:
    if not example.collection:
        composer.apply(example, None)
        return
    for attempt in range(_TRIES_OF_AN_ACTION if example.effect == "other" else 1):
        creates = composer.writer.examples_of("create", example.collection)
        if attempt and creates and not existing:
            item = composer.make(creates[0]) if attempt == 1 else None
        else:
            item = composer.target(example, existing=existing)
        if item and composer.apply(example, item):
            return
