"""`rea record`."""

import signal
import threading
from pathlib import Path
from typing import Annotated

import msgspec
from cyclopts import Parameter

import rea
from rea.capture.twin_folder import next_recording
from rea.cli import terminal
from rea.errors import BadInput
from rea.loading import corrections_in
from rea.model.summary import summarize
from rea.record.browser import capture_browser_scenario
from rea.record.har_file import require_unused, write_whole
from rea.record.proxy import recording_proxy
from rea.record.scenario import read_scenario


def record(
    *,
    out: Path,
    proxy: str | None = None,
    scenario: Path | None = None,
    read_back: bool = False,
    port: int = 0,
    secret: Annotated[tuple[str, ...], Parameter(allow_leading_hyphen=True, json_list=False)] = (),
    keep: Annotated[tuple[str, ...], Parameter(json_list=False)] = (),
) -> None:
    """Record an application through a proxy or a browser scenario.

    Args:
        out: A twin folder to add the recording to; or a file for the proxy's HAR or the scenario's Evidence.
        proxy: The application's address. Use it through the proxy, then press Ctrl-C.
        scenario: A JSON file of steps to take in Chromium.
        read_back: Add the GETs that confirm each write that passes through the proxy.
        port: The proxy's port on loopback. 0 picks a free one.
        secret: Replace this value with a placeholder in the recording. Repeatable.
        keep: Do not replace the values at this place, named as `rea export` lists it. Repeatable.
    """
    secret, keep = corrections_in([out]).with_secrets(secret, keep)
    if proxy is not None and scenario is None:
        _record_proxy(proxy, file := _file_in(out, ".har"), port, read_back, secret, keep)
    elif scenario is not None and proxy is None:
        if read_back or port:
            raise BadInput("--read-back and --port go with --proxy; in a scenario, add `request` steps")
        _record_scenario(scenario, file := _file_in(out, ".json"), secret, keep)
    else:
        raise BadInput("give either --proxy URL or --scenario FILE")
    terminal.say(f"Wrote {file}.")
    _report(out, keep, suggest_read_back=proxy is not None and not read_back)


def _file_in(out: Path, suffix: str) -> Path:
    """The file to write. A new name without a suffix is a folder's."""
    if not out.exists() and not out.suffix and out.parent.is_dir():
        out.mkdir()
    return next_recording(out, suffix) if out.is_dir() else out


def _record_proxy(
    url: str, out: Path, port: int, read_back: bool, secrets: tuple[str, ...], keep: tuple[str, ...]
) -> None:
    stop = threading.Event()
    # Handlers, not KeyboardInterrupt: a second Ctrl-C must not cut short the closing of the file.
    signals = signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)  # Windows has none
    earlier = {number: signal.signal(number, lambda *_: stop.set()) for number in set(signals)}
    try:
        with recording_proxy(
            url, out, port=port, read_back=read_back, secrets=secrets, keep=keep, warn=terminal.warn
        ) as address:
            terminal.progress(f"Recording to {out}. Use the application at {address} and then press Ctrl-C.")
            while not stop.wait(0.2):
                pass
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def _record_scenario(path: Path, out: Path, secrets: tuple[str, ...], keep: tuple[str, ...]) -> None:
    document = read_scenario(path)
    # Found out now, before the scenario changes anything in the application.
    require_unused(out)
    if not out.parent.is_dir():
        raise BadInput(f"cannot write {out}; give --out a file in a folder that exists")
    evidence = capture_browser_scenario(document, secrets=secrets, keep=keep)
    write_whole(out, msgspec.json.format(msgspec.json.encode(evidence), indent=2) + b"\n")


def _report(out: Path, keep: tuple[str, ...], *, suggest_read_back: bool) -> None:
    try:
        summary = summarize(rea.load(out, keep=keep).model)
    except BadInput as error:
        terminal.say(f"It gives no twin yet: {error.message}")
        return
    for warning in summary.warnings:
        terminal.warn(warning)
    writes = [tool for resource in summary.resources for tool in resource.tools if tool.is_write]
    confirmed = sum(tool.verdict == "served" and bool(tool.confirmed_by) for tool in writes)
    terminal.say(f"Confirmed {confirmed} of {terminal.count(summary.writes, 'write tool')}.")
    for tool in writes:
        route = f"{tool.method} {tool.path_template}"
        if tool.answered_from == "withheld":
            terminal.say(f"  withheld   {route}: {tool.cause}\n             {tool.hint}")
        elif tool.is_limited:
            terminal.say(f"  limited    {route}: it takes only its recorded values")
            terminal.say(f"             Record {tool.open_questions[0].settled_by}.")
        elif not tool.confirmed_by:
            terminal.say(f"  assumed    {route}: no read shows what it did")
        else:
            terminal.say(f"  confirmed  {route} ({tool.kind})")
    if not summary.writes:
        terminal.say("For a twin that can change, record a create, an update and a delete too.")
    elif suggest_read_back and not all(tool.confirmed_by for tool in writes):
        terminal.say("Record again with --read-back to have the confirming reads added.")
    terminal.say(f"Next: rea inspect {out}, or rea serve {out}")
