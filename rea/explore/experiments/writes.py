"""The second experiment: repeat each write with fresh values, reading before and after."""

from collections.abc import Collection

from rea.explore.composer import Composer
from rea.explore.examples import Example
from rea.explore.writer import by_route


def repeat_writes(composer: Composer, times: int = 3, only: Collection[str] | None = None) -> None:
    """Each route once, and then all again, so that an allowance that runs out has served them all."""
    writer = composer.writer
    groups = [group for group in by_route(writer.examples) if only is None or group[0].route in only]
    groups.sort(key=_position)
    for turn in range(times):
        for group in groups:
            example = group[turn % len(group)]
            if example in writer.examples and not (example.effect == "delete" and turn == times - 1):
                _repeat(composer, example, turn)  # The last ones stay, to show whether a reset works.


def _position(group: list[Example]) -> tuple[int, int]:
    """Parents are created before their children, and deleted after them."""
    example = group[0]
    depth = example.collection.count("/")
    return (2, -depth) if example.effect == "delete" else (example.effect != "create", depth)


def _repeat(composer: Composer, example: Example, turn: int) -> None:
    if example.effect == "create":
        composer.make(example, composer.place(example, elsewhere=turn % 2 == 1))
    elif not example.collection:
        composer.apply(example, None)
    elif item := composer.target(example, existing=turn % 2 == 1 and example.effect != "delete"):
        composer.apply(example, item)
