"""A generated help desk: small tickets in a list that is paged, filtered and sorted."""

import json
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import rea
from harness.bench.workloads import Call, Exchange, write_har

PAGE = 20
RECORDED_PAGE = 10
TICKETS_A_CUSTOMER = 20
_LIST = "/api/tickets"
_WORDS = ("billing", "cache", "export", "invoice", "login", "mobile", "queue", "report", "search", "sync")
_STATUSES = ("open", "closed", "pending")


def ticket(id: int) -> dict[str, Any]:
    choose = Random(id).choice
    return {
        "id": id,
        "title": f"{choose(_WORDS)} {choose(_WORDS)} {id}",
        "status": choose(_STATUSES),
        "priority": choose(range(1, 6)),
        "customer": f"c{id // TICKETS_A_CUSTOMER}",
    }


def write_tickets(folder: Path, count: int) -> Path:
    """A HAR that reads every page of so many tickets, then filters and sorts them, and writes a few."""
    return write_har(folder / f"tickets-{count}.har", _exchanges(count))


def write_unconfirmed(folder: Path, count: int) -> Path:
    """A HAR that reads so many tickets, and updates as many. Between them it reads a page that shows none."""
    return write_har(folder / f"unconfirmed-{count}.har", _unconfirmed(count))


def grown(twin: rea.Environment, count: int) -> dict[str, Any]:
    """The twin's state document, with so many tickets."""
    rows = [
        {"type": _LIST, "collection": _LIST, "id": str(id), "fields": ticket(id)}
        for id in range(1, count + 1)
    ]
    return {"rea_state": twin.state()["rea_state"] | {"entities": rows}}


def page(**arguments: object) -> Call:
    return Call("get_tickets", {"page": 1, "per_page": PAGE} | arguments)


def writes(first: int) -> list[Call]:
    """Ten of them, on the tickets from `first` on."""
    return [
        *(Call("post_tickets", {"body": {"title": f"new thing {n}", "customer": "c1"}}) for n in range(3)),
        *(_update(first + n, title=f"renamed {n}", status="closed") for n in range(5)),
        *(Call("delete_tickets_by_id", {"id": first + n}) for n in (5, 6)),
    ]


def closing_task(folder: Path, twin: rea.Environment, count: int) -> rea.Task:
    """In a world of so many tickets. Its reference is four pages, three items and three updates."""
    ids = [id for id in range(1, 40) if ticket(id)["status"] == "open"][:3]
    reference = [
        *(page(), page(page=2), page(status="open"), page(sort="title")),
        *(Call("get_tickets_by_id", {"id": id}) for id in ids),
        *(_update(id, status="closed") for id in ids),
    ]
    task = {
        "rea_task": 2,
        "prompt": f"Close the tickets {ids}.",
        "world": f"worlds/{count}.json",
        "expect": [{"update": _LIST, "where": {"id": id}, "fields": {"status": "closed"}} for id in ids],
        "reference": [{"tool": call.tool, "arguments": call.arguments} for call in reference],
    }
    (folder / "worlds").mkdir(exist_ok=True)
    (folder / f"worlds/{count}.json").write_text(json.dumps(grown(twin, count)), encoding="utf-8")
    (file := folder / f"close-{count}.json").write_text(json.dumps(task), encoding="utf-8")
    return rea.load_task(file, twin)


def _update(id: int, **body: object) -> Call:
    return Call("patch_tickets_by_id", {"id": id, "body": body})


def _exchanges(count: int) -> Iterator[Exchange]:
    rows = [ticket(id) for id in range(1, count + 1)]
    yield from _pages(rows)
    for name, value in (("status", "open"), ("status", "closed"), ("customer", "c1"), ("customer", "c2")):
        yield _listed([row for row in rows if row[name] == value], 1, f"&{name}={value}")
    yield _listed(sorted(rows, key=lambda row: row["title"]), 1, "&sort=title")
    yield "GET", f"{_LIST}/1", None, 200, rows[0]
    last = count // RECORDED_PAGE + 1
    for turn, status in enumerate(("closed", "pending", "closed"), 1):
        new = ticket(count + turn) | {"status": "open", "priority": 3, "customer": f"c{turn}"}
        change = {"title": f"renamed thing {turn}", "status": status}
        path = f"{_LIST}/{new['id']}"
        yield "POST", _LIST, {name: new[name] for name in ("title", "customer")}, 201, new
        yield "GET", path, None, 200, new
        yield _listed([*rows, new], last)
        yield "PATCH", path, change, 200, new | change
        yield "GET", path, None, 200, new | change
        yield "DELETE", path, None, 204, None
        yield "GET", path, None, 404, {"error": "no such ticket"}
        yield _listed(rows, 1)


def _unconfirmed(count: int) -> Iterator[Exchange]:
    rows = [ticket(id) for id in range(1, RECORDED_PAGE + count + 1)]
    yield from _pages(rows)
    for row in rows[RECORDED_PAGE:]:
        change = {"title": f"renamed thing {row['id']}"}
        yield "PATCH", f"{_LIST}/{row['id']}", change, 200, row | change
        if row["id"] % 5 == 0:
            yield _listed(rows, 1)


def _pages(rows: list[dict[str, Any]]) -> Iterator[Exchange]:
    return (_listed(rows, number) for number in range(1, -(-len(rows) // RECORDED_PAGE) + 1))


def _listed(rows: list[dict[str, Any]], number: int, query: str = "") -> Exchange:
    body = {"items": rows[(number - 1) * RECORDED_PAGE : number * RECORDED_PAGE], "total": len(rows)}
    return "GET", f"{_LIST}?page={number}&per_page={RECORDED_PAGE}{query}", None, 200, body
