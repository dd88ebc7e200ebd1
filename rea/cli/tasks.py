"""`rea tasks`."""

from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from rea.cli import terminal
from rea.cli.options import DEFAULT_LEARNING, Learning, Source, open_source
from rea.errors import BadInput
from rea.explore.client import Client
from rea.explore.trials import Trials
from rea.export.folder import require_vacant, write_folder
from rea.tasks.generation import DEFAULT_COUNT, DEFAULT_ROWS, Generated, Level, check_options, generate
from rea.tasks.task import Task, task_files


def tasks(
    *sources: Source,
    out: Path,
    count: int = DEFAULT_COUNT,
    seed: int = 0,
    level: Level = "basic",
    rows: int | None = None,
    live: str | None = None,
    allow_writes: bool = False,
    reset: str | None = None,
    header: Annotated[tuple[str, ...], Parameter(json_list=False)] = (),
    learning: Learning = DEFAULT_LEARNING,
) -> None:
    """Generate tasks for a twin.

    Args:
        out: A new or empty folder, which gets one JSON file for each task.
        count: How many tasks to write.
        seed: The same twin and seed give the same tasks.
        level: Basic tasks make one to three changes. Hard ones take reading and reasoning, in a larger world.
        rows: The size to which that world's main collections are grown; 300 by default.
        live: The origin of a disposable copy of the application. Tasks that do not hold there are dropped.
        allow_writes: Agree that --live creates, changes and deletes data in that application.
        reset: A shell command that restores the data that the recording started with.
        header: A header for the application, as 'Name: value'. Repeatable.
    """
    check_options(count, level, rows)
    if live is None and (allow_writes or header or reset is not None):
        raise BadInput("--allow-writes, --reset and --header go with --live")
    client = None if live is None else _client(live, header, reset, is_allowed=allow_writes)
    require_vacant(out)
    twin = open_source(sources, learning)
    with terminal.working("Generating"):
        generated = generate(twin, count, seed, level, rows, may_assume=bool(client))
    made = _tried(generated, client, reset) if client and reset else generated.tasks
    write_folder(out, task_files(made))
    if (found := len(generated.tasks)) < count:
        terminal.warn(f"only {found} distinct tasks were found; record more kinds of write, or more data")
    if level == "hard" and generated.largest < (rows or DEFAULT_ROWS):
        terminal.warn(
            f"the largest collection has only {generated.largest} rows; for more, record a create, "
            "and the second page of a list of what it makes"
        )
    kinds = ", ".join(f"{number} {kind}" for kind, number in Counter(task.kind for task in made).items())
    terminal.say(f"Wrote {terminal.count(len(made), 'task')} to {out}: {kinds}.")
    if world := made[0].world:
        terminal.say(f"They start from {out / world.file}.")


def _client(url: str, headers: tuple[str, ...], reset: str | None, *, is_allowed: bool) -> Client:
    client = Client(url, headers)
    if not is_allowed:
        raise BadInput(
            f"--live plays the tasks on {client.origin}, which creates, changes and deletes its data. "
            "Nothing was sent; use a disposable copy, and add --allow-writes"
        )
    if not (reset or "").strip():
        raise BadInput("--live needs --reset, a command that restores the application's data between tasks")
    return client


def _tried(generated: Generated, client: Client, reset: str) -> list[Task]:
    with closing(client):
        trials = Trials(generated, client, reset, terminal.progress)
        kept = trials.run()
    for name, reason in trials.dropped.items():
        terminal.warn(f"dropped {name}: {reason}")
    if not kept:
        raise BadInput(
            f"no task holds on {client.origin}; see where the twin differs with `rea compare --live`"
        )
    terminal.say(f"{len(kept)} of {terminal.count(len(generated.tasks), 'task')} hold on {client.origin}.")
    return kept
