"""The options that every command which learns has in common.

A command declares `*sources: Source, learning: Learning = DEFAULT_LEARNING` and calls `open_source`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

import rea
from rea.cli import terminal
from rea.values.budget import ANALYSIS_MIB

if TYPE_CHECKING:
    from rea.learn.options import Options

Source = Annotated[
    Path, Parameter(name="SOURCE", help="Recordings, a folder of them, a saved model or a bundle folder.")
]


@Parameter(name="*", group="Learning")
@dataclass(frozen=True, kw_only=True)
class Learning:
    rules: Literal["all", "core"] = "all"
    """The table of rules to learn with."""

    template_rule: tuple[str, ...] = ()
    """Find path parameters with this rule only. Repeatable; `none` turns them all off."""

    origin: str | None = None
    """The origin that carries the API. By default, the one with the most JSON routes."""

    secret: Annotated[tuple[str, ...], Parameter(allow_leading_hyphen=True, json_list=False)] = ()
    """Replace this value with a placeholder before anything is learned. Repeatable."""

    keep: Annotated[tuple[str, ...], Parameter(json_list=False)] = ()
    """Do not replace the values at this place, named as `rea export` lists it. Repeatable."""

    openapi: Path | None = None
    """An OpenAPI description to take hints from. By default, a twin folder's `openapi.json` or `.yaml`."""

    budget_mib: float = ANALYSIS_MIB
    """The memory that the analysis may take."""

    @property
    def template_rules(self) -> tuple[str, ...] | None:
        """The chosen rules, or `None` for all of them."""
        return tuple(rule for rule in self.template_rule if rule != "none") if self.template_rule else None


DEFAULT_LEARNING = Learning()


def checked(sources: Sequence[Path], learning: Learning) -> Sequence[Path]:
    """The second word of an unquoted secret passes for a source, and must not be echoed as a missing file."""
    if learning.secret and len(sources) > 1 and (missing := sum(not path.exists() for path in sources)):
        extra = terminal.count(missing, "argument")
        raise rea.BadInput(f"{extra} too many, naming no file; quote a value that has spaces")
    return sources


def options_of(sources: Sequence[Path], learning: Learning) -> "Options":
    """For a command that runs the learner itself."""
    from rea.loading import learning_options

    return learning_options(
        checked(sources, learning),
        learning.rules,
        learning.template_rules,
        learning.origin,
        learning.budget_mib,
        learning.openapi,
        learning.secret,
    )


def open_source(
    sources: Sequence[Path], learning: Learning, *, replay_only: bool = False, fill_unknown: bool = False
) -> "rea.Environment":
    """Learn or open the sources, and pass on their warnings."""
    with terminal.working("Learning"):
        environment = rea.load(
            checked(sources, learning),
            rules=learning.rules,
            template_rules=learning.template_rules,
            origin=learning.origin,
            secrets=learning.secret,
            keep=learning.keep,
            openapi=learning.openapi,
            budget_mib=learning.budget_mib,
            replay_only=replay_only,
            fill_unknown=fill_unknown,
        )
    for warning in environment.model.warnings:
        terminal.warn(warning)
    return environment
