"""`rea explore`."""

import signal
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from rea.capture.packing import read_file
from rea.cli import terminal
from rea.cli.app import INTERRUPTED
from rea.cli.options import DEFAULT_LEARNING, Learning, Source, checked, options_of
from rea.errors import BadInput
from rea.explore.client import Client, Stopped
from rea.explore.explorer import Explorer
from rea.explore.folder import Folder
from rea.explore.scoring import Scorer
from rea.loading import files_of
from rea.model import storage

_FEWEST_CALLS, _USUAL_CALLS = 20, 1500


def explore(
    *sources: Source,
    live: str,
    out: Path,
    allow_writes: bool = False,
    reset: str | None = None,
    header: Annotated[tuple[str, ...], Parameter(json_list=False)] = (),
    max_calls: int | None = None,
    seed: int = 0,
    learning: Learning = DEFAULT_LEARNING,
) -> int | None:
    """Improve a twin by experiments on a disposable copy of the application, and measure it.

    Args:
        live: The origin of the running application.
        out: The twin folder to write, or to go on with.
        allow_writes: Agree that exploring creates, changes and deletes data in that application.
        reset: A shell command that restores the application's data. Without one, only entities that
            exploring created are changed.
        header: A header for the application, as 'Name: value'. Repeatable.
        max_calls: The most calls to make. By default 1,500, or 3,000 with an OpenAPI description.
        seed: Chooses the calls and their values.
    """
    if max_calls is not None and max_calls < _FEWEST_CALLS:
        raise BadInput(f"--max-calls must be at least {_FEWEST_CALLS}")
    if learning.rules == "core":
        raise BadInput("the core rules learn from one recording, and exploring makes several")
    if reset is not None and not reset.strip():
        raise BadInput("--reset is empty; give a command that restores the application's data")
    files = files_of(checked(sources, learning))
    if learned := [file for file in files if storage.is_model(read_file(file))]:
        raise BadInput(f"{learned[0]} is already learned; explore from its recordings")
    options = options_of([*sources, out] if out.is_dir() else sources, learning)
    max_calls = max_calls or _USUAL_CALLS * (2 if options.description else 1)
    secrets, keep = options.corrections.with_secrets(learning.secret, learning.keep)
    scorer = Scorer(options, secrets, keep)
    with closing(Client(live, header)) as client:
        if not allow_writes:
            raise BadInput(
                f"exploring sends up to {max_calls:,} calls to {client.origin}, which create, change "
                "and delete its data. Nothing was sent; use a disposable copy, and add --allow-writes"
            )
        scorer.learn(files)  # Sources that give no twin are refused before a folder is made.
        folder = Folder(out, files, secrets, keep)
        folder.copy_knowledge(options)
        explorer = Explorer(
            client, folder, scorer, terminal.progress, reset=reset, max_calls=max_calls, seed=seed
        )
        with _stopping_gently(client):
            outcome = explorer.run()
    if isinstance(outcome.ended_by, Stopped):
        raise Stopped(f"{outcome.ended_by.message}. What was learned is in {out}", outcome.ended_by.code)
    terminal.say(f"Made {terminal.count(outcome.calls, 'call')}, and wrote {out}.")
    if outcome.figure:
        terminal.say(outcome.figure)
    terminal.say(f"Next: rea inspect {out}, or rea serve {out}")
    return INTERRUPTED if outcome.ended_by else None


@contextmanager
def _stopping_gently(client: Client) -> Iterator[None]:
    """The first signal lets the call in flight end and the data be put back. A second stops at once."""

    def stop(*_: object) -> None:
        if client.interrupt.is_set():
            raise KeyboardInterrupt
        client.interrupt.set()

    signals = signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)  # Windows has none
    earlier = {number: signal.signal(number, stop) for number in set(signals)}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
