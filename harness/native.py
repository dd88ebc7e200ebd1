"""Record an application that runs on this machine, without Docker: `python -m harness.native FOLDER`.

FOLDER has `steps/` like any showcase, and an `app/` that says how to install, seed and start the
application. It runs in a network namespace that has only loopback, which takes root.
"""

import hashlib
import http.client
import os
import shutil
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec
from cyclopts import run

from harness import programs
from harness.errors import HarnessError
from harness.guest.steps import StepError, play, read_steps, send
from harness.progress import note, step
from harness.recording import record_scripts
from harness.showcases import Showcase

POSTGRES = Path(__file__).with_name("guest") / "postgres.sh"
WORK = Path(tempfile.gettempdir(), "rea-apps")
START_SECONDS = 600
ISOLATED = ("unshare", "--net", "sh", "-ec", 'ip link set lo up; exec "$@"', "sh")


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An application's `app.toml`."""

    python: str
    port: int
    ready: str
    headers: dict[str, str]
    pause: float = 0


@dataclass(frozen=True)
class Application:
    folder: Path
    work: Path
    """Holds the virtual environment, the data of the current run, and the copies that runs start from."""

    @property
    def settings(self) -> Settings:
        try:
            return msgspec.toml.decode((self.folder / "app/app.toml").read_bytes(), type=Settings)
        except (OSError, msgspec.DecodeError) as error:
            raise HarnessError(f"{self.folder / 'app/app.toml'}: {error}") from None

    @property
    def headers(self) -> dict[str, str]:
        """An application that issues its own token has its scripts write it to `$DATA/token`."""
        file = self.work / "data/token"
        token = file.read_text(encoding="utf-8").strip() if file.exists() else ""
        return {name: value.replace("${token}", token) for name, value in self.settings.headers.items()}

    def install(self) -> None:
        venv = self.work / "venv"
        if not venv.exists():
            programs.run("uv", "venv", f"--python={self.settings.python}", venv)
        programs.run("uv", "pip", "sync", f"--python={venv}", self.folder / "app/requirements.txt")

    def seeded(self) -> Path:
        """The data after `setup.sh` and `seed.steps`. Each is run again only when its files change."""
        seed = self.folder / "app/seed.steps"
        others = sorted(path for path in seed.parent.iterdir() if path.is_file() and path != seed)

        def set_up() -> None:
            (self.work / "data").mkdir()
            programs.run("sh", "-ec", 'cd "$0"; . ./setup.sh', seed.parent, env=self._environment())

        def fill() -> None:
            with self.running(empty) as (port, headers):
                play(read_steps(seed), port, headers)

        empty = self._kept("empty", others, set_up)
        return self._kept("seeded", [*others, seed], fill)

    @contextmanager
    def running(self, data: Path) -> Iterator[tuple[int, dict[str, str]]]:
        """Start the application on a copy of the data. Yields its port and the headers of every call."""
        shutil.rmtree(self.work / "data", ignore_errors=True)
        programs.run("cp", "-a", data, self.work / "data")  # A database's files must keep their owner.
        settings, log = self.settings, self.work / "log"
        command = ("sh", "-ec", 'exec >"$1" 2>&1; cd "$0"; . ./start.sh', self.folder / "app", log)
        with programs.started(*command, env=self._environment()) as server:
            deadline = time.monotonic() + START_SECONDS
            while not self._is_ready():
                if server.poll() is not None or time.monotonic() > deadline:
                    raise HarnessError(f"{self.folder.name} never answered {settings.ready}; see {log}")
                time.sleep(0.5)
            yield settings.port, self.headers

    def _is_ready(self) -> bool:
        with suppress(OSError, http.client.HTTPException):
            return send(self.settings.port, "GET", self.settings.ready, None, self.headers)[0] == 200
        return False

    def _kept(self, name: str, inputs: list[Path], make: Callable[[], None]) -> Path:
        digest = hashlib.sha256(b"\0".join(path.read_bytes() for path in inputs)).hexdigest()
        kept = self.work / f"{name}-{digest[:16]}"
        if not kept.exists():
            with step(f"{self.folder.name}: making the {name} data"):
                shutil.rmtree(self.work / "data", ignore_errors=True)
                make()
                (self.work / "data").rename(kept)
        return kept

    def _environment(self) -> dict[str, str]:
        return {
            "PATH": f"{self.work / 'venv/bin'}:/usr/sbin:/usr/bin:/sbin:/bin",
            "HOME": str(self.work / "data"),
            "DATA": str(self.work / "data"),
            "PORT": str(self.settings.port),
            "POSTGRES": str(POSTGRES),
            "PYTHONPATH": str(self.folder / "app"),
            "PYTHONPYCACHEPREFIX": str(self.work / "bytecode"),
            "LANG": "C.UTF-8",
            "DO_NOT_TRACK": "1",
        }


def main(folder: Path, /, *, work: Path = WORK) -> None:
    """Install the application, and record its capture and probes afresh.

    Args:
        folder: The application's folder, such as showcase/helpdesk.
        work: Where applications are installed and keep their data.
    """
    folder = folder.resolve()
    application = Application(folder, work.resolve() / folder.name)
    try:
        if [name for _, name in socket.if_nameindex()] != ["lo"]:
            application.install()  # Needs the network. The command then runs again without one.
            os.execvp(ISOLATED[0], [*ISOLATED, *sys.orig_argv])
        start = partial(application.running, application.seeded())
        record_scripts(Showcase(folder), start, probe_pause=application.settings.pause)
    except (HarnessError, StepError, OSError) as error:
        note(f"error: {error}")
        sys.exit(2)


if __name__ == "__main__":
    run(main)
