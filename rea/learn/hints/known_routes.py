"""Path templates that the user gave, as a tree of their segments."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from rea.values import paths

SLOT = "{}"


def outline_of(template: str) -> tuple[str, ...]:
    """As `paths.outline`, for templates whose parameters may have any name, or be part of a segment."""
    return tuple(SLOT if "{" in segment else paths.decode(segment) for segment in paths.stems(template))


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
        for step in (segments[0], SLOT) if segments else ():
            if step in self.below and (rest := self.below[step]._fit(segments[1:], or_above)) is not None:
                found.append((step, *rest))
        return max(found, key=len, default=None)  # Of two as long, the first has a literal sooner.
