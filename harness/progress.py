"""Progress on stderr: when a step starts, that it is still running, and how long it took."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

HEARTBEAT_SECONDS = 20


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def step(title: str) -> Iterator[None]:
    started, finished = time.monotonic(), threading.Event()

    def report(state: str) -> None:
        note(f"{title}: {state} ({time.monotonic() - started:.0f} s)")

    def heartbeat() -> None:
        while not finished.wait(HEARTBEAT_SECONDS):
            report("running")

    note(f"{title} ...")
    threading.Thread(target=heartbeat, daemon=True).start()
    outcome = "stopped"
    try:
        yield
        outcome = "done"
    finally:
        finished.set()
        report(outcome)
