"""Run the programs that the harness relies on, `rea` among them."""

import io
import json
import os
import signal
import subprocess
import sys
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from harness.errors import HarnessError
from rea.cli.app import main as rea_main

REA = (sys.executable, "-m", "rea")
TIMEOUT_SECONDS, CLEAN_UP_SECONDS = 1200, 30


@contextmanager
def started(*command: str | Path, env: Mapping[str, str] | None = None) -> Iterator[subprocess.Popen[str]]:
    """A running program. If it outlives the block, it and its children get the chance to clean up."""
    try:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            env=env,
            start_new_session=True,
        )
    except FileNotFoundError:
        raise HarnessError(f"{command[0]} is not installed, and this step needs it") from None
    with process:
        try:
            yield process
        finally:
            for ending in (signal.SIGTERM, signal.SIGKILL):
                if process.poll() is None:
                    os.killpg(process.pid, ending)
                    with suppress(subprocess.TimeoutExpired):
                        process.communicate(timeout=CLEAN_UP_SECONDS)


def run(*command: str | Path, allowed: Container[int] = (0,), env: Mapping[str, str] | None = None) -> str:
    """The program's stdout. An exit status that is not allowed is an error that quotes its output."""
    line = " ".join(map(str, command))
    with started(*command, env=env) as process:
        try:
            output, errors = process.communicate(timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            raise HarnessError(f"`{line}` did not finish in {TIMEOUT_SECONDS} s") from None
    if process.returncode not in allowed:
        raise HarnessError(f"`{line}` exited with {process.returncode}:\n{output[-1500:]}{errors[-3000:]}")
    return output


def rea_json(*arguments: str | Path) -> Any:
    """What a `rea` command prints under `--json`. Status 1, a failed grade, is a result too."""
    printed = run(*REA, *arguments, "--json", allowed=(0, 1))
    try:
        return json.loads(printed)
    except ValueError:
        command = " ".join(map(str, arguments))
        raise HarnessError(f"`rea {command} --json` printed no JSON: {printed[:200]!r}") from None


def rea_json_in_process(*arguments: str | Path) -> Any:
    """As `rea_json`, without the cost of starting Python. It borrows stdout, so it is not for threads."""
    tokens, printed, errors = [*map(str, arguments), "--json"], io.BytesIO(), io.StringIO()
    with io.TextIOWrapper(printed) as output, redirect_stdout(output), redirect_stderr(errors):
        if (status := rea_main(tokens)) not in (0, 1):
            raise HarnessError(f"`rea {' '.join(tokens)}` exited with {status}:\n{errors.getvalue()}")
        return json.loads(printed.getvalue())
