"""The user's reset command, and the check that it brings the data back."""

import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Sequence

from rea.capture.secrets import randomness
from rea.compare.calls import Call
from rea.compare.pairing import without_indexes
from rea.explore.client import Stopped
from rea.explore.reader import Reader
from rea.explore.routes import bare
from rea.learn.hints.values import RELATIVE_TIME
from rea.values import clocks, exact, pointers
from rea.values.exact import Json

_COMMAND_SECONDS = 600
_START_SECONDS = 60
_MOST_PAGES = 3

_Contents = Counter[tuple[str, str]]  # how often each value stands in each place


class Reset:
    def __init__(self, command: str, reader: Reader) -> None:
        self._command, self._reader = command, reader
        self._expected: dict[str, _Contents] = {}
        self._calls: dict[str, int] = {}  # that reading each path takes
        self._varying: set[tuple[str, str]] = set()

    @property
    def calls(self) -> int:
        """About how many reads a check takes."""
        return 1 + sum(self._calls.values())

    def run(self, ready: Call) -> None:
        """Run the command, and wait until the application answers a read."""
        # Its output goes to a file: an application that it starts would hold a pipe open.
        with tempfile.TemporaryFile() as output:
            try:
                status = subprocess.run(
                    self._command,
                    shell=True,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    timeout=_COMMAND_SECONDS,
                    start_new_session=True,  # Ctrl-C must not cut a restore short.
                ).returncode
            except subprocess.TimeoutExpired:
                raise Stopped(f"--reset did not end in {_COMMAND_SECONDS} seconds", "reset_failed") from None
            output.seek(0)
            last_words = output.read().decode(errors="replace").strip().splitlines()[-1:]
        if status:
            raise Stopped(": ".join([f"--reset failed with status {status}", *last_words]), "reset_failed")
        self._reader.forget_answers()
        deadline = time.monotonic() + _START_SECONDS
        while not self._reader.client.is_up(ready):
            if time.monotonic() > deadline:
                raise Stopped(
                    f"the application is not up {_START_SECONDS} seconds after --reset", "reset_failed"
                )
            time.sleep(0.2)

    def watch(self, paths: Sequence[str], ready: Call) -> None:
        """Note what the paths show, and which of it differs after a reset even though nothing was written."""
        self._reader.forget_answers()
        self._expected = {path: self._contents(path) for path in paths}
        self.run(ready)
        self._varying = {(path, place) for path in paths for place in self._differing(path)}

    def restore(self, ready: Call) -> None:
        self.run(ready)
        for path in self._expected:
            if places := [place for place in self._differing(path) if (path, place) not in self._varying]:
                raise Stopped(
                    f"--reset did not restore the data: GET {path} differs from before, at {places[0]}",
                    "not_restored",
                )

    def _differing(self, path: str) -> list[str]:
        now, then = self._contents(path), self._expected[path]
        return sorted({place for place, _ in (now - then) + (then - now)})

    def _contents(self, path: str) -> _Contents:
        before, rows = self._reader.client.calls, dict(self._reader.rows)
        answer = self._reader.whole(path, most_pages=_MOST_PAGES)
        shown = self._reader.rows.get(bare(path), answer.json) if answer else []
        self._calls[path] = self._reader.client.calls - before
        if len(rows.get(bare(path), ())) > len(self._reader.rows.get(bare(path), ())):
            self._reader.rows = rows  # Only its first pages were read.
        return Counter((without_indexes(at), _lasting(value)) for at, value in pointers.leaves(shown))


def _lasting(value: Json) -> str:
    """A reset that seeds the data anew gives it other times and random ids. An age grows by itself."""
    is_passing = type(value) is str and (randomness.spans(value) or RELATIVE_TIME.fullmatch(value))
    return "" if is_passing or clocks.read(value) else exact.spell(value)
