"""`rea inspect`."""

from collections.abc import Iterator
from itertools import groupby, takewhile
from pathlib import Path

import msgspec
from rich.padding import Padding
from rich.text import Text

import rea
from rea.cli import terminal
from rea.cli.options import DEFAULT_LEARNING, Learning, Source, open_source
from rea.cli.suggestions import as_toml, suggestions
from rea.cli.terminal import count, text
from rea.explore.figure import Figure, current_figure
from rea.loading import files_of
from rea.model.coverage import Coverage, coverage_of
from rea.model.summary import ResourceSummary, Summary, ToolSummary, summarize

_JSON_VERSION = 1
_DIFFERENCES_SHOWN = 3
_NAMES_SHOWN = 6
_SUGGESTIONS_SHOWN = 3
_VALUE_WIDTH = 48
_STYLES = {"state": "green", "served": "green", "recording": "yellow", "limited": "yellow", "withheld": "red"}
_NOTE_INDENT = 13

_Line = tuple[int, Text]  # its indent and its text


def inspect(
    *sources: Source,
    json: bool = False,
    html: Path | None = None,
    explain: bool = False,
    corrections: bool = False,
    learning: Learning = DEFAULT_LEARNING,
) -> None:
    """Show what is served, what is withheld or unknown, why, and what to record next.

    Args:
        json: Print everything as JSON.
        html: Also write a self-contained report to this file.
        explain: Show each tool's learned rules, and all that is unknown or assumed in it.
        corrections: Print only the lines for `rea.toml` that would settle what is withheld or unknown.
    """
    if json and corrections:
        raise rea.BadInput("--corrections prints TOML, and does not go with --json")
    for source in files_of(sources):
        if html and html.exists() and source.exists() and html.samefile(source):
            raise rea.BadInput(f"--html would overwrite {source}; name another file")
    twin = open_source(sources, learning)
    if twin.mode == "unavailable":
        terminal.warn("the state is too large to serve, so every tool would answer from the recording")
    if html:
        report = rea.render_report([{"name": sources[0].name, "twin": twin}], title=sources[0].name)
        html.write_text(report, encoding="utf-8", errors="backslashreplace")
        terminal.progress(f"Wrote {html}")
    suggested = list(suggestions(twin.model))
    if corrections:
        terminal.say("\n".join(as_toml(twin.model, suggested)) or "# Nothing to suggest.")
        return
    summary, coverage = summarize(twin.model), coverage_of(twin.model)
    figure = current_figure(sources[0]) if len(sources) == 1 and sources[0].is_dir() else None
    if json:
        measured = {name: value for name, value in (("explored", figure), ("coverage", coverage)) if value}
        terminal.print_json(
            {"version": _JSON_VERSION, "mode": twin.mode, **msgspec.to_builtins(summary), **measured}
        )
        return
    console = terminal.console()
    for indent, line in _lines(summary, figure, coverage, explain):
        console.print(Padding(line, (0, 0, 0, indent), expand=False) if indent else line)
    if suggested:
        terminal.say(
            "\nIf you know better, say so in a twin folder's rea.toml. --corrections prints all such lines.\n"
        )
        terminal.say("\n".join(as_toml(twin.model, suggested[:_SUGGESTIONS_SHOWN])))


def headline(summary: Summary) -> str:
    return (
        f"{count(summary.entities, 'entity', 'entities')}; "
        f"{summary.reads_from_state} of {count(summary.reads, 'read')} answered from the state; "
        f"{summary.writes_served} of {count(summary.writes, 'write')} served"
    ) + (f", and {summary.writes_limited} limited to recorded values" if summary.writes_limited else "")


def _lines(
    summary: Summary, figure: Figure | None, coverage: Coverage | None, explain: bool
) -> Iterator[_Line]:
    yield 0, text(summary.origin, "bold")
    yield 0, text(headline(summary))
    yield from ((0, text(each)) for each in (coverage, figure) if each)
    for resource in summary.resources:
        yield 0, Text()
        yield 0, _heading(resource)
        if explain:
            yield from ((2, text(link, "dim")) for link in resource.links)
        for tool in resource.tools:
            yield 2, _row(tool)
            yield from ((_NOTE_INDENT, note) for note in _notes(tool, explain))
    if coverage and coverage.unrecorded and explain:
        yield 0, Text()
        yield 0, text("Described, and never recorded", "bold")
        yield from ((2, text(route)) for route in coverage.unrecorded)
    if not summary.writes:
        yield 0, Text()
        yield 0, text("No write was recorded. Create, change and delete something, and read it after each.")
    if any(tool.open_questions for resource in summary.resources for tool in resource.tools):
        yield 0, Text()
        yield 0, text("An answer leaves out what is unknown and serves what is assumed. It names both.")
    learned = sum(len(each.links) + sum(len(tool.rules) for tool in each.tools) for each in summary.resources)
    if learned and not explain:
        yield 0, Text()
        yield 0, text(f"Learned {count(learned, 'rule')}; --explain shows each in words.")


def _heading(resource: ResourceSummary) -> Text:
    heading = Text.assemble(text(resource.name, "bold"))
    if resource.id_field is not None:
        heading.append(text(f"  {count(resource.entities, 'entity', 'entities')} by {resource.id_field}"))
    return heading


def _row(tool: ToolSummary) -> Text:
    return Text.assemble(
        text(f"{tool.verdict:<11}", _STYLES[tool.verdict]),
        text(tool.name),
        text(f"  {tool.method} {tool.path_template}", "dim"),
        text("".join(f"  {name}" for name in tool.operations)),
    )


def _notes(tool: ToolSummary, explain: bool) -> Iterator[Text]:
    if tool.answered_from == "state":
        if explain:
            yield from (text(rule, "dim") for rule in tool.rules)
            if tool.confirmed_by:
                yield text(f"confirmed by records {', '.join(map(str, tool.confirmed_by))}", "dim")
        yield from _each_question(tool) if explain else _questions_in_brief(tool)
        return
    yield text(f"{tool.reason}: {tool.cause}")
    if found := tool.contradiction:
        yield text(f"record {found.record_ordinal}, {found.request}:")
        for each in found.differences[: None if explain else _DIFFERENCES_SHOWN]:
            recorded, served = (each.recorded, each.served) if explain else _brief(each.recorded, each.served)
            yield text(f"  {each.pointer or '/'} was {recorded}; the twin would say {served}")
    if tool.is_write or explain:
        yield text(f"next: {tool.hint}", "cyan")


def _each_question(tool: ToolSummary) -> Iterator[Text]:
    for question in tool.open_questions:
        yield text(f"{question.basis}: {', '.join(question.names)} {question.where}".rstrip())
        yield text(f"  next: Record {question.settled_by}.", "cyan")


def _questions_in_brief(tool: ToolSummary) -> Iterator[Text]:
    """A line for what is unknown, one for what is assumed, and the call that would settle the first."""
    for basis, questions in groupby(tool.open_questions, key=lambda question: question.basis):
        first, *others = questions
        more = f"; {sum(len(other.names) for other in others)} more" if others else ""
        yield text(f"{basis}: {terminal.some(first.names, _NAMES_SHOWN)} {first.where}".rstrip() + more)
    if tool.open_questions:
        yield text(f"next: Record {tool.open_questions[0].settled_by}.", "cyan")


def _brief(first: str, second: str) -> list[str]:
    """Two values cut to fit a line, around the place where they part."""
    alike = sum(1 for _ in takewhile(bool, map(str.__eq__, first, second)))
    start = 0 if alike < _VALUE_WIDTH // 2 else alike - _VALUE_WIDTH // 4
    end = start + _VALUE_WIDTH
    return [f"{'…' * bool(start)}{value[start:end]}{'…' * (len(value) > end)}" for value in (first, second)]
