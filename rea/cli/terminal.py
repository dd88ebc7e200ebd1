"""Results go to stdout and progress to stderr. Recorded text is shown, never interpreted."""

import logging
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import msgspec
from rich.console import Console
from rich.text import Text

# Control characters but newline and tab, marks that reorder text, and lone surrogates.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(value: object) -> str:
    """The value as text, with whatever a terminal would act on spelled out as an escape."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), str(value))


def text(value: object, style: str = "") -> Text:
    """One line for a Rich table or console. A recorded line break cannot fake a line of ours."""
    return Text(harmless(value).replace("\n", "\\n"), style=style)


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit with 1, which here means that a grade failed.


def console(*, stderr: bool = False) -> Console:
    """A console that reads no markup. Into a pipe or a file it does not wrap lines."""
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else 10_000
    return _Console(file=stream, width=width, markup=False, emoji=False, highlight=False)


def say(result: object) -> None:
    print(harmless(result), flush=True)


def progress(message: object) -> None:
    print(harmless(message), file=sys.stderr, flush=True)


class _Steps(logging.Handler):
    def __init__(self, show: Callable[[str], None]) -> None:
        super().__init__()
        self._show = show

    def emit(self, record: logging.LogRecord) -> None:
        self._show(harmless(record.getMessage()))


@contextmanager
def working(activity: str) -> Iterator[None]:
    """On a terminal, one line with the activity, the step that rea last logged, and the time so far."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    line = Progress(*columns, console=console(stderr=True), transient=True, redirect_stdout=False)
    task, log = line.add_task(activity), logging.getLogger("rea")
    steps, level = _Steps(lambda step: line.update(task, description=f"{activity}: {step}")), log.level
    log.addHandler(steps)
    log.setLevel(logging.INFO)
    try:
        with line:
            yield
    finally:
        log.removeHandler(steps)
        log.setLevel(level)


def warn(message: object) -> None:
    progress(f"warning: {message}")


def print_json(value: object) -> None:
    """Write plain or msgspec data to stdout as indented UTF-8 JSON, whatever the locale."""
    encoded = msgspec.json.format(msgspec.json.encode(value), indent=2).decode()
    escaped = _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", encoded)
    sys.stdout.flush()
    sys.stdout.buffer.write(escaped.encode() + b"\n")
    sys.stdout.buffer.flush()


def count(number: int, noun: str, plural: str = "") -> str:
    """`1 tool`, `2 tools`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(names: Sequence[str], most: int) -> str:
    """`a, b, c and 4 more`."""
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
