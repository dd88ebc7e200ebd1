"""Scripts of HTTP calls: seeds, captures and probes. One call a line, after the status it must get:

    201 POST /notes {"title": "Milk"} => note=/data/id
    200 GET /notes/${note}

`=> NAME=POINTER` keeps a value of the answer for later lines. In an image, `python steps.py FILE`
waits for the application of the `live.toml` beside it, and sends it the script.
"""

import http.client
import json
import re
import socket
import sys
import time
import tomllib
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

LINE = re.compile(r"(\d{3}) ([A-Z]+) (/\S*)(?: (?!=>)(.+?))?(?: => (\w+)=(/\S*))?")
VARIABLE = re.compile(r"\$\{(\w+)\}")


class StepError(Exception):
    """A line is malformed, or the application answered it otherwise."""


@dataclass(frozen=True)
class Step:
    place: str
    status: int
    method: str
    target: str
    body: str | None
    keep: str | None
    pointer: str | None


def read_steps(path: Path) -> list[Step]:
    steps, known = [], set[str]()
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if not line.strip() or line.startswith("#"):
            continue
        place = f"{path}:{number}"
        if not (found := LINE.fullmatch(line)):
            raise StepError(f"{place}: expected STATUS METHOD /TARGET [BODY] [=> NAME=/POINTER]")
        if unknown := set(VARIABLE.findall(line)) - known:
            raise StepError(f"{place}: no earlier line keeps {min(unknown)}")
        status, method, target, body, keep, pointer = found.groups()
        steps.append(Step(place, int(status), method, target, body, keep, pointer))
        known.add(keep)
    return steps


def send(
    port: int, method: str, target: str, body: str | None, headers: Mapping[str, str]
) -> tuple[int, bytes]:
    """One call to a port on loopback."""
    typed = {"Content-Type": "application/json"} if body else {}
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        connection.request(method, target, body and body.encode(), {**headers, **typed})
        response = connection.getresponse()
        return response.status, response.read()


def play(steps: list[Step], port: int, headers: Mapping[str, str], *, pause: float = 0) -> None:
    """Send the steps in order, waiting `pause` seconds before each that is not a GET."""
    kept: dict[str, str] = {}

    def filled(text: str) -> str:
        return VARIABLE.sub(lambda found: kept[found[1]], text)

    for step in steps:
        time.sleep(0 if step.method == "GET" else pause)
        status, answer = send(
            port, step.method, filled(step.target), step.body and filled(step.body), headers
        )
        if status != step.status:
            raise StepError(f"{step.place}: expected {step.status}, got {status} {answer[:300]!r}")
        if step.keep and step.pointer:
            try:
                value = json.loads(answer)
                for key in step.pointer.split("/")[1:]:
                    value = value[int(key) if isinstance(value, list) else key]
            except (ValueError, LookupError, TypeError):
                raise StepError(f"{step.place}: no {step.pointer} in {answer[:300]!r}") from None
            kept[step.keep] = str(value)


def wait_until_listening(port: int, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise StepError(f"nothing listens on port {port} after {seconds:.0f} s")


if __name__ == "__main__":
    live = tomllib.loads(Path(__file__).with_name("live.toml").read_text(encoding="utf-8"))
    wait_until_listening(live["port"], seconds=600)
    play(read_steps(Path(sys.argv[1])), live["port"], live["headers"])
