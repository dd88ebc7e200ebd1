"""`rea grade`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from rea.cli import terminal
from rea.cli.app import FAILED
from rea.cli.options import DEFAULT_LEARNING, Learning, open_source
from rea.tasks import grading


def grade(
    task: Path,
    state: str,
    /,
    *,
    answer: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    source: Annotated[tuple[Path, ...], Parameter(json_list=False)] = (),
    json: bool = False,
    learning: Learning = DEFAULT_LEARNING,
) -> int | None:
    """Grade a state against a task.

    Args:
        task: A task file.
        state: A saved `data/get` reply, or the URL of a served twin or episode.
        answer: The agent's final message, for a task that asks a question or may be declined.
        source: The twin, for a task written or edited by hand. Repeatable, for several recordings.
        json: Print the score, the checks and the progress as JSON.
    """
    twin = open_source(source, learning) if source else None
    result = grading.grade(task, state, answer=answer, source=twin)
    if json:
        terminal.print_json(result)
    else:
        show(result)
    return None if result.score else FAILED


def show(result: grading.Grade) -> None:
    console = terminal.console()
    for check in result.checks:
        mark = terminal.text("pass  ", "green") if check.passed else terminal.text("FAIL  ", "bold red")
        console.print(mark + terminal.text(check.expected if check.passed else f"expected: {check.expected}"))
        if not check.passed:
            console.print(terminal.text(f"      found: {check.found}"))
    if 0 < result.progress < 1:
        console.print(terminal.text(f"Progress: {result.progress:.2f}"))
    console.print(terminal.text(f"Score: {result.score}", "bold"))
