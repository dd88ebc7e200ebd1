"""`rea compare`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter
from rich.table import Table

import rea
from rea.cli import terminal
from rea.cli.app import FAILED
from rea.cli.options import DEFAULT_LEARNING, Learning, Source, open_source
from rea.compare.live import LiveApplication
from rea.compare.probes import Probe, read_probes
from rea.compare.results import OUTCOME_OF, Comparison, StepResult, conclude
from rea.compare.runs import against_live, against_probes
from rea.errors import BadInput
from rea.loading import corrections_in, files_of

Files = Annotated[tuple[Path, ...], Parameter(consume_multiple=True, json_list=False)]
_DIFFERENCES_SHOWN = 5
_STYLES = {"refused": "yellow", "follows": "yellow", "wrong": "red"}


def compare(
    *sources: Source,
    probe: Files = (),
    live: str | None = None,
    allow_writes: bool = False,
    calls: Files = (),
    header: Annotated[tuple[str, ...], Parameter(json_list=False)] = (),
    min_agreement: float | None = None,
    replay_only: bool = False,
    json: bool = False,
    html: Path | None = None,
    learning: Learning = DEFAULT_LEARNING,
) -> int | None:
    """Compare a twin with probes or with the live application.

    Args:
        probe: HARs of other calls, each recorded from the data that SOURCE started with.
            A second run beside one, named NAME.again.har, shows which values vary.
        live: The origin of the running application, which gets the same calls as the twin.
        allow_writes: Agree that --live creates, changes and deletes data in that application.
        calls: HARs whose calls --live makes. By default, those of the first recording.
        header: A header for the live application, as 'Name: value'. Repeatable.
        min_agreement: Exit with 1 when fewer than this percentage of the steps are exact or partial.
        replay_only: Measure plain replay of the recording.
        json: Print the result as JSON.
        html: Also write it to this file, as a report that needs no other.
    """
    if bool(probe) == (live is not None):
        raise BadInput("give one thing to compare with: --probe HAR..., or --live URL")
    if live is None and (calls or header or allow_writes):
        raise BadInput("--calls, --header and --allow-writes go with --live")
    if min_agreement is not None and not 0 <= min_agreement <= 100:
        raise BadInput("--min-agreement is a percentage, from 0 to 100")
    if html and (html.is_dir() or not html.parent.is_dir()):  # Known now, before a live call is spent.
        raise BadInput(f"--html cannot write {html}: name a file in a folder that exists")
    application = None if live is None else LiveApplication(live, header)

    twin = open_source(sources, learning, replay_only=replay_only)
    secrets, _ = corrections_in(sources).with_secrets(learning.secret, ())
    if application is None:
        probes = read_probes(probe, twin.model.origin)
        results = against_probes(twin, probes, secrets)
    else:
        probes = read_probes(calls, twin.model.origin) if calls else _own_calls(files_of(sources)[0], twin)
        _announce(application, probes, allowed=allow_writes)
        with application:
            results = against_live(twin, application, probes, secrets, terminal.progress)
    comparison = conclude(
        "probes" if application is None else "live",
        results,
        skipped=sum(each.skipped for each in probes),
        min_agreement=min_agreement,
    )

    if json:
        terminal.print_json(comparison)
    else:
        _print(comparison)
    if html:
        _write_report(html, sources[0].name, twin, comparison)
    if not comparison.passed:
        terminal.progress(
            f"rea: agreement is {comparison.agreement}%, below the {min_agreement:g}% asked for"
        )
    return None if comparison.passed else FAILED


def _own_calls(source: Path, twin: "rea.Environment") -> list[Probe]:
    try:
        return read_probes([source], twin.model.origin)
    except (BadInput, OSError):
        raise BadInput(
            f"{source} is not a HAR whose calls can be made again; name one with --calls"
        ) from None


def _announce(application: LiveApplication, probes: list[Probe], *, allowed: bool) -> None:
    methods = [exchange.record.method for each in probes for exchange in each.exchanges]
    writes = sum(method not in ("GET", "HEAD", "OPTIONS") for method in methods)
    notice = (
        f"--live sends {terminal.count(len(methods), 'call')} to {application.origin}, "
        f"of which {writes} may write: create, change or delete its data"
    )
    if not allowed:
        raise BadInput(f"{notice}. Nothing was sent; use a disposable copy, and add --allow-writes")
    terminal.warn(notice)


def _write_report(path: Path, name: str, twin: "rea.Environment", comparison: Comparison) -> None:
    from rea.cli.html.report import render_report

    application = {"name": name, "twin": twin, "comparisons": {comparison.against: comparison}}
    path.write_text(render_report([application], title=name), encoding="utf-8")
    terminal.progress(f"Wrote {path}")


def _print(comparison: Comparison) -> None:
    console = terminal.console()
    for result in comparison.results:
        if result.outcome != "agree":
            verdict = terminal.text(f"{result.verdict:8}", _STYLES[result.verdict])
            call = f"{result.probe} #{result.ordinal}  {result.method} {result.target}"
            console.print(verdict, terminal.text(call), soft_wrap=True)
            for line in _details(result):
                console.print(terminal.text(f"    {line}"), soft_wrap=True)
    if comparison.agree < comparison.steps:
        console.print()
    console.print(_tool_table(comparison))
    skipped = (
        f" Skipped: {terminal.count(comparison.skipped, 'other exchange')}." if comparison.skipped else ""
    )
    steps = terminal.count(comparison.steps, "step")
    terminal.say(
        f"\n{comparison.agree} of {steps} agree ({comparison.agreement}%): "
        f"{comparison.exact} exact and {comparison.partial} partial. {comparison.refused} refused, "
        f"{comparison.follows} after a refused write, {comparison.wrong} wrong.{skipped}"
    )


def _details(result: StepResult) -> Iterator[str]:
    if result.refusal:
        yield result.refusal
    if result.unknown and result.verdict == "refused":
        yield terminal.some(result.unknown, _DIFFERENCES_SHOWN)
    if result.follows:
        yield f"since the twin refused {result.follows}"
    for difference in result.differences[:_DIFFERENCES_SHOWN]:
        yield f"{difference.pointer}: application {difference.application}, twin {difference.twin}"
    if (more := len(result.differences) - _DIFFERENCES_SHOWN) > 0:
        yield f"and {more} more, which --json and --html list"


def _tool_table(comparison: Comparison) -> Table:
    table = Table("Tool", box=None, pad_edge=False)
    for heading in "Steps", *map(str.capitalize, OUTCOME_OF), "Agreement":
        table.add_column(heading, justify="right")
    for tool in comparison.tools:
        counts = (str(getattr(tool, name)) for name in ("steps", *OUTCOME_OF))
        table.add_row(terminal.text(tool.name or "(no tool)"), *counts, f"{tool.agreement}%")
    return table
