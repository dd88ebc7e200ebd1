"""How a served answer differs from a recorded one."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from urllib.parse import parse_qsl

from rea.model.plans import Difference
from rea.rules.expression import quoted
from rea.rules.generated import CLOCK_WINDOW
from rea.values import clocks, exact, pointers
from rea.values.exact import Json, JsonObject
from rea.values.pointers import ABSENT


@dataclass
class Comparison:
    # Clock values that the gate had to make up, because no response showed them when they were set.
    guessed: set[int] = field(default_factory=set)
    links_by_meaning: bool = False  # the order and the escaping of a link's arguments do not count
    most: int | None = 12  # differences to report

    def differences(self, recorded: Json, served: Json, skip: Callable[[str], bool]) -> list[Difference]:
        found = []
        for at, theirs, ours in self._walk(recorded, served, ""):
            if not skip(at):
                found.append(Difference(at, *_in_words(theirs, ours)))
                if len(found) == self.most:
                    break
        return found

    def _walk(self, recorded: Json, served: Json, at: str) -> Iterator[tuple[str, Json, Json]]:
        if exact.same(recorded, served):
            return
        if type(recorded) is dict and type(served) is dict:
            for name in {**recorded, **served}:
                yield from self._walk(
                    recorded.get(name, ABSENT), served.get(name, ABSENT), at + pointers.join([name])
                )
        elif type(recorded) is list and type(served) is list and len(recorded) == len(served):
            for index, (theirs, ours) in enumerate(zip(recorded, served, strict=True)):
                yield from self._walk(theirs, ours, f"{at}/{index}")
        elif not (
            self._is_guess(recorded, served) or (self.links_by_meaning and _lead_alike(recorded, served))
        ):
            yield at, recorded, served

    def _is_guess(self, recorded: Json, served: Json) -> bool:
        theirs, ours = clocks.read(recorded), clocks.read(served)
        if theirs is None or ours is None or ours.instant // clocks.SECOND not in self.guessed:
            return False
        return theirs.format.kind == ours.format.kind and abs(theirs.instant - ours.instant) <= CLOCK_WINDOW


def _lead_alike(recorded: Json, served: Json) -> bool:
    if not all(type(link) is str and re.match(r"\S*\?\S+=", link) for link in (recorded, served)):
        return False
    parts = (link.partition("?") for link in (recorded, served))
    theirs, ours = ((base, sorted(parse_qsl(query, keep_blank_values=True))) for base, _, query in parts)
    return theirs == ours


def _in_words(recorded: Json, served: Json) -> tuple[str, str]:
    """Two lists of entities would be cut short before they differ, so their lengths are given instead."""
    if type(recorded) is list and type(served) is list and any(type(i) is dict for i in recorded + served):
        return _count(recorded), _count(served)
    return quoted(recorded, 200), quoted(served, 200)


def _count(items: list[Json]) -> str:
    return "1 item" if len(items) == 1 else f"{len(items)} items"


def skipping(
    pointer: str, fields: Collection[str], *, listed: bool, places: Collection[str] = ()
) -> Callable[[str], bool]:
    """Leaves out these fields of the entity, or of the listed entities, at the pointer; and these places."""
    depth = pointer.count("/") + listed

    def skip(at: str) -> bool:
        steps = pointers.split(at)
        in_entity = at.startswith(pointer + "/") and len(steps) > depth and steps[depth] in fields
        return in_entity or any(at == place or at.startswith(place + "/") for place in places)

    return skip


def agrees_on(names: Collection[str], recorded: JsonObject, held: JsonObject) -> bool:
    shared = (name for name in names if name in recorded and name in held)
    return all(exact.same(recorded[n], held[n]) or clocks.same_instant(recorded[n], held[n]) for n in shared)
