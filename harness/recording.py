"""Record a showcase afresh: its steps, sent through `rea record` to the live application."""

import gzip
import re
import signal
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from harness import programs
from harness.errors import HarnessError
from harness.guest.steps import StepError, play, read_steps
from harness.images import Images
from harness.live import live_application
from harness.progress import step
from harness.showcases import Showcase

PROXY_PORT = re.compile(r"at http://127\.0\.0\.1:(\d+)")
# Many applications count whole seconds. In a rush, a capture would not show which times a write moves.
SECONDS_BEFORE_A_WRITE = 1.0


Start = Callable[[], AbstractContextManager[tuple[int, Mapping[str, str]]]]
"""Starts an application from its seed, and yields its port and the headers of every call."""


def record_showcase(images: Images, showcase: Showcase, *, only_casual: bool = False) -> None:
    """Record from its container. The relay takes the application's own port, which is the HAR's origin."""

    @contextmanager
    def start() -> Iterator[tuple[int, Mapping[str, str]]]:
        with live_application(images, showcase, port=showcase.live.port) as port:
            yield port, showcase.live.headers

    images.application(showcase)
    record_scripts(showcase, start, only_casual=only_casual)


def record_scripts(
    showcase: Showcase, start: Start, *, only_casual: bool = False, probe_pause: float = 0
) -> None:
    """Replace the recording of each script, and both runs of a probe. A failure replaces nothing."""
    folder, recordings = showcase.folder / "steps", {}
    for script in [folder / "casual.steps"] if only_casual else sorted(folder.glob("*.steps")):
        if script.stem.startswith("probe-"):
            for name in (script.stem, f"{script.stem}.again"):
                recordings[name] = _record(start, showcase, script, probe_pause)
        else:
            recordings[script.stem] = _record(start, showcase, script, SECONDS_BEFORE_A_WRITE)
    for name, har in recordings.items():
        (showcase.folder / f"{name}.har.gz").write_bytes(gzip.compress(har, mtime=0))


def _record(start: Start, showcase: Showcase, script: Path, pause: float) -> bytes:
    with (
        step(f"{showcase.name}: recording {script.stem}"),
        tempfile.TemporaryDirectory(prefix="rea-record-") as scratch,
        start() as (port, headers),
    ):
        har = Path(scratch, "recording.har")
        command = ("record", "--proxy", f"http://127.0.0.1:{port}", "--out", har)
        with programs.started(*programs.REA, *command) as recorder:
            announcement = recorder.stderr.readline() if recorder.stderr else ""
            if not (proxy := PROXY_PORT.search(announcement)):
                raise HarnessError(f"`rea record` did not start: {announcement}")
            try:
                play(read_steps(script), int(proxy[1]), headers, pause=pause)
            except (StepError, OSError) as error:
                raise HarnessError(str(error)) from None
            recorder.send_signal(signal.SIGINT)
            _, complaints = recorder.communicate()
        if recorder.returncode != 0:
            raise HarnessError(f"`rea record` exited with {recorder.returncode}:\n{complaints}")
        return har.read_bytes()
