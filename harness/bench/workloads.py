"""What is measured: calls to a real recording's twin, and a generated recording of any size."""

import json
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import rea
from harness.errors import HarnessError

Exchange: TypeAlias = tuple[str, str, Any, int, Any]  # method, target, body, status and answer

GITEA = Path(__file__).parents[2] / "showcase/gitea/capture.har.gz"
_START = datetime(2026, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: dict[str, Any]


def gitea_calls(twin: rea.Environment) -> dict[str, Call]:
    """An issue is a large entity with links to others; a label is a small one."""
    return {
        "issue read": _gitea_call(twin, "GET", "issues", {}),
        "issue update": _gitea_call(twin, "PATCH", "issues", {"body": {"title": "A new title"}}),
        "label update": _gitea_call(twin, "PATCH", "labels", {"body": {"description": "A new one"}}),
    }


def _gitea_call(twin: rea.Environment, method: str, collection: str, body: dict[str, Any]) -> Call:
    route = f"/api/v1/repos/demo/storefront/{collection}/2"
    tool = next((tool for tool in twin.tools if tool.name == twin.tool_for(method, route)), None)
    if tool is None:
        raise HarnessError(f"Gitea's twin does not serve {method} {route}")
    names = [name for name in tool.input_schema["required"] if name != "body"]
    return Call(tool.name, dict(zip(reversed(names), (2, "storefront", "demo"), strict=False)) | body)


def linked_calls(twin: rea.Environment) -> dict[str, Call]:
    """Issues hold copies of the label, and comments go with the issue."""
    return {
        "Update of an embedded entity": gitea_calls(twin)["label update"],
        "Delete with dependants": _gitea_call(twin, "DELETE", "issues", {}),
    }


def with_more_issues(twin: rea.Environment, entities: int) -> rea.Environment:
    """Gitea's twin, filled up to that size with issues that have a comment, and no label or milestone."""
    document = twin.state()
    held = document["rea_state"]["entities"]
    issue = next(one for one in held if one["collection"].endswith("/issues"))
    comment = next(one for one in held if one["collection"].endswith("/comments"))
    bare = issue["fields"] | {"labels": [], "milestone": None}
    for number in range(1_000, 1_000 + (entities - len(held)) // 2):
        own = {"id": str(number), "view_fields": {}}
        below = f"{issue['collection']}/{number}/comments"
        held.append(issue | own | {"fields": bare | {"id": number, "number": number}})
        held.append(comment | own | {"collection": below, "fields": comment["fields"] | {"id": number}})
    grown = twin.fork()
    grown.load_state(document)
    return grown


def write_notes(folder: Path, records: int) -> Path:
    """A HAR whose first half reads one note a record; its second half writes notes and reads them back."""
    return write_har(folder / f"notes-{records}.har", islice(_notes(records // 2), records))


def write_har(path: Path, exchanges: Iterable[Exchange]) -> Path:
    entries = []
    for second, (method, target, sent, status, answer) in enumerate(exchanges):
        request: dict[str, Any] = {"method": method, "url": f"http://notes.test{target}", "headers": []}
        if sent:
            request["postData"] = {"mimeType": "application/json", "text": json.dumps(sent)}
        content = {"mimeType": "application/json", "text": json.dumps(answer) if answer else ""}
        response = {"status": status, "headers": [], "content": content}
        entries.append({"startedDateTime": _at(second), "time": 1, "request": request, "response": response})
    path.write_text(json.dumps({"log": {"version": "1.2", "entries": entries}}), encoding="utf-8")
    return path


def draft(number: int) -> dict[str, Any]:
    return {"title": f"Note number {number}", "text": f"Something to remember, {number * 7919:x}. " * 4}


def _notes(held: int) -> Iterator[Exchange]:
    for id in range(1, held + 1):
        yield "GET", f"/api/notes/{id}", None, 200, _note(id, -id)
    for cycle in range(held):
        id, second = held + 1 + cycle, held + 6 * cycle
        path, made = f"/api/notes/{id}", _note(id, second)
        change = {"title": f"Renamed {cycle} times"}
        changed = made | change | {"updated_at": _at(second + 2)}
        yield "POST", "/api/notes", draft(id), 201, made
        yield "GET", path, None, 200, made
        yield "PATCH", path, change, 200, changed
        yield "GET", path, None, 200, changed
        yield "DELETE", path, None, 204, None
        yield "GET", path, None, 404, {"error": "no such note"}


def _note(id: int, second: int) -> dict[str, Any]:
    return {
        "id": id,
        "ref": str(uuid.uuid5(uuid.NAMESPACE_URL, str(id))),
        **draft(id),
        "author": {"login": "ada", "teams": ["docs", "ops"]},
        "created_at": _at(second),
        "updated_at": _at(second),
    }


def _at(second: int) -> str:
    return (_START + timedelta(seconds=second)).strftime("%Y-%m-%dT%H:%M:%SZ")
