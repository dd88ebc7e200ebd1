"""Run `rea` commands in this process, on showcase recordings or on a tiny made-up one."""

import json
import tomllib
from pathlib import Path
from typing import NamedTuple

from rea.cli.app import main

ROOT = Path(__file__).parents[2]
GITEA = ROOT / "showcase/gitea/capture.har.gz"
GROUPS = tomllib.loads((ROOT / "showcase/groups.toml").read_text(encoding="utf-8"))
CAPTURES = [ROOT / "showcase" / name / "capture.har.gz" for name in GROUPS["first"]]


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def run(capsys, *arguments):
    capsys.readouterr()
    status = main([str(argument) for argument in arguments])
    return Ran(status, *capsys.readouterr())


def refusal(capsys, *arguments):
    """The one line with which the command refuses its input."""
    ran = run(capsys, *arguments)
    assert (ran.status, ran.out) == (2, "")
    [line] = ran.err.splitlines()
    return line


def files_in(folder):
    files = (file for file in sorted(folder.rglob("*")) if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def write_har(path, calls):
    """A HAR of `(method, target, request body, status, response body)` calls, a second apart."""
    entries = []
    for second, (method, target, sent, status, answer) in enumerate(calls):
        request = {"method": method, "url": f"http://cards.test{target}", "headers": []}
        if sent is not None:
            request["postData"] = {"mimeType": "application/json", "text": json.dumps(sent)}
        content = {"mimeType": "application/json", "text": "" if answer is None else json.dumps(answer)}
        response = {"status": status, "headers": [], "content": content}
        started = f"2026-01-01T00:00:{second:02}.000Z"
        entries.append({"startedDateTime": started, "time": 1, "request": request, "response": response})
    path.write_text(json.dumps({"log": {"version": "1.2", "entries": entries}}))
    return path


def cards_har(path, *, title="Buy milk"):
    """A create and an update that reads confirm, and a delete after which the card is still listed."""
    one, two = {"id": 1, "title": title}, {"id": 2, "title": "Call the bank"}
    made, renamed = {"id": 3, "title": "Water plants"}, {"id": 3, "title": "Water the ferns"}
    return write_har(
        path,
        [
            ("GET", "/api/cards", None, 200, [one, two]),
            ("GET", "/api/cards/1", None, 200, one),
            ("GET", "/api/cards/2", None, 200, two),
            ("POST", "/api/cards", {"title": made["title"]}, 201, made),
            ("GET", "/api/cards/3", None, 200, made),
            ("GET", "/api/cards", None, 200, [one, two, made]),
            ("PATCH", "/api/cards/3", {"title": renamed["title"]}, 200, renamed),
            ("GET", "/api/cards/3", None, 200, renamed),
            ("GET", "/api/cards", None, 200, [one, two, renamed]),
            ("DELETE", "/api/cards/3", None, 204, None),
            ("GET", "/api/cards/9", None, 404, {"error": "no such card"}),
            ("GET", "/api/cards", None, 200, [one, two, renamed]),
        ],
    )
