"""Path templates that the user gave, as a tree of their segments."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from rea.values import paths

SLOT = "{}"


def outline_of(template: str) -> tuple[str, ...]:
    """As `paths.outline`, where a parameter may have any name, and be part of a segment: `{}:start`."""
    return tuple(paths.decode(re.sub(r"\{[^{}]*\}", SLOT, segment)) for segment in paths.stems(template))


@dataclass
class KnownRoutes:
    below: dict[str, "KnownRoutes"] = field(default_factory=dict)
    is_route: bool = False

    @classmethod
    def of(cls, templates: Iterable[str]) -> "KnownRoutes":
        root = cls()
        for template in templates:
            node = root
            for segment in outline_of(template):
                node = node.below.setdefault(segment, cls())
            node.is_route = True
        return root

    def outline(self, path: str, *, or_above: bool = False) -> tuple[str, ...]:
        """Of the route that the path fits, or else of the longest that it starts with. Empty for none."""
        return self._fit([paths.decode(stem) for stem in paths.stems(path)], or_above) or ()

    def _fit(self, segments: Sequence[str], or_above: bool) -> tuple[str, ...] | None:
        found: list[tuple[str, ...]] = [()] if self.is_route and (or_above or not segments) else []
        for segment in segments[:1]:
            partial = (step for step in self.below if SLOT in step != SLOT and _has_parts(segment, step))
            for step in dict.fromkeys([segment, *partial, SLOT]):
                if step in self.below and (rest := self.below[step]._fit(segments[1:], or_above)) is not None:
                    found.append((step, *rest))
        return max(found, key=len, default=None)  # Of two as long, the first has a literal sooner.


def _has_parts(segment: str, step: str) -> bool:
    first, *between, last = step.split(SLOT)
    return segment.startswith(first) and segment.endswith(last) and all(part in segment for part in between)
