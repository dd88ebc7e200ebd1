"""The `rea` command: its subcommands, and how their endings become an exit status.

A subcommand is the function `rea.cli.NAME:NAME`, imported only when it is run. It returns `None`,
or `FAILED` when a grade or threshold failed, and raises `ReaError` on bad input.
"""

import io
import os
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter, UnusedCliTokensError

import rea
from rea.cli import terminal

DONE, FAILED, BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 0, 1, 2, 130, 141

_COMMANDS = {
    "demo": "Do the whole job on a packaged recording of a real application.",
    "record": "Record an application through a proxy or a browser scenario.",
    "explore": "Improve a twin by experiments on the live application, and measure it.",
    "inspect": "Show what is served, what is withheld, why, and what to record next.",
    "serve": "Serve a twin over MCP, and on the application's own routes.",
    "tasks": "Generate tasks for a twin.",
    "grade": "Grade a state against a task.",
    "export": "Write a twin and its tasks as an AgentEnv bundle.",
    "compare": "Compare a twin with probes or with the live application.",
    "view": "Print one step of the analysis as Evidence.",
    "mcp": "Offer the analysis as an MCP server on stdio.",
}
_ALIASES = {"serve": "environment-serve", "export": "environment-export"}


def _app() -> App:
    app = App(
        name="rea",
        help="Turn recordings of a web application into a stateful, resettable twin.",
        version=rea.__version__,
        default_parameter=Parameter(negative=()),
        result_action="return_value",
    )
    for position, (name, summary) in enumerate(_COMMANDS.items()):
        app.command(
            f"rea.cli.{name}:{name}", name=name, alias=_ALIASES.get(name), help=summary, sort_key=position
        )
    return app


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # Recorded text may not fit the locale's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        tokens = sys.argv[1:] if arguments is None else arguments
        command, bound, _ = _app().parse_args(tokens, print_error=False, exit_on_error=False)
        return command(*bound.args, **bound.kwargs) or DONE
    except BrokenPipeError:  # As in `rea view ... | head`. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except UnusedCliTokensError as error:  # Not echoed: it may be the rest of a secret.
        extra = terminal.count(len(error.unused_tokens or ()), "argument")
        return _refuse(f"{extra} too many; quote a value that has spaces, or see --help")
    except (CycloptsError, rea.ReaError) as error:
        return _refuse(str(error))
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return INTERRUPTED


def _refuse(message: str) -> int:
    terminal.progress(f"rea: {message}")
    return BAD_INPUT
