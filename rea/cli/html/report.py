"""Twins and their comparisons as one page."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import jinja2
from markupsafe import Markup

import rea
from rea.cli import terminal
from rea.compare.results import OUTCOME_OF, Comparison, StepResult, Tally, read_comparison
from rea.engine.environment import Environment
from rea.errors import BadInput
from rea.model.summary import Summary, ToolSummary, summarize

_MEMBERS = ("name", "twin", "comparisons", "facts")


def render_report(applications: Iterable[Mapping[str, Any]], *, title: str = "rea report") -> str:
    """One self-contained HTML page about any number of applications.

    Args:
        applications: Each has a `name`, and any of: `twin`, from `rea.load`; `comparisons`, the
            parsed output of `rea compare --json` by label; `facts`, short values by label.
        title: The page's heading.

    Raises:
        BadInput: An application has another member, or one of another shape.
    """
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("rea.cli.html", "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["counted"] = terminal.count
    templates.globals["VERDICTS"] = tuple(OUTCOME_OF)
    sections = [_section(f"app-{number}", given) for number, given in enumerate(applications, 1)]
    return templates.get_template("report.html").render(title=title, apps=sections, version=rea.__version__)


def _visible(value: object) -> object:
    """Escaping stops markup; this stops the characters that hide or reorder text."""
    return value if isinstance(value, Markup) else terminal.harmless(value)


@dataclass(frozen=True)
class _Section:
    """One application. Anchors are made of numbers, so no recorded text enters an attribute."""

    anchor: str
    name: str
    summary: Summary | None
    replays: bool
    comparisons: dict[str, Comparison]
    facts: Mapping[str, object]

    @property
    def tools(self) -> list[ToolSummary]:
        return (
            [tool for resource in self.summary.resources for tool in resource.tools] if self.summary else []
        )

    @property
    def contradicted(self) -> list[ToolSummary]:
        return [tool for tool in self.tools if tool.contradiction]

    @property
    def other_tools(self) -> list[str | None]:
        """The compared tools that the summary does not list. `None` stands for routes without a tool."""
        listed = {tool.name for tool in self.tools}
        compared = (tool.name for comparison in self.comparisons.values() for tool in comparison.tools)
        return [name for name in dict.fromkeys(compared) if name not in listed]

    def tallies(self, tool: str | None) -> dict[str, Tally]:
        return {
            label: tally
            for label, comparison in self.comparisons.items()
            for tally in comparison.tools
            if tally.name == tool
        }

    def disagreements(self, tool: str | None) -> list[tuple[str, StepResult]]:
        return [
            (label, result)
            for label, comparison in self.comparisons.items()
            for result in comparison.results
            if result.tool == tool and result.verdict != "exact"
        ]


def _section(anchor: str, given: Mapping[str, Any]) -> _Section:
    if not isinstance(given, Mapping) or "name" not in given or not given.keys() <= set(_MEMBERS):
        raise BadInput(
            "each application of a report has a `name`, and may have `twin`, `comparisons`, `facts`"
        )
    name, twin = str(given["name"]), given.get("twin")
    comparisons, facts = given.get("comparisons", {}), given.get("facts", {})
    if twin is not None and not isinstance(twin, Environment):
        raise BadInput(f"the `twin` of {name} is not what `rea.load` returns")
    if not isinstance(comparisons, Mapping) or not isinstance(facts, Mapping):
        raise BadInput(f"the `comparisons` and `facts` of {name} are given by label, as dictionaries")
    return _Section(
        anchor=anchor,
        name=name,
        summary=None if twin is None else summarize(twin.model),
        replays=twin is not None and twin.mode != "state",
        comparisons={
            label: read_comparison(each, f"the comparison {label} of {name}")
            for label, each in comparisons.items()
        },
        facts=facts,
    )
